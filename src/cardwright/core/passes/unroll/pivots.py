"""Pivot: where many cards are read through one card's suit or rank, each is a case of its own.

    sum(value(c) for c in mine if suit(c) == suit(trump))

becomes a branch on the suit of `trump`, as soon as that card has a place. In each arm the suit is a
constant, so each item is a look at one card, and `fold` can count them by class. The look that the
branch takes cannot fail, and looking sooner only parts the runs sooner.

Where each card only passes or fails a test against the pivot, `match` does better.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from cardwright.core import operators as op
from cardwright.core.instructions import Block, roots
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.symbols import is_a_card
from cardwright.core.terms import Term, postorder
from cardwright.language.types import NUMBER
from cardwright.language.vocabulary.functions import IS_A
from cardwright.language.vocabulary.machine import Spot
from cardwright.language.vocabulary.projections import Projection

_MOST_CLASSES, _DEEPEST = 13, 6


class Pivot(NamedTuple):
    """The card that some instruction leaves in a place."""

    place: Spot
    view: Projection


def pivotal_look(compilation: Compilation, block: Block) -> Term | None:
    """The look through which most other cards are read, if it is worth taking case by case."""
    partners = defaultdict[Term, set[Term]](set)  # for each look, the cards that are read by it
    for term in postorder(roots(block)):
        for look, card in _read_through(term):
            if _may_be_a_pivot(look) and card is not look.args[0]:
                partners[look].add(card)

    def is_worth_it(look: Term) -> bool:
        cards = partners[look]
        if any(card.op is op.VAR for card in cards):  # it stands for each card of a list
            return True
        rivals = [len(own) for other, own in partners.items() if other.args[0] in cards]
        return len(cards) >= max(compilation.settings.least_grouped, 2 * max(rivals, default=0))

    looks = list(filter(is_worth_it, partners))
    return min(looks, key=lambda look: len(set(look.data.values())), default=None)


def _read_through(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each look that may say what is read of a card in this term, with that card."""
    if term.op is op.function(IS_A):
        yield term.args[1], term.args[0]
    elif term.op is op.IF and term.type == NUMBER and term.depth < _DEEPEST:
        test, *arms = term.args
        cards = {part.args[0] for part in postorder(arms) if part.op is op.LOOK}
        looks = [part for part in postorder([test]) if part.op is op.LOOK]
        if len(cards) == 1 and any(look.args[0] in cards for look in looks):
            yield from product(looks, cards)


def _may_be_a_pivot(look: Term) -> bool:
    if look.op is not op.LOOK or not (look.total and look.pooled and is_a_card(look.args[0])):
        return False
    return len(set(look.data.values())) <= _MOST_CLASSES
