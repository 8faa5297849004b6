"""The `restack` command."""

import sys

import click

from cardwright import limits
from cardwright.cli.options import CardsCommand, cards_options, given_pile, json_option, print_json
from cardwright.cli.targets import (
    given_order,
    target_column_option,
    target_file_option,
    target_option,
)
from cardwright.design.orders.restacking import restack


@click.command("restack", cls=CardsCommand)
@cards_options
@target_option
@target_file_option
@target_column_option
@click.option("--piles", type=int, default=4, metavar="K", help="4 unless given.")
@json_option
def command(
    cards: tuple[str, ...],
    file: str | None,
    deck: str | None,
    target: str | None,
    target_file: str | None,
    piles: int,
    as_json: bool,
) -> None:
    """Deal and gather from one order to another.

    Prints instructions, which are also a routine for `perform`. Each pass deals every card, and
    it takes the fewest such passes. Dealing only some of the cards may be quicker.

    \b
    Example:
      cardwright restack new-deck --target mnemonica
    """
    hand, goal = (
        given_pile(cards, file, deck, limits.CARDS_IN_A_ROUTINE),
        given_order("--target", target, target_file, deck),
    )
    result = restack(hand, goal, piles=piles, deck=deck)
    if as_json:
        print_json(result.as_json())
    else:
        print(result.routine, end="")
    if not result.fewest:
        print("With so many duplicates, fewer passes of all the cards may do.", file=sys.stderr)
