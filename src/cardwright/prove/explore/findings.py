"""What a proof has found so far."""

from collections import defaultdict
from fractions import Fraction
from typing import Literal

from cardwright.language import tree
from cardwright.language.source import Span
from cardwright.language.vocabulary.machine import Watched
from cardwright.language.vocabulary.values import Value, exactly
from cardwright.prove.explore.frontier import Frontier, Trail

Ending = Literal["passed", "failed", "dropped"]
Totals = dict[tuple[Ending, Watched], tuple[Fraction, Fraction]]
Sighting = tuple[Value, Value, Trail]  # what was seen, and the secret


class Findings:
    """Chances and runs by how they end and by what was watched in them."""

    def __init__(self) -> None:
        self.weights: Totals = {}
        self.failure: tuple[int, Trail, bool] | None = None  # steps, trail, and whether endless
        self.met: set[tuple[tree.Statement, Watched]] = set()  # each claim or assumption
        self.unbounded = False  # the rounds of some loop have no bound
        self.unweighed = False  # so the weights say only which endings can occur
        self.false_claim = False  # some run fails at one, and not at an impossible step
        self.endless = False  # some run never ends, so the runs cannot be counted
        self.endings = 0
        self.cribs: dict[Span, dict[Value, Sighting]] = defaultdict(dict)
        self.clash: tuple[Trail, Trail] | None = None
        self._alike: dict[tuple[Span, Value], set[Watched]] = {}
        self._ambiguous: set[tuple[Span, Value]] = set()

    def add(self, ending: Ending, frontier: Frontier, endless: bool = False) -> None:
        """Count a frontier whose keys are what was watched."""
        for watched, weight in frontier.states.items():
            self.endings += 1
            self.endless |= endless
            chance, runs = self.weights.get((ending, watched), (0, 0))
            more_chance, more_runs = frontier.totals(watched)
            self.weights[ending, watched] = (chance + more_chance, runs + more_runs)
            if ending == "failed" and (self.failure is None or frontier.steps < self.failure[0]):
                self.failure = (frontier.steps, weight.trail, endless)

    def sight(
        self, claim: Span, watched: Watched, seen: Value, secret: Value, trail: Trail
    ) -> None:
        key, told = exactly(seen), exactly(secret)
        _, earlier, way = self.cribs[claim].setdefault(key, (seen, secret, trail))
        alike = self._alike.setdefault((claim, key), set())
        alike.add(watched)
        if exactly(earlier) != told:
            self.clash = self.clash or (way, trail)
            self._ambiguous.add((claim, key))

    @property
    def reached(self) -> set[Span]:
        return {statement.span for statement, _ in self.met}

    @property
    def judged(self) -> set[Watched]:
        """What had been watched when a claim was met."""
        return {watched for statement, watched in self.met if tree.is_claim(statement)}

    @property
    def clashing(self) -> set[Watched]:
        """What was watched in each run that looks like any other whose secret differs."""
        return set().union(*(self._alike[sight] for sight in self._ambiguous))

    def total(self, ending: Ending) -> tuple[Fraction, Fraction]:
        """The chance and the runs."""
        found = [weights for (each, _), weights in self.weights.items() if each == ending]
        return Fraction(sum(chance for chance, _ in found)), Fraction(
            sum(runs for _, runs in found)
        )

    def chances(self) -> dict[tuple[str, Watched], Fraction]:
        return {key: chance for key, (chance, _) in self.weights.items()}
