"""Designs on a terminal: the stack, the moves and the cribs, and then the verdict."""

from collections.abc import Iterator

from cardwright.cards.card import Laid
from cardwright.design.result import Designs
from cardwright.errors import printable
from cardwright.render.text.screen import Screen
from cardwright.render.wording.designs import Part, parts, side_by_side, summary

_COLOURS = {"found": "green", "best": "green", "impossible": "red", "undecided": "yellow"}
_GAP = "  "


def design_lines(result: Designs, screen: Screen, saved: bool = False) -> Iterator[str]:
    """The verdict comes last, so that it is what stays on the screen."""
    table = side_by_side(result)
    if table:
        yield from _part_lines(table, screen)
        yield ""
    for number, design in enumerate(() if table else result.designs, 1):
        if len(result.designs) > 1:
            yield screen.paint(f"Design {number}", "bold", "marked")
        for part in parts(result, design):
            yield from _part_lines(part, screen)
        yield ""
    sentences = map(printable, summary(result, screen.terminal))
    yield from screen.verdict(result.verdict, _COLOURS[result.verdict], sentences)
    if screen.terminal and result.designs and not saved:
        yield screen.paint("--output saves the finished routine.", "dim")


def _part_lines(part: Part, screen: Screen) -> Iterator[str]:
    yield screen.paint(screen.wrapped(printable(part.title)), "bold")
    if part.cards:
        yield screen.row(_GAP, [screen.card(Laid(card, True)) for card in part.cards])
    yield from (_GAP + screen.plain(printable(line)) for line in part.lines)
    if part.rows:
        yield from _table_lines(part, screen)


def _table_lines(part: Part, screen: Screen) -> Iterator[str]:
    """Columns that do not fit go below, with the first column again."""
    rows = [[screen.plain(printable(cell)) for cell in row] for row in (part.headings, *part.rows)]
    columns = []
    for cells in zip(*rows, strict=True):
        pad = (
            str.rjust
            if all(len(c) < 2 or c.lstrip("-").isdecimal() for c in cells[1:])
            else str.ljust
        )
        width = max(map(len, cells))
        columns.append([pad(cell, width) for cell in cells])
    bands = [columns[:2]]
    for column in columns[2:]:
        if (
            sum(len(each[0] + _GAP) for each in (*bands[-1], column)) > screen.width
            and len(columns) > 4
        ):
            bands.append(columns[:1])
        bands[-1].append(column)
    for number, band in enumerate(bands):
        headings, *lines = (_GAP + _GAP.join(row).rstrip() for row in zip(*band, strict=True))
        if number:
            yield ""
        yield screen.paint(headings, "dim")
        yield from lines
