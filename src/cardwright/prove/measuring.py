"""Find the odds: go through all the runs once for each measure, and once for the claims."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from math import sqrt
from types import MappingProxyType
from typing import Any, NamedTuple

from cardwright.cards.card import Card, face_of, place
from cardwright.cards.deck import Deck
from cardwright.cards.order import sort_keys
from cardwright.core.desugar import Keeping
from cardwright.errors import Message, WrongTypeError
from cardwright.handling.poker import HANDS
from cardwright.language import tree
from cardwright.language.program import Program
from cardwright.language.source import Mistake, RoutineError, routine_error
from cardwright.language.vocabulary.machine import MEASURED, Watched
from cardwright.language.vocabulary.stops import Stop
from cardwright.language.vocabulary.values import Value, exactly, keyed
from cardwright.perform.choosers.told import Replayer
from cardwright.perform.concrete import ConcreteMachine
from cardwright.perform.performer import Performer
from cardwright.prove import shares
from cardwright.prove.explore.findings import Findings
from cardwright.prove.explore.loops import LoopExplorer
from cardwright.prove.odds import Distribution, Odds, Row
from cardwright.prove.proof import Estimate, Obstacle, in_order
from cardwright.prove.prover import GRACE, Inquiry
from cardwright.prove.sampling import MOST_RUNS
from cardwright.prove.tuning import Tuning
from cardwright.support.budget import Budget, TooLarge
from cardwright.support.process import deep_stack, few_collections

_TIME_FOR_CLAIMS = 0.25  # of that for one measure; mostly they need none
_ANY_TIMES = "`repeat any times` does not say how likely each number of rounds is"
_LUCK = "only luck ends a `while` loop, so its rounds have no bound; give it one"
_CLASH = "a `determines` claim is false, which is a fact about two runs and not about one"
_NO_RUN = "no random run was both finished and kept in the time allowed"


class Tally(NamedTuple):
    """What one pass through the runs found."""

    odds: Odds
    table: Distribution
    unspoilt: bool = False  # no run failed unmeasured, so the odds are those of the claims alone
    by: Mapping[str, "Tally"] = MappingProxyType({})  # for each outcome of a choice


Amounts = Mapping[tuple[str, Watched], Any]  # chances or runs, by ending and by what was watched


def find_odds(
    program: Program, budget: Budget, seed: int, tuning: Tuning | None = None, by: str | None = None
) -> Odds:
    source, measures, limit = program.source, program.measures, budget.spent() + budget.left()
    program.checked_pack()

    def tally(measure: tree.Measure | None, share: float) -> Tally:
        budget.allow((limit - budget.spent()) * share)
        try:
            budget.check()
            performer = Performer(program, Keeping(measure=measure), budget)
        except TooLarge as large:
            odds = out_of_time(large)
            return Tally(odds, _table_like(odds))
        return Measurer(performer, None if by is None else (by,), budget, seed, tuning).tally()

    def together(of_claims: Tally, of_measures: list[Tally]) -> Odds:
        tables = []
        for measure, found in zip(measures, of_measures, strict=True):
            line = measure.span.line if measure.span.line <= source.own else None
            tables.append(replace(found.table, line=line, text=source.text(measure.value.span)))
        claims = sum(map(tree.is_claim, tree.statements(program.block)))
        return replace(of_claims.odds, measures=tuple(tables), claims=claims)

    measured = [
        tally(measure, 1 / (len(measures) - done + _TIME_FOR_CLAIMS))
        for done, measure in enumerate(measures)
    ]
    known = [each for each in measured if each.unspoilt]
    if all(each.odds.obstacle for each in known):
        known.append(tally(None, 1))
    best = max(known, key=_worth)
    if by is None:
        return together(best, measured)
    unmet = Tally(Odds(no_chances=_NO_RUN), Distribution(None, "", no_chances=_NO_RUN))
    split = {
        outcome: together(best.by.get(outcome, unmet), [m.by.get(outcome, unmet) for m in measured])
        for outcome in sorted({o for each in [best, *measured] for o in each.by}, key=in_order)
    }
    return replace(together(best, measured), by=split)


def _worth(found: Tally) -> tuple[bool, bool, int]:
    """An exact chance is best, then knowing that there is none, then the largest sample."""
    odds = found.odds
    return (
        odds.probability is not None,
        odds.no_chances in (_ANY_TIMES, _LUCK, _CLASH),
        odds.samples,
    )


def out_of_time(large: TooLarge) -> Odds:
    return Odds(no_chances=f"{large} before the work could begin")


class Measurer(Inquiry[Tally]):
    """One pass through a routine that has one measure or none."""

    def tally(self) -> Tally:
        with deep_stack(), few_collections():
            found = self._decide()
            if found.odds.obstacle is None:
                self._check(found)
        self._budget.doing = str  # or it would keep the runs alive
        return found

    def _check(self, found: Tally) -> None:
        """Hold an exact answer against random runs with real cards."""
        sample = self._real_runs()
        met = set(_by_value(sample.counts)) - {exactly(row.value) for row in found.table.rows}
        if met - ({None} if found.odds.no_chances == _CLASH else set()):
            raise AssertionError(f"a random run gives a value that was said not to occur: {met}")
        chance = found.odds.probability
        if chance in (0, 1):
            assert not sample.total("failed" if chance else "passed"), (
                "a random run belies the odds"
            )
        if chance != 0:
            self._refuse_empty_summaries(sample)

    def _refuse_if_nothing_is_found(self, explorer: LoopExplorer, rows: tuple[Row, ...]) -> None:
        """A table with no value in it answers nothing, so say what becomes of the runs."""
        findings, measure = explorer.findings, self._performer.script.keeping.measure
        passed = findings.total("passed")[0]
        if findings.failure and not passed and (measure or not findings.false_claim):
            self._allow(grace=GRACE)
            raise self._failing("every run", *self._witness.follow(explorer, *findings.failure[1:]))
        if measure and all(row.value is None for row in rows):
            problem = Message(
                "measure-unreached", "no run reaches this measure and goes on to its end"
            )
            raise routine_error(self._source, [Mistake.at(measure.span, problem)])
        if passed:
            self._refuse_unreached_claims(findings)

    def _failing(self, runs: str, machine: ConcreteMachine, stop: Stop | None) -> RoutineError:
        assert stop is not None
        stop.problem = Message(
            "no-chances",
            "{runs} fails, so there are no chances to give. In one, {problem}",
            runs=runs,
            problem=stop.problem,
        )
        return self._performer.error(stop, machine)

    def _exact(self, explorer: LoopExplorer) -> Tally:
        findings = explorer.findings
        if not findings.total("passed")[0] + findings.total("failed")[0]:
            raise self._all_dropped(findings, "there are no chances")
        why, chances, script = (
            self._why_no_chances(findings),
            findings.chances(),
            self._performer.script,
        )
        found = self._counted(chances, why)
        self._refuse_if_nothing_is_found(explorer, found.table.rows)
        doubts: list[Mistake] = []
        for name in self._by or ():
            if self._claims:
                shares.refuse_unjudged(findings, name, script)
            doubts += shares.left_out(findings, name, script)
        odds = replace(found.odds, warnings=tuple(map(self._source.warning, doubts)))
        by = {outcome: self._counted(part, why) for outcome, part in self._split(chances).items()}
        return Tally(odds, found.table, _is_unspoilt(chances), by)

    def _split(self, amounts: Amounts) -> dict[str, Amounts]:
        """For each outcome of the watched choice that some run is kept with."""
        parts = defaultdict[str, dict[tuple[str, Watched], Any]](dict)
        for key, amount in amounts.items():
            for name, outcome in key[1]:
                if name != MEASURED:
                    parts[outcome][key] = amount
        return {outcome: part for outcome, part in parts.items() if _by_value(part)}

    def _counted(self, chances: Amounts, why: str | None) -> Tally:
        totals = _by_ending(chances)
        kept = totals["passed"] + totals["failed"]
        rows = self._rows(_by_value(chances), lambda chance: (None if why else chance / kept, None))
        odds = Odds(
            None if why else Fraction(totals["passed"], kept),
            no_chances=why,
            dropped=None if why else Fraction(totals["dropped"], kept + totals["dropped"]),
            any_dropped=bool(totals["dropped"]),
        )
        mean = None if why else _mean({row.value: row.probability for row in _numbers(rows)})
        return Tally(odds, replace(_table_like(odds), exact=not why, rows=rows, mean=mean))

    def _sampled(self, explorer: LoopExplorer | None, obstacle: Obstacle) -> Tally:
        sample, findings = self._sample, explorer.findings if explorer else Findings()
        if not self._why_no_chances(findings):
            sample.settle(self._estimates, self._allow_sampling())
        why = self._why_no_chances(findings) or (None if sample.estimate() else _NO_RUN)
        odds = Odds(
            estimate=None if why else sample.estimate(),
            no_chances=why,
            any_dropped=bool(sample.total("dropped") or findings.total("dropped")[0]),
            samples=sample.counts.total(),
            samples_dropped=sample.total("dropped"),
            obstacle=obstacle,
        )
        if why:
            return Tally(odds, _table_like(odds))
        if (
            sample.failure is not None
            and not sample.total("passed")
            and self._performer.script.keeping.measure
        ):
            machine = self._performer.script.machine(Replayer(sample.failure))
            raise self._failing("every random run", machine, self._performer.script.run(machine))
        by = {o: self._estimated(part, odds) for o, part in self._split(sample.counts).items()}
        unspoilt = _is_unspoilt(+sample.counts) and not sample.total("cut short")
        return Tally(odds, self._estimated(sample.counts, odds).table, unspoilt, by)

    def _estimated(self, runs: Amounts, like: Odds) -> Tally:
        counts, share, totals = _by_value(runs), _share_of(runs), _by_ending(runs)
        rows = self._rows(counts, lambda count: (None, share(count)))
        mean = _mean_estimate({row.value: counts[row.value] for row in _numbers(rows)})
        odds = replace(
            like,
            estimate=share(totals["passed"]),
            samples=totals.total(),
            samples_dropped=totals["dropped"],
        )
        return Tally(odds, replace(_table_like(odds), rows=rows, mean_estimate=mean))

    def _why_no_chances(self, findings: Findings) -> str | None:
        if self._any_times or findings.unbounded:
            return _ANY_TIMES if self._any_times else _LUCK
        return _CLASH if findings.clash or self._sample.clash else None

    def _estimates(self) -> Iterator[Estimate | None]:
        yield self._sample.estimate()
        for runs in [self._sample.counts, *self._split(self._sample.counts).values()]:
            yield from map(_share_of(runs), set(_by_value(runs).values()))

    def _rows(
        self,
        amounts: dict[Hashable, Any],
        chance: Callable[[Any], tuple[Fraction | None, Estimate | None]],
    ) -> tuple[Row, ...]:
        rows: list[Row] = []
        for key, amount in amounts.items():
            if len(rows) > MOST_RUNS:  # a sample's rows are few enough to finish
                self._budget.check()
            rows.append(Row(keyed(key), *chance(amount)))
        return _ascending(rows, self._performer.program.deck)


def _table_like(odds: Odds) -> Distribution:
    return Distribution(None, "", obstacle=odds.obstacle, no_chances=odds.no_chances)


def _is_unspoilt(amounts: Amounts) -> bool:
    return all(ending != "failed" or MEASURED in dict(watched) for ending, watched in amounts)


def _by_ending(amounts: Amounts) -> Counter[str]:
    totals = Counter[str]()
    for (ending, _), amount in amounts.items():
        totals[ending] += amount
    return totals


def _share_of(runs: Amounts) -> Callable[[int], Estimate | None]:
    totals = _by_ending(runs)
    kept = totals["passed"] + totals["failed"]
    return lambda count: Estimate.of(count, kept - count, totals["cut short"])


def _by_value(amounts: Amounts) -> dict[Hashable, Any]:
    found: dict[Hashable, Any] = defaultdict(int)
    for (ending, watched), amount in amounts.items():
        if ending in ("passed", "failed"):
            found[dict(watched).get(MEASURED) if ending == "passed" else None] += amount
    return found


def _ascending(rows: list[Row], deck: Deck | None) -> tuple[Row, ...]:
    """Each kind of value by itself, with cards in their deck's order, and no value last."""
    cards = list({card for row in rows for card in _cards_in(row.value)})
    try:
        keys = sort_keys(cards, deck)
    except WrongTypeError:  # they are not of one deck
        keys = [(face_of(card).family, place(card)) for card in cards]
    places = {card: (key, str(card)) for card, key in zip(cards, keys, strict=True)}
    of_poker = all(row.value in (None, *HANDS) for row in rows)

    def order(value: Value) -> tuple[int, Any]:
        if isinstance(value, Card):
            return 3, places[value]
        if isinstance(value, tuple):
            return 4, list(map(order, value))
        if of_poker and isinstance(value, str):
            return 2, HANDS.index(value)
        return {bool: 0, str: 2, type(None): 5}.get(type(value), 1), value

    return tuple(sorted(rows, key=lambda row: order(row.value)))


def _cards_in(value: Value) -> list[Card]:
    if isinstance(value, tuple):
        return [card for each in value for card in _cards_in(each)]
    return [value] if isinstance(value, Card) else []


def _numbers(rows: tuple[Row, ...]) -> list[Row]:
    """The rows that have a value, if all those are numbers."""
    valued = [row for row in rows if row.value is not None]
    return valued if all(type(row.value) is int for row in valued) else []


def _mean(weights: dict[int, Any]) -> Fraction | None:
    total = sum(weights.values())
    return (
        Fraction(sum(value * weight for value, weight in weights.items()), total) if total else None
    )


def _mean_estimate(counts: dict[int, int]) -> Estimate | None:
    """With the 95% interval of the normal approximation."""
    runs = sum(counts.values())
    mean = _mean(counts)
    if mean is None or runs < 2:
        return None
    squares = sum(count * value**2 for value, count in counts.items()) - runs * mean**2
    margin = 1.96 * sqrt(squares / (runs - 1) / runs)
    return Estimate(float(mean), mean - margin, mean + margin, runs)
