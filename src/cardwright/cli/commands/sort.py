"""The `sort` command."""

from typing import Any

import click

from cardwright.cards.card import in_a_line
from cardwright.cli.options import (
    CardsCommand,
    cards_options,
    given_pile,
    json_option,
    order_options,
    print_json,
)
from cardwright.errors import UnreadableError
from cardwright.handling.sorting import most_cards_for, sort
from cardwright.render.text.screen import Screen
from cardwright.render.text.sort_steps import sorting_lines
from cardwright.render.wording.searches import counts_line
from cardwright.support.streams import settled


@click.command("sort", cls=CardsCommand)
@cards_options
@order_options
@click.option("--algorithm", metavar="A", help="selection, insertion, bubble or merge.")
@click.option("--steps", is_flag=True, help="Show every comparison and move.")
@json_option
def command(
    cards: tuple[str, ...],
    file: str | None,
    deck: str | None,
    algorithm: str | None,
    steps: bool,
    as_json: bool,
    **order: Any,
) -> None:
    """Sort a hand, and count the comparisons and moves.

    \b
    Examples:
      cardwright sort KD 3S AH 10S --by rank --ace high
      cardwright sort 5 2 4 1 --algorithm insertion --steps
    """
    if steps and algorithm is None:
        template = "Python's own sort shows no steps; name an --algorithm, such as merge"
        raise UnreadableError("steps-need-an-algorithm", template)
    result = sort(
        given_pile(cards, file, deck, most_cards_for(algorithm)), algorithm=algorithm, **order
    )
    settled(0)
    if as_json:
        print_json(
            result.as_json() | ({"steps": [s._asdict() for s in result.steps]} if steps else {})
        )
        return
    for line in sorting_lines(result, Screen.of_stdout()) if steps else ():
        print(line)
    print(in_a_line(result.cards))
    if algorithm is not None:
        print(counts_line(result))
