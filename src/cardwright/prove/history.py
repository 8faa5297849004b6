"""Work out real shuffles that agree with everything one run has seen.

Each time cards are mixed, their places get new numbers, and an event says (when asked, at the
end) which older place each new one came from. Following those back reaches the starting cards.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from functools import cache, cached_property

from cardwright.handling.matching import matching

Origins = Callable[[], dict[int, int]]


class History:
    def __init__(self) -> None:
        self._origins: list[Origins | None] = []

    def start(self, count: int) -> range:
        """Number the starting cards by their indexes."""
        self._origins = [None] * count
        return range(count)

    def mixed(self, count: int, origins: Callable[[range], Iterable[int]]) -> range:
        """Number some new places. `origins` will give the older place of each."""
        places = range(len(self._origins), len(self._origins) + count)
        self._origins += [cache(lambda: dict(zip(places, origins(places), strict=True)))] * count
        return places

    def back_to(self, place: int, among: Container[int] = ()) -> int:
        """Follow a card back to one of these places, or else to the start."""
        while place not in among and (origins := self._origins[place]):
            place = origins()[place]
        return place


class Draw:
    """One pool, from its making: `kinds` has the first kind of each of its cards."""

    places: Sequence[int]

    def __init__(self, history: History, kinds: list[int]) -> None:
        self._history, self.kinds = history, kinds
        # The first kinds that each of the pool's present kinds is made of.
        self.members = [{kind} for kind in range(max(kinds) + 1)]
        self.wants: list[Callable[[], Iterable[tuple[int, set[int]]]]] = []

    def allowed(self, mask: int) -> set[int]:
        return set().union(*(kinds for n, kinds in enumerate(self.members) if mask >> n & 1))

    def regroup(self, moved: list[int]) -> None:
        members: list[set[int]] = [set() for _ in range(max(moved) + 1)]
        for kinds, index in zip(self.members, moved, strict=True):
            if index >= 0:
                members[index] |= kinds
        self.members = members

    @cached_property
    def cards(self) -> dict[int, int]:
        """The index of the card in each place, with the cards as near their old order as may be."""
        places, allowed = set(self.places), dict[int, set[int]]()
        for wants in self.wants:
            for later, kinds in wants():
                place = self._history.back_to(later, places)
                allowed[place] = allowed.get(place, kinds) & kinds
        size, own = len(self.kinds), {place: n for n, place in enumerate(self.places)}
        fitting = {
            place: [n for n in (own[place], *range(size)) if self.kinds[n] in kinds]
            for place, kinds in allowed.items()
        }
        cards = matching(fitting)
        assert cards is not None, "what the run saw of a shuffle cannot all be so"
        rest = iter(sorted(set(range(size)) - set(cards.values())))
        return {place: cards[place] if place in cards else next(rest) for place in self.places}


def paired(wanted: Iterable[Hashable], offered: Iterable[tuple[Hashable, int]]) -> list[int]:
    """For each thing wanted, a different place that offers it."""
    places = defaultdict(list)
    for thing, place in reversed(list(offered)):
        places[thing].append(place)
    return [places[thing].pop() for thing in wanted]
