"""From bytes to text. A file that is not Unicode does not say its encoding, so one is assumed."""

import codecs
import re
import warnings
from collections.abc import Callable, Iterable

from cardwright.errors import UnreadableError, quoted
from cardwright.formats.asked import some_of

Names = Callable[[str], Iterable[str]]  # those that are taken as typed from a text

_ONLY_A_MARK = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_ASSUMED = {"cp1252": "Windows-1252", "latin-1": "Latin-1"}
_NAME = re.compile(
    r"""\#.*
      | \"\"\"([\s\S]*?)\"\"\" | '''([\s\S]*?)'''
      | "((?:\\.|[^"\n])*+)" | ["“”„«]([^"“”»\n]*)["“”»]
      | ['‘’]((?:[^'‘’\n]|(?<=\w)['’](?=\w))*+)['‘’]
      | \b(?:let|choose|decide|define|for|(?<!cut\ )to)\ +([^\s,;:=()\[\]\#"“”„«'‘’]+)""",
    re.VERBOSE | re.IGNORECASE,
)


def names_in_source(text: str) -> list[str]:
    """In a deck file or a routine: all that is in quotes, and the names that it defines."""
    return [match[match.lastindex] for match in _NAME.finditer(text) if match.lastindex]


def decoded(data: bytes, name: str, names_in: Names = names_in_source) -> str:
    """The text, with every line ending in `\\n`."""
    if data.isascii() or data in _ONLY_A_MARK:
        # Beautiful Soup takes longer to load than most proofs, and logs an empty file as a fault.
        text, encoding = str(data, "ascii", "ignore"), "ascii"
    else:
        from bs4.dammit import UnicodeDammit

        # A byte-order mark comes first. Latin-1 fits any bytes, so the library never guesses.
        read = UnicodeDammit(data, user_encodings=["utf-8", *_ASSUMED])
        text, encoding = str(read.unicode_markup), str(read.original_encoding)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise UnreadableError(
            "not-text",
            "{file} is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark",
            hint="save it as plain UTF-8 text",
            file=name,
        )
    if encoding in _ASSUMED:
        _show_names(names_in(text), name, _ASSUMED[encoding])
    return text


def _show_names(names: Iterable[str], file: str, encoding: str) -> None:
    doubtful = [quoted(name) for name in dict.fromkeys(names) if not name.isascii()]
    if doubtful:
        warnings.warn(
            f"{file} is not Unicode, so it was read as {encoding}, which gives "
            f"{some_of(doubtful, 20)}; save it as UTF-8 to be sure of such names",
            stacklevel=2,
        )
