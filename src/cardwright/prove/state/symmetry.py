"""Classes of card that later lines only compare with each other can change names.

If all that is asked of ranks is whether two are equal, a table means the same with its twos and its
kings exchanged. So one table can stand for both, and one guess for several.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain
from typing import Any

from cardwright.cards.card import Card
from cardwright.language.vocabulary.machine import Cards
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.values import Value
from cardwright.prove.state.card_tokens import Tokens, tokens_in
from cardwright.prove.state.counting import Chances
from cardwright.prove.state.equivalence import EquivalenceClasses, seen_by
from cardwright.prove.state.pools import Pool, bits


class Computed(dict[int, tuple[Any, ...]]):
    """A function of a token that is as quick to ask again as a dict."""

    def __init__(self, function: Callable[[int], tuple[Any, ...]]) -> None:
        self._function = function

    def __missing__(self, token: int) -> tuple[Any, ...]:
        return self.setdefault(int(token), self._function(token))


class Symmetry:
    """Of one view. Two of its classes are in one family if every other view finds them the same."""

    def __init__(
        self,
        view: Projection,
        equivalence: EquivalenceClasses,
        faces: Iterable[Card],
        tokens: Tokens,
    ) -> None:
        others, self._tokens = [each for each in equivalence.views if each is not view], tokens
        aspects: dict[Hashable, int] = {}
        self._class: dict[Value, int] = {}  # by what the view sees
        self._faces: list[dict[int, Card]] = []  # of each class, by what the others see
        self._place: dict[Card, tuple[int, int]] = {}
        for face in faces:
            seen = tuple(seen_by(other, face) for other in others)
            name = self._class.setdefault(view[face], len(self._class))
            self._place[face] = name, aspects.setdefault(seen, len(aspects))
            if name == len(self._faces):
                self._faces.append({})
            self._faces[name][aspects[seen]] = equivalence[face]
        families = defaultdict(list)
        for name, members in enumerate(self._faces):
            families[frozenset(members)].append(name)
        self.families = [names for names in families.values() if len(names) > 1]
        self._family = {name: n for n, names in enumerate(families.values()) for name in names}
        self._of = Computed(self._class_of)
        self._last: tuple[Any, list[list[Any]]] = (None, [])
        self._last_merged: tuple[Any, Chances] = (None, [])

    def _class_of(self, token: int) -> tuple[Any, ...]:
        """Its class and all else about it; nothing, for a card that is not decided."""
        tokens = self._tokens
        core = tokens.core[token]
        if type(core) is not Card:
            return ()
        name, aspect = self._place[core]
        return name, (aspect, tokens.facing[token], tokens.marks[token])

    def decided(self, piles: list[Cards]) -> Hashable:
        """All that `merged` depends on, besides the pools."""
        return self, frozenset(filter(self._of.__getitem__, tokens_in(piles)))

    def uses(self, piles: list[Cards], pools: tuple[Pool, ...]) -> list[list[Any]]:
        """Where each class occurs. Two of a family whose uses are equal can be exchanged."""
        of = self._of
        if pools != self._last[0]:
            self._last = pools, self._in_pools(pools)
        uses = self._last[1].copy()
        decided = [token for token in tokens_in(piles) if of[token]]
        if decided:
            cards = list(chain(*piles))
            for number, token in sorted(((cards.index(t), t) for t in decided), reverse=True):
                uses[of[token][0]] = [(-1, number)]
        return uses

    def _in_pools(self, pools: tuple[Pool, ...]) -> list[list[Any]]:
        of = self._of
        uses: list[list[Any]] = [[] for _ in self._faces]
        for number, (kinds, counts, seen) in enumerate(pools):
            within = [0] * len(kinds)
            for bit, mask in enumerate(dict.fromkeys(seen)):
                for kind in bits(mask):
                    within[kind] += (1 << len(seen)) + (1 << bit)
            for token, count, masks in zip(kinds, counts, within, strict=True):
                known = of[token] if count else None
                if known:
                    uses[known[0]].append((number, known[1], count, masks))
        for found in uses:
            found.sort()
        return uses

    def merged(
        self,
        chances: Chances,
        names: Sequence[Value],
        piles: list[Cards],
        pools: tuple[Pool, ...],
    ) -> Chances:
        """Of outcomes that are these classes, the first of each interchangeable set."""
        asked = chances, names, tuple(map(tuple, piles)), pools
        if asked != self._last_merged[0]:  # the same is asked again for each outcome
            self._last_merged = asked, self._merged(chances, names, self.uses(piles, pools))
        return self._last_merged[1]

    def _merged(self, chances: Chances, names: Sequence[Value], uses: list[list[Any]]) -> Chances:
        first = dict[Hashable, list[int]]()
        for index, weight in chances:
            name = self._class[names[index]] if isinstance(names[index], Card) else None
            key = index if name is None else (self._family[name], *uses[name])
            first.setdefault(key, [index, 0])[1] += weight
        return [(index, weight) for index, weight in first.values()]

    def renaming(self, piles: list[Cards], pools: tuple[Pool, ...]) -> tuple[tuple[int, int], ...]:
        """The old and new name of each class that must change for the table's plainest form."""
        uses = self.uses(piles, pools)
        return tuple(
            pair
            for names in self.families
            for pair in zip(sorted(names, key=uses.__getitem__), names, strict=True)
            if pair[0] != pair[1]
        )

    def renamed(self, names: dict[int, int], token: int) -> int:
        core = self._tokens.core[token]
        if type(core) is not Card:
            return token
        name, aspect = self._place[core]
        return self._tokens.with_core(token, self._faces[names.get(name, name)][aspect])
