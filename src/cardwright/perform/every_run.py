"""Perform a routine under every outcome of the choices that were left open."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any, TypeVar

from cardwright.language.vocabulary.choices import Flips
from cardwright.language.vocabulary.machine import Machine, Outcomes, Site
from cardwright.language.vocabulary.stops import Stop
from cardwright.perform.choosers.chooser import Chooser, Plainest
from cardwright.perform.choosers.told import Instructed, Wishes
from cardwright.perform.concrete import ConcreteMachine
from cardwright.perform.script import Script
from cardwright.support.budget import Budget
from cardwright.support.guesses import Guesses

MOST_RUNS = 20_000

S = TypeVar("S", bound=ConcreteMachine)


class EveryRun(Chooser):
    """Takes each outcome in turn, the plainest first. Flips count only if `facing` is read."""

    def __init__(self, script: Script, wishes: Wishes, facing: bool, budget: Budget) -> None:
        super().__init__(Plainest.random)
        self._script, self._wishes, self._facing = script, wishes, facing
        self._guesses, self._budget = Guesses(), budget
        self.open: Site | None = None  # the last choice met that has several outcomes
        self.varied: Site | None = None  # the last one that did not take its plainest
        self.finished = False

    def runs(self, make: Callable[[Instructed], S]) -> Iterator[tuple[S, Stop | None]]:
        """Each machine after its run. Past `MOST_RUNS` this stops, and is not `finished`."""
        for number in count(1):
            machine = make(Instructed(self._wishes, self._script.sites, self))
            machine.budget = self._budget
            self._budget.check()
            yield machine, self._script.run(machine)
            self.finished = not self._guesses.advance()
            if self.finished or number == MOST_RUNS:
                return

    def choose(self, table: Machine, site: Site, outcomes: Outcomes) -> Any:
        if isinstance(outcomes, Flips) and not self._facing:
            return []
        return outcomes.guessed(partial(self._guess, site))

    def _guess(self, site: Site, ways: int) -> int:
        if ways > 1:
            self.open = site
        index = self._guesses.guess(ways)
        if index:
            self.varied = site
        return index
