"""Ctrl-C while a module loads. This is the first that a command loads, so it imports little."""

import os
import signal
from types import FrameType


def heed_ctrl_c() -> None:
    """From now on, Ctrl-C during an import ends the process at once, with status 130."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a shell may ignore it
        signal.signal(signal.SIGINT, _interrupt)


def _interrupt(number: int, frame: FrameType | None) -> None:
    # An import may swallow a KeyboardInterrupt, or turn it into another error.
    while frame is not None:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            os._exit(130)
        frame = frame.f_back
    raise KeyboardInterrupt
