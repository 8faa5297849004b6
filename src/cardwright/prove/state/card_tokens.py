"""Tokens: all that is known about the card in one place on the table.

Two cards with the same token are interchangeable, so tables that differ only by swapping them
are one table. A token is a small int, and `token ^ 1` is the same card turned over.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from cardwright.cards.card import Card
from cardwright.language.vocabulary.functions import undeclared
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.values import Held, Value

# Facings. Each is followed by its opposite.
DOWN, UP = 0, 1
INNER = 2  # however the card that turns out to be here lay when it was mixed
COIN = 4  # `COIN + 2 * v` is face up exactly when the diagram's variable v is true

BLANK = 0  # the token of a card that nothing will read again
_NO_TOKENS = frozenset[int]()


def coin(facing: int) -> tuple[int, bool]:
    """The variable of a tossed facing, and whether the card lies face up when that is false."""
    return (facing - COIN) >> 1, bool(facing & 1)


class Hidden(NamedTuple):
    """Some card of a shuffled pool, of one of the kinds whose bits are in the mask."""

    pool: int
    mask: int


class Woven(NamedTuple):
    """Whichever card a riffle left at this index."""

    weave: Any  # a Weave, which is itself made of tokens
    at: int


Core = Card | Hidden | Woven | None


class Mark(Held):
    """What a variable holds for a card. The card's token carries the same number."""

    __slots__ = ("number",)

    def __init__(self, number: int) -> None:
        self.number = number


class Place(Held):
    """The card in one place, for as long as no card moves."""

    __slots__ = ("index", "pile")

    def __init__(self, pile: int, index: int) -> None:
        self.pile, self.index = pile, index


# A question about one card: a view of its face, whether it has a mark, or (None) its facing.
Query = Projection | Mark | None


def tokens_in(piles: Iterable[Iterable[int]]) -> frozenset[int]:
    return _NO_TOKENS.union(*piles)


class Tokens:
    """The parts of every token made so far, each in a list indexed by the token."""

    def __init__(self) -> None:
        self.core: list[Core] = []
        self.facing: list[int] = []
        self.marks: list[tuple[int, ...]] = []
        self.hidden: list[Hidden | None] = []  # the core, if it is one
        self._made: dict[tuple[Core, int, tuple[int, ...]], int] = {}
        self.make(None, DOWN)

    def make(self, core: Core, facing: int, marks: tuple[int, ...] = ()) -> int:
        pair = facing & ~1
        token = self._made.get((core, pair, marks))
        if token is None:
            token = self._made[core, pair, marks] = len(self.core)
            self.core += (core, core)
            self.facing += (pair, pair + 1)
            self.marks += (marks, marks)
            self.hidden += [core if type(core) is Hidden else None] * 2
        return token + (facing & 1)

    def with_core(self, token: int, core: Core) -> int:
        return self.make(core, self.facing[token], self.marks[token])

    def with_facing(self, token: int, facing: int) -> int:
        return self.make(self.core[token], facing, self.marks[token])

    def opened(self, outer: int, inner: int) -> int:
        """A hidden or woven card, once it is known to be `inner`."""
        facing, marks = self.facing[outer], self.marks[inner]
        if facing & ~1 == INNER:
            facing = self.facing[inner] ^ (facing & 1)
        if self.marks[outer]:
            marks = tuple(sorted({*marks, *self.marks[outer]}))
        return self.make(self.core[inner], facing, marks)

    def is_symbolic(self, token: int) -> bool:
        """Whether the card depends on the diagram's variables."""
        return self.facing[token] >= COIN or type(self.core[token]) is Woven

    def is_undecided(self, token: int) -> bool:
        return isinstance(self.core[token], tuple)

    def answer(self, token: int, query: Query) -> Value:
        """What the query finds, or None if the token alone does not say."""
        core = self.core[token]
        if isinstance(query, Mark):
            if query.number in self.marks[token]:
                return True
            return None if isinstance(core, tuple) else False
        if core is None:
            raise undeclared("a card that was forgotten")
        if query is None:
            return self.facing[token] == UP if self.facing[token] < INNER else None
        return None if isinstance(core, tuple) else query[core]

    def turned_by_inner(self, token: int, query: Query, found: Value) -> Value:
        """What a query finds on an undecided card, given what it finds on the card inside."""
        return (not found) if query is None and token & 1 else found
