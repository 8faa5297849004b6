"""The errors Cardwright raises, the messages that they carry, and the helpers that word them.

A message is written where it arises, as a code, an English template and the template's fields:

    raise UnreadableError("no-such-sort", "there is no sort called {name:quoted}", name=written)

The English suits a Python caller. A surface that must put it differently, such as the terminal with
its flags, has a `Wording` for that code. Nothing edits or searches the finished text.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import groupby
from string import Formatter
from typing import Any, Self

# By code: another template, or a function that is given the fields and returns the text.
Wording = Mapping[str, str | Callable[[dict[str, Any]], str]]


class Message(str):
    """English text that keeps the code and the fields that it was made from.

    A field is a number, a text, another message or a list of those; anything else becomes its text.
    The hint is advice that follows a semicolon. It need be a message only if a surface words it.
    Adding to a message, or putting it in an f-string, gives plain text: make it a field instead.
    """

    code: str
    template: str
    fields: dict[str, Any]
    hint: str

    def __new__(cls, code: str, template: str, /, hint: str = "", **fields: object) -> Self:
        data = {name: _as_data(value) for name, value in fields.items()}
        self = super().__new__(cls, _joined(_filled(template, data), hint))
        self.code, self.template, self.fields, self.hint = code, template, data, hint
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], dict[str, Any]]:
        return (self.code, self.template), {"hint": self.hint, **self.fields}


def as_message(text: str) -> Message:
    """A text that has no code of its own gets the code `other`."""
    return text if isinstance(text, Message) else Message("other", "{text}", text=text)


def with_hint(problem: str, hint: str) -> Message:
    """The same message, followed by the hint if there is one."""
    message = as_message(problem)
    if not hint:
        return message
    if message.hint:
        hint = with_hint(message.hint, hint)
    return Message(message.code, message.template, hint, **message.fields)


def worded(text: str, wording: Wording) -> str:
    """A message, and each one inside it, as a surface puts it. Plain text is left alone."""
    if not isinstance(text, Message):
        return text

    def inner(value: Any) -> Any:
        if isinstance(value, list):
            return [inner(item) for item in value]
        return worded(value, wording) if isinstance(value, Message) else value

    fields = {name: inner(value) for name, value in text.fields.items()}
    way = wording.get(text.code, text.template)
    problem = way(fields) if callable(way) else _filled(way, fields)
    return _joined(problem, worded(text.hint, wording))


def codes_in(value: object) -> set[str]:
    """The code of a message, and of each one inside it."""
    if isinstance(value, Message):
        return {value.code} | codes_in([value.hint, *value.fields.values()])
    if isinstance(value, list):
        return {code for item in value for code in codes_in(item)}
    return set()


def _as_data(value: object) -> object:
    if isinstance(value, list):
        return [item if isinstance(item, str | int) else str(item) for item in value]
    return value if isinstance(value, str | int) else str(value)


def _joined(problem: str, hint: str) -> str:
    return f"{problem}; {hint}" if hint else problem


def _filled(template: str, fields: Mapping[str, Any]) -> str:
    """Like `str.format`. A template is the package's own text, and never a user's."""
    parts = []
    for literal, name, style, _ in _parsed(template):
        parts.append(literal)
        if name is not None:
            parts.append(_styled(fields[name], style or ""))
    return "".join(parts)


@cache
def _parsed(template: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(Formatter().parse(template))


def _styled(value: Any, style: str) -> str:
    """What may follow the colon in `{name:style}`."""
    match style.split():
        case ["quoted"]:
            return quoted(value)
        case ["counted", noun]:
            return counted(value, noun)
        case ["and" | "or" as joiner]:
            return listed(value, joiner)
        case ["quoted", "and" | "or" as joiner]:
            return listed(map(quoted, value), joiner)
        case ["lines"]:
            return "\n".join(value)
        case ["indented"]:
            return "".join(f"\n  {line}" for line in value)
    return format(value, style)


class CardwrightError(Exception):
    """The base of every error that bad input can cause."""

    def __init__(self, first: str = "", template: str | None = None, /, **fields: Any) -> None:
        """Give it the arguments of a `Message`, or else one that is made already."""
        super().__init__(first if template is None else Message(first, template, **fields))

    @property
    def code(self) -> str:
        """A short name for what is wrong, which stays the same when the words change."""
        return message_of(self).code

    @property
    def fields(self) -> dict[str, Any]:
        """The values that the message was made from."""
        return dict(message_of(self).fields)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle's own way would call a subclass with just the message."""
        return _unpickled, (type(self), self.args), vars(self)


def message_of(error: CardwrightError) -> Message:
    """For a surface to word, or for another message to hold."""
    return as_message(error.args[0])


def _unpickled(kind: type[CardwrightError], arguments: tuple[object, ...]) -> CardwrightError:
    error = kind.__new__(kind)
    error.args = arguments
    return error


class UnreadableError(CardwrightError, ValueError):
    """A card, pattern, position or file could not be read."""


class AmbiguousError(UnreadableError):
    """The input has more than one reading, or leaves a choice open."""


class ImpossibleError(CardwrightError, ValueError, IndexError):
    """The cards do not allow it: too few of them, or no such position."""


class LimitError(CardwrightError, ValueError):
    """The job is past one of the stated limits."""


class WrongTypeError(CardwrightError, TypeError, ValueError):
    """A Python argument is not the kind of thing that is needed."""


class UnwritableError(CardwrightError, OSError):
    """A file could not be written. An older file of that name is still whole."""


class RepeatWarning(UserWarning):
    """A list holds a card more often than its deck does."""


def printable(text: str) -> str:
    """Spell out control characters, so that a terminal shows them and does not obey them."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def quoted(thing: object) -> str:
    """The user's own text for a message: marked off, harmless and short."""
    text = str(thing)
    return f"`{printable(text if len(text) <= 60 else text[:35] + '...' + text[-22:])}`"


def counted(number: int, noun: str) -> str:
    """`1 card`, `2 cards`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Iterable[object], joiner: str = "and") -> str:
    """`a, b and c`."""
    *rest, last = map(str, words)
    return f"{', '.join(rest)} {joiner} {last}" if rest else last


def did_you_mean(word: str, known: Iterable[str], closeness: float = 0.7) -> str:
    """A question naming the closest known word, or nothing if none is close."""
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in known}
    close = get_close_matches(word[:60].lower(), sorted(by_lower), n=1, cutoff=closeness)
    return f"did you mean {quoted(by_lower[close[0]])}?" if close else ""


def ranges(numbers: Iterable[int]) -> list[str]:
    """`4` and `7..13`, from ascending numbers."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    return [str(w) for run in runs for w in (run if len(run) < 3 else [f"{run[0]}..{run[-1]}"])]


def in_ranges(numbers: Iterable[int]) -> str:
    """`4 and 7..13`, from ascending numbers."""
    return listed(ranges(numbers))
