"""Decision diagrams over the coin tosses of `flip any` and the drops of a riffle."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import TYPE_CHECKING, Any, TypeAlias

from cardwright.budget import Budget
from cardwright.prove.tokens import COIN

if TYPE_CHECKING:
    from oxidd.bcdd import BCDDFunction

Condition: TypeAlias = "BCDDFunction"
Cases = dict[Any, Condition]  # each value, and when it is the value

VARIABLES = 1000
_NODES = 1 << 24
_CACHE = 1 << 20


def add_case(cases: Cases, value: Any, condition: Condition) -> None:
    cases[value] = cases[value] | condition if value in cases else condition


class Diagrams:
    """Variables are numbered as they are used, and later ones lie nearer the root."""

    def __init__(self, budget: Budget) -> None:
        from oxidd.bcdd import BCDDManager  # most proofs need no diagram

        self.budget = budget
        # Its worker would otherwise reserve a gigabyte of stack, and fail under a cap on memory.
        os.environ.setdefault("OXIDD_STACK_SIZE", str(64 << 20))
        self._manager = BCDDManager(_NODES, _CACHE, 1)
        self._manager.add_vars(VARIABLES)
        self.always, self.never = self._manager.true(), self._manager.false()
        self._among: dict[tuple[int, int, int, int], Condition] = {}

    def variable(self, number: int) -> Condition:
        return self._manager.var(VARIABLES - 1 - number)

    def coin(self, facing: int) -> Condition:
        """When a card with this tossed facing lies face up."""
        toss = self.variable((facing - COIN) >> 1)
        return ~toss if facing & 1 else toss

    def share(self, condition: Condition) -> Fraction:
        """The chance that fair tosses meet the condition."""
        return Fraction(condition.sat_count(VARIABLES), 1 << VARIABLES)

    def example(self, condition: Condition) -> list[bool]:
        """One way to meet the condition, by variable."""
        cube = condition.pick_cube()
        assert cube is not None
        return [bool(value) for value in reversed(cube)]

    def holds(self, condition: Condition, tosses: list[bool]) -> bool:
        return condition.eval(enumerate(reversed(tosses)))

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

    def treats_alike(self, condition: Condition, facings: Iterable[int]) -> bool:
        """Whether the condition is the same however these tossed facings change places."""
        for one, other in pairwise(map(self.coin, facings)):
            both = self._variable_of(one) & self._variable_of(other)
            if (condition & one & ~other).exists(both) != (condition & ~one & other).exists(both):
                return False
        return True

    def _variable_of(self, literal: Condition) -> Condition:
        return self._manager.var(literal.node_var() or 0)

    def all_different(self, items: Iterable[Cases]) -> Cases:
        clash, seen = self.never, Cases()
        for cases in items:
            self.budget.check()
            for value, condition in cases.items():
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
                self.budget.check()
                for value, condition in cases.items():
                    if (both := when & condition).satisfiable():
                        add_case(total, join(so_far, value), both)
        return total

    def either(self, conditions: Iterable[Condition]) -> Condition:
        return reduce(or_, conditions, self.never)


def _nearest_root(cases: Cases) -> int:
    levels = (condition.node_level() for condition in cases.values())
    return min((level for level in levels if level is not None), default=VARIABLES)
