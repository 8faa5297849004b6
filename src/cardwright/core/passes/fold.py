"""Fold: where a summary asks the same of many cards, count the cards of each class instead.

    value(a) + value(b) + ... + value(m)    becomes    1 * (how many aces) + 2 * (how many twos) ...

If every item is one function of a card's face, then all the cards of a class give the same item,
and only their number matters. The prover then goes through 13 classes and not 13 cards, and can
forget each class once it is counted. The function may itself be a summary, as in "some rank occurs
four times": by now `match` has made that one count for each card.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable

from cardwright.core import operators as op
from cardwright.core.instructions import rewritten, roots
from cardwright.core.passes.classes import Classes, together
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.monoids import JOINED_BY, NAME_OF, folded, members_of
from cardwright.core.passes.symbols import is_a_card
from cardwright.core.terms import Operator, Term, count_uses, postorder
from cardwright.language.types import CARD, CARDS, NUMBER, TRUTH
from cardwright.language.vocabulary.functions import SUMMARIES
from cardwright.language.vocabulary.projections import Projection

_MANY = (None,)  # in place of the one card that a term observes


def fold(compilation: Compilation) -> None:
    core, builder = compilation.core, compilation.builder
    if compilation.faces:
        core.block = rewritten(core.block, builder.rewriter(_ByClass(compilation).grouped))


class _ByClass:
    def __init__(self, compilation: Compilation) -> None:
        self._compilation, self._builder = compilation, compilation.builder
        self._classes, self._least = Classes(compilation), compilation.settings.least_grouped
        self._uses = count_uses(roots(compilation.core.block))
        self._observed: dict[Term, tuple[Term | None, ...]] = {}
        self._shapes: dict[Hashable, int] = {}

    def grouped(self, term: Term) -> Term | None:
        if term.op is op.EACH:
            return self._of_a_list(term)
        if term.op is op.FOLD and term.data.name == "distinct":
            return self._distinct(term)
        found = members_of(term)
        if not found:
            return None
        row, members, modulus = found
        groups = defaultdict[Hashable, dict[Term, Term]](dict)
        for member in members:
            match self._cards_observed(member):
                case (Term() as card,) if card.pooled or row not in (op.AND, op.OR):
                    groups[self._shape(member, card), card.pooled].setdefault(card, member)
        parts, taken = list[Term](), Counter[Term]()
        for group in groups.values():
            for cards in together(list(group)):
                if len(cards) >= self._least:
                    listed, card = self._classes.listed(cards), cards[0]
                    made = self._by_class(row, listed, group[card], card)
                    if made:
                        parts += made
                        taken.update([group[each] for each in cards])
        if not parts:
            return None
        self._compilation.fired("fold")
        rest = list((Counter(members) - taken).elements())
        return folded(self._builder, row, [*parts, *rest], modulus)

    def _of_a_list(self, each: Term) -> Term | None:
        """A summary over a list of cards whose length is not known."""
        builder, (cards, body) = self._builder, each.args
        row = JOINED_BY.get(each.data.name.replace("count", "sum"))
        if row is None or cards.type != CARDS or not body.total or each.slot not in body.free:
            return None
        if each.risky:
            return None
        if not (cards.pooled or row is op.ADD):
            return None
        card, *others = {t for t in postorder([body]) if t.op is op.VAR and t.slot == each.slot}
        item = builder.one_if(body) if row is op.ADD and body.type == TRUTH else body
        parts = None if others else self._by_class(row, cards, item, card)
        if not parts:
            return None
        self._compilation.fired("fold")
        return builder.make(op.THEN, builder.make(op.SIZE, cards), folded(builder, row, parts))

    def _distinct(self, term: Term) -> Term | None:
        """Cards that a riffle left side by side are quicker to look at together."""
        looks = term.args
        if any(look.op is not op.LOOK or not is_a_card(look.args[0]) for look in looks):
            return None
        cards, views = [look.args[0] for look in looks], {look.data for look in looks}
        if len(views) > 1 or len(list(together(cards))) > 1:
            return None
        survey = SUMMARIES["distinct"], views.pop()
        return self._builder.make(op.SURVEY, self._classes.listed(cards), type=TRUTH, data=survey)

    # Items as functions of one card

    def _cards_observed(self, term: Term) -> tuple[Term | None, ...]:
        """No card, one, or `_MANY`. A shared term that observes many is taken as a given value."""
        if term not in self._observed:
            found: set[Term | None] = {card for card in _observed_by(term) if is_a_card(card)}
            for arg in term.args:
                inner = self._cards_observed(arg)
                if inner != _MANY or self._uses[arg] == 1:
                    found.update(inner)
            self._observed[term] = tuple(found) if len(found) < 2 else _MANY
        return self._observed[term]

    def _mentions(self, term: Term, card: Term) -> bool:
        if card.op is op.VAR:
            return card.slot in term.free
        return self._cards_observed(term) == (card,)

    def _shape(self, term: Term, card: Term) -> Hashable:
        """Equal for items that are the same function, each of its own card."""
        shapes: dict[Term, Hashable] = {card: None}

        def of(part: Term) -> Hashable:
            if part not in shapes:
                if not self._mentions(part, card):
                    return part
                shape = part.op, part.data, part.slot, part.when, *[of(arg) for arg in part.args]
                shapes[part] = self._shapes.setdefault(shape, len(self._shapes))
            return shapes[part]

        return of(term)

    def _observations(self, item: Term, card: Term) -> list[Term] | None:
        """The terms that observe the card. None if the item depends on it in any other way.

        So it is None if the card is compared with others that it has a part in picking.
        """
        found, waiting, met = [], [item], set[Term]()
        while waiting:
            term = waiting.pop()
            if term is card:
                return None
            if term not in met and self._mentions(term, card):
                met.add(term)
                if card not in _observed_by(term):
                    waiting += term.args
                elif any(arg is not card and self._mentions(arg, card) for arg in term.args):
                    return None
                else:
                    found.append(term)
        return found

    def _by_class(self, row: Operator, cards: Term, item: Term, card: Term) -> list[Term] | None:
        """What the cards give together, in parts. `item` is what one of them, `card`, gives."""
        builder, observations = self._builder, self._observations(item, card)
        if not observations or any(each.args.count(card) > 1 for each in observations):
            return None
        counts: list[tuple[Term, Term]] = []
        if all(each.op is op.UP for each in observations) and len(observations) == 1:
            survey, when = (SUMMARIES["count"], None), observations[0].when
            up = builder.make(op.SURVEY, cards, type=NUMBER, data=survey, when=when)
            down = builder.make(op.SUBTRACT, builder.make(op.SIZE, cards), up)
            for count, lies in ((up, builder.true), (down, builder.false)):
                counts.append((count, self._given(item, card, {observations[0]: lies})))
        elif any(each.op is op.UP for each in observations):
            return None
        elif not cards.pooled:
            is_one_look = item.op is op.LOOK and item.args[0] is card and item.type == NUMBER
            return [self._classes.surveyed(NAME_OF[row], cards, item.data)] if is_one_look else None
        else:
            view = self._compilation.joint([_view_of(each, card) for each in observations])
            for face in dict.fromkeys(view.values()):
                seen = {each: self._seen(each, card, face) for each in observations}
                value = self._given(item, card, seen)
                counts.append((self._classes.how_many(cards, view, face), value))
        return [self._times(row, count, value, item) for count, value in counts]

    def _given(self, item: Term, card: Term, observed: dict[Term, Term]) -> Term:
        """The item, with a value for each observation of the card."""
        done = dict(observed)

        def within(term: Term) -> Term:
            if term not in done:
                if not self._mentions(term, card):
                    return term
                done[term] = self._builder.rebuilt(term, [within(arg) for arg in term.args])
            return done[term]

        return within(item)

    def _seen(self, observation: Term, card: Term, face: object) -> Term:
        builder, data = self._builder, observation.data
        if observation.op is op.LOOK:
            return builder.const(data[face])
        if observation.op is op.COMPARE:
            first, second = observation.args
            relation, other = (data, second) if first is card else (data.reverse, first)
            return builder.make(op.LOOK, other, type=observation.type, data=relation.against(face))
        cards, view = observation.args[0], data.against(face)
        if data.bounds != (0, 1):
            return self._classes.surveyed("sum", cards, self._compilation.mapped(view, int))
        if not any(view.values()):
            return builder.zero
        return self._classes.how_many(cards, self._compilation.mapped(view, bool), True)

    def _times(self, row: Operator, count: Term, value: Term, item: Term) -> Term:
        """What so many cards give together, if each gives this value."""
        builder = self._builder
        if row is op.ADD:
            return builder.make(op.MULTIPLY, count, value)
        nothing = {op.AND: True, op.OR: False, op.MIN: item.high, op.MAX: item.low}[row]
        some = builder.make(op.GREATER, count, builder.zero)
        return builder.conditional(some, value, builder.const(nothing))


def _observed_by(term: Term) -> tuple[Term, ...]:
    """The cards whose own face or facing this operator asks for."""
    if term.op in (op.LOOK, op.UP, op.COMPARE):
        return tuple([card for card in term.args if card.type == CARD])
    return term.args[1:] if term.op is op.MATCHES else ()


def _view_of(observation: Term, card: Term) -> Projection:
    view: Projection = observation.data
    if observation.op is op.COMPARE and observation.args[0] is not card:
        view = observation.data.reverse.first
    elif observation.op is not op.LOOK:
        view = observation.data.first
    return view
