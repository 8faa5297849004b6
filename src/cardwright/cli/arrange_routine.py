"""`arrange --routine`."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from cardwright.cards.card import in_a_line
from cardwright.cli.options import print_json
from cardwright.design.orders.stacking import OUT_OF_TIME
from cardwright.perform.choosers.told import read_wishes
from cardwright.render.text.runs import legend, performance_lines
from cardwright.render.text.screen import Screen
from cardwright.render.wording.stacks import arrangement_remarks
from cardwright.routine import Routine
from cardwright.support.budget import Budget, TooLarge


def arrange_for_routine(
    load: Callable[[], Routine],
    wanted: Any,
    choose: Sequence[str],
    budget: Budget,
    steps: bool,
    as_json: bool,
) -> int:
    """Print the stack alone on standard output, so that it can be piped on."""
    try:
        found = load().arrange(
            wanted, choose=read_wishes(choose), time_limit=max(budget.left(), 1e-9)
        )
    except TooLarge:
        found = OUT_OF_TIME
    shown = found.performance if steps else None
    if as_json:
        print_json(found.as_json() | ({"steps": shown.as_json()["steps"]} if shown else {}))
    else:
        if shown:
            screen = Screen.of_stdout()
            print(legend(screen), *performance_lines(shown, screen), sep="\n")
        if found.start is not None:
            print(in_a_line(found.start), flush=True)
        print(arrangement_remarks(found), file=sys.stderr)
    return 0 if found.start is not None else 3 if found.unique is None else 1
