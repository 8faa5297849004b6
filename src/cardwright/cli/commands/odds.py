"""The `odds` command."""

import sys
from collections.abc import Iterator
from dataclasses import replace

import click

from cardwright.cli.first_estimate import FirstEstimate
from cardwright.cli.options import (
    json_option,
    load_routine,
    output_option,
    print_json,
    routine_options,
    sampling_seed_option,
    time_limit_option,
)
from cardwright.cli.waiting import with_progress
from cardwright.errors import UnreadableError, printable
from cardwright.formats.files import write_text
from cardwright.prove.measuring import out_of_time
from cardwright.prove.odds import Odds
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
@click.option("--runs", type=int, metavar="N", help="Only estimate, from this many random runs.")
@output_option("--output", "Save the chart too, as .svg.")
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
    runs: int | None,
    output: str | None,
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
      cardwright odds low-down-deal --by k --output chart.svg
    """
    if output is not None and not output.lower().endswith(".svg"):
        template = "a chart's name ends in .svg, unlike {name:quoted}"
        raise UnreadableError("bad-chart-name", template, name=output)

    def named(odds: Odds) -> Odds:
        return replace(odds, by_name=choice_names(by)[0]) if by else odds

    def lines(odds: Odds, screen: Screen) -> Iterator[str]:
        return odds_lines(named(odds), screen)

    budget, first = Budget(seconds(time_limit)), FirstEstimate(lines, wanted=not as_json)
    try:
        trick = load_routine(routine, text, start, deck, budget)
        odds = with_progress(
            lambda tell: odds_of(trick, of, by, seed, budget.telling(tell), runs, first.early),
            first,
        )
    except TooLarge as large:
        odds = out_of_time(large)
    for doubt in odds.warnings:
        print(doubt, file=sys.stderr)
    if as_json:
        print_json(odds.as_json())
    else:
        print("\n".join(lines(odds, Screen.of_stdout())))
    if output is not None:
        write_text(output, named(odds)._repr_svg_())
        if not as_json:
            print(f"Wrote {printable(output)}: the chart.")
    missing = [table.no_chances for table in odds.measures] or [odds.no_chances]
    return 3 if any(missing) else 0
