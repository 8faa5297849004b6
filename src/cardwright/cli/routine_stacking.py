"""`arrange --routine`."""

import sys
from typing import Any

from cardwright.cards.card import in_a_line
from cardwright.cli.options import print_json
from cardwright.draw.runs import legend, performance_lines
from cardwright.draw.screen import Screen
from cardwright.errors import in_ranges
from cardwright.routine import Routine
from cardwright.running.choices import Wishes
from cardwright.solve.stacking import Arrangement


def arrange_for_routine(
    routine: Routine, wanted: Any, wishes: Wishes, seconds: float, steps: bool, as_json: bool
) -> int:
    """Print the stack alone on standard output, so that it can be piped on."""
    found = routine.arrange(wanted, choose=wishes, time_limit=seconds)
    shown = found.performance if steps else None
    if as_json:
        print_json(found.as_json() | ({"steps": shown.as_json()["steps"]} if shown else {}))
    else:
        if shown:
            screen = Screen.of_stdout()
            print(legend(screen), *performance_lines(shown, screen), sep="\n")
        if found.start is not None:
            print(in_a_line(found.start), flush=True)
        print(_remarks(found), file=sys.stderr)
    return 0 if found.start is not None else 3 if found.unique is None else 1


def _remarks(found: Arrangement) -> str:
    if found.start is None:
        verdict = "Undecided" if found.unique is None else "There is no such stack"
        return f"{verdict}: {found.reason}."
    remarks = [
        {
            True: "This is the only stack that works.",
            False: "Other stacks work too.",
            None: "Time ran out while looking for other stacks.",
        }[found.unique]
    ]
    if found.shows < len(found.start):
        remarks.append(f"The routine shows, or leaves in hand, only the first {found.shows}.")
    if found.free:
        remarks.append(f"The order at positions {in_ranges(found.free)} does not matter.")
    return "\n".join(remarks)
