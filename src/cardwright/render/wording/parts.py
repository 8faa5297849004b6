"""A titled part of a result, which every surface can lay out."""

from collections.abc import Sequence
from typing import NamedTuple

from cardwright.cards.card import Card, in_a_line
from cardwright.errors import Wording

Cells = tuple[tuple[str, ...], ...]

# For the notes of a part, anywhere but in a terminal.
WITH_NO_FLAGS: Wording = {
    "estimates-marked": "~ marks an estimate from {runs}.",
    "grid-too-large": "There are {rows} and {columns}, which are too many to show.",
}


class Part(NamedTuple):
    """A stack, or a table, or neither; and then some lines."""

    title: str
    cards: tuple[Card, ...] = ()
    lines: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    rows: Cells = ()
    grid: bool = False  # every column but the first holds answers, and not just the last
    figures: bool = False  # those are chances and means
    tints: Cells = ()  # for each cell: "", `shade1` to `shade4`, or `tone1` to `tone5`
    notes: tuple[str, ...] = ()


def bands(widths: Sequence[float], room: float) -> list[list[int]]:
    """The columns in each band of a table that is too wide. Every band repeats the first."""
    found: list[list[int]] = []
    for number in range(1, len(widths)):
        if not found or sum(widths[n] for n in (*found[-1], number)) > room:
            found.append([0])
        found[-1].append(number)
    return found or [[0]] * len(widths)


def spoken(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{in_a_line(map(spoken, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)
