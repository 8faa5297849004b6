"""The `find` command."""

from typing import Any

import click

from cardwright.cli.options import (
    deck_option,
    file_column_option,
    file_option,
    json_option,
    print_json,
    time_limit_option,
)
from cardwright.cli.targets import (
    given_order,
    target_column_option,
    target_file_option,
    target_option,
)
from cardwright.cli.waiting import with_progress
from cardwright.design.orders.finding import FAROS, find
from cardwright.errors import counted


@click.command("find")
@click.option("--start", metavar="CARDS", help="The order in hand.")
@file_option("--file", "Read that order from a file; - is standard input.")
@file_column_option
@target_option
@target_file_option
@target_column_option
@click.option("--card", metavar="C", help="Instead of a target: a card to bring to --position.")
@click.option("--position", type=int, metavar="N", help="The top is 1 and the bottom -1.")
@click.option("--moves", default=FAROS, metavar="TEXT", help="The two faros unless given.")
@click.option("--depth", type=int, metavar="N", help="The most moves to try.")
@time_limit_option
@deck_option
@json_option
def command(
    start: str | None,
    file: str | None,
    target: str | None,
    target_file: str | None,
    deck: str | None,
    as_json: bool,
    **wish: Any,
) -> int:
    """Find a shortest sequence of moves to an order.

    With `any` in --moves, the search picks the number. The exit status is 1 if there is no
    sequence, or none within --depth, and 3 if a limit was reached first.

    \b
    Examples:
      cardwright find --start standard --card AC --position 15
      cardwright find --start 1..6 --target "3 1 6 5 2 4" --moves "faro in; cut any"
    """
    hand = given_order("--start", start, file, deck)
    goal = (
        None
        if target is target_file is None
        else given_order("--target", target, target_file, deck)
    )
    route = with_progress(lambda tell: find(hand, goal, progress=tell, **wish))
    within = f"within {counted(route.depth, 'move')}"
    if as_json:
        print_json(route.as_json())
    else:
        print(
            {
                "found": "\n".join(route.moves or ["# No move is needed."]),
                "impossible": "Impossible: no sequence of these moves can do it, however long.",
                "too-deep": f"None {within}. A longer sequence may do it.",
                "undecided": f"Undecided: there is none {within}, and then {route.reason}.",
            }[route.verdict]
        )
    return {"found": 0, "undecided": 3}.get(route.verdict, 1)
