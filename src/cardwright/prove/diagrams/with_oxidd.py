"""Diagrams by OxiDD.

It aborts the whole process if it cannot allocate or start a thread, and it allocates as it works.
So it is used only where there is room for all that a proof may take.
"""

import os
from collections.abc import Mapping
from threading import Event, Lock, Thread
from typing import Any

from oxidd.bcdd import BCDDFunction, BCDDManager

from cardwright import limits
from cardwright.prove.diagrams.backend import VARIABLES
from cardwright.support.budget import Budget
from cardwright.support.memory import memory_left

# One operation cannot be interrupted, so the room for nodes is what bounds its time.
_NODES_A_SECOND = 200_000
_LEAST_NODES, _MOST_NODES = 1 << 18, 1 << 24
_STACK = "OXIDD_STACK_SIZE"
_THREADS = 2  # its worker and its collector
_RESERVED = 500 * 10**6  # bytes, for those threads and the most nodes
_making = Lock()


class OxiddBackend:
    """Making one raises MemoryError if the process has no room for it."""

    def __init__(self, budget: Budget) -> None:
        nodes = int(min(_MOST_NODES, max(_LEAST_NODES, budget.left() * _NODES_A_SECOND)))
        # Its worker would otherwise reserve a gigabyte of stack, and fail under a cap on memory.
        with _making:
            if memory_left() < _RESERVED + limits.MEMORY_BYTES or not _can_start_threads():
                raise MemoryError
            unset = _STACK not in os.environ
            os.environ.setdefault(_STACK, str(64 << 20))
            try:
                self._manager = BCDDManager(nodes, min(nodes, 1 << 20), 1)
            finally:
                if unset:
                    del os.environ[_STACK]
        self._manager.add_vars(VARIABLES)
        self.always: Any = self._manager.true()

    def variable(self, level: int) -> Any:
        return self._manager.var(level)

    def count(self, condition: Any) -> int:
        return int(condition.sat_count(VARIABLES))

    def substituted(self, condition: Any, levels: Mapping[int, Any]) -> Any:
        return condition.substitute(BCDDFunction.make_substitution(levels.items()))


def _can_start_threads() -> bool:
    done, started = Event(), []
    try:
        # Twice as many, since a thread that has ended may hold its place for a moment.
        for _ in range(2 * _THREADS):
            thread = Thread(target=done.wait, daemon=True)
            thread.start()
            started.append(thread)
    except RuntimeError:
        return False
    finally:
        done.set()
        for thread in started:
            thread.join()
    return True
