"""When nothing works, a few runs that are enough to show it."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from cardwright.design.assignment import Undecided
from cardwright.design.cheapest import cheapest
from cardwright.design.counterexamples import CounterexampleRun
from cardwright.design.problem import Problem
from cardwright.design.search import DeadEnd, Search
from cardwright.design.trial import Sighted
from cardwright.perform.choosers.chooser import Choice
from cardwright.support.budget import TooLarge

_SECONDS, _LIKELIEST, _MOST_RUNS = 2, 16, 40


def fewest_runs(
    problem: Problem, runs: Sequence[CounterexampleRun]
) -> tuple[tuple[Choice, ...], ...]:
    """The choices of runs that no plan serves together, as few as can be found in a short time."""
    problem.merge("runs")
    problem.budget.allow(min(_SECONDS, problem.budget.left()))
    runs, found = sorted(runs, key=lambda run: -run.failures), tuple[tuple[Choice, ...], ...]()

    def unserved(some: Sequence[CounterexampleRun]) -> bool:
        nonlocal found
        hopeless = not cheapest(problem, some)
        if hopeless:
            found = tuple(choices_of(problem, run) for run in some)
        return hopeless

    with suppress(TooLarge):
        core = _enough(problem, runs)
        if core and unserved(core):
            for run in list(core):
                rest = [each for each in core if each is not run]
                if len(rest) and unserved(rest):
                    core = rest
            for size in range(1, min(len(core), 4)):
                if any(map(unserved, combinations(runs if size == 1 else runs[:_LIKELIEST], size))):
                    break
    return found if any(found) else ()


def _enough(problem: Problem, runs: Sequence[CounterexampleRun]) -> list[CounterexampleRun]:
    """Add one run that defeats each plan, until there is no plan."""
    core = list[CounterexampleRun]()

    def accept(search: Search) -> bool | None:
        plan, sighted = search.frozen(), Sighted()
        for run in [*core, *(run for run in runs if run not in core)]:
            with suppress(Undecided):
                if not problem.defeat(problem.trial_of(run, plan, sighted)):
                    continue
            if len(core) < _MOST_RUNS and run not in core:
                core.append(run)
                return None
        return True

    return [] if cheapest(problem, core, accept) else core


def choices_of(problem: Problem, run: CounterexampleRun) -> tuple[Choice, ...]:
    """As it makes them under the first plan that comes to hand."""
    trial, made = problem.trial_of(run, Search(problem, []), {}), tuple[Choice, ...]()
    with suppress(DeadEnd):
        problem.defeat(trial)
    with suppress(DeadEnd):
        made = trial.choices()
    return made
