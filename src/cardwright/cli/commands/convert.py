"""The `convert` command."""

import os
import sys

import click

from cardwright import limits
from cardwright.cli.options import (
    CardsCommand,
    cards_options,
    cards_text,
    given_column,
    given_deck,
    json_option,
    output_option,
)
from cardwright.errors import AmbiguousError, UnwritableError
from cardwright.formats.files import write_text
from cardwright.formats.long_lists import long_list_of_numbers
from cardwright.formats.writing import FORMS, Form, form_of, names_written_as
from cardwright.handling.pile import pile_within


@click.command("convert", cls=CardsCommand)
@cards_options
@click.option("--to", "form", type=click.Choice(FORMS, False), help="The form to write.")
@output_option("--output", "The file to write; its ending gives the form.")
@json_option
def command(
    cards: tuple[str, ...],
    file: str | None,
    deck: str | None,
    form: Form | None,
    output: str | None,
    as_json: bool,
) -> None:
    """Write a list of cards as text, JSON, CSV or StackView.

    \b
    Examples:
      cardwright convert mnemonica --output mnemonica.svf
      cardwright convert --file stack.csv
    """
    if as_json and form not in (None, "json"):
        template = "--json and --to {form} ask for different forms; give only one"
        raise AmbiguousError("json-and-a-form", template, form=form)
    form = "json" if as_json else form or form_of(output or "")
    pack, column = given_deck(deck), given_column()
    text = cards_text(cards, file, pack, column)
    plain = deck is None and column is None and "svf" not in (form, form_of(file or ""))
    numbers = long_list_of_numbers(text) if plain else None
    if numbers:
        written = names_written_as(numbers, form)
    else:
        pile = pile_within(text, pack, limits.CARDS_IN_A_PILE, file, column)
        if not pile and output is not None and output != "-" and _holds_something(output):
            template = "there are no cards to write, so {file:quoted} was left as it is"
            raise UnwritableError("nothing-to-write", template, file=output)
        written = pile.written(form)
    if output is None or output == "-":
        sys.stdout.buffer.write(written.encode())
    else:
        write_text(output, written)


def _holds_something(path: str) -> bool:
    target = os.path.realpath(path)
    return os.path.isfile(target) and os.path.getsize(target) > 0
