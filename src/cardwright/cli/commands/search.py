"""The `search` command."""

from typing import Any

import click

from cardwright.cli.options import (
    CardsCommand,
    cards_options,
    given_pile,
    json_option,
    order_options,
    print_json,
)
from cardwright.handling.sorting import search
from cardwright.render.text.screen import Screen
from cardwright.render.text.sort_steps import search_lines
from cardwright.render.wording.searches import answer_line


@click.command("search", cls=CardsCommand)
@click.argument("card")
@cards_options
@order_options
@click.option("--steps", is_flag=True, help="Show every probe with its bounds.")
@json_option
def command(
    card: str,
    cards: tuple[str, ...],
    file: str | None,
    deck: str | None,
    steps: bool,
    as_json: bool,
    **order: Any,
) -> int:
    """Sort a hand, then find CARD in it by binary search.

    The exit status is 1 if it is not there.

    \b
    Example:
      cardwright search 9H KD 3S 9H AH 10S --steps
    """
    result = search(card, given_pile(cards, file, deck), **order)
    if as_json:
        print_json(result.as_json())
    else:
        print(
            *(search_lines(result, Screen.of_stdout()) if steps else ()),
            answer_line(result),
            sep="\n",
        )
    return 0 if result.found else 1
