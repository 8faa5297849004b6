"""The time and memory that a proof or a search may take, and word of its progress."""

import time
from collections.abc import Callable
from typing import Any

from cardwright import limits

Progress = Callable[[str], None]


class TooLarge(Exception):
    """The job cannot finish."""

    statement: Any = None  # the line of a routine to blame, where that is known


class Budget:
    """Raises TooLarge once the time or the memory is spent."""

    def __init__(self, seconds: float, progress: Progress | None = None) -> None:
        self.deadline = time.monotonic() + seconds
        self.doing: Callable[[], str] = str
        self._progress = progress
        self._next_look = time.monotonic() + 0.25
        self._memory_at_first: int | None = None

    def left(self) -> float:
        return self.deadline - time.monotonic()

    def check(self) -> None:
        now = time.monotonic()
        if now > self.deadline:
            raise TooLarge("time ran out")
        if now > self._next_look:
            self._next_look = now + 0.25
            if self._progress:
                self._progress(self.doing())
            self._check_memory()

    def _check_memory(self) -> None:
        import psutil  # only a long job pays for the import

        used = psutil.Process().memory_info().rss
        self._memory_at_first = self._memory_at_first or used
        # A growing dict doubles at a stroke, so leave room for that.
        if used - self._memory_at_first > limits.MEMORY_BYTES * 0.75:
            raise TooLarge("memory ran out")
