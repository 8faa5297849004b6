"""Cut a list of cards into words, labels and marks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cardwright.cards.words import fold

_TOKEN = re.compile(
    r"""(?P<comma>[,;][\s,;]*)?
        (?:(?P<label>["“”„][^"“”\n]*["“”]|['‘’][^'‘’\n]*['‘’])
         | (?P<mark>~|\.\.(?!\.))
         | (?P<word>[0-9]+[xX×](?=["“„'‘])|(?:[^\s,;~.\ufeff\u200b]|\.{3,}|\.(?!\.))+)
         | \Z)""",
    re.VERBOSE,
)

Phrase = tuple[str, ...]


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int
    after_a_comma: bool


def tokens_in(text: str) -> list[Token]:
    return [
        Token(kind, match[kind], *match.span(kind), bool(match["comma"]))
        for match in _TOKEN.finditer(text)
        if (kind := match.lastgroup) and kind != "comma"
    ]


def phrase_of(tokens: Sequence[Token]) -> Phrase:
    """The key under which a name is looked up. A comma parts two names unless one holds it."""
    return tuple(
        "," * (bool(n) and token.after_a_comma) + fold(token.text).replace("’", "'")
        for n, token in enumerate(tokens)
    )
