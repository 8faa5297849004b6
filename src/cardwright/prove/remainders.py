"""Where a table with no end stops. Its values times `way` are exact only below `limit`."""

from dataclasses import replace
from fractions import Fraction

from cardwright.prove.odds import Distribution, Remainder
from cardwright.prove.tables import Amounts, by_outcome, by_value, numbers_in

NEGLIGIBLE = Fraction(1, 10**6)  # the chance of all the values that get no row
MOST_ROWS = 1000  # beyond which they are not doubled again


def needs_more_rows(chances: Amounts, limit: int, way: int) -> bool:
    """Whether many runs reach the limit, in all or for any one outcome, and there is room."""
    for values in map(by_value, [chances, *by_outcome(chances).values()]):
        far = [c for value, c in values.items() if type(value) is int and value * way >= limit]
        if sum(far) > NEGLIGIBLE * sum(values.values()) and len(values) < MOST_ROWS:
            return True
    return False


def cut_off(table: Distribution, limit: int, way: int) -> Distribution:
    """With a remainder in place of the rows from the limit on, and of any that are negligible."""
    rows = sorted(numbers_in(table.rows), key=lambda row: row.value * way)
    left, first = Fraction(0), limit * way
    if not rows or rows[-1].value * way < limit:
        return table
    while rows:
        value, chance = rows[-1].value, rows[-1].probability or 0
        if value * way < limit and left + chance > NEGLIGIBLE:
            break
        left, first = left + chance, value if value * way < limit else first
        rows.pop()
    kept = [row for row in table.rows if row.value is None or row.value * way < first * way]
    remainder = Remainder(first, way > 0, left)
    return replace(table, rows=tuple(kept), remainder=remainder)
