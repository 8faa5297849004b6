"""The `design` command."""

import sys

import click

from cardwright.cli.options import (
    json_option,
    load_routine,
    output_option,
    print_json,
    routine_options,
    time_limit_option,
)
from cardwright.cli.waiting import with_progress
from cardwright.design.designer import unread
from cardwright.errors import AmbiguousError, printable
from cardwright.formats.files import write_text
from cardwright.render.text.designs import design_lines
from cardwright.render.text.screen import Screen
from cardwright.routine import designed
from cardwright.support.arguments import seconds
from cardwright.support.budget import Budget, TooLarge


@click.command("design")
@routine_options
@click.option("--all", "every", is_flag=True, help="List every design, the shortest first.")
@click.option("--count", type=int, metavar="N", help="List this many.")
@click.option("--best", is_flag=True, help="If nothing is certain, find the greatest chance.")
@click.option("--seed", type=int, metavar="N", help="Give another design, where there are many.")
@time_limit_option
@output_option("--output", "Save the finished routine; of several, the first.")
@json_option
def command(
    routine: str | None,
    text: str | None,
    start: str | None,
    deck: str | None,
    every: bool,
    count: int | None,
    best: bool,
    seed: int | None,
    time_limit: float,
    output: str | None,
    as_json: bool,
) -> int:
    """Fill a routine's blanks so that it always works.

    ROUTINE is a file, or - for standard input. Each `decide` in it is a blank: a value, a crib,
    some moves or the stack. With `maximise` or `minimise` in it, this finds the best mean. The
    exit status is 0 if a design is found, 1 if there is none and 3 if undecided.

    \b
    Examples:
      cardwright design -e "start 8 cards; decide k from 0..7; cut k; claim value(hand[1]) == 6"
      cardwright design idea.trick --output finished.trick
    """
    if every and count is not None:
        template = "--all and --count both say how many designs to list; give only one"
        raise AmbiguousError("all-and-count", template)
    if output == "-" and as_json:
        template = "--json and `--output -` both print the result; give only one"
        raise AmbiguousError("json-and-output", template)
    wanted = None if every else 1 if count is None else count
    budget = Budget(seconds(time_limit))
    try:
        trick = load_routine(routine, text, start, deck, budget)
        result = with_progress(
            lambda tell: designed(trick, wanted, best, seed, budget.telling(tell))
        )
    except TooLarge as large:
        result = unread(large)
    finished = result.designs[0].routine.rstrip() + "\n" if result.designs else ""
    if as_json:
        print_json(result.as_json())
    elif output == "-":
        print("\n".join(design_lines(result, Screen(), saved=True)), file=sys.stderr)
        print(finished, end="")
    else:
        print("\n".join(design_lines(result, Screen.of_stdout(), saved=output is not None)))
    if finished and output not in (None, "-"):
        write_text(output, finished)
        if not as_json:
            print(f"Wrote {printable(output)}: the finished routine.")
    return {"found": 0, "best": 0, "impossible": 1, "undecided": 3}[result.verdict]
