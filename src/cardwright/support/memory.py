"""How much memory the process has, and may still have."""

import math
from typing import Any


def memory_used() -> int:
    """In bytes. It is 0 without psutil, where the caps on tables and on diagrams still hold."""
    return int(getattr(_sizes(), "rss", 0))


def memory_left() -> float:
    """The bytes left under `ulimit -v` and `ulimit -d`, which is infinite if neither is set."""
    try:
        from resource import RLIM_INFINITY, RLIMIT_AS, RLIMIT_DATA, getrlimit
    except ImportError:  # Windows, or a browser
        return math.inf
    left = math.inf
    for kind, size in (RLIMIT_AS, "vms"), (RLIMIT_DATA, "data"):
        cap, _ = getrlimit(kind)
        if cap != RLIM_INFINITY:
            left = min(left, cap - getattr(_sizes(), size, 0))
    return max(0, left)


def _sizes() -> Any:
    try:
        import psutil  # only a long job pays for the import
    except ImportError:
        return None
    return psutil.Process().memory_info()
