"""`arrange --routine`."""

import sys
from collections.abc import Sequence
from typing import Any

from cardwright.cards.card import in_a_line
from cardwright.cli.options import print_json
from cardwright.draw.runs import legend, performance_lines
from cardwright.draw.screen import Screen
from cardwright.draw.stacks import arrangement_remarks
from cardwright.routine import Routine
from cardwright.running.choices import read_wishes


def arrange_for_routine(
    routine: Routine, wanted: Any, choose: Sequence[str], seconds: float, steps: bool, as_json: bool
) -> int:
    """Print the stack alone on standard output, so that it can be piped on."""
    found = routine.arrange(wanted, choose=read_wishes(choose), time_limit=seconds)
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
