"""Tally: a function of a hand, whatever its order, is worked out one class of card at a time.

    shape(mine, suit)    becomes    four steps, each given how many of one suit are in `mine`

Such a function depends only on how many cards there are of each class. So it is a fold: a start,
and a step that takes what is known so far and the count of the next class. Runs whose steps agree
merge, and the prover never holds one table for each hand. To add a client, give its steps to
`fold`.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cache, lru_cache, partial
from typing import NamedTuple

from cardwright.cards.card import Card
from cardwright.core import operators as op
from cardwright.core.passes import poker_tally
from cardwright.core.passes.classes import Classes
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.showdown import asked_together
from cardwright.core.terms import ANY_NUMBER, Bounds, Term
from cardwright.handling import poker
from cardwright.language import types
from cardwright.language.types import CARD, CARDS, NUMBER, NUMBERS, Type
from cardwright.language.vocabulary.functions import check_a_hand, poker_word
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.values import Value

_STATE = types.NOTHING  # a step's own record, which holds no card


class Step(NamedTuple):
    """A function that cannot fail, as the data of a term."""

    function: Callable[..., Value]
    bounds: Bounds = ANY_NUMBER


class Hand(NamedTuple):
    held: Term  # its cards that are on the table
    written: tuple[Card, ...]
    size: Term  # which stops the run unless it is that of a poker hand


@lru_cache(maxsize=1000)
def step(function: Callable[..., Value], *given: Hashable, bounds: Bounds = ANY_NUMBER) -> Step:
    return Step(partial(function, *given), bounds)


class Tally:
    """A rule for the builder."""

    def __init__(self, compilation: Compilation) -> None:
        self._compilation, self._builder = compilation, compilation.builder
        self._classes, self._step = Classes(compilation), cache(self._remembered)
        self._sorted_from: dict[Term, tuple[Term, Projection]] = {}

    def __call__(self, term: Term) -> Term | None:
        if not term.pooled or not self._compilation.faces:
            return None
        name, _, look = term.op.name.partition(" ")
        match name:
            case "shape":
                found = self._shape(term.args[0], look)
            case "sorted":
                found = self._sorted(term.args[0])
            case "index" if term.args[0] in self._sorted_from:
                found = self._nth(*self._sorted_from[term.args[0]], term.args[1])
            case "fold" | "each" if term.data.name == "distinct":
                found = self._distinct(term)
            case "poker":
                found = self._poker(term.args[0])
            case "beats":
                found = self._beats(*term.args)
            case _:
                found = None
        if found:
            self._compilation.fired("tally")
        return found

    def fold(
        self, cards: Term, view: Projection, start: Term, steps: Iterable[tuple[Value, Step]]
    ) -> Term:
        """Each step is for the cards on which the view sees one thing."""
        state = start
        for seen, each in steps:
            count = self._classes.how_many(cards, view, seen)
            state = self._builder.make(op.STEP, state, count, type=_STATE, data=each)
        return state

    def _finished(self, type: Type, finish: Step, *states: Term) -> Term:
        return self._builder.make(op.STEP, *states, type=type, data=finish)

    @staticmethod
    def _remembered(function: Callable[..., Value], *given: Hashable) -> Step:
        return Step(cache(partial(function, *given)))

    def _cards(self, cards: Term) -> Term | None:
        """A list of cards, if each is one from the table or has the face of one."""
        if cards.op is not op.LIST:
            return cards if cards.type == CARDS else None
        copies = self._compilation.core.pack.copies
        for card in cards.args:
            if card.type != CARD and not (card.op is op.CONST and card.data in copies):
                return None
        return self._classes.listed(list(cards.args)) if cards.total else None

    def _looks(self, items: Iterable[Term]) -> tuple[Term, Projection] | None:
        """The cards and the view, if each item is what one view sees on a card."""
        items = list(items)
        if any(item.op is not op.LOOK or not item.total for item in items):
            return None
        if len({item.data for item in items}) > 1:
            return None
        return self._classes.listed([item.args[0] for item in items]), items[0].data

    def _looks_in(self, items: Term) -> tuple[Term, Projection] | None:
        """Like `_looks`, for a list; or for a term that binds each card of one, and its body."""
        if items.op is op.LIST:
            return self._looks(items.args)
        if items.op in (op.MAP, op.EACH) and items.args[0].type == CARDS:
            cards, body = items.args
            if body.op is op.LOOK and body.total and body.args[0].slot == items.slot:
                return cards, body.data
        return None

    # Clients

    def _shape(self, hand: Term, look: str) -> Term | None:
        cards = self._cards(hand)
        view = self._compilation.completed(self._compilation.core.views.named[look])
        if cards is None or view is None:
            return None
        steps = [(seen, self._step(_with_count)) for seen in dict.fromkeys(view.values())]
        return self._finished(NUMBERS, step(tuple), self.fold(cards, view, self._empty(), steps))

    def _empty(self) -> Term:
        return self._builder.const(())

    def _sorted(self, items: Term) -> Term | None:
        looks = self._looks_in(items)
        if items.type != NUMBERS or not looks:
            return None
        found = self.in_order(*looks)
        self._sorted_from[found] = looks
        return found

    def in_order(self, cards: Term, view: Projection) -> Term:
        """The numbers that a view sees on the cards, sorted."""
        steps = [(seen, self._step(_with_copies, seen)) for seen in sorted(set(view.values()))]
        numbers = self.fold(cards, view, self._empty(), steps)
        return self._finished(NUMBERS, step(tuple, bounds=view.bounds), numbers)

    def _nth(self, cards: Term, view: Projection, position: Term) -> Term | None:
        """One item of a sorted list needs only how many items are less than each number."""
        size = cards.length[0]
        if position.op is not op.CONST or not 1 <= abs(position.data) <= size:
            return None
        classes = sorted(set(view.values()), reverse=position.data < 0 and size < cards.length[1])
        to_go = position.data % (size + 1) if size == cards.length[1] else abs(position.data)
        steps = [(seen, self._step(_nearer, seen)) for seen in classes]
        search = self.fold(cards, view, self._builder.const((to_go, 0)), steps)
        return self._finished(NUMBER, step(_reached, bounds=view.bounds), search)

    def _distinct(self, term: Term) -> Term | None:
        looks = self._looks(term.args) if term.op is op.FOLD else self._looks_in(term)
        if looks is None or looks[0].length[1] < self._compilation.settings.least_grouped:
            return None
        builder, two = self._builder, self._builder.const(2)
        counts = [self._classes.how_many(*looks, seen) for seen in dict.fromkeys(looks[1].values())]
        return builder.chained(op.AND, [builder.make(op.LESS, count, two) for count in counts])

    def _hand(self, hand: Term) -> Hand | None:
        """None unless it is sure to be made of poker cards."""
        builder, held, written = self._builder, hand, list[Card]()
        if hand.op is op.CONST:
            held, written = self._empty(), list(hand.data)
        elif hand.op is op.LIST:
            written = [card.data for card in hand.args if card.op is op.CONST]
            held = self._classes.listed([card for card in hand.args if card.op is not op.CONST])
        if held.type not in (CARDS, self._empty().type) or (hand.op is op.LIST and not hand.total):
            return None
        if not all(map(poker.is_poker_card, [*self._compilation.faces, *written])):
            return None
        size = builder.make(op.APPLY, builder.make(op.SIZE, hand), type=NUMBER, data=check_a_hand)
        return Hand(held, tuple(written), size)

    def _poker(self, given: Term) -> Term | None:
        hand = self._hand(given)
        if not hand:
            return None
        compilation = self._compilation
        faces = sorted(
            {*compilation.faces, *hand.written}, key=lambda f: (_ace_low(f), f.suit or "")
        )
        suits, ranks = list(dict.fromkeys(face.suit for face in faces)), list(map(_ace_low, faces))
        steps = []
        for face, rank, later in zip(faces, ranks, [*ranks[1:], 0], strict=True):
            suit, written = suits.index(face.suit) + 1, hand.written.count(face)
            steps.append((face, self._step(_with_face, rank, suit, later, written)))
        start = self._finished(_STATE, step(poker_tally.opening, len(suits)), hand.size)
        tally = self.fold(hand.held, compilation.view(compilation.faces), start, steps)
        named = self._finished(types.POKER, step(_named), tally)
        compilation.poker_questions[named] = (given,)
        return named

    def _beats(self, *given: Term) -> Term | None:
        """Once the sizes are checked, it is a showdown, which cannot fail."""
        hands = list(filter(None, map(self._hand, given)))
        if len(hands) < len(given):
            return None
        (beats,) = asked_together(self._compilation, [given])
        self._compilation.poker_questions[beats] = given
        for first in reversed([*given, *[hand.size for hand in hands]]):
            beats = self._builder.make(op.THEN, first, beats)
        return beats


def _with_count(counts: tuple[int, ...], number: int) -> tuple[int, ...]:
    return tuple(sorted([*counts, number], reverse=True)) if number else counts


def _with_copies(value: int, values: tuple[int, ...], number: int) -> tuple[int, ...]:
    return values + (value,) * number


def _nearer(value: int, search: tuple[int, int], number: int) -> tuple[int, int]:
    """A search is how many more items to pass, and then the value that it came to."""
    to_go = search[0]
    if to_go > number:
        return to_go - number, 0
    return (0, value) if to_go else search


def _reached(search: tuple[int, int]) -> int:
    return search[1]


def _ace_low(face: Card) -> int:
    return (poker.height(face) - 1) % 13 + 1


def _with_face(rank: int, suit: int, later: int, written: int, tally: Value, number: int) -> Value:
    return poker_tally.counted(rank, suit, later, tally, number + written)


def _named(tally: poker_tally.Tally) -> Value:
    return poker_word(tally.best)
