"""A first estimate on a terminal, which is rubbed out when the answer comes."""

import shutil
import sys
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from cardwright.render.text.screen import Screen, obeys_codes
from cardwright.render.wording.verdicts import PROVISIONAL

T = TypeVar("T")

_NO_WRAP, _WRAP = "\x1b[?7l", "\x1b[?7h"  # so that each line takes one row
_RUB_OUT_A_LINE = "\x1b[A\x1b[2K"  # clearing a whole screen at once may copy it to the scrollback
_LAST_LINES = 6  # the sentences under a table


class FirstEstimate(Generic[T]):
    """The job gives estimates to `early`, and the thread that waits for it draws them."""

    def __init__(self, lines: Callable[[T, Screen], Iterable[str]], wanted: bool) -> None:
        self._lines, self._drawn = lines, 0
        self._waiting: list[T] = []
        watched = wanted and sys.stdout.isatty() and sys.stderr.isatty()
        self.early = self._waiting.append if watched else None

    def is_waiting(self) -> bool:
        """A terminal that cannot rub out gets only the first."""
        return bool(self._waiting) and (not self._drawn or obeys_codes())

    def draw(self) -> None:
        screen = Screen.of_stdout()
        head = screen.verdict("provisional", "yellow", [PROVISIONAL])
        lines = "\n".join([*head, *self._lines(self._waiting.pop(0), screen), ""]).split("\n")
        # What has scrolled off the top could not be rubbed out.
        room = max(2, shutil.get_terminal_size().lines - 2)
        if len(lines) > room:
            last = min(_LAST_LINES, room // 2)
            lines[room - last - 1 : -last] = ["..."]
        self.rub_out()
        text = "\n".join(lines)
        print(_NO_WRAP + text + _WRAP if obeys_codes() else text, file=sys.stderr, flush=True)
        self._drawn = len(lines)

    def rub_out(self) -> None:
        if self._drawn and obeys_codes():
            print("\r" + _RUB_OUT_A_LINE * self._drawn, end="", file=sys.stderr, flush=True)
            self._drawn = 0
