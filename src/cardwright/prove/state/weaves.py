"""Weaves: every interleaving of two packets at once, as a diagram.

There is a variable for each place, which says which packet its card came from. A packet keeps its
order, so the card in a place follows from that variable and from how many earlier ones are true.
Riffle [A, B] with [C] under the variables x, y and z, of which just one is true: the top card is C
if x, and otherwise A; the second is A if x, C if y, and otherwise B.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from cardwright.language.vocabulary.values import Value
from cardwright.prove.diagrams.conditions import Cases, Diagrams, add_case
from cardwright.prove.state.card_tokens import Tokens, Woven
from cardwright.prove.state.listed_riffles import Packet

_RECENT = 200


class Weave:
    """Two packets riffled. Variable `first + n` is true if the n-th card came from the second.

    A packet may be longer here than it really was; the table's condition keeps to its true size.
    """

    def __init__(
        self, weaves: Weaves, first: int, size: int, packets: tuple[Packet, Packet]
    ) -> None:
        self.weaves, self.first, self.size, self.packets = weaves, first, size, packets
        self.can_grow = False
        self._cases: dict[int, Cases] = {}

    def cases(self, at: int) -> Cases:
        """Each token that may lie at this index, and when it does. None of them is woven."""
        if at not in self._cases:
            self.can_grow = False
            self._cases[at] = self._work_out(at)
        return self._cases[at]

    @cached_property
    def places(self) -> dict[int, Cases] | None:
        """For each mark, the indexes that it may lie at. None if a shuffled card may hide one."""
        tokens, places = self.weaves.tokens, defaultdict[int, Cases](dict)
        for at in range(self.size):
            for token, condition in self.cases(at).items():
                if tokens.is_undecided(token):
                    return None
                for mark in tokens.marks[token]:
                    add_case(places[mark], at, condition)
        return places

    def bags(self, start: int, stop: int, summary: Callable[[slice, slice], Value]) -> Cases:
        """Of the cards at these indexes, which are always one stretch of each packet."""
        diagrams, cases, self.can_grow = self.weaves.diagrams, Cases(), False
        one, other = map(len, self.packets)
        for before in range(max(0, start - one), min(start, other) + 1):
            diagrams.budget.check()
            numbers: dict[Value, int] = defaultdict(int)
            for after in range(max(before, stop - one), min(before + stop - start, other) + 1):
                numbers[summary(slice(start - before, stop - after), slice(before, after))] |= (
                    1 << after
                )
            begins = diagrams.among(self.first, start, 1, 1 << before)
            for value, allowed in numbers.items():
                add_case(cases, value, begins & diagrams.among(self.first, stop, 1, allowed))
        return cases

    def mapped(self, change: Callable[[int], int]) -> Weave:
        self.can_grow = False
        one, other = (tuple(map(change, packet)) for packet in self.packets)
        if (one, other) == self.packets:
            return self
        return self.weaves.weave(self.first, self.size, one, other, share=False)

    def _work_out(self, at: int) -> Cases:
        diagrams, tokens, cases = self.weaves.diagrams, self.weaves.tokens, Cases()
        drop = diagrams.variable(self.first + at)
        for side, packet in enumerate(self.packets):
            places: dict[int, int] = {}
            for index in range(max(0, at - len(self.packets[1 - side])), min(len(packet), at + 1)):
                places[packet[index]] = places.get(packet[index], 0) | 1 << index
            for token, numbers in places.items():
                diagrams.budget.check()
                when = (drop if side else ~drop) & diagrams.among(self.first, at, side, numbers)
                core = tokens.core[token]
                if isinstance(core, Woven):
                    for inner, condition in core.weave.cases(core.at).items():
                        add_case(cases, tokens.opened(token, inner), when & condition)
                else:
                    add_case(cases, token, when)
        return cases


class Weaves:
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
