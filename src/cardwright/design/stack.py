"""A stack that is decided only as far as it is looked at: bipartite matching.

Each place has the set of cards that it may still hold. The invariant: `laid` is one whole stack
within those sets. When a set shrinks, an augmenting path mends it, or shows that no stack is left.
With AH, 2H and 2S, two places may be said to be red; a third has no path, for those two reasons.

A set of cards is a mask, with a bit for each card of the start. So is a set of reasons, with a
bit for each decision.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from random import Random

from cardwright.cards.card import Card
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.stops import Stop

_MOST_ROTATED = 4


def seen_by(view: Projection, face: Card) -> Hashable:
    """The faces that a view cannot be used on are alike, if it stops in the same way."""
    try:
        seen: Hashable = view[face]
    except Stop as stop:
        return Stop, type(stop)
    return seen


def members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Faces:
    """The cards to be stacked, and which of them each view cannot tell apart."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self.cards = cards
        self.copies = defaultdict[Card, int](int)
        for number, card in enumerate(cards):
            self.copies[card] |= 1 << number
        self._alike: dict[Projection, list[int]] = {}

    def alike(self, view: Projection) -> list[int]:
        """For each card, those that look the same."""
        masks = self._alike.get(view)
        if masks is None:
            seen = [seen_by(view, card) for card in self.cards]
            groups = dict.fromkeys(seen, 0)
            for card, look in enumerate(seen):
                groups[look] |= 1 << card
            masks = self._alike[view] = [groups[look] for look in seen]
        return masks

    def in_rotation(self, random: Random | None) -> list[Card]:
        """An order in which the looks seen so far come round in turn: red, black, red, black."""
        even = {tuple(m) for m in self._alike.values() if len(set(map(int.bit_count, m))) == 1}
        views = sorted(even, key=lambda masks: (len(set(masks)), masks))[:_MOST_ROTATED]
        left, order, last = list(range(len(self.cards))), list[Card](), dict[int, int]()
        if random:
            random.shuffle(left)
        while left:
            card = min(left, key=lambda n: [last.get(m[n], 0) for m in views])
            left.remove(card)
            order.append(self.cards[card])
            last |= {masks[card]: len(order) for masks in views}
        return order

    def tells_all_apart(self, view: Projection) -> bool:
        return all(mask == 1 << card for card, mask in enumerate(self.alike(view)))


class Stack:
    """The cards that may still lie at each place. `laid` is always one whole stack that fits."""

    def __init__(self, faces: Faces, laid: Sequence[int]) -> None:
        self.faces, self.laid = faces, list(laid)
        self._place = {card: place for place, card in enumerate(laid)}
        everything = (1 << len(laid)) - 1
        # For each place, what was possible there after each decision, and the reasons so far.
        self.history = [[(everything, 0)] for _ in laid]

    def cards(self) -> tuple[Card, ...]:
        return tuple(self.faces.cards[card] for card in self.laid)

    def settled(self, place: int, view: Projection) -> int | None:
        """The reasons why every card that may lie here looks the same, if they do."""
        alike = self.faces.alike(view)[self.laid[place]]
        for possible, reasons in self.history[place]:
            if possible & alike == possible:
                return reasons
        return None

    def possible(self, place: int) -> int:
        return self.history[place][-1][0]

    def looks(self, place: int, view: Projection, among: int = -1) -> list[int]:
        """The sets of cards that may lie here, one for each thing that the view may see."""
        alike, left, found = self.faces.alike(view), self.possible(place) & among, []
        while left:
            found.append(left & alike[next(members(left))])
            left ^= found[-1]
        return found

    def narrow(self, place: int, possible: int, reason: int) -> int | None:
        """Allow only these cards here. If no stack would fit, give the reasons instead."""
        fits = possible >> self.laid[place] & 1
        reasons = None if fits else self._make_room(place, possible)
        if reasons is not None:
            return reasons | reason
        self.history[place].append((possible, self.history[place][-1][1] | reason))
        return None

    def _make_room(self, place: int, possible: int) -> int | None:
        """Search outward for a place that can take the card from this one, and pass cards along."""
        freed, wanted_by = self.laid[place], dict[int, int]()
        asked, reasons, waiting = 0, 0, [(place, possible)]
        for asker, fitting in waiting:
            for card in members(fitting & ~asked):
                holder = self._place[card]
                wanted_by[holder] = asker
                mask, because = self.history[holder][-1]
                if mask >> freed & 1:
                    while holder != place:
                        self._swap(holder, place)
                        holder = wanted_by[holder]
                    return None
                waiting.append((holder, mask))
                reasons |= because
            asked |= fitting
        return reasons

    def _swap(self, one: int, other: int) -> None:
        laid = self.laid
        laid[one], laid[other] = laid[other], laid[one]
        self._place[laid[one]], self._place[laid[other]] = one, other

    def widen(self, place: int) -> None:
        """Take back the last narrowing."""
        self.history[place].pop()
