"""Decide a routine's claims: exactly if that can be done in time, and otherwise by sampling."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Generic, TypeVar

from cardwright.errors import Message
from cardwright.language import tree
from cardwright.language.source import Mistake, RoutineError, routine_error
from cardwright.language.vocabulary.stops import OverLimit
from cardwright.language.vocabulary.values import plain
from cardwright.perform.choosers.chooser import frozen
from cardwright.perform.performer import Performer
from cardwright.prove import shares
from cardwright.prove.emptiness import always_empty, probes_of
from cardwright.prove.explore.explorer import Faulty
from cardwright.prove.explore.findings import Findings
from cardwright.prove.explore.frontier import Trail
from cardwright.prove.explore.growth import advice
from cardwright.prove.explore.loops import LoopExplorer
from cardwright.prove.proof import Counterexample, Crib, Estimate, Obstacle, Proof
from cardwright.prove.sampling import MOST_RUNS, Sample
from cardwright.prove.state.context import Context
from cardwright.prove.tuning import Tuning
from cardwright.prove.witness.counterexamples import Witness
from cardwright.support.budget import Budget, TooLarge
from cardwright.support.process import deep_stack, few_collections

_SHARE_FOR_SAMPLING = 0.1
GRACE = 1.0  # seconds past the limit, for a counterexample

UNREACHED = Message("unreached-claim", "no run reaches this claim, so it is not proved")

Answer = TypeVar("Answer")


class Inquiry(ABC, Generic[Answer]):
    """One question about all the runs of one routine. A subclass words the answer."""

    def __init__(
        self,
        performer: Performer,
        by: tuple[str, ...] | None,
        budget: Budget,
        seed: int,
        tuning: Tuning | None = None,
    ) -> None:
        shares.check_names(by or (), performer.script.sites)
        self._performer, self._by, self._budget = performer, by, budget
        self._source, self._limit = performer.program.source, budget.spent() + budget.left()
        self._tuning = tuning or Tuning()
        self._sample = Sample(performer, by, Random(seed))
        self._witness = Witness(performer, budget)
        statements = list(tree.statements(performer.program.block))
        self._claims = list(filter(tree.is_claim, statements))
        self._any_times = any(isinstance(statement, tree.RepeatAny) for statement in statements)

    @abstractmethod
    def _exact(self, explorer: LoopExplorer) -> Answer: ...

    @abstractmethod
    def _sampled(self, explorer: LoopExplorer | None, obstacle: Obstacle) -> Answer: ...

    def _allow(self, most: float = float("inf"), share: float = 1, grace: float = 0) -> Budget:
        """Begin a stage of the work, with a share of the time that is left."""
        self._budget.allow(min(most, (self._limit - self._budget.spent()) * share + grace))
        return self._budget

    def _allow_sampling(self) -> Budget:
        """It keeps its share, up to half a second, even if the exact work ran over."""
        least = min(0.5, self._limit * _SHARE_FOR_SAMPLING)
        self._budget.allow(max(least, self._limit - self._budget.spent() + 0.05))
        return self._budget

    def _decide(self) -> Answer:
        most = float("inf")
        if self._any_times and self._by is None:
            # With no probability to find, a failure settles it. Look briefly for a shorter one.
            self._sample.grow(100, self._allow(0.1))
            most = most if self._sample.failure is None else 3
        explorer = None
        try:
            budget = self._allow(most, 1 - _SHARE_FOR_SAMPLING)
            script = self._performer.script
            explorer = LoopExplorer(
                Context(script.program, script.keeping, self._by, budget, self._tuning)
            )
            try:
                explorer.explore()
                return self._exact(explorer)
            except Faulty as faulty:
                obstacle = self._past_a_limit(explorer, faulty.trail)
        except (TooLarge, MemoryError) as large:
            culprit = explorer.culprit() if explorer else None
            reason = str(large) if isinstance(large, TooLarge) else "memory ran out"
            obstacle = self._obstacle(culprit, reason)
            if explorer:
                obstacle = replace(obstacle, advice=advice(explorer.largest, explorer.context))
        return self._sampled(explorer, obstacle)

    def _past_a_limit(self, explorer: LoopExplorer, trail: Trail) -> Obstacle:
        """Refuse a faulty routine. One that goes past a limit may still be seen to fail."""
        self._allow(grace=GRACE)
        machine, stop = self._witness.follow(explorer, trail)
        assert stop is not None, "a fault in the routine did not show itself again"
        error = self._performer.error(stop, machine)
        if isinstance(stop, OverLimit) and not explorer.findings.failure:
            with suppress(RoutineError):
                self._sample.grow(1000, self._allow(0.2))
        refuted = explorer.findings.failure or self._sample.failure is not None
        if not (isinstance(stop, OverLimit) and refuted):
            raise error from None
        return self._obstacle(stop.statement, stop.problem)

    def _obstacle(self, statement: tree.Statement | None, reason: str) -> Obstacle:
        if statement is None or not statement.span.line:
            return Obstacle(1, reason, "start")
        line = statement.span.line
        line = line if line <= self._source.own else 0  # of `--of`
        return Obstacle(line, reason, self._source.text(statement.span))

    def _real_runs(self) -> Sample:
        """A few random runs with real cards, to hold an answer against."""
        performer = self._performer
        probes = probes_of(performer.script)
        if probes:
            performer = Performer(
                performer.program, performer.script.keeping._replace(probes=probes)
            )
        sample = Sample(performer, self._by, Random(0), lenient=True)
        sample.grow(self._tuning.check_runs, self._allow(0.25, grace=GRACE + 0.25))
        self._budget.doing = str  # or it would keep the tables alive
        return sample

    def _refuse_unreached_claims(self, findings: Findings) -> None:
        spans = [claim.span for claim in self._claims if claim.span not in findings.reached]
        if spans:
            raise routine_error(self._source, [Mistake.at(span, UNREACHED) for span in spans])

    def _refuse_empty_summaries(self, sample: Sample) -> None:
        mistakes: list[Mistake] = []
        script, budget = self._performer.script, self._allow(grace=GRACE)
        with suppress(TooLarge, MemoryError):
            mistakes += always_empty(script, sample.probed, budget, self._tuning)
        if mistakes:
            raise routine_error(self._source, mistakes)

    def _all_dropped(self, findings: Findings, so: str) -> RoutineError:
        statements = tree.statements(self._performer.program.block)
        span = max(
            s.span for s in statements if type(s) is tree.Assume and s.span in findings.reached
        )
        mistake = Mistake.at(
            span, Message("no-run-left", "no run is left, so {so}", so=so), "every run is dropped"
        )
        return routine_error(self._source, [mistake])


class Prover(Inquiry[Proof]):
    """One proof of one routine, which has no measures."""

    def prove(self) -> Proof:
        with deep_stack(), few_collections():
            proof = self._decide()
            self._check(proof)
        return replace(proof, claims=len(self._claims))

    def _check(self, proof: Proof) -> None:
        """Hold the answer against random runs with real cards."""
        sample = self._real_runs()
        failed = [watched for ending, watched in sample.counts if ending == "failed"]
        belied = any(shares.said_to_be_safe(proof, self._by or (), each) for each in failed)
        if (proof.verdict == "proved" and (failed or sample.clash)) or belied:
            raise AssertionError(f"a random run fails where none was said to: {sample.failure}")
        if proof.probability == 0 and sample.total("passed"):
            raise AssertionError("a random run works where none was said to")
        if proof.verdict == "proved":
            self._refuse_empty_summaries(sample)

    def _counterexample(self, explorer: LoopExplorer) -> Counterexample | None:
        findings, witness = explorer.findings, self._witness
        self._allow(grace=GRACE)
        if findings.failure:
            _, trail, endless = findings.failure
            machine, _ = witness.follow(explorer, trail, endless)
            return witness.confirmed([machine.choices()], endless)
        if findings.clash:
            return witness.confirmed(
                [witness.follow(explorer, t)[0].choices() for t in findings.clash]
            )
        return None

    def _exact(self, explorer: LoopExplorer) -> Proof:
        findings = explorer.findings
        counted = not (findings.unbounded or self._any_times)
        (passed, runs), (failed, more_runs) = findings.total("passed"), findings.total("failed")
        counterexample = self._counterexample(explorer)
        if counterexample is None:
            self._refuse_an_empty_proof(findings)
        by, grid = shares.tables(self._by, lambda names: shares.exact(findings, names, counted))
        doubts: list[Mistake] = []
        for name in self._by or ():
            if self._claims:
                shares.refuse_unjudged(findings, name, self._performer.script)
            doubts += shares.left_out(findings, name, self._performer.script)
        return Proof(
            "refuted" if counterexample else "proved",
            passed / (passed + failed) if counted and not findings.clash else None,
            counterexample=counterexample,
            by=by,
            grid=grid,
            runs=int(runs + more_runs) if counted and not findings.endless else None,
            unbounded=findings.unbounded,
            dropped=findings.total("dropped")[0] if counted else None,
            any_dropped=bool(findings.total("dropped")[0]),
            cribs=() if findings.clash else tuple(_cribs(findings)),
            warnings=tuple(map(self._source.warning, doubts)),
        )

    def _refuse_an_empty_proof(self, findings: Findings) -> None:
        if not findings.total("passed")[0]:
            raise self._all_dropped(findings, "nothing is proved")
        self._refuse_unreached_claims(findings)

    def _sampled(self, explorer: LoopExplorer | None, obstacle: Obstacle) -> Proof:
        sample, witness, counterexample = self._sample, self._witness, None
        findings = explorer.findings if explorer else Findings()
        with suppress(TooLarge, MemoryError):
            counterexample = self._counterexample(explorer) if explorer else None
        counted = not (findings.unbounded or self._any_times)
        sample.lenient = counterexample is not None
        if counted:
            sample.settle(lambda: self._estimates(findings), self._allow_sampling())
        elif self._by is not None or not (counterexample or sample.failure is not None):
            sample.grow(MOST_RUNS, self._allow_sampling())
        self._allow(grace=GRACE)
        with suppress(TooLarge):
            if counterexample is None and sample.failure is not None:
                run = sample.failure if sample.endless else witness.simplified(sample.failure)
                counterexample = witness.confirmed([run], sample.endless)
            elif counterexample is None and sample.clash:
                counterexample = witness.confirmed(sample.clash)
        counted = counted and not (sample.clash or findings.clash)
        by, grid = shares.tables(self._by, lambda n: shares.sampled(sample, findings, n, counted))
        return Proof(
            "refuted" if counterexample else "undecided",
            estimate=sample.estimate() if counted else None,
            counterexample=counterexample,
            by=by,
            grid=grid,
            unbounded=findings.unbounded or self._any_times,
            samples=sample.counts.total(),
            any_dropped=bool(sample.total("dropped") or findings.total("dropped")[0]),
            samples_dropped=sample.total("dropped"),
            obstacle=obstacle,
        )

    def _estimates(self, findings: Findings) -> Iterator[Estimate | None]:
        yield self._sample.estimate()
        for names in {self._by[:1], self._by} if self._by else ():
            found = shares.sampled(self._sample, findings, names, counted=True)
            yield from (share.estimate for share in found.values())


def _cribs(findings: Findings) -> Iterator[Crib]:
    for claim, crib in findings.cribs.items():
        rows = [(frozen(plain(seen)), frozen(plain(secret))) for seen, secret, _ in crib.values()]
        with suppress(TypeError):  # a mix of kinds has no order
            rows.sort(key=lambda row: row[0])
        yield Crib(claim.line, tuple(rows))
