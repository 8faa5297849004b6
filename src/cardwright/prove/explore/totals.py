"""Explore a routine whose total is kept apart from its states, as `summing.Capped` leaves it.

Nothing reads the total, so a round of a loop does the same whatever it is. Each round is therefore
worked out once for a table with a total of 0, and what it adds is then put on every total.
"""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from cardwright.core import instructions as ins
from cardwright.core.passes.summing import Capped
from cardwright.language.vocabulary.machine import MEASURED, Watched
from cardwright.prove.explore.findings import Ending
from cardwright.prove.explore.frontier import Frontier, Weight, add, joined
from cardwright.prove.explore.loops import LoopExplorer
from cardwright.prove.explore.walker import Point
from cardwright.prove.state.context import Context
from cardwright.prove.state.loaded import TOTAL, with_total
from cardwright.prove.state.state import State


class _Round(NamedTuple):
    left: Frontier
    staying: Frontier
    endings: dict[tuple[Ending, Watched], Fraction]


class TotalsExplorer(LoopExplorer):
    """Its trails lead nowhere, and it does not count runs."""

    expects_cycles = True

    def __init__(self, context: Context, capped: Capped) -> None:
        super().__init__(context)
        self._capped, self._known = capped, dict[tuple[ins.While, Point, State], _Round]()

    def chances(self) -> dict[tuple[str, Watched], Fraction]:
        """With each total as the measured value."""
        found = defaultdict[tuple[str, Watched], Fraction](Fraction)
        for (ending, watched), chance in self.findings.chances().items():
            known = dict(watched)
            total = known.pop(TOTAL, 0)
            if MEASURED in known:
                known[MEASURED] = (self._capped.offset + total) * self._capped.way
            found[ending, tuple(known.items())] += chance
        return found

    def while_round(
        self, loop: ins.While, frontier: Frontier, point: Point
    ) -> tuple[Frontier, Frontier]:
        totals = defaultdict[State, list[tuple[int, int]]](list)  # each with its chance
        for state, weight in frontier.states.items():
            totals[_with(state, 0)].append((_total_of(state), weight.chance))
        left, staying = [], []
        for state, each in totals.items():
            known = self._round(loop, state, point)
            left.append(self._shifted(known.left, each, frontier))
            staying.append(self._shifted(known.staying, each, frontier))
            share = Fraction(sum([chance for _, chance in each]), frontier.denominator)
            for (ending, watched), chance in known.endings.items():
                ended = Frontier.of(watched).weighted({watched: chance * share})
                self.findings.add(ending, ended)
        return joined(left), joined(staying).reduced()

    def _round(self, loop: ins.While, state: State, point: Point) -> _Round:
        if (loop, point, state) not in self._known:
            outer, self.findings.weights = self.findings.weights, {}
            left, staying = super().while_round(loop, Frontier.of(state), point)
            endings = {key: chance for key, (chance, _) in self.findings.weights.items()}
            self._known[loop, point, state] = _Round(left, staying, endings)
            self.findings.weights = outer
        return self._known[loop, point, state]

    def _shifted(
        self, after: Frontier, totals: list[tuple[int, int]], before: Frontier
    ) -> Frontier:
        found = Frontier({}, after.denominator * before.denominator, before.steps + after.steps)
        for state, weight in after.states.items():
            self.context.budget.check()
            more = _total_of(state)
            for total, chance in totals:
                shifted = _with(state, min(self._capped.cap, total + more))
                add(found.states, shifted, Weight(chance * weight.chance, 0, None))
        return found


def _total_of(state: State) -> int:
    total: int = dict(state.registers.watched).get(TOTAL, 0)
    return total


def _with(state: State, total: int) -> State:
    watched = with_total(state.registers.watched, total)
    return State(state.piles, state.registers._replace(watched=watched), state.pools, state.tosses)
