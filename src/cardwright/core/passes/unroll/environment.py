"""The abstract environment: what is known at one point, in every run that gets there."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import chain
from typing import cast

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.passes.symbols import (
    Cohort,
    Label,
    Layout,
    Pile,
    Symbol,
    heap,
    is_pooled,
    laid_out,
    symbol,
)
from cardwright.core.terms import Term
from cardwright.language import tree
from cardwright.language.types import CARD
from cardwright.language.vocabulary.machine import Spot

# What a pile is to become: in each place a symbol, or None for a new one. None, if its size varies.
Plan = Sequence[Term | None] | None


@dataclass
class Environment:
    """`block` holds the instructions so far, and `layout` the table as they leave it.

    Moves that are known wait. Until `catch_up` makes them, `piles`, `raised` and `flips` say what
    they will do: each card is first set face up if it is raised, and then turned if its flip holds.
    """

    layout: Layout
    piles: tuple[Pile, ...]
    block: ins.Block = field(default_factory=list)
    values: dict[int, Term] = field(default_factory=dict)  # by slot; none of them can fail
    raised: frozenset[Term] = frozenset()
    flips: Mapping[Term, Term] = field(default_factory=dict)  # true, or a look at that same card
    within: Mapping[Term, int] = field(default_factory=dict)  # the pile that a chosen card is in
    recorded: bool | None = False  # whether a measure has been met; None if that varies
    unbounded: bool = False  # a loop of any number of rounds has come before
    cases: int = 1  # how many copies of the code here `split` has made
    cards: int | None = None  # how many are on the table, if that is known
    era: object = None  # it is a new one after any line that may mix the cards
    reached: bool = True

    def child(self) -> Environment:
        """For a block that only some runs go through."""
        inner = copy(self)
        inner.block, inner.values = [], dict(self.values)
        return inner

    def adopt(self, child: Environment) -> None:
        """The child's instructions run here after all."""
        block = self.block
        block += child.block
        vars(self).update(vars(child), block=block)

    @property
    def is_behind(self) -> bool:
        return bool(self.raised or self.flips) or self.piles != self.layout.piles

    def heaps(self, piles: Iterable[int]) -> list[Term]:
        """The symbols of those of these piles whose size varies."""
        found = [self.piles[pile] for pile in piles]
        return [cards for cards in found if isinstance(cards, Term)]

    def place_of(self, card: Term) -> Spot | None:
        if card.type != CARD or card not in self.layout.addresses:
            return None
        for pile, cards in enumerate(self.piles):
            if not isinstance(cards, Term) and card in cards:
                return pile, cards.index(card)
        return None

    def catch_up(self, origin: tree.Statement) -> None:
        """Make the moves that are waiting."""
        if not self.is_behind:
            return
        spots = cast(dict[Term, Spot], self.layout.addresses)
        raised = tuple(sorted([spots[card] for card in self.raised]))
        turned = tuple(sorted([spots[c] for c, flip in self.flips.items() if flip.op is op.CONST]))
        touched = {pile for pile, _ in raised + turned}
        origins = {
            pile: tuple([spots[card] for card in cards])
            for pile, cards in enumerate(self.piles)
            if not isinstance(cards, Term) and (pile in touched or cards != self.layout.piles[pile])
        }
        if origins:
            self.block.append(ins.Permute(origin, origins, raised, turned))
        looks = [flip for flip in self.flips.values() if flip.op is op.LOOK]
        self.label(origin, self.piles)
        if looks:
            self.block += [ins.FlipWhere(origin, look) for look in looks]
            self.label(origin, self.piles)

    def label(self, origin: tree.Statement, piles: tuple[Pile, ...]) -> None:
        """The cards now lie like this, and nothing is waiting."""
        self.layout, self.piles = laid_out(piles), piles
        self.raised, self.flips = frozenset(), {}
        self.block.append(Label(origin, self.layout))

    def rename(
        self,
        origin: tree.Statement,
        plans: Mapping[int, Plan],
        pooled: Iterable[int],
        causes: frozenset[object] = frozenset(),
        were: tuple[Term, ...] = (),
    ) -> None:
        """Give new symbols to whatever is no longer known. `pooled` names the shuffled piles."""
        piles, cohort, new, pooled = list(self.piles), Cohort(self.era, were=were), [], set(pooled)
        for pile, plan in self._conserving(plans).items():
            if pile not in plans and is_pooled(piles[pile]):
                pooled.add(pile)
            if plan is None:
                piles[pile] = heap(pile in pooled, causes)
                continue
            cards = []
            for card in plan:
                if card is None:
                    known = Symbol(pooled=pile in pooled, cohort=cohort)
                    card = symbol(CARD, known)
                    new.append(card)
                cards.append(card)
            piles[pile] = tuple(cards)
        if new:
            cohort.cards = frozenset(new)
            cohort.company = frozenset(chain(*[p for p in piles if not isinstance(p, Term)]))
        self.label(origin, tuple(piles))

    def _conserving(self, plans: Mapping[int, Plan]) -> Mapping[int, Plan]:
        """If the size of every pile but one is known, that one holds all the other cards."""
        planned = [plans.get(pile, cards) for pile, cards in enumerate(self.piles)]
        sizes = [len(cards) if isinstance(cards, Sequence) else None for cards in planned]
        if self.cards is None or sizes.count(None) != 1:
            return plans
        return {**plans, sizes.index(None): [None] * (self.cards - sum(filter(None, sizes)))}
