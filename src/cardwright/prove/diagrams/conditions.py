"""Decision diagrams over the coin tosses of `flip any` and the drops of a riffle."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Any

from cardwright.prove.diagrams.backend import VARIABLES, Backend, Condition
from cardwright.support.budget import Budget

Cases = dict[Any, Condition]  # each value, and when it is the value
Coin = tuple[int, bool]  # a variable, and whether it is negated


def add_case(cases: Cases, value: Any, condition: Condition) -> None:
    cases[value] = cases[value] | condition if value in cases else condition


class Diagrams:
    """Variables are numbered as they are used, and later ones lie nearer the root."""

    def __init__(self, budget: Budget, in_python: bool) -> None:
        self.budget, self._backend = budget, _backend(budget, in_python)
        self.always, self.never = self._backend.always, ~self._backend.always
        self._among: dict[tuple[int, int, int, int], Condition] = {}

    def variable(self, number: int, negated: bool = False) -> Condition:
        variable = self._backend.variable(_level(number))
        return ~variable if negated else variable

    def share(self, condition: Condition) -> Fraction:
        """The chance that fair tosses meet the condition."""
        return Fraction(self._backend.count(condition), 1 << VARIABLES)

    def example(self, condition: Condition) -> list[bool]:
        """One way to meet the condition, by variable."""
        tosses = [False] * VARIABLES
        while sides := condition.cofactors():
            toss = tosses[_level(condition.node_level() or 0)] = not sides[1].satisfiable()
            condition = sides[not toss]
        return tosses

    def holds(self, condition: Condition, tosses: list[bool]) -> bool:
        while sides := condition.cofactors():
            condition = sides[not tosses[_level(condition.node_level() or 0)]]
        return condition.satisfiable()

    def among(self, first: int, drops: int, side: int, numbers: int) -> Condition:
        """That so many of these drops came from this side: one of the bits set in `numbers`."""
        everything = (2 << drops) - 1
        numbers &= everything
        if numbers in (0, everything):
            return self.always if numbers else self.never
        key = (first, drops, side, numbers)
        if key not in self._among:
            if not len(self._among) % 512:
                self.budget.check()
            counted = self.among(first, drops - 1, side, numbers >> 1)
            skipped = self.among(first, drops - 1, side, numbers)
            last = self.variable(first + drops - 1)
            self._among[key] = last.ite(counted, skipped) if side else last.ite(skipped, counted)
        return self._among[key]

    def treats_alike(self, condition: Condition, coins: Iterable[Coin]) -> bool:
        """Whether the condition is the same however these coins change places."""
        for (one, negated), (other, also) in pairwise(coins):
            self.budget.check()
            swap = {
                _level(a): self.variable(b, negated != also)
                for a, b in [(one, other), (other, one)]
            }
            if self._backend.substituted(condition, swap) != condition:
                return False
        return True

    def negated(self, condition: Condition, numbers: Iterable[int]) -> Condition:
        """The condition once these variables have each come to mean the opposite."""
        if condition.node_level() is None:
            return condition
        return self._backend.substituted(
            condition, {_level(n): self.variable(n, True) for n in numbers}
        )

    def all_different(self, items: Iterable[Cases]) -> Cases:
        clash, seen = self.never, Cases()
        for cases in items:
            for value, condition in cases.items():
                self.budget.check()
                if value in seen:
                    clash |= seen[value] & condition
                add_case(seen, value, condition)
        return {True: ~clash, False: clash}

    def combined(self, items: list[Cases], join: Callable[[Any, Any], Any]) -> Cases:
        """The cases of a sum, or of anything else in which order does not matter."""
        # Adding a variable at the root is nearly free, so begin with the deepest.
        first, *others = sorted(items, key=_nearest_root, reverse=True)
        total = first
        for cases in others:
            before, total = total, {}
            for so_far, when in before.items():
                for value, condition in cases.items():
                    self.budget.check()
                    both = when & condition
                    if both.satisfiable():
                        add_case(total, join(so_far, value), both)
        return total

    def either(self, conditions: Iterable[Condition]) -> Condition:
        return reduce(or_, conditions, self.never)


def _backend(budget: Budget, in_python: bool) -> Backend:
    """Imported late, since most proofs need no diagram."""
    if not in_python:
        with suppress(ImportError, MemoryError):
            from cardwright.prove.diagrams.with_oxidd import OxiddBackend

            return OxiddBackend(budget)
    from cardwright.prove.diagrams.in_python import PythonBackend

    return PythonBackend(budget)


def _level(number: int) -> int:
    """Also the number of the variable at a level."""
    return VARIABLES - 1 - number


def _nearest_root(cases: Cases) -> int:
    levels = (condition.node_level() for condition in cases.values())
    return min((level for level in levels if level is not None), default=VARIABLES)
