"""A part of a result on a terminal: a stack, a table or some lines."""

from collections.abc import Iterator
from math import inf

from cardwright.cards.card import Laid
from cardwright.errors import printable
from cardwright.render.text.screen import Screen
from cardwright.render.text.tables import GAP
from cardwright.render.text.terminal_wording import for_the_terminal
from cardwright.render.wording.parts import Part, bands

_TONES = {"tone1": "cyan", "tone2": "yellow", "tone3": "green", "tone4": "red", "tone5": "bold"}


def part_lines(part: Part, screen: Screen) -> Iterator[str]:
    yield screen.paint(screen.wrapped(printable(part.title)), "bold")
    if part.cards:
        yield screen.row(GAP, [screen.card(Laid(card, True)) for card in part.cards])
    if part.rows:
        yield from _table_lines(part, screen, "" if part.figures else GAP)
    yield from (GAP + screen.plain(printable(line)) for line in part.lines)
    yield from (screen.wrapped(printable(for_the_terminal(note))) for note in part.notes)


def _table_lines(part: Part, screen: Screen, indent: str) -> Iterator[str]:
    """Columns that do not fit go below, with the first column again."""
    rows = [[screen.plain(printable(cell)) for cell in row] for row in (part.headings, *part.rows)]
    columns = []
    for number, cells in enumerate(zip(*rows, strict=True)):
        numbers = all(len(c) < 2 or not c.strip("-.0123456789") for c in cells[1:])
        pad = str.rjust if part.figures or numbers else str.ljust
        width = max(map(len, cells))
        column = [pad(cell, width) for cell in cells]
        for line, tints in enumerate(part.tints, 1):
            if tints[number] in _TONES:
                column[line] = screen.paint(column[line], _TONES[tints[number]])
        columns.append(column)
    room = screen.width - len(indent) + len(GAP) if part.grid or len(columns) > 4 else inf
    for number, band in enumerate(bands([len(each[0] + GAP) for each in columns], room)):
        shown = zip(*(columns[n] for n in band), strict=True)
        headings, *lines = (indent + GAP.join(row).rstrip() for row in shown)
        if number:
            yield ""
        yield screen.paint(headings, "dim")
        yield from lines
