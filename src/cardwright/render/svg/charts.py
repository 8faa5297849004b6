"""The odds as bar charts, as a notebook shows them."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial
from textwrap import wrap

from cardwright.prove.odds import Distribution, Odds
from cardwright.render.svg.shapes import BLUE, GOLD, INK, PAPER, path, picture, placed, text
from cardwright.render.wording.chances import Line, closing, lines_of, notes_on, size_of, title

_MOST_ROWS, _LONGEST_VALUE, _LETTERS_ACROSS = 60, 40, 100
_WIDTH, _MARGIN, _LINE, _SIZE = 720, 14, 17, 12
_GREY = "#757a86"

_wrap = partial(wrap, break_long_words=False, break_on_hyphens=False)  # `text` fits a long word


def odds_svg(odds: Odds) -> str:
    lines = [line for table in odds.measures for line in [*_chart(table), ""]]
    lines += _sentences(closing(odds, short=True))
    while not lines[-1]:
        lines.pop()
    width, height = _WIDTH + 2 * _MARGIN, len(lines) * _LINE + 2 * _MARGIN
    body = [placed(line, _MARGIN, _MARGIN + _SIZE + n * _LINE) for n, line in enumerate(lines)]
    name = "The odds" + "".join(f"; {title(table)}" for table in odds.measures)
    return picture(path(f"M0 0H{width}V{height}H0z", PAPER) + "".join(body), width, height, name, 1)


def _chart(table: Distribution) -> Iterator[str]:
    """Each line of it, drawn on a baseline at 0."""
    for part in _wrap(title(table), _LETTERS_ACROSS * 3 // 4):
        yield text(part, 0, 0, _SIZE + 2, _WIDTH, anchor="start")
    lines = lines_of(table, _MOST_ROWS)
    if lines:
        left = 7.5 * min(_LONGEST_VALUE, max(5, *(len(line.value) for line in lines)))
        rows = [line.row for line in lines if line.row]
        longest = max(row.estimate.high if row.estimate else size_of(row) for row in rows)
        if not table.no_chances:
            ranked = "at least" if any(line.at_least for line in lines) else ""
            chance = "chance" if table.exact else "estimate"
            yield _cells(Line(None, "value", chance, "odds", ranked), left, _GREY)
        for line in lines:
            yield _cells(line, left, INK if line.row else _GREY) + _bar(line, left + 10, longest)
    yield from _sentences(notes_on(table, short=True))


def _cells(line: Line, left: float, ink: str) -> str:
    first, *more = wrap(line.value, _LONGEST_VALUE, break_on_hyphens=False)
    value = f"{first} …" if more else first
    cells = [(value, left, left), (line.chance, _WIDTH - 195, 70)]
    cells += [(line.one_in, _WIDTH - 75, 115), (line.at_least, _WIDTH, 70)]
    return "".join(text(w, x, 0, _SIZE, room, ink, "end", bold=False) for w, x, room in cells if w)


def _bar(line: Line, left: float, longest: Fraction | float) -> str:
    row = line.row
    if not row or not longest:
        return ""
    room = _WIDTH - 265 - left
    fill = _GREY if row.value is None else GOLD if row.estimate else BLUE
    bar = path(
        f"M{left:g} -10h{max(0.5, float(size_of(row) / longest) * room):.1f}v12H{left:g}z", fill
    )
    if row.estimate:
        low, high = (left + end / longest * room for end in row.estimate[1:3])
        bar += path(f"M{low:.1f} -7v6m0 -3H{high:.1f}m0 -3v6", "none", INK, 1)
    return bar


def _sentences(sentences: Iterable[str]) -> list[str]:
    parts = (part for sentence in sentences for part in _wrap(sentence, _LETTERS_ACROSS))
    return [text(part, 0, 0, _SIZE, _WIDTH, anchor="start", bold=False) for part in parts]
