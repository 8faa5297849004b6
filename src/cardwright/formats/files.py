"""Get text out of a user's file, and into one."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from cardwright import limits
from cardwright.errors import CardwrightError, UnreadableError, UnwritableError, quoted
from cardwright.formats.decoding import Names, decoded, names_in_source

_ZIP = b"PK\x03\x04"
_outputs: list[str] = []


@contextmanager
def to_be_written(path: str) -> Iterator[None]:
    """Meanwhile no input may be this file, by any name. A command says so before it reads."""
    _outputs.append(path)
    try:
        yield
    finally:
        _outputs.remove(path)


def read_text(
    path: str | os.PathLike[str], limit: int = limits.FILE_BYTES, names_in: Names = names_in_source
) -> str:
    """The text of a file, or of standard input for `-`. `names_in` is as for `decoded`."""
    name = "standard input" if path == "-" else quoted(os.fspath(path))
    try:
        if path == "-":
            if sys.stdin is None:
                raise OSError("it is closed")
            _refuse_an_output(sys.stdin.buffer, name)
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with open(path, "rb") as file:
                _refuse_an_output(file, name)
                limits.check(os.fstat(file.fileno()).st_size, limit, f"bytes in {name}")
                data = file.read(limit + 1)
    except CardwrightError:
        raise
    except (OSError, ValueError) as error:
        template = "cannot read {file}: {reason}"
        raise UnreadableError("cannot-read", template, file=name, reason=_reason(error)) from None
    limits.check(len(data), limit, f"bytes in {name}")
    return text_in(data, name, limit, names_in)


def text_in(data: bytes, name: str, limit: int, names_in: Names = names_in_source) -> str:
    """A workbook gives its first sheet as CSV, and must unpack to no more than the limit."""
    if data.startswith(_ZIP):
        from cardwright.formats.workbooks import first_sheet

        return first_sheet(data, name, min(limit, limits.WORKBOOK_BYTES))
    return decoded(data, name, names_in)


def _refuse_an_output(file: BinaryIO, name: str) -> None:
    for output in _outputs:
        try:
            read, written = os.fstat(file.fileno()), os.stat(os.path.realpath(output))
        except (OSError, ValueError):  # one of them is no file
            continue
        if stat.S_ISREG(read.st_mode) and os.path.samestat(read, written):
            raise UnwritableError(
                "output-is-an-input",
                "writing {output:quoted} would replace the file that is read as {file}",
                hint="write to another file",
                output=output,
                file=name,
            )


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write beside the file and then swap, so that a failure leaves the old one whole."""
    spare = ""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe
            with open(path, "wb") as file:
                file.write(text.encode())
            return
        target = os.path.realpath(path)
        if os.path.exists(target) and _is_read_only(target):
            raise PermissionError("it is read-only")
        spare = os.path.join(os.path.dirname(target), f".cardwright-{os.urandom(6).hex()}")
        with open(spare, "xb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            os.chmod(spare, os.stat(target).st_mode)
        os.replace(spare, target)
    except (OSError, ValueError) as error:
        raise UnwritableError(
            "cannot-write",
            "cannot write {file:quoted}: {reason}",
            file=os.fspath(path),
            reason=_reason(error),
        ) from None
    finally:
        with suppress(OSError):
            os.remove(spare)


def _is_read_only(path: str) -> bool:
    """A swap would replace it all the same. The mode counts too, since root may write anything."""
    return not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222)


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
