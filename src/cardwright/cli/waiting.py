"""Wait for a long job, showing its progress and heeding Ctrl-C at once."""

import os
import shutil
import sys
import time
from collections.abc import Callable
from threading import Event, Thread
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from cardwright.cli.first_estimate import FirstEstimate

T = TypeVar("T")


def with_progress(
    job: Callable[[Callable[[str], None]], T], estimate: "FirstEstimate[Any] | None" = None
) -> T:
    """The job gets a thread of its own, since one step inside a library cannot be interrupted."""
    results: list[T] = []
    errors: list[BaseException] = []
    news, done = ["working"], Event()

    def work() -> None:
        try:
            results.append(job(lambda text: news.__setitem__(0, text)))
        except BaseException as error:
            errors.append(error)
        done.set()

    began, shown = time.monotonic(), ""
    try:
        _start(work)
        while not done.wait(0.1):
            if estimate and estimate.is_waiting():
                shown = _replace(shown, "")
                estimate.draw()
            taken = time.monotonic() - began
            if sys.stderr.isatty() and taken > 0.7:
                shown = _replace(shown, f"{taken:3.0f} s  {news[0]}  (Ctrl-C stops)")
    except KeyboardInterrupt:  # any estimate stays on the screen
        _replace(shown, "")
        os._exit(130)  # freeing millions of tables would take seconds
    _replace(shown, "")
    if estimate:
        estimate.rub_out()
    if errors:
        raise errors[0]
    return results[0]


def _start(work: Callable[[], None]) -> None:
    try:
        Thread(target=work, daemon=True).start()
    except RuntimeError:  # the process may have no more threads, so no progress is shown
        work()


def _replace(shown: str, line: str) -> str:
    line = line[: shutil.get_terminal_size().columns - 1]
    if shown or line:
        print(f"\r{line:<{len(shown)}}\r", end="", file=sys.stderr, flush=True)
    return line
