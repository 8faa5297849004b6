"""Follow one trail again, and turn it into choices that real cards can repeat."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from cardwright.core import instructions as ins
from cardwright.core.effects import Needs
from cardwright.handling.moves import TooFew
from cardwright.language.vocabulary.machine import Machine, Outcomes, Site
from cardwright.language.vocabulary.stops import Stop
from cardwright.perform.choosers.chooser import Plainest
from cardwright.perform.concrete import ConcreteMachine
from cardwright.prove.diagrams.backend import Condition
from cardwright.prove.explore.frontier import Frontier, Guessed, Merged, Trail
from cardwright.prove.explore.loops import AGAIN
from cardwright.prove.explore.walker import Point, Transition, Walker
from cardwright.prove.state.context import Context
from cardwright.prove.state.state import Tosses
from cardwright.prove.state.symbolic import SymbolicMachine
from cardwright.prove.witness.tagging import Deferred, Tagging
from cardwright.support.guesses import Guesses


class _TrailEnds(Exception):
    """No later choice matters."""


class _Told(Guesses):
    """Takes the guesses of the next link, when a step first needs one."""

    def __init__(self, links: deque[Guessed | Merged]) -> None:
        super().__init__()
        self._links, self.taken = links, False

    def guess(self, ways: int) -> int:
        if ways > 1:
            self.take()
        return super().guess(ways)

    def take(self) -> None:
        if not self.taken:
            guessed = self._links.popleft()
            assert isinstance(guessed, Guessed)
            self.wheels, self.taken = list(guessed.guesses), True


class Retracer(Walker):
    """Walks the routine with a single table, using the very steps that the explorer used."""

    def __init__(self, explorer: Walker, trail: Trail) -> None:
        super().__init__(explorer.context, explorer.steps)
        self._links = _unwound(trail, self.context)
        self._machine = SymbolicMachine(self.context)
        self._machine.trace = self._tagging = Tagging(self.context)

    def outcomes(self) -> list[Deferred]:
        with suppress(_TrailEnds, Stop, TooFew):
            start = Frontier.of(self.context.empty_state())
            self.block(self.context.core.block, start, Point(Needs()))
        if self._machine.tosses:
            self._machine.count_tosses()
        return self._tagging.outcomes

    def apply(self, step: Transition, frontier: Frontier) -> dict[Hashable, Frontier]:
        self.context.budget.check()
        if not self._links:
            raise _TrailEnds
        (state,), machine = frontier.states, self._machine
        machine.prepare(step.before, step.after, step.unbounded)
        machine.load(state)
        machine.guesses = told = _Told(self._links)
        way = step.run(machine)
        if machine.tosses:
            told.take()
            self._tagging.narrow_tosses(machine.tosses.condition)
        state = step.exits[way](machine, state)
        while self._links and isinstance(merged := self._links[0], Merged):
            assert state.tosses
            state = state._replace(tosses=Tosses(merged.condition, state.tosses.used))
            self._links.popleft()
        return {way: Frontier.of(state)}

    def repeat_any(self, loop: ins.Star, frontier: Frontier, point: Point) -> Frontier:
        inside = point._replace(after=self.liveness.head(loop, point.after))
        rounds = 0
        self._tagging.outcomes.append(lambda *_: rounds)
        while self._links and self._links.popleft()[1] == AGAIN:
            rounds += 1
            frontier = self.one_round(loop, frontier, inside)
        return self.leave(loop, frontier, point, inside)

    def repeat_while(self, loop: ins.While, frontier: Frontier, point: Point) -> Frontier:
        while True:
            left, frontier = self.while_round(loop, frontier, point)
            if left:
                return left


def _unwound(trail: Trail, context: Context) -> deque[Guessed | Merged]:
    """The trail from its start. Where two merge, take a way whose tosses suit what came after."""
    links: deque[Guessed | Merged] = deque()
    required: Condition | None = None
    while trail is not None:
        links.appendleft(trail)
        if isinstance(trail, Merged):
            condition, earlier = next(
                way for way in trail.ways if required is None or (required & way[0]).satisfiable()
            )
            trail = Guessed(earlier, (), condition)
        if trail.negated and required is not None:
            required = context.diagrams.negated(required, trail.negated)
        if trail.condition is not None:
            required = (
                trail.condition if trail.counted or required is None else required & trail.condition
            )
        trail = trail.earlier
    return links


class Retraced(Plainest):
    """Makes these choices on a real machine, and the plainest ones after them."""

    def __init__(self, outcomes: list[Deferred]) -> None:
        self.left = deque(outcomes)

    def choose(self, machine: Machine, site: Site, outcomes: Outcomes) -> Any:
        assert isinstance(machine, ConcreteMachine)
        return (
            self.left.popleft()(machine, outcomes)
            if self.left
            else super().choose(machine, site, outcomes)
        )
