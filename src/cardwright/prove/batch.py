"""A weighted set of tables."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import gcd, lcm
from typing import Any, NamedTuple

from cardwright.prove.diagrams import Condition


class Turning(NamedTuple):
    """One step's guesses, on the way to a table. Steps that guess nothing leave no trace."""

    earlier: Trail
    guesses: tuple[int, ...]
    condition: Condition | None = None  # on the tosses, just after the step
    counted: bool = False  # the tosses were then counted, and their variables freed


class Meeting(NamedTuple):
    """Two ways to one table under different tosses, whose conditions were joined."""

    condition: Condition
    ways: tuple[tuple[Condition, Trail], ...]


Trail = Turning | Meeting | None


class Batch:
    """Each table maps to [chance, runs, trail]. Chances and runs are over `denominator`.

    Whole numbers over one denominator are many times quicker than fractions.
    """

    def __init__(
        self, tables: dict[Any, list[Any]] | None = None, denominator: int = 1, steps: int = 0
    ):
        self.tables = {} if tables is None else tables
        self.denominator, self.steps = denominator, steps

    def __len__(self) -> int:
        return len(self.tables)

    def part(self, keys: Iterable[Any]) -> Batch:
        return Batch({key: list(self.tables[key]) for key in keys}, self.denominator, self.steps)

    def unweighted(self) -> Batch:
        """For a loop without bound, where it matters only which tables can be reached."""
        return Batch({key: [1, 1, entry[2]] for key, entry in self.tables.items()}, 1, self.steps)

    def totals(self, key: Any) -> tuple[Fraction, Fraction]:
        chance, runs, _ = self.tables[key]
        return Fraction(chance, self.denominator), Fraction(runs, self.denominator)

    def reduced(self) -> Batch:
        common = self.denominator
        for chance, runs, _ in self.tables.values():
            if (common := gcd(common, chance, runs)) == 1:
                return self
        for entry in self.tables.values():
            entry[0] //= common
            entry[1] //= common
        self.denominator //= common
        return self


def joined(batches: Iterable[Batch]) -> Batch:
    """All the tables together. The parts are used up, and the first trail to a table is kept."""
    parts = [batch for batch in batches if batch.tables]
    if len(parts) < 2:
        return parts[0] if parts else Batch()
    whole = Batch(
        parts[0].tables, lcm(*[p.denominator for p in parts]), max(p.steps for p in parts)
    )
    for part in parts:
        if (scale := whole.denominator // part.denominator) > 1:
            for entry in part.tables.values():
                entry[0] *= scale
                entry[1] *= scale
        if part is not parts[0]:
            for key, entry in part.tables.items():
                if (known := whole.tables.setdefault(key, entry)) is not entry:
                    known[0] += entry[0]
                    known[1] += entry[1]
    return whole


def with_conditions_joined(batch: Batch) -> Batch:
    """Make one table of any that differ only in the tosses that lead to them."""
    alike: dict[Any, Any] = {}
    tables = batch.tables
    for state, (chance, runs, trail) in list(tables.items()):
        if not state[3]:
            continue
        condition, used = state[3]
        key = (state[:3], used, chance, runs)
        first = alike.setdefault(key, state)
        if first is state or (first[3][0] & condition).satisfiable():
            continue
        either = first[3][0] | condition
        if (merged := (*state[:3], (either, used))) not in tables:
            meeting = Meeting(either, ((first[3][0], tables.pop(first)[2]), (condition, trail)))
            del tables[state]
            tables[merged], alike[key] = [chance, runs, meeting], merged
    return batch
