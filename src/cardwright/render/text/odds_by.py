"""The odds with a row for each outcome of a choice."""

from collections.abc import Iterator

from cardwright.errors import printable
from cardwright.prove.odds import Odds, Row
from cardwright.prove.proof import in_digits
from cardwright.render.text.parts import part_lines
from cardwright.render.text.screen import Screen
from cardwright.render.text.tables import bar, laid_out, spare
from cardwright.render.text.terminal_wording import for_the_terminal
from cardwright.render.wording import chances, odds_grids
from cardwright.render.wording.verdicts import shortened

_LONGEST_BAR = 24


def lines_by(odds: Odds, screen: Screen) -> Iterator[str]:
    for grid in odds_grids.grids_by(odds):
        yield from [*part_lines(grid, screen), ""]
    if title := odds_grids.claims_title(odds):
        yield screen.paint(screen.wrapped(title), "bold")
        yield from [*_claims(odds.by or {}, odds_grids.name_of_choice(odds), screen), ""]
    for note in odds_grids.closing_by(odds, screen.terminal):
        yield screen.wrapped(for_the_terminal(note))


def _claims(by: dict[str, Odds], name: str, screen: Screen) -> Iterator[str]:
    rows = [Row(None, each.probability, each.estimate) for each in by.values()]
    exactly_so = shortened if screen.terminal else in_digits
    columns = {
        name: list(map(printable, by)),
        "chance ": list(map(odds_grids.chance_cell, rows)),
        "": [bar(float(chances.size_of(row)) * _LONGEST_BAR, screen) for row in rows],
        "exactly": [exactly_so(row.probability) if row.probability else "" for row in rows],
    }
    for heading in ("exactly", ""):
        if not any(columns[heading]) or (screen.terminal and spare(columns, screen.width) < 0):
            del columns[heading]
    return laid_out(columns, screen)
