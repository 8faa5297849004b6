"""Work out real shuffles that agree with everything one run has seen.

Each time cards are mixed, their places get new numbers, called tags, and an event says (when asked,
at the end) which older tag each new one came from. Following those back reaches the starting cards.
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
        self._indexes: dict[int, int] = {}  # of the real cards, by their first tags

    def start(self, count: int) -> range:
        """Number some new cards."""
        tags = range(len(self._origins), len(self._origins) + count)
        self._origins += [None] * count
        self._indexes |= {tag: index for index, tag in enumerate(tags, len(self._indexes))}
        return tags

    def index_of(self, tag: int) -> int:
        """Which real card it is."""
        return self._indexes[self.back_to(tag)]

    def mixed(self, count: int, origins: Callable[[range], Iterable[int]]) -> range:
        """Number some new tags. `origins` will give the older place of each."""
        tags = range(len(self._origins), len(self._origins) + count)
        self._origins += [cache(lambda: dict(zip(tags, origins(tags), strict=True)))] * count
        return tags

    def back_to(self, tag: int, among: Container[int] = ()) -> int:
        """Follow a card back to one of these tags, or else to the start."""
        while tag not in among and (origins := self._origins[tag]):
            tag = origins()[tag]
        return tag


class Draw:
    """One pool, from its making: `kinds` has the first kind of each of its cards."""

    tags: Sequence[int]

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
        """The index of the card in each tag, with the cards as near their old order as may be."""
        tags, allowed = set(self.tags), dict[int, set[int]]()
        for wants in self.wants:
            for later, kinds in wants():
                tag = self._history.back_to(later, tags)
                allowed[tag] = allowed.get(tag, kinds) & kinds
        size, own = len(self.kinds), {tag: n for n, tag in enumerate(self.tags)}
        fitting = {
            tag: [n for n in (own[tag], *range(size)) if self.kinds[n] in kinds]
            for tag, kinds in allowed.items()
        }
        cards = matching(fitting)
        assert cards is not None, "what the run saw of a shuffle cannot all be so"
        rest = iter(sorted(set(range(size)) - set(cards.values())))
        return {tag: cards[tag] if tag in cards else next(rest) for tag in self.tags}


def paired(wanted: Iterable[Hashable], offered: Iterable[tuple[Hashable, int]]) -> list[int]:
    """For each thing wanted, a different place that offers it."""
    tags = defaultdict(list)
    for thing, tag in reversed(list(offered)):
        tags[thing].append(tag)
    return [tags[thing].pop() for thing in wanted]
