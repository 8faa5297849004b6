"""Parse the text of a `say`, and the expressions in its braces."""

import re
from collections.abc import Callable, Iterator

from cardwright.errors import Message
from cardwright.language.source import Source, Span
from cardwright.language.syntax.cursor import ParseError, control_character
from cardwright.language.tree import Expression

EMPTY_BRACE = Message("empty-brace", "this brace holds no value")

_PIECE = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+")


def pieces(
    source: Source, text: Span, read: Callable[[Span], Expression]
) -> Iterator[str | Expression]:
    """`text` takes in the quotes."""
    for found in _PIECE.finditer(source.lines[text.line - 1], text.start + 1, text.end - 1):
        piece, span = re.sub(r"\s", " ", found[0]), Span(text.line, *found.span())
        if not piece.isprintable():
            raise control_character(span)
        if piece in ("{", "}") or re.fullmatch(r"\{ *\}", piece):
            hint = "a value is shown like `{size(hand)}`, and a brace itself is written twice"
            raise ParseError(span, EMPTY_BRACE, hint)
        if piece in ("{{", "}}"):
            yield piece[0]
        else:
            yield read(Span(text.line, span.start + 1, span.end - 1)) if "{" in piece else piece
