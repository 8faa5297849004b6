"""The odds, as tables with bars."""

from collections.abc import Iterator
from fractions import Fraction

from cardwright.prove.odds import Distribution, Odds
from cardwright.prove.proof import in_digits
from cardwright.render.text.odds_by import lines_by
from cardwright.render.text.parts import part_lines
from cardwright.render.text.screen import Screen
from cardwright.render.text.tables import GAP, bar, laid_out, spare, width_of
from cardwright.render.text.terminal_wording import for_the_terminal
from cardwright.render.wording.chances import Line, closing, lines_of, notes_on, size_of, title
from cardwright.render.wording.odds_grids import times_grid
from cardwright.render.wording.verdicts import LONG_FRACTION, shortened

_ROWS_ON_A_TERMINAL, _MOST_ROWS = 200, 10_000
_SHORTEST_BAR, _LONGEST_BAR, _SHORTEST_FRACTION = 8, 24, 15


def odds_lines(odds: Odds, screen: Screen) -> Iterator[str]:
    if odds.by:
        yield from lines_by(odds, screen)
        return
    parts = [list(_table_lines(table, screen)) for table in odds.measures]
    sentences = map(for_the_terminal, closing(odds, screen.terminal))
    parts.append(list(map(screen.wrapped, sentences)))
    for number, part in enumerate(filter(None, parts)):
        if number:
            yield ""
        yield from part


def _table_lines(table: Distribution, screen: Screen) -> Iterator[str]:
    if table.times:
        yield from part_lines(times_grid(table), screen)
        return
    yield screen.paint(screen.wrapped(title(table)), "bold")
    lines = lines_of(table, _ROWS_ON_A_TERMINAL if screen.terminal else _MOST_ROWS, screen.terminal)
    notes = list(map(for_the_terminal, notes_on(table, screen.terminal)))
    if table.no_chances or not lines:
        yield from (GAP + line.value for line in lines)
    else:
        columns, whole = _columns(lines, screen)
        yield from laid_out(columns, screen)
        notes += [] if whole else ["Some of this is left out to fit; --json has it all."]
    yield from map(screen.wrapped, notes)


def _columns(lines: list[Line], screen: Screen) -> tuple[dict[str, list[str]], bool]:
    """The cells under each heading, and whether nothing had to go. The bars have no heading."""
    fractions = [line.row and line.row.probability for line in lines]
    columns = {
        "value": [screen.plain(line.value) for line in lines],
        "chance" if any(fractions) else "estimate": [line.chance for line in lines],
        "95% interval": [line.interval for line in lines],
        "odds": [line.one_in for line in lines],
        "at least": [line.at_least for line in lines],
        "": [" " * (_SHORTEST_BAR if screen.terminal else _LONGEST_BAR)] * len(lines),
        "exactly": [in_digits(each) if each else "" for each in fractions],
    }
    whole = columns = {heading: cells for heading, cells in columns.items() if any(cells)}
    if screen.terminal:
        columns = _narrowed(whole, fractions, screen.width)
    length = min(_LONGEST_BAR, width_of(columns, "") + max(0, spare(columns, screen.width)))
    sizes = [size_of(line.row) if line.row else 0 for line in lines]
    longest = max(sizes)
    bars = [bar(float(size / longest) * length, screen) for size in sizes]
    return {**columns, "": bars}, columns == whole and all(line.row for line in lines)


def _narrowed(
    whole: dict[str, list[str]], fractions: list[Fraction | None], width: int
) -> dict[str, list[str]]:
    """Shorten long fractions and values, and then give up columns until the rest fit."""
    columns = dict(whole)
    if "exactly" in columns:
        room = width_of(columns, "exactly") + spare(columns, width)
        room = max(_SHORTEST_FRACTION, min(room, LONG_FRACTION))
        columns["exactly"] = [shortened(each, room) if each else "" for each in fractions]
    for heading in ("odds", "at least", "exactly", "95% interval"):
        if spare(columns, width) < 0:
            columns.pop(heading, None)
    room = width_of(columns, "value") + spare(columns, width)
    columns["value"] = [v if len(v) <= room else v[: room - 3] + "..." for v in columns["value"]]
    return columns
