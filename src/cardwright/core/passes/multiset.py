"""Multiset: a term that is the same for every order of some cards is worked out from their tally.

    f(a, b, c) or f(a, b, d) or f(a, c, d) or f(b, c, d)    becomes    g(the four classes, sorted)

Asked card by card, a question about `subsets` keeps every order of a hand apart. Here the term is
put in a form that ignores the order of a chain's links. If that form is unchanged by exchanging two
cards, and by moving each card on one place, it is unchanged by every order, since those two make
all the others. The term then has the value that it has on the same faces in sorted order.
"""

from collections.abc import Hashable, Iterator
from functools import cache
from math import comb

from cardwright.core import operators as op
from cardwright.core.builder import Tableless
from cardwright.core.instructions import rewritten
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.monoids import NAME_OF
from cardwright.core.passes.symbols import is_a_card
from cardwright.core.passes.tabulate import of_variables
from cardwright.core.passes.tally import Step, Tally
from cardwright.core.stepper import Dialect, Stepper
from cardwright.core.terms import Term, postorder
from cardwright.language.vocabulary.values import Value

_MOST_HANDS, _MOST_TERMS = 12_000, 3000
_ARITHMETIC = {*NAME_OF, *op.SIGNS.values(), *op.ORDERINGS.values(), op.SAME, op.NOT, op.IF, op.ABS}


def multiset(compilation: Compilation) -> None:
    core = compilation.core
    if compilation.faces:
        core.block = rewritten(core.block, _Multisets(compilation).rewritten)


class _Multisets:
    def __init__(self, compilation: Compilation) -> None:
        self._compilation, self._builder = compilation, compilation.builder
        self._tally = Tally(compilation)
        self._done: dict[Term, Term] = {}
        self._cards: dict[Term, frozenset[Term] | None] = {}

    def rewritten(self, term: Term, chain: object = None) -> Term:
        """From the top down, so that a whole chain is tried and not each link of it."""
        if term.args and term.pooled and term not in self._done:
            found = self._sorted(term) if term.op in NAME_OF and term.op is not chain else None
            args = [] if found else [self.rewritten(arg, term.op) for arg in term.args]
            self._done[term] = found or self._builder.rebuilt(term, args)
        return self._done.get(term, term)

    def _cards_of(self, term: Term) -> frozenset[Term] | None:
        """None unless it is only arithmetic on looks at shuffled cards."""
        if term not in self._cards:
            found: frozenset[Term] | None = None
            if term.op is op.CONST:
                found = frozenset()
            elif term.op is op.LOOK and is_a_card(term.args[0]) and term.args[0].pooled:
                found = frozenset(term.args)
            elif term.op in _ARITHMETIC:
                inner = list(map(self._cards_of, term.args))
                found = None if None in inner else frozenset[Term]().union(*filter(None, inner))
            self._cards[term] = found
        return self._cards[term]

    def _sorted(self, term: Term) -> Term | None:
        held = self._cards_of(term) if term.total and not term.unset else None
        if not held:
            return None
        # Other passes do better where each link is about one card, or two, or all of them.
        if not any(2 < len(self._cards_of(link) or ()) < len(held) for link in _links(term)):
            return None
        compilation, parts = self._compilation, postorder([term])
        joint = compilation.joint({part.data for part in parts if part.op is op.LOOK})
        faces, cards = list(dict.fromkeys(joint.values())), sorted(held, key=lambda c: c.serial)
        if comb(len(faces) + len(cards) - 1, len(cards)) > _MOST_HANDS or len(parts) > _MOST_TERMS:
            return None
        if not _is_symmetric(term, cards):
            return None
        run = Stepper(compilation.core, Dialect()).term(of_variables(term, *cards))

        @cache
        def value(classes: tuple[int, ...]) -> Value:
            return run(Tableless(compilation.core, *[faces[number] for number in classes]))

        compilation.fired("multiset")
        classes = self._tally.in_order(
            self._builder.listed(cards), compilation.mapped(joint, faces.index)
        )
        step = Step(value, (term.low, term.high))
        return self._builder.make(op.STEP, classes, type=term.type, data=step)


def _links(chain: Term) -> Iterator[Term]:
    waiting = list(chain.args)
    while waiting:
        term = waiting.pop()
        if term.op is chain.op:
            waiting += term.args
        else:
            yield term


def _is_symmetric(whole: Term, cards: list[Term]) -> bool:
    numbers: dict[Hashable, int] = {}  # one for each form

    def form_with(order: list[Term]) -> int:
        @cache
        def form(term: Term) -> int:
            key: Hashable = term
            if term.op is op.LOOK:
                key = term.data, order.index(term.args[0])
            elif term.op in NAME_OF:
                key = term.op, *sorted(map(form, _links(term)))
            elif term.args:
                inner = list(map(form, term.args))
                key = term.op, *(sorted(inner) if term.op in (op.SAME, op.MULTIPLY) else inner)
            return numbers.setdefault(key, len(numbers))

        return form(whole)

    first, second, *rest = cards
    return (
        form_with(cards) == form_with([second, first, *rest]) == form_with([second, *rest, first])
    )
