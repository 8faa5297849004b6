"""A pile of cards, each lying face up or face down."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Literal, Self, overload

from cardwright.arguments import whole
from cardwright.cards.card import (
    Card,
    Laid,
    check_comparable,
    deck_argument,
    in_a_line,
    pasteable,
    place,
)
from cardwright.cards.notation import read_card, read_cards, read_named
from cardwright.errors import ImpossibleError, UnreadableError, WrongTypeError, quoted
from cardwright.handling import moves


class Pile:
    """Cards listed top first, with positions counted from 0.

    A move changes the pile and returns it, unless it takes cards off: then it returns those as
    a new pile. A move that fails changes nothing. `==` compares only the number of face-up
    cards; `same_as` compares everything.
    """

    __slots__ = ("_cards",)
    _cards: list[Laid]

    def __init__(
        self, cards: str | Iterable[str | int | Card] = (), deck: str | None = None
    ) -> None:
        self._cards = list(cards._cards) if isinstance(cards, Pile) else read_cards(cards, deck)

    @classmethod
    def full(cls, name: str = "standard") -> Self:
        """A whole named deck or stack, face down."""
        return cls._of(Laid(card, False) for card in read_named(name))

    @classmethod
    def _of(cls, cards: Iterable[Laid]) -> Self:
        pile = object.__new__(cls)
        pile._cards = list(cards)
        return pile

    # Looking

    def faceUp(self) -> int:
        """How many cards lie face up."""
        return sum(up for _, up in self._cards)

    def is_up(self, position: int) -> bool:
        """Whether the card at this position lies face up."""
        return self._cards[self._index(position)].up

    def same_as(self, other: Pile) -> bool:
        """Whether both piles hold the same cards, in the same order, facing the same way."""
        return self._cards == _a_pile(other)._cards

    def split(self, n: int | None = None) -> tuple[Self, Self]:
        """Two new piles: the top n and the rest. With no n, as many as lie face up."""
        top, rest = moves.take(self._cards, self.faceUp() if n is None else _n(n), "split off")
        return self._of(top), self._of(rest)

    def copy(self) -> Self:
        """A separate pile just like this one."""
        return self._of(self._cards)

    __copy__ = copy

    # Moves within the pile

    def flip(self, positions: int | Iterable[int] | None = None) -> Self:
        """Turn cards over where they lie: one, several, or with no argument all."""
        named: Iterable[object] = [positions]
        if positions is None:
            named = range(len(self))
        elif isinstance(positions, Iterable) and not isinstance(positions, str | bytes):
            named = positions
        return self._become(moves.flip(self._cards, map(self._index, named), _over))

    def turn(self, n: int | None = None) -> Self:
        """Turn the top n, or all, over as one block."""
        return self._become(moves.turn(self._cards, self._n_or_all(n), _over))

    def reverse(self, n: int | None = None) -> Self:
        """Reverse the order of the top n, or all, keeping their facing."""
        return self._become(moves.reverse(self._cards, self._n_or_all(n)))

    def cut(self, n: int) -> Self:
        """Carry the top n to the bottom as a block."""
        return self._become(moves.cut(self._cards, _n(n)))

    def under(self, n: int = 1) -> Self:
        """Put n under, one at a time, so that the count wraps."""
        return self._become(moves.under(self._cards, _n(n)))

    def bury(self, n: int, under: int) -> Self:
        """Slip the top n, as a block, under the next few."""
        return self._become(moves.bury(self._cards, _n(n), _n(under)))

    def faro(self, way: Literal["in", "out"], n: int | None = None) -> Self:
        """Cut off n, or half, and weave perfectly. `out` keeps the top card on top."""
        return self._become(moves.faro(self._cards, _is_out(way), None if n is None else _n(n)))

    def unfaro(self, way: Literal["in", "out"], n: int | None = None) -> Self:
        """Undo the same faro."""
        return self._become(moves.unfaro(self._cards, _is_out(way), None if n is None else _n(n)))

    def monge(self) -> Self:
        """Pass the cards to the other hand, alternately above and below."""
        return self._become(moves.monge(self._cards))

    def milk(self) -> Self:
        """Draw off the top and bottom cards together onto a pile, until none is left."""
        return self._become(moves.milk(self._cards))

    def shuffle(self, seed: int | None = None) -> Self:
        """Put the cards in a random order. Each keeps its facing."""
        order = moves.random_order(len(self), seeded(seed))
        return self._become(moves.reorder(self._cards, order))

    def riffle(self, other: Pile | None = None, *, seed: int | None = None) -> Self:
        """Cut and riffle once; or riffle in another pile, leaving that one empty."""
        random = seeded(seed)
        if other is None:
            drops = moves.random_bits(len(self), random)
            return self._become(moves.cut_and_riffle(self._cards, drops))
        if _a_pile(other) is self:
            raise ImpossibleError("cannot riffle a pile into itself")
        drops = moves.random_drops(len(self), len(other), random)
        return self._become(moves.riffle(self._cards, other._lift(), drops))

    def sort(self) -> Self:
        """Put the cards in ascending order. Each keeps its facing."""
        check_comparable(self)
        return self._become(sorted(self._cards, key=lambda laid: place(laid.card)))

    def gather(self, *piles: Pile) -> Self:
        """Put other piles on this one, the first topmost, leaving them empty."""
        packets = [pile._lift() for pile in list(map(_a_pile, piles))]
        return self._become(moves.stack(*packets, self._cards))

    # Moves that take cards off

    def take(self, n: int) -> Self:
        """Take off the top n as a block."""
        taken, self._cards = moves.take(self._cards, _n(n))
        return self._of(taken)

    def deal(self, n: int, *, face_up: bool = False) -> Self:
        """Deal n singly into a new pile, which reverses their order."""
        (dealt,), self._cards = moves.deal(self._cards, _n(n))
        return self._of(_face_up(dealt) if face_up else dealt)

    def pull(self, position: int) -> Self:
        """Take out the card at this position."""
        pulled, self._cards = moves.pull(self._cards, self._index(position))
        return self._of(pulled)

    def reveal(self, n: int = 1) -> Self:
        """Take off the top n, face up and in the order seen."""
        shown, self._cards = moves.take(self._cards, _n(n), "reveal")
        return self._of(_face_up(shown))

    # Python's protocols

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[Card]:
        return (card for card, _ in self._cards)

    @overload
    def __getitem__(self, position: int) -> Card: ...
    @overload
    def __getitem__(self, position: slice) -> Self: ...
    def __getitem__(self, position: int | slice) -> Card | Self:
        if isinstance(position, slice):
            return self._of(self._cards[position])
        return self._cards[self._index(position)].card

    def __contains__(self, card: object) -> bool:
        return read_card(card).card in iter(self)

    def __eq__(self, other: object) -> bool:
        return self.faceUp() == other.faceUp() if isinstance(other, Pile) else NotImplemented

    def __str__(self) -> str:
        return in_a_line(card if up else "**" for card, up in self._cards)

    def __repr__(self) -> str:
        return f"Pile({[pasteable(*laid) for laid in self._cards]}{deck_argument(self)})"

    def _become(self, cards: list[Laid]) -> Self:
        self._cards = cards
        return self

    def _lift(self) -> list[Laid]:
        cards, self._cards = self._cards, []
        return cards

    def _n_or_all(self, n: int | None) -> int:
        return len(self) if n is None else _n(n)

    def _index(self, position: object) -> int:
        index = whole(position, "a position")
        if not -len(self) <= index < len(self):
            span = f"positions run from 0 to {len(self) - 1}" if self else "the pile is empty"
            raise ImpossibleError(f"there is no position {index}: {span}")
        return index % len(self)


def as_laid(pile: Pile) -> list[Laid]:
    """A pile's cards with their facing, for the rest of the package."""
    return list(pile._cards)


def pile_of(cards: Iterable[Laid]) -> Pile:
    """A pile of cards that have been read already."""
    return Pile._of(cards)


def seeded(seed: int | None) -> Random:
    """A source of chance that, given a seed, is the same in every process."""
    return Random(None if seed is None else whole(seed, "a seed"))


def _n(n: object) -> int:
    return whole(n, "a number of cards")


def _a_pile(other: object) -> Pile:
    if not isinstance(other, Pile):
        raise WrongTypeError(f"a Pile is needed, not {quoted(repr(other))}")
    return other


def _is_out(way: str) -> bool:
    if way not in ("in", "out"):
        raise UnreadableError(f"a faro is 'in' or 'out', not {quoted(repr(way))}")
    return way == "out"


def _over(cards: Sequence[Laid]) -> list[Laid]:
    return [Laid(card, not up) for card, up in cards]


def _face_up(cards: Sequence[Laid]) -> list[Laid]:
    return [Laid(card, True) for card, _ in cards]
