"""Settings of the whole process that a job changes for a while, and always puts back."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from cardwright import limits


class _Raised:
    """The last thread to leave puts the setting back, unless someone else has changed it."""

    def __init__(self, read: Callable[[], int], write: Callable[[int], Any], value: int) -> None:
        self._read, self._write, self._value = read, write, value
        self._lock, self._users, self._before = Lock(), 0, 0

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            self._users += 1
            if 0 < self._read() < self._value:
                self._before = self._read()
                self._write(self._value)
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users and self._before and self._read() == self._value:
                    self._write(self._before)


# Each value is odd, so that nobody else is likely to set it.
# Room for the deepest routine that the limits allow.
deep_stack = _Raised(
    sys.getrecursionlimit, sys.setrecursionlimit, 8 * limits.NESTING * limits.CALLS + 1
)
# A proof or a long routine makes millions of objects, and next to none are garbage in cycles.
few_collections = _Raised(lambda: gc.get_threshold()[0], gc.set_threshold, 5_000_001)
