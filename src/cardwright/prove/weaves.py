"""Riffles: every interleaving at once as a diagram, or listed when there are few."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from math import comb

from cardwright.prove.diagrams import Cases, Diagrams, add_case
from cardwright.prove.tokens import Tokens, Woven

Packet = tuple[int, ...]

_RECENT = 200


class Weave:
    """Two packets riffled. Variable `first + n` is true if the n-th card came from the second.

    A packet may be longer here than it really was; the table's condition keeps to its true size.
    """

    def __init__(self, loom: Loom, first: int, size: int, packets: tuple[Packet, Packet]) -> None:
        self.loom, self.first, self.size, self.packets = loom, first, size, packets
        self.can_grow = False
        self._cases: dict[int, Cases] = {}

    def cases(self, at: int) -> Cases:
        """Each token that may lie at this index, and when it does. None of them is woven."""
        if at not in self._cases:
            self.can_grow = False
            self._cases[at] = self._work_out(at)
        return self._cases[at]

    def mapped(self, change: Callable[[int], int]) -> Weave:
        self.can_grow = False
        one, other = (tuple(map(change, packet)) for packet in self.packets)
        if (one, other) == self.packets:
            return self
        return self.loom.weave(self.first, self.size, one, other, share=False)

    def _work_out(self, at: int) -> Cases:
        diagrams, tokens, cases = self.loom.diagrams, self.loom.tokens, Cases()
        drop = diagrams.variable(self.first + at)
        for side, packet in enumerate(self.packets):
            places: dict[int, int] = {}
            for index in range(max(0, at - len(self.packets[1 - side])), min(len(packet), at + 1)):
                places[packet[index]] = places.get(packet[index], 0) | 1 << index
            for token, numbers in places.items():
                diagrams.budget.check()
                when = (drop if side else ~drop) & diagrams.among(self.first, at, side, numbers)
                if isinstance(core := tokens.core[token], Woven):
                    for inner, condition in core.weave.cases(core.at).items():
                        add_case(cases, tokens.opened(token, inner), when & condition)
                else:
                    add_case(cases, token, when)
        return cases


class Loom:
    """Makes weaves. Riffles whose packets begin alike share one, and so share its diagrams."""

    def __init__(self, tokens: Tokens, diagrams: Diagrams) -> None:
        self.tokens, self.diagrams = tokens, diagrams
        self._made: dict[tuple[int, int, Packet, Packet], Weave] = {}
        self._growing: list[Weave] = []

    def weave(self, first: int, size: int, one: Packet, other: Packet, share: bool) -> Weave:
        """Only packets of plain, unmarked cards may be shared."""
        key = (first, size, one, other)
        if key not in self._made:
            self._made[key] = (share and self._shared(*key)) or self._new(*key, share)
        return self._made[key]

    def _new(self, first: int, size: int, one: Packet, other: Packet, share: bool) -> Weave:
        weave = Weave(self, first, size, (one, other))
        if share:
            weave.can_grow = True
            self._growing = [*self._growing[-_RECENT:], weave]
        return weave

    def _shared(self, first: int, size: int, one: Packet, other: Packet) -> Weave | None:
        for weave in self._growing:
            a, b = weave.packets
            alike = a[: len(one)] == one[: len(a)] and b[: len(other)] == other[: len(b)]
            if alike and weave.can_grow and (weave.first, weave.size) == (first, size):
                weave.packets = (max(a, one, key=len), max(b, other, key=len))
                return weave
        return None


def listing_cost(one: Packet, other: Packet) -> int:
    """At most how many outcomes `interleavings` goes through."""
    size = len(one) + len(other)
    special = size - max(Counter(one + other).values(), default=0)
    return min(comb(size, len(one)), (size + 1) ** min(special, 20))


@lru_cache(maxsize=64)
def interleavings(one: Packet, other: Packet) -> list[tuple[Packet, int]]:
    """The drops for each different result of a riffle, and how many riffles give that result."""
    ((common, _),) = Counter(one + other).most_common(1) or [(0, 0)]
    results: dict[Packet, tuple[Packet, int]] = {}
    for drops, cards, ways in _around(one, other, common):
        example, so_far = results.get(cards, (drops, 0))
        results[cards] = (example, so_far + ways)
    return list(results.values())


def _around(one: Packet, other: Packet, common: int) -> Iterator[tuple[Packet, Packet, int]]:
    """Place only the uncommon cards, and count the ways for the common ones to fall between."""
    runs = [next((n for n, t in enumerate(p) if t != common), len(p)) for p in (one, other)]
    if runs == [len(one), len(other)]:
        yield (0,) * runs[0] + (1,) * runs[1], one + other, comb(sum(runs), runs[0])
    for side, (own, across) in enumerate([(one, other), (other, one)]):
        run = runs[side]
        for n in range(runs[1 - side] + 1 if run < len(own) else 0):
            drops = (side,) * run + (1 - side,) * n + (side,)
            cards = (common,) * (run + n) + (own[run],)
            rest = (across[n:], own[run + 1 :]) if side else (own[run + 1 :], across[n:])
            for more_drops, more_cards, ways in _around(*rest, common):
                yield drops + more_drops, cards + more_cards, comb(run + n, n) * ways
