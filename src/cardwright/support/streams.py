"""Standard output and error that may be piped, full or closed, and still leave a true status."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Output that nobody reads is dropped. Output that cannot be written ends with status 2."""
    before = sys.stdout, sys.stderr
    results = _Results(_prepared(sys.stdout))
    sys.stdout, sys.stderr = results, _Messages(_prepared(sys.stderr))
    try:
        yield
    finally:
        results.status = None  # Ctrl-C or an error may have overtaken it
        try:
            sys.stderr.flush()
            results.flush()
        finally:
            sys.stdout, sys.stderr = before


def settled(status: int) -> int:
    """Say what the exit status will be, so that long output can stop when its reader goes."""
    if isinstance(sys.stdout, _Results):
        sys.stdout.status = status
    return status


def _prepared(stream: IO[Any] | None) -> IO[Any]:
    if stream is None:  # Python found it closed; this one refuses every write likewise
        stream = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", closefd=False)
    if isinstance(stream, io.TextIOWrapper):
        encoding = stream.encoding if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")
    return stream


class _Guarded:
    """A stream of text or bytes whose failures are handed to an outlet."""

    def __init__(self, stream: IO[Any], outlet: "_Messages") -> None:
        self._stream, self._outlet = stream, outlet

    def write(self, data: Any) -> int:
        self._outlet.attempt(self._stream.write, data)
        return len(data)

    def flush(self) -> None:
        self._outlet.attempt(self._stream.flush)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._stream, name)
        return _Guarded(found, self._outlet) if name == "buffer" else found


class _Messages(_Guarded):
    """A message that cannot be shown is dropped, since there is nowhere to say so."""

    def __init__(self, stream: IO[Any]) -> None:
        super().__init__(stream, self)
        self._failed = False

    def attempt(self, action: Any, *data: Any) -> None:
        try:
            if not self._failed:
                action(*data)
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        self._failed = True
        # Python flushes once more as it exits, and a failure then would replace the status.
        with suppress(OSError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self._stream.fileno())


class _Results(_Messages):
    """After a failure the command goes on only until its status is known."""

    status: int | None = None
    _lost = False

    def attempt(self, action: Any, *data: Any) -> None:
        super().attempt(action, *data)
        # This holds for every later write too, since `input` swallows what a flush raises.
        if self._lost:
            sys.exit(2)
        if self._failed and self.status is not None:
            sys.exit(self.status)

    def _give_up(self, error: OSError) -> None:
        super()._give_up(error)
        # EINVAL is how Windows says that the reader has gone.
        if not isinstance(error, ConnectionError) and error.errno != errno.EINVAL:
            closed = error.errno == errno.EBADF
            reason = "standard output is closed" if closed else error.strerror
            print(f"cardwright: cannot write the result: {reason}", file=sys.stderr)
            self._lost = True
