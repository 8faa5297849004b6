"""Tabulate: a term that depends on nothing but one card's face becomes one look at that card.

    value(c) > 10 or suit(c) == "spades"    becomes    look(c, a view with two classes)

The term is a function of the face, so a table of its value on each face says the same. A machine
that decides cards only as they are looked at then tells apart two classes, and not 52 faces. If no
face on the table stops the term, the look cannot fail, and other passes are free to move it.
"""

from collections.abc import Hashable
from functools import cache

from cardwright.cards.card import Card
from cardwright.core import operators as op
from cardwright.core.builder import Tableless
from cardwright.core.instructions import Call, rewritten, walk
from cardwright.core.passes.compilation import Compilation
from cardwright.core.stepper import Dialect, Run, Stepper
from cardwright.core.terms import Term
from cardwright.language.types import CARD, FACE
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.values import Value

_SUMS = (op.ADD, op.SUBTRACT, op.MIN, op.MAX)
_MOST_DEPTH = 12  # of a sum that is left waiting


class Tabulator:
    """A rule for the builder. With `waits`, a sum is left whole, since more terms may join it."""

    def __init__(self, compilation: Compilation, waits: bool = False) -> None:
        self._compilation, self._builder, self._waits = compilation, compilation.builder, waits
        self._stepper = Stepper(compilation.core, Dialect())
        self._subjects: dict[Term, Term] = {}  # of the terms that were left as they are
        self._views: dict[Hashable, Projection] = {}

    def __call__(self, term: Term) -> Term | None:
        card = self._subject(term)
        if card is None:
            return None
        self._subjects[term] = card
        if term.op is op.LOOK and term.args[0] is card:
            view = self._compilation.completed(term.data) if card.type == CARD else None
            if view is None or not self._is_new(term, view):
                return None
            return self._look(term, card, view)
        waiting = self._waits and term.op in _SUMS and term.total and term.depth < _MOST_DEPTH
        plain = term.type.is_plain or term.type.is_text or term.op is op.LOOK
        if waiting or not plain or term.unset:
            return None
        key = shape(term, card), card.type
        if key not in self._views:
            self._views[key] = self._view(term, card)
        self._compilation.fired("tabulate")
        return self._look(term, card, self._views[key])

    @staticmethod
    def _is_new(look: Term, view: Projection) -> bool:
        return view is not look.data or (look.total and len(_seen(view, look.args[0])) == 1)

    def _subject(self, term: Term) -> Term | None:
        """The one card that the term depends on, if it depends only on its face."""
        row = term.op
        if row.table or row.binds or row in (op.FOLD, op.SURVEY, op.COMPARE, op.MATCHES, op.SHOWS):
            return None
        # An operator that gives no card back can have learned only the face of one it is given.
        by_face = row is op.LOOK or not term.type.may_hold_cards
        subject = None
        for arg in term.args:
            if arg.op is op.CONST:
                continue
            if arg.op is op.LOOK:
                card = arg.args[0]
            elif arg in self._subjects:
                card = self._subjects[arg]
            elif arg.type.is_card and by_face:
                card = arg
            else:
                return None
            if subject not in (None, card):
                return None
            subject = card
        return subject

    def _view(self, term: Term, card: Term) -> Projection:
        core, stepper = self._compilation.core, self._stepper

        @cache
        def compiled() -> Run:
            return stepper.term(of_variables(term, card))

        def look(face: Card) -> Value:
            return compiled()(Tableless(core, face))

        view = Projection(look)
        completed = self._compilation.completed(view) if card.type == CARD else None
        self._builder.made += len(view) // 20
        return view if completed is None else completed

    def _look(self, like: Term, card: Term, view: Projection) -> Term:
        seen = _seen(view, card) if view.complete else set()
        if card.total and len(seen) == 1:
            return self._builder.const(seen.pop())
        return self._builder.make(op.LOOK, card, type=like.type, data=view)


def _seen(view: Projection, card: Term) -> set[Value]:
    """All that a complete view may see on a card."""
    faces = card.data.faces if card.op is op.SYMBOL else ()
    return {view[face] for face in faces} or set(view.values())


def shape(term: Term, *cards: Term) -> Hashable:
    """Equal for terms that are the same function, of whichever cards."""
    if term in cards:
        return cards.index(term)
    if term.op is op.CONST:
        return term
    return term.op, term.data, term.span, *[shape(arg, *cards) for arg in term.args]


def of_variables(term: Term, *cards: Term) -> Term:
    """With a variable for each card, from slot 0 on."""
    if term in cards:
        return Term(op.VAR, (), FACE, slot=cards.index(term))
    if term.op is op.CONST:
        return term
    return term.with_args([of_variables(arg, *cards) for arg in term.args])


def tabulate(compilation: Compilation) -> None:
    """From here on, the builder tabulates whatever it makes."""
    builder, core = compilation.builder, compilation.core
    builder.rules = [Tabulator(compilation)]
    builder.forget()
    again = builder.rewriter()
    for procedure in {each.procedure for each in walk(core.block) if isinstance(each, Call)}:
        procedure.body = rewritten(procedure.body, again)
    core.block = rewritten(core.block, again)
