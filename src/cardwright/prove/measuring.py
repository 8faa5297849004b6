"""Find the odds: go through all the runs once for each table, and once for the claims."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from cardwright import limits
from cardwright.core.desugar import Keeping
from cardwright.language import tree
from cardwright.language.program import Program
from cardwright.language.source import RoutineError
from cardwright.perform.performer import Performer
from cardwright.prove.inquiry import SECONDS_FOR_A_GLANCE, SOON
from cardwright.prove.measurer import ANY_TIMES, CLASH, NO_RUN, Measurer, Tally, table_like
from cardwright.prove.odds import Distribution, Odds
from cardwright.prove.proof import in_order
from cardwright.prove.sampling import FEWEST_RUNS
from cardwright.prove.tuning import Tuning
from cardwright.support.budget import Budget, TooLarge

_TIME_FOR_CLAIMS = 0.25  # of that for one measure; mostly they need none
_TIME_FOR_THE_FIRST = 0.7  # of that for a measure that may be met again
_RARELY_MET = 0.001

_UNMET = Tally(Odds(no_chances=NO_RUN), Distribution(None, "", no_chances=NO_RUN))


def find_odds(
    program: Program,
    budget: Budget,
    seed: int,
    tuning: Tuning | None = None,
    by: str | None = None,
    runs: int | None = None,
    early: Callable[[Odds], None] | None = None,
) -> Odds:
    """With `runs`, only estimates. `early` is given a first one, if the answer is slow to come."""
    program.checked_pack()

    def glance() -> None:
        if early and not runs:
            with suppress(RoutineError):
                aside = budget.aside(SECONDS_FOR_A_GLANCE)
                odds = _Passes(program, aside, seed, tuning, by, FEWEST_RUNS).odds(times=False)
                if odds.estimate or any(table.rows for table in odds.measures):
                    early(odds)

    with budget.reminding(SOON, glance):
        return _Passes(program, budget, seed, tuning, by, runs).odds()


def out_of_time(large: TooLarge) -> Odds:
    return Odds(no_chances=f"{large} before the work could begin")


class _Passes:
    """They share one time limit."""

    def __init__(
        self,
        program: Program,
        budget: Budget,
        seed: int,
        tuning: Tuning | None,
        by: str | None,
        runs: int | None,
    ) -> None:
        self._program, self._budget, self._seed, self._tuning = program, budget, seed, tuning
        self._by, self._runs, self._limit = by, runs, budget.spent() + budget.left()
        self._more_times = set[tree.Measure]()  # those that are met more often than is shown

    def odds(self, times: bool = True) -> Odds:
        measures, measured = self._program.measures, list[list[Tally]]()
        repeated = _in_loops(self._program.block) if times else set()
        for done, measure in enumerate(measures):
            seconds = self._left() / (len(measures) - done + _TIME_FOR_CLAIMS)
            if measure in repeated:
                measured.append(self._each_time(measure, seconds))
            else:
                measured.append([self._tally(Keeping(measure=measure), seconds)])
        known = [first for first, *_ in measured if first.unspoilt]
        if all(each.odds.obstacle for each in known):
            known.append(self._tally(Keeping(), self._left()))
        best = max(known, key=_worth)
        whole = self._together(best, measured)
        if self._by is None:
            return whole
        outcomes = {o for each in [best, *[first for first, *_ in measured]] for o in each.by}
        split = {}
        for outcome in sorted(outcomes, key=in_order):
            parts = [[each.by.get(outcome, _UNMET) for each in times] for times in measured]
            split[outcome] = self._together(best.by.get(outcome, _UNMET), parts)
        return replace(whole, by=split, by_name=self._by)

    def _left(self) -> float:
        return self._limit - self._budget.spent()

    def _tally(self, keeping: Keeping, seconds: float, only_estimate: bool = False) -> Tally:
        budget = self._budget
        budget.allow(seconds)
        try:
            budget.check()
            performer = Performer(self._program, keeping, budget)
        except TooLarge as large:
            odds = out_of_time(large)
            return Tally(odds, table_like(odds))
        by = None if self._by is None else (self._by,)
        measurer = Measurer(performer, by, budget, self._seed, self._tuning)
        return measurer.estimate(self._runs) if self._runs or only_estimate else measurer.tally()

    def _each_time(self, measure: tree.Measure, seconds: float) -> list[Tally]:
        """Until hardly any run meets it again. Once a table is too large, so are the rest."""
        end = self._budget.spent() + seconds
        share = 1 / 4 if self._runs else _TIME_FOR_THE_FIRST
        found = [self._tally(Keeping(measure=measure), seconds * share)]
        while not found[0].table.no_chances:
            obstacle, keeping = found[-1].table.obstacle, Keeping(True, measure, len(found) + 1)
            seconds = (end - self._budget.spent()) / (6 if obstacle or self._runs else 2)
            tally = self._tally(keeping, seconds, only_estimate=bool(obstacle))
            met = _share_measured(tally.table)
            if not met and not tally.table.no_chances:
                break
            is_rare = met < _RARELY_MET * _share_measured(found[0].table)
            if is_rare or len(found) == limits.TIMES_MEASURED:
                self._more_times.add(measure)
                break
            if obstacle:
                tally = tally._replace(table=replace(tally.table, obstacle=obstacle))
            found.append(tally)
        return found

    def _together(self, of_claims: Tally, of_measures: list[list[Tally]]) -> Odds:
        tables, source = [], self._program.source
        for measure, found in zip(self._program.measures, of_measures, strict=True):
            line = measure.span.line if measure.span.line <= source.own else None
            text = source.text(measure.value.span)
            times = [replace(each.table, line=line, text=text) for each in found]
            more = measure in self._more_times
            shown = tuple(times) if times[1:] or more else ()
            tables.append(replace(times[0], times=shown, more_times=more))
        claims = sum(map(tree.is_claim, tree.statements(self._program.block)))
        return replace(of_claims.odds, measures=tuple(tables), claims=claims)


def _in_loops(block: tree.Block) -> set[tree.Statement]:
    """The statements that a run may meet more than once."""
    kinds = tree.For | tree.Repeat | tree.While | tree.RepeatAny | tree.Define
    loops = [each for each in tree.statements(block) if isinstance(each, kinds)]
    return {inner for loop in loops for inner in tree.statements(loop.body)}


def _share_measured(table: Distribution) -> float:
    shares = [
        row.estimate.value if row.estimate else row.probability or 0
        for row in table.rows
        if row.value is not None
    ]
    return float(sum(shares)) + float(table.remainder.probability if table.remainder else 0)


def _worth(found: Tally) -> tuple[bool, bool, int]:
    """An exact chance is best, then knowing that there is none, then the largest sample."""
    odds = found.odds
    return odds.probability is not None, odds.no_chances in (ANY_TIMES, CLASH), odds.samples
