"""A result as a picture made of lines. Each line is drawn on a baseline at 0."""

from collections.abc import Iterable, Iterator
from functools import partial
from textwrap import wrap

from cardwright.cards.card import in_a_line
from cardwright.errors import counted, worded
from cardwright.render.svg.shapes import INK, PAPER, ems, path, picture, placed, text
from cardwright.render.wording.parts import WITH_NO_FLAGS, Part, bands
from cardwright.render.wording.words import card_word

WIDTH, SIZE, GREY = 720, 12, "#757a86"
_MARGIN, _LINE, _PADDING, _LETTERS_ACROSS = 14, 17, 7, 100
_MOST_ROWS, _MOST_COLUMNS = 60, 60
_TINTS = {"shade1": "#eaf0fb", "shade2": "#d3e0f7", "shade3": "#b7ccf2", "shade4": "#98b6ec"}
_TINTS |= {"tone1": "#cfe0fa", "tone2": "#fbe7b2", "tone3": "#cdebd6", "tone4": "#f8d2d0"}
_TINTS |= {"tone5": "#e3d7f4"}

_wrap = partial(wrap, break_long_words=False, break_on_hyphens=False)  # `text` fits a long word


def panel(sections: Iterable[Iterable[str]], name: str) -> str:
    """The whole picture, with a gap between its sections."""
    lines = [line for section in filter(None, map(list, sections)) for line in ["", *section]][1:]
    width, height = WIDTH + 2 * _MARGIN, len(lines) * _LINE + 2 * _MARGIN
    body = [placed(line, _MARGIN, _MARGIN + SIZE + n * _LINE) for n, line in enumerate(lines)]
    return picture(path(f"M0 0H{width}V{height}H0z", PAPER) + "".join(body), width, height, name, 1)


def heading(words: str, ink: str = INK) -> list[str]:
    parts = _wrap(words, _LETTERS_ACROSS * 9 // 10)
    return [text(part, 0, 0, SIZE + 2, WIDTH, ink, "start") for part in parts]


def sentences(found: Iterable[str], ink: str = INK) -> list[str]:
    parts = (p for each in found for p in _wrap(worded(each, WITH_NO_FLAGS), _LETTERS_ACROSS))
    return [text(part, 0, 0, SIZE, WIDTH, ink, "start", bold=False) for part in parts]


def part_drawn(part: Part) -> Iterator[str]:
    yield from heading(part.title)
    if part.cards:
        yield from sentences([in_a_line(card_word(card).text for card in part.cards)])
    if part.rows:
        yield from _table(part)
    # SVG would drop the spaces that indent a block of moves.
    lines = [line.replace("  ", "\xa0\xa0") for line in part.lines]
    yield from sentences([*lines, *part.notes])


def _table(part: Part) -> Iterator[str]:
    """Columns that do not fit go below, with the first column again."""
    rows = [row[:_MOST_COLUMNS] for row in (part.headings, *part.rows[:_MOST_ROWS])]
    widths = [
        min(SIZE * max(map(ems, cells)) + 2 * _PADDING, WIDTH * (0.7 if n else 0.3))
        for n, cells in enumerate(zip(*rows, strict=True))
    ]
    for later, band in enumerate(bands(widths, WIDTH)):
        if later:
            yield ""
        for number, row in enumerate(rows):
            line, left = "", 0.0
            for n in band:
                tint = part.tints[number - 1][n] if number and part.tints else ""
                if tint:
                    line += path(f"M{left:.1f} -12.5h{widths[n]:.1f}v17H{left:.1f}z", _TINTS[tint])
                line += _cell(row[n], left, widths[n], INK if number else GREY, part)
                left += widths[n]
            yield line if number else line + path(f"M0 4H{left:.1f}", "none", GREY, 0.7)
    for more, noun in (
        (len(part.rows) + 1 - len(rows), "row"),
        (len(part.headings) - len(widths), "column"),
    ):
        if more:
            yield from sentences([f"and {counted(more, f'more {noun}')}"], GREY)


def _cell(words: str, left: float, width: float, ink: str, part: Part) -> str:
    room = width - 2 * _PADDING
    anchor, x = (
        ("end", room) if part.figures else ("middle", room / 2) if part.grid else ("start", 0)
    )
    return words and text(words, left + _PADDING + x, 0, SIZE, room + 1, ink, anchor, bold=False)
