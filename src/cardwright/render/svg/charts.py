"""The odds as bar charts, as a notebook shows them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from textwrap import wrap

from cardwright.errors import printable
from cardwright.prove.odds import Distribution, Odds, Row
from cardwright.prove.proof import Share
from cardwright.render.svg.panels import GREY, SIZE, WIDTH, heading, panel, part_drawn, sentences
from cardwright.render.svg.shapes import BLUE, GOLD, INK, path, text
from cardwright.render.wording import chances, odds_grids
from cardwright.render.wording.chances import Line, size_of

_MOST_ROWS, _LONGEST_VALUE = 60, 40


def odds_svg(odds: Odds) -> str:
    sections: list[Iterable[str]]
    if odds.by:
        sections = list(map(part_drawn, odds_grids.grids_by(odds)))
        if title := odds_grids.claims_title(odds):
            sections.append([*heading(title), *bars_by(odds.by, odds_grids.name_of_choice(odds))])
        sections.append(sentences(odds_grids.closing_by(odds, short=True)))
    else:
        sections = list(map(_chart, odds.measures))
        if odds.claims and not odds.measures:
            sections.append(bars(chances.works_or_fails(odds), 1))
        sections.append(sentences(chances.closing(odds, short=True)))
    name = "The odds" + "".join(f"; {chances.title(table)}" for table in odds.measures)
    return panel(sections, name)


def bars_by(shares: Mapping[str, Odds] | Mapping[str, Share], name: str) -> Iterator[str]:
    """The chance that it works, for each outcome of a choice."""
    rows = {o: Row(o, each.probability, each.estimate) for o, each in shares.items()}
    lines = [Line(row, printable(o), odds_grids.chance_cell(row)) for o, row in rows.items()]
    if len(lines) > _MOST_ROWS + 1:
        lines[_MOST_ROWS:] = [Line(None, f"{len(lines) - _MOST_ROWS:,} more")]
    return bars([Line(None, name, "chance"), *lines], 1)


def bars(lines: Sequence[Line], longest: Fraction | float) -> Iterator[str]:
    left = 7.5 * min(_LONGEST_VALUE, max([5, *(len(line.value) for line in lines)]))
    for line in lines:
        yield _cells(line, left, INK if line.row else GREY) + _bar(line, left + 10, longest)


def _chart(table: Distribution) -> Iterator[str]:
    if table.times:
        yield from part_drawn(odds_grids.times_grid(table))
        return
    yield from heading(chances.title(table))
    lines = chances.lines_of(table, _MOST_ROWS)
    rows = [line.row for line in lines if line.row]
    if lines and not table.no_chances:
        ranked = "at least" if any(line.at_least for line in lines) else ""
        chance = "chance" if table.exact else "estimate"
        lines.insert(0, Line(None, "value", chance, "odds", ranked))
    sizes = (row.estimate.high if row.estimate else size_of(row) for row in rows)
    yield from bars(lines, max(sizes, default=0))
    yield from sentences(chances.notes_on(table, short=True))


def _cells(line: Line, left: float, ink: str) -> str:
    first, *more = wrap(line.value, _LONGEST_VALUE, break_on_hyphens=False) or [""]
    value = f"{first} …" if more else first
    cells = [(value, left, left), (line.chance, WIDTH - 195, 70)]
    cells += [(line.one_in, WIDTH - 75, 115), (line.at_least, WIDTH, 70)]
    return "".join(text(w, x, 0, SIZE, room, ink, "end", bold=False) for w, x, room in cells if w)


def _bar(line: Line, left: float, longest: Fraction | float) -> str:
    row = line.row
    if not row or not longest or not (size_of(row) or row.estimate):
        return ""
    room = WIDTH - 265 - left
    fill = GREY if row.value is None else GOLD if row.estimate else BLUE
    bar = path(
        f"M{left:g} -10h{max(0.5, float(size_of(row) / longest) * room):.1f}v12H{left:g}z", fill
    )
    if row.estimate:
        low, high = (left + end / longest * room for end in row.estimate[1:3])
        bar += path(f"M{low:.1f} -7v6m0 -3H{high:.1f}m0 -3v6", "none", INK, 1)
    return bar
