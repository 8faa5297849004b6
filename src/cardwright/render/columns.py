"""The odds as columns of plain values, for a data frame."""

from math import nan
from typing import Any

from cardwright import limits
from cardwright.errors import WrongTypeError, counted
from cardwright.language.vocabulary.values import written
from cardwright.prove.odds import Distribution, Odds
from cardwright.render.wording.odds_grids import at_time, is_beyond, values_in
from cardwright.support.arguments import whole

Columns = dict[str, list[Any]]


def table_columns(table: Distribution) -> Columns:
    times = {f"time {n}": each for n, each in enumerate(table.times, 1)}
    return _side_by_side(times or {"chance": table})


def odds_columns(odds: Odds, measure: int | None) -> Columns:
    if measure is None or (measure == 0 and not odds.measures):
        return _claims(odds)
    number, count = whole(measure, "the number of a measure"), len(odds.measures)
    if not -count <= number < count:
        template = "there is no measure {number}: these odds have {tables}, counted from 0"
        tables = counted(count, "table")
        raise WrongTypeError("no-such-measure", template, number=number, tables=tables)
    table = odds.measures[number]
    if not odds.by:
        return table_columns(table)
    split = {outcome: each.measures[number] for outcome, each in odds.by.items()}
    if table.times:
        times = range(1, len(table.times) + 1)
        split = {f"{o}, time {n}": at_time(each, n) for o, each in split.items() for n in times}
    return _side_by_side(split, table)


def _claims(odds: Odds) -> Columns:
    def chance(each: Odds) -> float:
        if each.probability is not None:
            return float(each.probability)
        return each.estimate.value if each.estimate else nan

    if not odds.by:
        return {"value": ["works", "fails"], "chance": [chance(odds), 1 - chance(odds)]}
    numbers = all(outcome.removeprefix("-").isdecimal() for outcome in odds.by)
    outcomes = [int(outcome) if numbers else outcome for outcome in odds.by]
    return {"outcome": outcomes, "chance": list(map(chance, odds.by.values()))}


def _side_by_side(tables: dict[str, Distribution], *whole: Distribution) -> Columns:
    values = [each for each in values_in([*whole, *tables.values()]) if each is not None]
    numbers = all(type(value) is int for value in values)
    columns = {"value": values if numbers else list(map(_label, values))}
    for name, table in tables.items():
        columns['"value"' if name == "value" else name] = [
            nan if table.no_chances or is_beyond(table.remainder, v) else float(table.get(v, 0))
            for v in values
        ]
    return columns


def _label(value: Any) -> str:
    return value if isinstance(value, str) else written(value, limits.LIST_ITEMS)
