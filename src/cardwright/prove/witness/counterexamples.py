"""Counterexamples. None is reported until the ordinary performer has seen it fail."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count
from random import Random

from cardwright.language import tree
from cardwright.language.vocabulary.machine import Site
from cardwright.language.vocabulary.stops import Endless, Failed, Stop
from cardwright.perform.choosers.chooser import Choice, Chooser, Plainest
from cardwright.perform.choosers.told import Replayer
from cardwright.perform.concrete import ConcreteMachine
from cardwright.perform.performer import Performer
from cardwright.prove.explore.frontier import Trail
from cardwright.prove.explore.walker import Walker
from cardwright.prove.proof import Counterexample
from cardwright.prove.witness.retracing import Retraced, Retracer
from cardwright.prove.witness.traps import Traps
from cardwright.support.budget import Budget, TooLarge

Made = Sequence[Choice]

_MOST_SIMPLIFIED = 40
_PLAIN_ROUNDS = 10
_TO_CONFIRM = 0.8  # seconds


class Witness:
    def __init__(self, performer: Performer, budget: Budget) -> None:
        self._performer, self._budget = performer, budget

    @cached_property
    def _traps(self) -> Traps:
        return Traps(self._performer.program, self._budget)

    def follow(
        self, explorer: Walker, trail: Trail, endless: bool = False
    ) -> tuple[ConcreteMachine, Stop | None]:
        """Perform the run at the end of a trail with real cards."""
        chooser = Retraced(Retracer(explorer, trail).outcomes())
        machine = self._performer.script.machine(chooser, self._budget)

        rounds_beyond = count()

        def past_the_trail(machine: ConcreteMachine, loop: tree.While) -> None:
            if chooser.left:
                return
            if endless and self._traps(machine, loop):
                raise Endless
            if next(rounds_beyond) == _PLAIN_ROUNDS:  # this loop may need luck to end
                machine.chooser = Chooser(Random(0))

        machine.watch_loop = past_the_trail
        return machine, self._performer.script.run(machine)

    def confirmed(self, runs: Sequence[Made], endless: bool = False) -> Counterexample:
        performance = self._performer.replay(
            list(map(list, runs)), None, self._traps if endless else None, self._budget
        )
        assert performance.holds is False and performance.ending, "a counterexample did not fail"
        line, reason = performance.ending.line, performance.ending.reason
        return Counterexample(tuple(map(tuple, runs)), line, reason, performance)

    def simplified(self, run: Made) -> Made:
        """A sampled failure, with each choice made plain if the run then still fails."""
        budget = self._budget.aside(self._budget.left() - _TO_CONFIRM)
        for index in range(min(len(run), _MOST_SIMPLIFIED)):
            machine = self._performer.script.machine(_AllBut(run, index), budget)
            try:
                budget.check()
                stop = self._performer.script.run(machine)
            except TooLarge:  # as when the plainest choices never leave a loop
                break
            if (
                isinstance(stop, Failed)
                and not isinstance(stop, Endless)
                and len(machine.made) <= len(run)
            ):
                run = machine.choices()
        return run


class _AllBut(Replayer):
    """Repeats a run, except that one choice takes its plainest outcome."""

    def __init__(self, run: Made, index: int) -> None:
        super().__init__(run, Plainest())
        self._after = len(run) - index - 1

    def next(self, site: Site) -> Choice | None:
        had = len(self.left)
        told = super().next(site)
        return None if had == self._after + 1 else told
