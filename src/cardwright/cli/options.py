"""The options that commands share, and the cards they name."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from cardwright.cards.files import read_text
from cardwright.errors import AmbiguousError, UnreadableError

F = TypeVar("F", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
seed_option = click.option("--seed", type=int, metavar="N", help="Make chance repeatable.")


class CardsCommand(click.Command):
    """A command whose cards may be negative numbers, which click would take for options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [re.sub(r"^(?=-\.?[0-9])", " ", arg) for arg in args])


def cards_options(command: F) -> F:
    """CARDS, `--file` and `--deck`."""
    for option in (
        click.option("--deck", metavar="NAME", help="The deck that the cards are from."),
        click.option(
            "--file", metavar="F", help="Read the cards from a file; - is standard input."
        ),
        click.argument("cards", nargs=-1),
    ):
        command = option(command)
    return command


def cards_text(cards: Sequence[str], file: str | None) -> str:
    """The text that holds the cards, from the arguments or the file."""
    if file is None:
        return " ".join(cards)
    if cards:
        raise AmbiguousError("there are cards in the arguments and a --file too; give only one")
    return read_text(file)


def some_cards_text(cards: Sequence[str], file: str | None) -> str:
    """Like `cards_text`, for a command that cannot do without them."""
    if not cards and file is None:
        raise UnreadableError("no cards were given; name some, such as `1..8`, or use --file")
    return cards_text(cards, file)


def print_json(result: dict[str, Any]) -> None:
    """One JSON object on one line."""
    print(json.dumps(result))
