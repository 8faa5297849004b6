"""What `find` and `restack` share: the order in hand, and the order wanted."""

import click

from cardwright import limits
from cardwright.cli.options import column_option, file_option, given_pile
from cardwright.errors import AmbiguousError, UnreadableError
from cardwright.handling.pile import Pile

target_option = click.option("--target", metavar="CARDS", help="The order wanted.")

target_file_option = file_option("--target-file", "Read that order from a file.")

target_column_option = column_option("--target-column", "The column of cards in that file.")


def given_order(option: str, cards: str | None, file: str | None, deck: str | None) -> Pile:
    if cards is None and file is None:
        template = "{option} is missing; give the cards in quotes after it"
        raise UnreadableError("order-missing", template, option=option)
    if cards is not None and file is not None:
        template = "there are cards in {option} and a file for it too; give only one"
        raise AmbiguousError("order-and-a-file", template, option=option)
    column = "--target-column" if option == "--target" else "--column"
    return given_pile(
        [] if cards is None else [cards], file, deck, limits.CARDS_IN_A_ROUTINE, column
    )
