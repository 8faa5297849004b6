"""Runs that share no row are separate problems.

Which rows a run may read is not known beforehand. So the runs are grouped by the first row that
each reads, and each group is solved as if it were alone. If no two searches asked about the same
row, their answers fit together and are the shortest. Groups that did are solved again as one.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from cardwright.design.assignment import (
    Cell,
    Filling,
    PartialAssignment,
    Question,
    Rows,
    Undecided,
    moves_in,
)
from cardwright.design.cheapest import cheapest
from cardwright.design.counterexamples import CounterexampleRun
from cardwright.design.problem import Problem
from cardwright.design.search import Floor
from cardwright.language import tree

T = TypeVar("T")


def overlapping(items: Sequence[T], keys: Callable[[T], Iterable[Hashable]]) -> list[list[T]]:
    """The items in groups, such that any two that share a key are in one group."""
    leader, owner = list(range(len(items))), dict[Hashable, int]()

    def find(n: int) -> int:
        while leader[n] != n:
            leader[n] = leader[leader[n]]
            n = leader[n]
        return n

    for n, item in enumerate(items):
        for key in keys(item):
            first, second = sorted([find(n), find(owner.setdefault(key, n))])
            leader[second] = first
    groups = defaultdict(list)
    for n, item in enumerate(items):
        groups[find(n)].append(item)
    return list(groups.values())


@dataclass
class Part:
    """Some runs, the shortest rows that serve them if any do, and all that was asked on the way."""

    runs: list[CounterexampleRun]
    filling: Filling | None = None
    asked: dict[Cell, Question] = field(default_factory=dict)
    first: Cell | None = None  # the row that all its runs read first


class Parts:
    """For a routine with no stack and no `determines`, either of which ties all runs together."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._solved: dict[Hashable, Part] = {}
        self._most_known = max(len(b.knowing) for b in problem.program.blanks)

    def solve(self, runs: Sequence[CounterexampleRun], fixed: Rows | None = None) -> list[Part]:
        """Parts that share no row, unless one of them cannot be served."""
        problem, plan = self._problem, PartialAssignment(fixed)
        groups, questions = defaultdict(list), dict[Cell, Question]()
        for run in runs:
            try:
                if problem.defeat(problem.trial_of(run, plan, {})):
                    run.failures += 1
                    return [Part([run])]
            except Undecided as undecided:
                groups[undecided.question.cell].append(run)
                questions.setdefault(undecided.question.cell, undecided.question)
        parts = []
        for cell, group in groups.items():
            part = self._part(group, fixed, questions[cell])
            parts.append(part)
            part.first = cell
            if fixed and part.filling is None:
                return parts
        while all(part.filling for part in parts):
            tangles = overlapping(parts, lambda part: part.asked)
            if len(tangles) == len(parts):
                break
            parts = [each[0] if len(each) == 1 else self._joined(each, fixed) for each in tangles]
        return parts

    def _joined(self, parts: list[Part], fixed: Rows | None) -> Part:
        sharers, questions = defaultdict[Cell, int](int), dict[Cell, Question]()
        for part in parts:
            questions |= part.asked
            for cell in part.asked:
                sharers[cell] += 1
        shared = [c for c, n in sharers.items() if n > 1 and self._can_come_first(c[0])]
        shared = [cell for cell in shared if any(True for _ in questions[cell].outcomes())]
        first = questions[max(shared, key=sharers.__getitem__)] if shared else None
        runs = [run for part in parts for run in part.runs]
        return self._part(runs, fixed, first)

    def _can_come_first(self, blank: tree.Blank) -> bool:
        """Whether it can be decided before it is known that a run will reach it."""
        if (
            self._problem.script.reading.offer_varies(blank)
            or len(blank.knowing) == self._most_known
        ):
            return False
        if not isinstance(blank, tree.DecideMoves):
            return True
        text = self._problem.program.source.text(blank.counts.span)
        always = blank in self._problem.program.block and not self._problem.has(tree.Assume)
        return text.replace(" ", "").startswith("0..") or (always and not blank.knowing)

    def _part(
        self, runs: list[CounterexampleRun], fixed: Rows | None, question: Question | None
    ) -> Part:
        key = (*runs, frozenset((fixed or {}).items()))
        part = self._solved.get(key)
        if part:
            return part
        part, menus = Part(runs), self._problem.menus
        if question and len(question.cell[0].knowing) < self._most_known:
            version = None
            while version != menus.version:
                version = menus.version
                self._by_cases(part, fixed or {}, question)
        else:
            part.filling = cheapest(self._problem, runs, fixed=fixed, asked=part.asked)
        self._solved[key] = part
        return part

    def _by_cases(self, part: Part, fixed: Rows, question: Question) -> None:
        """Once a row that many runs share is decided, the rest may fall apart."""
        cell, part.filling = question.cell, None
        part.asked[cell] = question
        for outcome in question.outcomes():
            if part.filling and moves_in(cell, outcome) >= part.filling.moves:
                break
            parts = self.solve(part.runs, {**fixed, cell: outcome})
            for each in parts:
                part.asked |= each.asked
            if all(each.filling for each in parts):
                filling = Filling({cell: outcome, **together(parts).rows})
                if part.filling is None or filling.moves < part.filling.moves:
                    part.filling = filling


def together(parts: list[Part]) -> Filling:
    rows: dict[Cell, Any] = {}
    for part in parts:
        rows |= part.filling.rows if part.filling else {}
    return Filling(rows)


def floors(parts: list[Part]) -> list[Floor]:
    return [Floor(part.asked, part.filling.moves) for part in parts if part.filling]
