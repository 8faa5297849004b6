"""Narrow: a shuffled card is decided only as far as it must be, given a value that is at hand.

    value(c) == v    becomes    shows(c, v)

Both give the same truth. The first decides the card's value, one of 13; the second decides only
whether it is `v`, by a view that is picked once `v` is known. Likewise, where many cards are each
compared with one, that one is decided first, and picks the view.
"""

from copy import copy
from functools import cache

from cardwright.core import operators as op
from cardwright.core.instructions import rewritten, roots
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.pairs import Relation
from cardwright.core.terms import Term, count_uses


def narrow(compilation: Compilation) -> None:
    builder, core = compilation.builder, compilation.core
    uses = count_uses(roots(core.block))

    @cache
    def narrow_form(relation: Relation) -> Relation:
        twin = copy(relation)
        twin.is_narrow = True
        return twin

    def with_a_value(term: Term) -> Term | None:
        look, other = term.args if term.args[0].op is op.LOOK else term.args[::-1]
        if look.op is not op.LOOK or other.op in (op.LOOK, op.CONST) or not look.args[0].pooled:
            return None
        return builder.make(op.SHOWS, look.args[0], other, data=look.data)

    def with_a_card(term: Term) -> Term | None:
        relation, cards = term.data, term.args
        if uses[cards[1]] > 1:
            relation, cards = relation.reverse, cards[::-1]
        if uses[cards[1]] > 1 or uses[cards[0]] < 3 or relation.is_a_likeness:
            return None
        return builder.make(op.COMPARE, *cards, type=term.type, data=narrow_form(relation))

    def narrowed(term: Term) -> Term | None:
        change = {op.SAME: with_a_value, op.COMPARE: with_a_card}.get(term.op)
        found = change(term) if change and term.total else None
        if found:
            compilation.fired("narrow")
        return found

    core.block = rewritten(core.block, builder.rewriter(narrowed))
