"""The time and memory that a job may take, and word of its progress."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

from cardwright import limits
from cardwright.support.memory import memory_left, memory_used

Progress = Callable[[str], None]


class TooLarge(Exception):
    """The job cannot finish."""


class Budget:
    """Raises TooLarge once the time or the memory is spent. Only this reads the clock."""

    def __init__(self, seconds: float, progress: Progress | None = None) -> None:
        self._began = time.monotonic()
        self._deadline, self._next_look = self._began + seconds, self._began + 0.25
        self._progress = progress
        self._memory_at_first: tuple[int, float] | None = None  # used, and left
        self._reminders: dict[Callable[[], None], float] = {}
        self.doing: Callable[[], str] = str

    def left(self) -> float:
        return self._deadline - time.monotonic()

    def spent(self) -> float:
        return time.monotonic() - self._began

    def allow(self, seconds: float) -> None:
        """Begin another stage of the job, which may take this long and as much memory again."""
        self._deadline, self._memory_at_first = time.monotonic() + seconds, None

    def shorten(self, seconds: float) -> None:
        self._deadline -= seconds

    def aside(self, seconds: float) -> "Budget":
        """For other work in the middle of this, whose time counts against both."""
        progress = self._progress
        return Budget(min(seconds, self.left()), progress and (lambda _: progress(self.doing())))

    @contextmanager
    def reminding(self, seconds: float, action: Callable[[], None]) -> Iterator[None]:
        """Do something once, if the work is still going on after so long."""
        self._reminders[action] = time.monotonic() + seconds
        try:
            yield
        finally:
            self._reminders.pop(action, None)

    def telling(self, progress: Progress) -> Self:
        self._progress = progress
        return self

    def check(self) -> None:
        now = time.monotonic()
        if now > self._deadline:
            raise TooLarge("time ran out")
        if now > self._next_look:
            self._next_look = now + 0.25
            if self._progress:
                self._progress(self.doing())
            self._check_memory()
            for action in [each for each, due in self._reminders.items() if due <= now]:
                del self._reminders[action]
                action()

    def _check_memory(self) -> None:
        if self._memory_at_first is None:
            self._memory_at_first = memory_used(), memory_left()
        used, left = self._memory_at_first
        # A growing dict doubles at a stroke, and the next stage needs memory too.
        if memory_used() - used > min(limits.MEMORY_BYTES * 0.75, left / 2):
            raise TooLarge("memory ran out")


class _Unlimited(Budget):
    def check(self) -> None:
        pass


UNLIMITED: Budget = _Unlimited(float("inf"))
