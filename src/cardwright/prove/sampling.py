"""Try random runs. A failure found this way is real; finding none proves nothing."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from random import Random

from cardwright.language.vocabulary.choices import Options
from cardwright.language.vocabulary.machine import Watched
from cardwright.language.vocabulary.stops import Dropped, Endless, Failed, OverLimit, Stop
from cardwright.language.vocabulary.values import Value, exactly, outcome_name
from cardwright.perform.choosers.chooser import Choice, Chooser
from cardwright.perform.concrete import ConcreteMachine
from cardwright.perform.performer import Performer
from cardwright.prove.proof import Estimate
from cardwright.support.budget import Budget, TooLarge

MOST_RUNS = 40_000  # puts the 95% interval within the margin of any estimate
FEWEST_RUNS, _RUNS_BETWEEN_LOOKS, _MARGIN = 10_000, 1000, 0.005
_MOST_SIGHTINGS = 200_000


@dataclass
class Sample:
    """Runs counted by how they end, and by what was watched in them."""

    performer: Performer
    by: tuple[str, ...] | None
    random: Random
    counts: Counter[tuple[str, Watched]] = field(default_factory=Counter)
    failure: tuple[Choice, ...] | None = None
    endless: bool = False
    lenient: bool = False  # a run past a limit is not refused, since there is an answer already
    probed: set[Hashable] = field(default_factory=set)  # the probes that some run has reached
    clash: tuple[tuple[Choice, ...], tuple[Choice, ...]] | None = None
    _first_seen: dict[Value, tuple[Value, ConcreteMachine]] = field(default_factory=dict)

    def total(self, ending: str) -> int:
        return sum(n for (each, _), n in self.counts.items() if each == ending)

    def estimate(self) -> Estimate | None:
        """Of the chance that a run works."""
        return Estimate.of(*map(self.total, ("passed", "failed", "cut short")))

    def settle(self, estimates: Callable[[], Iterable[Estimate | None]], budget: Budget) -> None:
        """Go on until all these are close enough, or the time is up."""
        for size in range(FEWEST_RUNS, MOST_RUNS + 1, _RUNS_BETWEEN_LOOKS):
            self.grow(size, budget)
            if budget.left() <= 0 or all(
                e and max(e.high - e.value, e.value - e.low) <= _MARGIN for e in estimates()
            ):
                return

    def grow(self, size: int, budget: Budget) -> None:
        """Go on until this many runs count, or the time is up. A run cut off says nothing."""
        script, chooser = self.performer.script, Chooser(self.random)
        counted = self.total("passed") + self.total("failed")
        budget.doing = lambda: f"sampling: {counted:,} runs"
        with suppress(TooLarge):
            while counted < size:
                budget.check()
                machine = script.machine(chooser, budget)
                machine.probed = self.probed
                counted += self._note(machine, script.run(machine)) in ("passed", "failed")

    def _note(self, machine: ConcreteMachine, stop: Stop | None) -> str:
        if stop is None or isinstance(stop, Dropped):
            ending = "dropped" if stop else "passed"
        elif isinstance(stop, Failed):
            ending = "failed"
            if self.failure is None or len(machine.made) < len(self.failure):
                self.failure, self.endless = machine.choices(), isinstance(stop, Endless)
        elif isinstance(stop, OverLimit) and (self.lenient or self.failure is not None):
            ending = "cut short"
        else:
            raise self.performer.error(stop, machine)
        for key, secret in machine.sightings.items():
            if self.clash is None and len(self._first_seen) < _MOST_SIGHTINGS:
                earlier, other = self._first_seen.setdefault(key, (secret, machine))
                if exactly(earlier) != exactly(secret):
                    self.clash = (other.choices(), machine.choices())
        for name in self.by or ():
            for site, outcomes, index in machine.made:
                if site.is_called(name) and isinstance(outcomes, Options):
                    machine.watch(name, partial(outcome_name, machine, outcomes.options[index]))
                    break
        self.counts[ending, machine.watched] += 1
        return ending
