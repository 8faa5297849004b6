"""A weighted set of tables, each with a trail of guesses that leads to it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from math import gcd, lcm
from typing import Any, NamedTuple

from cardwright.prove.diagrams.backend import Condition
from cardwright.prove.state.state import Tosses


class Guessed(NamedTuple):
    """One step's guesses, on the way to a table. Steps that guess nothing leave no trace."""

    earlier: Trail
    guesses: tuple[int, ...]
    condition: Condition | None = None  # on the tosses, just after the step
    counted: bool = False  # the tosses were then counted, and their variables freed
    negated: tuple[int, ...] = ()  # or these variables were then turned round


class Merged(NamedTuple):
    """Two ways to one table under different tosses, whose conditions were joined."""

    condition: Condition
    ways: tuple[tuple[Condition, Trail], ...]


Trail = Guessed | Merged | None


class Weight:
    """The chance of a table and its number of runs, both over its frontier's denominator."""

    __slots__ = ("chance", "runs", "trail")

    def __init__(self, chance: int, runs: int, trail: Trail) -> None:
        self.chance, self.runs, self.trail = chance, runs, trail


Weights = dict[Any, Weight]
Sorted = dict[tuple[Hashable, int], Weights]  # by exit and denominator


def add(states: Weights, key: Any, weight: Weight) -> bool:
    """Says whether the table is new. The first trail to a table is kept."""
    known = states.setdefault(key, weight)
    if known is weight:
        return True
    known.chance += weight.chance
    known.runs += weight.runs
    return False


class Frontier:
    """Whole numbers over one denominator are many times quicker than fractions."""

    def __init__(self, states: Weights | None = None, denominator: int = 1, steps: int = 0):
        self.states = {} if states is None else states
        self.denominator, self.steps = denominator, steps

    @classmethod
    def of(cls, state: Any, trail: Trail = None, steps: int = 0) -> Frontier:
        return cls({state: Weight(1, 1, trail)}, 1, steps)

    def weighted(self, chances: Mapping[Any, Fraction]) -> Frontier:
        """These of its tables, with new chances. Their runs are not counted."""
        denominator = lcm(*[chance.denominator for chance in chances.values()])
        states = {
            key: Weight(int(chances[key] * denominator), 0, weight.trail)
            for key, weight in self.states.items()
            if key in chances
        }
        return Frontier(states, denominator, self.steps)

    def __len__(self) -> int:
        return len(self.states)

    def part(self, keys: Iterable[Any]) -> Frontier:
        copies = {}
        for key in keys:
            weight = self.states[key]
            copies[key] = Weight(weight.chance, weight.runs, weight.trail)
        return Frontier(copies, self.denominator, self.steps)

    def unweighted(self) -> Frontier:
        """For a loop without bound, where it matters only which tables can be reached."""
        return Frontier(
            {key: Weight(1, 1, w.trail) for key, w in self.states.items()}, 1, self.steps
        )

    def totals(self, key: Any) -> tuple[Fraction, Fraction]:
        weight = self.states[key]
        return Fraction(weight.chance, self.denominator), Fraction(weight.runs, self.denominator)

    def reduced(self) -> Frontier:
        common = self.denominator
        for weight in self.states.values():
            common = gcd(common, weight.chance, weight.runs)
            if common == 1:
                return self
        for weight in self.states.values():
            weight.chance //= common
            weight.runs //= common
        self.denominator //= common
        return self


def joined(frontiers: Iterable[Frontier]) -> Frontier:
    """All the tables together. The parts are used up."""
    parts = [frontier for frontier in frontiers if frontier.states]
    if len(parts) < 2:
        return parts[0] if parts else Frontier()
    whole = Frontier(
        parts[0].states, lcm(*[p.denominator for p in parts]), max(p.steps for p in parts)
    )
    for part in parts:
        scale = whole.denominator // part.denominator
        if scale > 1:
            for weight in part.states.values():
                weight.chance *= scale
                weight.runs *= scale
        if part is not parts[0]:
            for key, weight in part.states.items():
                add(whole.states, key, weight)
    return whole


def with_conditions_joined(frontier: Frontier) -> Frontier:
    """Make one table of any that differ only in the tosses that lead to them."""
    alike: dict[Any, Any] = {}
    states = frontier.states
    for state, weight in list(states.items()):
        if not state.tosses:
            continue
        condition, used = state.tosses
        key = (state.piles, state.registers, state.pools, used, weight.chance, weight.runs)
        first = alike.setdefault(key, state)
        if first is state or (first.tosses.condition & condition).satisfiable():
            continue
        either = first.tosses.condition | condition
        merged = state._replace(tosses=Tosses(either, used))
        if merged not in states:
            ways = ((first.tosses.condition, states.pop(first).trail), (condition, weight.trail))
            weight.trail = Merged(either, ways)
            states[merged], alike[key] = states.pop(state), merged
    return frontier
