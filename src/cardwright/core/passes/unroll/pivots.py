"""Pivot: where many cards are read through one card's suit or rank, each is a case of its own.

    sum(value(c) for c in mine if suit(c) == suit(trump))

becomes a branch on the suit of `trump`, as soon as that card has a place. In each arm the suit is a
constant, so each item is a look at one card, and `fold` can count them by class. The look that the
branch takes cannot fail, and looking sooner only parts the runs sooner.

`match` does better where each card is only compared with the pivot, so that is left alone.
"""

from collections import defaultdict
from typing import NamedTuple

from cardwright.core import operators as op
from cardwright.core.instructions import Block, roots
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.symbols import is_a_card
from cardwright.core.terms import Term, postorder
from cardwright.language.types import CARD
from cardwright.language.vocabulary.machine import Spot
from cardwright.language.vocabulary.projections import Projection

_MOST_CLASSES = 13


class Pivot(NamedTuple):
    """The card that some instruction leaves in a place."""

    place: Spot
    view: Projection


def pivotal_look(compilation: Compilation, block: Block) -> Term | None:
    """The look through which most other cards are read, if it is worth taking case by case."""
    partners = defaultdict[Term, set[Term]](set)  # for each look, the cards that it is set against
    views = defaultdict[Term, set[Projection]](set)  # of each card
    opaque = set[Term]()
    for term in postorder(roots(block)):
        if term.op is op.LOOK:
            views[term.args[0]].add(term.data)
        elif len(term.args) == 2 and term.op not in (op.ADD, op.AND, op.OR):
            for look, other in (term.args, term.args[::-1]):
                card = other.args[0] if other.op is op.LOOK else other
                if _may_be_a_pivot(look) and card.type == CARD and card is not look.args[0]:
                    partners[look].add(card)
                    if card is other:  # some function reads it, and may ask anything
                        opaque.add(card)

    def is_worth_it(look: Term) -> bool:
        cards = partners[look]
        if any(card.op is op.VAR for card in cards):  # it stands for each card of a list
            return True
        is_read_twice = all(len(views[card]) > 1 or card in opaque for card in cards)
        rivals = [len(own) for other, own in partners.items() if other.args[0] in cards]
        least = max(compilation.settings.least_grouped, 2 * max(rivals, default=0))
        return is_read_twice and len(cards) >= least

    looks = list(filter(is_worth_it, partners))
    return min(looks, key=lambda look: len(set(look.data.values())), default=None)


def _may_be_a_pivot(look: Term) -> bool:
    if look.op is not op.LOOK or not (look.total and look.pooled and is_a_card(look.args[0])):
        return False
    return len(set(look.data.values())) <= _MOST_CLASSES
