"""A routine's text, places in it, and the errors that point at them."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from cardwright.errors import CardwrightError, LimitError, Message, as_message, printable, with_hint

MOST_MISTAKES = 100
ADDED = "--of"  # the name for the text of a measure that is added to a routine

_LINE_END = re.compile("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\xad]")


class Span(NamedTuple):
    """Part of one line. Lines count from 1, and `start` and `end` are indexes into it."""

    line: int
    start: int
    end: int

    def through(self, other: "Span") -> "Span":
        """From here to the end of another span on the line."""
        return Span(self.line, self.start, other.end)


class Mistake(NamedTuple):
    """One thing wrong in a routine. Lines and columns count from 1."""

    line: int
    column: int
    length: int
    problem: str
    hint: str = ""

    @property
    def code(self) -> str:
        """A short name for the problem, which stays the same when the words change."""
        return as_message(self.problem).code

    @property
    def fields(self) -> dict[str, Any]:
        """The values that the problem was worded from."""
        return dict(as_message(self.problem).fields)

    @classmethod
    def at(cls, span: Span, problem: str, hint: str = "") -> "Mistake":
        """A mistake that marks this span. The problem is a `Message`, or else has no code."""
        return cls(span.line, span.start + 1, span.end - span.start, problem, hint)


class Source:
    """The lines of a routine, and the name to call it by. Each `--of` is a line after its own."""

    def __init__(self, text: str, name: str, of: Iterable[str] = ()) -> None:
        self.name = name
        self.lines = _LINE_END.split(_INVISIBLE.sub("", text))
        self.own = len(self.lines)
        self.lines += [_LINE_END.sub(" ", _INVISIBLE.sub("", each)) for each in of]

    def place(self, line: int) -> tuple[str, int]:
        """The name of the text that holds a line, and the line's number there."""
        return (self.name, line) if line <= self.own else (ADDED, 1)

    def text(self, span: Span) -> str:
        """What is written there."""
        return " ".join(self.lines[span.line - 1][span.start : span.end].split())

    def mark(self, mistake: Mistake, notes: Iterable[str] = ()) -> Message:
        """The message, with its line quoted and the place underlined."""
        template = "{name}:{line}:{column}: {problem}{excerpt:indented}{notes:indented}"
        return Message("mistake", template, **self._fields(mistake), notes=list(notes))

    def warning(self, mistake: Mistake) -> Message:
        """Like `mark`, for something that does not stop the routine."""
        template = "{name}:{line}:{column}: warning: {problem}{excerpt:indented}"
        return Message("warning", template, **self._fields(mistake))

    def _fields(self, mistake: Mistake) -> dict[str, Any]:
        line = self.lines[mistake.line - 1].rstrip()
        start = mistake.column - 1
        skipped = start - 30 if start > 60 and len(line) > 72 else 0
        shown = "".join(map(_one_column, line[skipped : skipped + 100]))
        carets = "^" * max(1, min(mistake.length, len(shown) - start + skipped))
        name, number = self.place(mistake.line)
        margin = " " * len(str(number))
        return {
            "name": printable(name),
            "line": number,
            "column": mistake.column,
            "problem": with_hint(mistake.problem, mistake.hint),
            "excerpt": [f"{number} | {shown}", f"{margin} | {' ' * (start - skipped)}{carets}"],
        }


class RoutineError(CardwrightError, ValueError):
    """Something is wrong in a routine. `mistakes` lists each thing, with its place."""

    mistakes: tuple[Mistake, ...] = ()


class RoutineLimitError(RoutineError, LimitError):
    """A routine goes past one of the limits."""


def routine_error(
    source: Source,
    mistakes: Iterable[Mistake],
    notes: Iterable[str] = (),
    kind: type[RoutineError] = RoutineError,
) -> RoutineError:
    """One error for all these mistakes, in the order of the text."""
    ordered = sorted(set(mistakes))
    reports = [source.mark(mistake, notes) for mistake in ordered[:MOST_MISTAKES]]
    if len(ordered) > MOST_MISTAKES:
        template = "There are more; these are the first {limit}."
        reports.append(Message("more-mistakes", template, limit=MOST_MISTAKES))
    error = kind("mistakes", "{reports:lines}", reports=reports)
    error.mistakes = tuple(
        m._replace(line=source.place(m.line)[1]) for m in ordered[:MOST_MISTAKES]
    )
    return error


def _one_column(character: str) -> str:
    return character if character.isprintable() else " " if character.isspace() else "?"
