"""Symbols: names for cards, piles and states of the table, which hold while the cards move.

Between `unroll` and `schedule`, a term says which card it means and not where that card lies. So a
look at a card is one term wherever it is asked for, and `schedule` is free to choose when it is
taken. A `Label` says which symbols are on the table from there on, and where.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from cardwright.cards.card import Card
from cardwright.core import operators as op
from cardwright.core.instructions import Instruction
from cardwright.core.terms import Term, Unknown
from cardwright.language.types import CARD, CARDS, NOTHING, Type
from cardwright.language.vocabulary.machine import Spot

Pile = tuple[Term, ...] | Term  # a symbol for each card; or if the size varies, one for them all


@dataclass(eq=False)
class Cohort:
    """Cards that were given symbols at one moment."""

    era: object = None  # the same for two cohorts if no cards were mixed between them
    cards: frozenset[Term] = frozenset()
    company: frozenset[Term] = frozenset()  # all that had a place on the table at that moment
    were: tuple[Term, ...] = ()  # if they are just some older cards in a new order, those


@dataclass(eq=False)
class Symbol(Unknown):
    face: Card | None = None  # of a card, if that is known
    faces: Sequence[Card] = ()  # if it is known to have one of a few, those
    cohort: Cohort = field(default_factory=Cohort)


def symbol(type: Type, known: Symbol) -> Term:
    term = Term(op.SYMBOL, (), type, known)
    term.pooled = known.pooled
    return term


def heap(pooled: bool, causes: frozenset[object]) -> Term:
    """For the cards of a pile whose size varies."""
    return symbol(CARDS, Symbol(pooled=pooled, causes=causes))


def is_pooled(pile: Pile) -> bool:
    return pile.pooled if isinstance(pile, Term) else any(card.pooled for card in pile)


def laid_out(piles: tuple[Pile, ...]) -> Layout:
    """In a new state."""
    return Layout(piles, symbol(NOTHING, Symbol(pooled=any(map(is_pooled, piles)))))


def is_a_card(term: Term) -> bool:
    return term.op is op.SYMBOL and term.type == CARD


def known_face(term: Term) -> Card | None:
    return term.data.face if term.op is op.SYMBOL else None


def lay_together(one: Term, other: Term) -> bool:
    """Whether both are symbols that have had places at once. If they differ, so do the cards."""
    if not (is_a_card(one) and is_a_card(other)):
        return False
    return one in other.data.cohort.company or other in one.data.cohort.company


def mixed_between(one: Term, other: Term) -> bool:
    """Whether both are symbols, and cards may have been mixed from when one came to the other."""
    return is_a_card(one) and is_a_card(other) and one.data.cohort.era is not other.data.cohort.era


@dataclass(frozen=True, eq=False)
class Layout:
    """The symbols on the table. `state` changes whenever any card is moved or turned."""

    piles: tuple[Pile, ...]
    state: Term

    @cached_property
    def addresses(self) -> dict[Term, Spot | int | None]:
        """The place of each card, and the number of each pile that has one symbol."""
        found: dict[Term, Spot | int | None] = {self.state: None}
        for pile, cards in enumerate(self.piles):
            if isinstance(cards, Term):
                found[cards] = pile
            elif cards:
                found.update({card: (pile, index) for index, card in enumerate(cards)})
        return found


@dataclass(eq=False, repr=False)
class Label(Instruction):
    """It does nothing. One follows each instruction that moves cards or that holds a block."""

    layout: Layout
