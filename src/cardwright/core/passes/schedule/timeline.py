"""The block that is being written, in which an instruction may be put at any earlier point."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from copy import copy
from itertools import count
from math import inf
from operator import itemgetter
from typing import NamedTuple

from cardwright.core import operators as op
from cardwright.core.builder import Builder
from cardwright.core.instructions import Block, Instruction
from cardwright.core.passes.symbols import Layout, is_a_card
from cardwright.core.terms import Term
from cardwright.language.types import CARD, CARDS

Key = tuple[float, ...]


class Point(NamedTuple):
    """Just after an instruction; or if its key ends in infinity, after all that is put there.

    What follows the point `(5,)` gets the key `(5, n)`, and so comes before the instruction `(6,)`.
    """

    key: Key
    entries: list[tuple[Key, Instruction]]
    layout: Layout

    def has(self, symbols: Iterable[Term]) -> bool:
        addresses = self.layout.addresses
        return all(map(addresses.__contains__, symbols))


key_of = itemgetter(0)


class Timeline:
    """One path through the blocks, from the start of the routine to the end of the innermost.

    Whatever is put at a point of this path has been done by every run that comes to `end`.
    """

    def __init__(self, layout: Layout) -> None:
        self._keys = count(1)
        self.start = Point((0,), [], layout)
        self.end = self.start._replace(key=(inf,))
        self.named: dict[Term, tuple[Term, Point]] = {}  # the temporary that holds each term
        self.looks: dict[Hashable, Point] = {}  # the latest at each card, or count of each class
        self.last_look = self.start
        self.mixes: list[Point] = []  # just before each shuffle, riffle or the like
        self._layouts: list[Point] = []  # the last point of each layout that has gone
        self._leaving: Point | None = None  # just before an instruction that a label will follow

    def inner(self) -> Timeline:
        """For a block within the instruction that `leave` was last called for."""
        inner = copy(self)
        inner.end = self.end._replace(entries=[])
        inner.named, inner.looks = dict(self.named), dict(self.looks)
        inner.mixes, inner._layouts = list(self.mixes), list(self._layouts)
        return inner

    def block(self) -> Block:
        return [instruction for _, instruction in sorted(self.end.entries, key=key_of)]

    def following(self, point: Point) -> Point:
        """A new point, for one instruction."""
        stem = point.key[:-1] if point.key[-1] == inf else point.key
        return Point((*stem, next(self._keys)), point.entries, point.layout)

    def put(self, instruction: Instruction, point: Point) -> Point:
        point = self.following(point)
        point.entries.append((point.key, instruction))
        return point

    def leave(self) -> Point:
        """The next instruction may move cards, so here is the last chance to look at them."""
        self._leaving = self.end._replace(key=(next(self._keys), inf))
        return self._leaving

    def stay(self) -> None:
        self._leaving = None

    def lay(self, layout: Layout) -> None:
        if layout is not self.end.layout:
            self._layouts.append(self._leaving or self.leave())
            self.end = self.end._replace(layout=layout)
        self.stay()

    def deadline(self, symbol: Term, now: Point) -> Point:
        """`now` if the symbol is on the table then, and otherwise the last point at which it is."""
        if symbol in now.layout.addresses:
            return now
        if symbol in self.end.layout.addresses:
            return self.end
        return next(point for point in reversed(self._layouts) if symbol in point.layout.addresses)


def addressed(builder: Builder, term: Term, layout: Layout, as_a_bag: bool = False) -> Term:
    """The term with a place for each symbol."""
    if term.op is op.SYMBOL:
        address = layout.addresses[term]
        if term.type == CARD:
            return Term(op.AT, (), CARD, address)
        return _cards_of(builder, address)
    if term.op is op.LIST and all(map(is_a_card, term.args)):
        spots = tuple([layout.addresses[card] for card in term.args])
        pile = spots[0][0]  # type: ignore[index]
        cards = layout.piles[pile]
        assert isinstance(cards, tuple)
        if cards == term.args or (
            as_a_bag and len(cards) == len(spots) and set(cards) == set(term.args)
        ):
            return _cards_of(builder, pile).standing_for(term)
        return Term(op.PLACES, (), CARDS, spots)
    if not term.args:
        return term
    assert term.when is None or term.when in layout.addresses, "the table has changed"
    args = [addressed(builder, arg, layout, term.op.extent == "bag") for arg in term.args]
    return term.with_args(args)


def _cards_of(builder: Builder, pile: object) -> Term:
    return Term(op.CARDS_OF, (builder.const(pile),), CARDS, frozenset([pile]))
