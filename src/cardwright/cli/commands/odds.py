"""The `odds` command."""

import sys

import click

from cardwright.cli.options import (
    json_option,
    load_routine,
    print_json,
    routine_options,
    sampling_seed_option,
    time_limit_option,
)
from cardwright.cli.waiting import with_progress
from cardwright.prove.measuring import out_of_time
from cardwright.render.text.odds_by import lines_by
from cardwright.render.text.odds_tables import odds_lines
from cardwright.render.text.screen import Screen
from cardwright.routine import choice_names, odds_of
from cardwright.support.arguments import seconds
from cardwright.support.budget import Budget, TooLarge


@click.command("odds")
@routine_options
@click.option("--of", multiple=True, metavar="E", help="Measure this too, at the routine's end.")
@click.option(
    "--by",
    multiple=True,
    metavar="NAME|LINE",
    help="Give a row for each outcome of this choice.",
)
@time_limit_option
@sampling_seed_option
@json_option
def command(
    routine: str | None,
    text: str | None,
    start: str | None,
    deck: str | None,
    of: tuple[str, ...],
    by: tuple[str, ...],
    time_limit: float,
    seed: int,
    as_json: bool,
) -> int:
    """Give the chance of each value that a routine measures.

    ROUTINE is a file, a built-in name, or - for standard input. There is a table for each
    `measure` in it and each --of. With none, this gives the chance that its claims hold. The exit
    status is 0 for exact chances or estimates, and 3 if there are none to give.

    \b
    Examples:
      cardwright odds -e "start standard; shuffle" --of "count(hand[1..5], red)"
      cardwright odds low-down-deal --by k
    """
    budget = Budget(seconds(time_limit))
    try:
        trick = load_routine(routine, text, start, deck, budget)
        odds = with_progress(lambda tell: odds_of(trick, of, by, seed, budget.telling(tell)))
    except TooLarge as large:
        odds = out_of_time(large)
    for doubt in odds.warnings:
        print(doubt, file=sys.stderr)
    if as_json:
        print_json(odds.as_json())
    elif odds.by:
        print("\n".join(lines_by(odds, choice_names(by)[0], Screen.of_stdout())))
    else:
        print("\n".join(odds_lines(odds, Screen.of_stdout())))
    missing = [table.no_chances for table in odds.measures] or [odds.no_chances]
    return 3 if any(missing) else 0
