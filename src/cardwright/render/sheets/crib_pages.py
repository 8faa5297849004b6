"""A crib laid out for paper, in tables that stand side by side."""

from collections.abc import Iterator, Sequence
from math import ceil

from cardwright.render.sheets.markup import html_of
from cardwright.render.svg.shapes import as_text, ems
from cardwright.render.wording.cribs import CribTable, Heading
from cardwright.render.wording.words import Phrase, text_of

# Two tables of 26 rows fit on A4 or Letter, whichever way the paper is turned.
_ROWS, _FEWEST_ROWS, _PAGE = 26, 13, 520  # the page's width is in points
_LARGE, _USUAL, _SMALLEST = 11.0, 9.0, 6.5
_PADDING, _GAP, _HEADING_LINES = 0.9, 1.6, 4


def crib_html(crib: CribTable, name: str) -> tuple[str, str]:
    """The tables, and the rule for their class `name`. A page never breaks inside a band."""
    count, width = len(crib.rows), _width(crib) + _GAP
    size = min(
        _LARGE if count <= 2 * _ROWS else _USUAL, _PAGE / width / min(2, ceil(count / _ROWS))
    )
    size = max(size, _SMALLEST)
    across = max(1, min(int(_PAGE / width / size + 1e-6), ceil(count / _FEWEST_ROWS)))
    head = _head(crib)
    edges = [edge for heading in crib.headings for edge in _edges(heading)]
    bands = []
    for band in _parted(crib.rows, across * _ROWS):
        tables = (
            f"<table>{head}<tbody>{''.join(_row(row, edges) for row in rows)}</tbody></table>"
            for rows in _parted(band, ceil(len(band) / across) if count == len(band) else _ROWS)
        )
        bands.append(f'<div class="band {name}">{"".join(tables)}</div>')
    rule = f"--size: {size:.1f}pt; --across: {across}; --width: {width - _GAP:.1f}em"
    wrap = "nowrap" if (width - _GAP) * size <= _PAGE else "normal"
    return "\n".join(bands), f".{name} {{ {rule}; --wrap: {wrap}; }}\n"


def _parted(rows: Sequence[Sequence[Phrase]], size: int) -> Iterator[Sequence[Sequence[Phrase]]]:
    return (rows[first : first + size] for first in range(0, len(rows), size))


def _cell_width(text: str) -> float:
    return ems(text) + 0.15 * sum(map(text.count, "♠♥♦♣"))


def _width(crib: CribTable) -> float:
    """Of one table, in ems."""
    cells = (
        max(map(_cell_width, set(map(text_of, column)))) for column in zip(*crib.rows, strict=True)
    )
    total = 0.0
    for words, parts, _ in crib.headings:
        heading = text_of(words)
        least = max(ems(heading) / _HEADING_LINES + 2, *map(ems, heading.split())) * 0.8 + _PADDING
        total += max(least, sum(max(next(cells), 0.8 * ems(part)) + _PADDING for part in parts))
    return total


def _edges(heading: Heading) -> list[str]:
    """For each of its columns, the attribute that rules it off from the one before."""
    return [f' class="{"told" if heading.told else "seen"}"', *[""] * (len(heading.parts) - 1)]


def _head(crib: CribTable) -> str:
    upper, lower = "", ""
    for heading in crib.headings:
        edges = _edges(heading)
        upper += f'<th{edges[0]} colspan="{len(edges)}">{html_of(heading.words)}</th>'
        for edge, part in zip(edges, heading.parts, strict=True):
            lower += f"<th{edge}>{as_text(part)}</th>"
    rows = f"<tr>{upper}</tr>"
    if any(len(heading.parts) > 1 for heading in crib.headings):
        rows += f"<tr>{lower}</tr>"
    return f"<thead>{rows}</thead>"


def _row(cells: Sequence[Phrase], edges: Sequence[str]) -> str:
    inner = (f"<td{edge}>{html_of(cell)}</td>" for edge, cell in zip(edges, cells, strict=True))
    return f"<tr>{''.join(inner)}</tr>"
