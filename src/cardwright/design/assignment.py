"""What has been decided so far, and what a run asks when it meets something that has not."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from cardwright.cards.card import Card
from cardwright.design.stack import Stack
from cardwright.language import tree
from cardwright.language.vocabulary.projections import Projection

Cell = tuple[tree.Blank, Hashable]  # a blank and what is known there; for a stack, a place
Rows = Mapping[Cell, Any]


@dataclass(frozen=True)
class OnePile:
    """The outcome of a blank whose options are piles."""

    name: str


@dataclass(frozen=True)
class Twin:
    """The outcome of a blank that is not the first of several options with the same faces."""

    faces: Hashable
    copy: int


@dataclass(slots=True)
class Question:
    """One thing to decide. Moves come as tuples of their numbers, the shortest first."""

    cell: Cell
    outcomes: Callable[[], Iterable[Any]]
    stack: Stack | None = None
    place: int = 0


class Undecided(Exception):
    """The run cannot go on until this is decided."""

    def __init__(self, question: Question) -> None:
        self.question = question


class Filling(NamedTuple):
    """Outcomes for some rows, and perhaps a whole stack."""

    rows: Rows
    stack: tuple[Card, ...] | None = None

    @property
    def moves(self) -> int:
        return sum(moves_in(cell, outcome) for cell, outcome in self.rows.items())


def moves_in(cell: Cell, outcome: Any) -> int:
    return len(outcome) if isinstance(cell[0], tree.DecideMoves) else 0


class PartialAssignment:
    """Decisions that can be taken back. Each has a reason: a bit that names it, or 0."""

    def __init__(self, fixed: Rows | None = None) -> None:
        self._given = fixed or {}
        self.rows = {cell: (outcome, 0) for cell, outcome in self._given.items()}
        self.stacks: dict[int, Stack] = {}  # by size

    def ask(self, question: Question, reasons: int) -> None:
        """A search decides here, and lets the run go on."""
        raise Undecided(question)

    def look(self, blank: tree.Blank, stack: Stack, place: int, view: Projection) -> int:
        """See that it is decided what a view sees at a place, and give the reasons."""
        reasons = stack.settled(place, view)
        if reasons is not None:
            return reasons
        question = Question((blank, place), partial(stack.looks, place, view), stack, place)
        self.ask(question, stack.history[place][-1][1])
        return stack.history[place][-1][1]

    def fix(self, question: Question, outcome: Any, reason: int = 0) -> int | None:
        """Decide, or give the reasons why that cannot be."""
        if question.stack:
            return question.stack.narrow(question.place, outcome, reason)
        self.rows[question.cell] = outcome, reason
        return None

    def unfix(self, question: Question) -> None:
        if question.stack:
            question.stack.widen(question.place)
        else:
            del self.rows[question.cell]

    def frozen(self) -> "PartialAssignment":
        """The same decisions, in a plan that makes no more."""
        plan = PartialAssignment()
        plan.rows, plan.stacks = self.rows, self.stacks
        return plan

    def filling(self) -> Filling:
        """All but the rows that it began with."""
        rows = {cell: row[0] for cell, row in self.rows.items() if cell not in self._given}
        sizes = [size for (blank, _), size in rows.items() if isinstance(blank, tree.DecideOrder)]
        return Filling(rows, self.stacks[sizes[0]].cards() if sizes else None)
