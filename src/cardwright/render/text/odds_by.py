"""The odds with a row for each outcome of a choice."""

from collections.abc import Hashable, Iterator

from cardwright.errors import printable
from cardwright.language.vocabulary.values import exactly
from cardwright.prove.odds import Distribution, Odds, Row
from cardwright.prove.proof import in_digits
from cardwright.render.text.screen import Screen
from cardwright.render.text.tables import bar, laid_out, spare
from cardwright.render.text.terminal_wording import for_the_terminal
from cardwright.render.wording import chances
from cardwright.render.wording.verdicts import (
    assumed,
    brief_percentage,
    choice_called,
    shortened,
    too_large,
)

_LONGEST_BAR, _MOST_CELLS = 24, 10_000


def lines_by(odds: Odds, name: str, screen: Screen) -> Iterator[str]:
    by, name = odds.by or {}, choice_called(name)
    for number, table in enumerate(odds.measures):
        tables = {outcome: each.measures[number] for outcome, each in by.items()}
        yield screen.paint(screen.wrapped(f"{chances.title(table)}, by {name}"), "bold")
        yield from _grid(table, tables, name, screen)
        yield ""
    if odds.claims or not odds.measures:
        title = f"The chance that {chances.event_of(odds)}, by {name}"
        yield screen.paint(screen.wrapped(title), "bold")
        yield from _claims(by, name, screen)
        yield ""
    parts: list[Odds | Distribution] = [odds, *odds.measures]
    notes = [chances.none_to_give(part.no_chances) for part in parts if part.no_chances]
    if any(part.obstacle and not part.no_chances for part in parts):
        notes.append("~ marks an estimate from random runs; --json has its interval.")
    elif not notes:
        notes.append("These chances are exact.")
    notes += [too_large(part.obstacle) for part in parts if part.obstacle]
    notes += assumed(odds, "the chances are", screen.terminal)
    yield from (screen.wrapped(for_the_terminal(note)) for note in dict.fromkeys(notes))


def _claims(by: dict[str, Odds], name: str, screen: Screen) -> Iterator[str]:
    rows = [Row(None, each.probability, each.estimate) for each in by.values()]
    exactly_so = shortened if screen.terminal else in_digits
    columns = {
        name: list(map(printable, by)),
        "chance ": list(map(_cell, rows)),
        "": [bar(float(chances.size_of(row)) * _LONGEST_BAR, screen) for row in rows],
        "exactly": [exactly_so(row.probability) if row.probability else "" for row in rows],
    }
    for heading in ("exactly", ""):
        if not any(columns[heading]) or (screen.terminal and spare(columns, screen.width) < 0):
            del columns[heading]
    return laid_out(columns, screen)


def _grid(
    whole: Distribution, tables: dict[str, Distribution], name: str, screen: Screen
) -> Iterator[str]:
    """Outcomes go down and values across. A grid too wide for the screen goes on below."""
    if len(tables) * len(whole.rows) > _MOST_CELLS:
        yield f"There are {len(tables):,} rows and {len(whole.rows):,} columns, which --json lists."
        return
    found: list[dict[Hashable, Row]] = [
        {exactly(row.value): row for row in table.rows} for table in tables.values()
    ]
    columns = [
        (chances.value_of(row), [_cell(each.get(exactly(row.value))) for each in found])
        for row in whole.rows
    ]
    if whole.mean is not None or whole.mean_estimate:
        columns.append(("mean", list(map(_mean, tables.values()))))
    corner = f"{name} \\ value"
    part = {corner: list(map(printable, tables))}
    for heading, cells in columns:
        wider = part | {heading: cells}
        if len(part) > 1 and spare(wider, screen.width) < 0:
            yield from [*laid_out(part, screen), ""]
            wider = {corner: part[corner], heading: cells}
        part = wider
    yield from laid_out(part, screen)
    if whole.rows and whole.rows[-1].value is None:
        yield screen.wrapped(f"{chances.NO_VALUE} is for the runs that fail or measure nothing.")


def _cell(row: Row | None) -> str:
    if row is None:
        return "-"
    if row.estimate:
        return "~" + brief_percentage(row.estimate.value)
    return "?" if row.probability is None else brief_percentage(row.probability)


def _mean(table: Distribution) -> str:
    if table.mean_estimate:
        return f"~{table.mean_estimate.value:.2f}"
    return "-" if table.mean is None else f"{float(table.mean):.2f}"
