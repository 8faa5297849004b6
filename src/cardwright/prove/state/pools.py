"""Pools: the principle of deferred decisions, for shuffled cards.

A shuffle puts its cards in a pool, and leaves in each place a mask of the kinds that it may hold.
A look narrows one mask. The invariant: every way of filling the places from the pool, each within
its mask, is equally likely.

Shuffle AH, 2H and 2S, and all three masks are 111. `red(hand[1])` gives two states: one where the
first mask is 011, with chance 2/3, and one where that place holds the 2S, which has left the pool.
"""

import re
from collections import Counter
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple


class Pool(NamedTuple):
    """`seen` holds a mask of kinds for each place that was looked at but is still undecided."""

    kinds: tuple[int, ...]  # tokens
    counts: tuple[int, ...]
    seen: tuple[int, ...] = ()

    @property
    def full(self) -> int:
        return (1 << len(self.kinds)) - 1

    def narrowed(self, mask: int, parts: tuple[tuple[int, int], ...]) -> "Pool":
        """The pool once some places with this mask have narrower ones: (mask, how many) each.

        A place narrowed to one kind takes a card of that kind and leaves the pool.
        """
        counts, seen, full = list(self.counts), list(self.seen), self.full
        for part, places in parts:
            if mask != full:
                for _ in range(places):
                    seen.remove(mask)
            if is_one_kind(part):
                counts[part.bit_length() - 1] -= places
            elif part != full:
                seen += [part] * places
        return Pool(self.kinds, tuple(counts), tuple(sorted(seen)))


def is_one_kind(mask: int) -> bool:
    return mask & (mask - 1) == 0


@lru_cache(maxsize=1 << 14)
def bits(mask: int) -> tuple[int, ...]:
    return tuple([one.start() for one in re.finditer("1", bin(mask)[::-1])])


def within_reach(pool: Pool, mask: int) -> Pool:
    """The pool less the kinds that no place within the mask holds or competes for.

    However those places are filled, the others can be filled in equally many ways.
    """
    narrower = 0
    while narrower != mask:
        narrower = mask
        mask = reduce(or_, [seen for seen in pool.seen if seen & mask], mask)
    counts = tuple([count if mask >> kind & 1 else 0 for kind, count in enumerate(pool.counts)])
    return Pool(pool.kinds, counts, tuple([seen for seen in pool.seen if seen & mask]))


def in_order(pool: Pool) -> tuple[Pool, list[int]]:
    """Like `simplified`, but quicker, for a pool of which nothing has been seen."""
    counts: dict[int, int] = {}
    for token, count in sorted(zip(pool.kinds, pool.counts, strict=True)):
        if count:
            counts[token] = counts.get(token, 0) + count
    index = {token: number for number, token in enumerate(counts)}
    moved = [index[t] if count else -1 for t, count in zip(pool.kinds, pool.counts, strict=True)]
    return Pool(tuple(counts), tuple(counts.values())), moved


def simplified(pool: Pool) -> tuple[Pool, list[int], dict[int, int]]:
    """The pool in its one plainest form.

    Also gives each old kind's new index (-1 if none is left), and the token for each old mask
    that has come down to one kind.
    """
    places = list(range(len(pool.kinds)))
    live = {mask: mask for mask in pool.seen}
    decided: dict[int, int] = {}
    while True:
        # Equal tokens are one kind, unless something already seen tells them apart.
        within = [0] * len(pool.kinds)
        times = Counter(pool.seen)
        masks = sorted(times, key=lambda m: (times[m], m.bit_count(), -m))
        for number, mask in enumerate(masks):
            for kind in bits(mask):
                within[kind] |= 1 << number
        keys = [
            (token, among) if count else None
            for token, count, among in zip(pool.kinds, pool.counts, within, strict=True)
        ]
        index = {key: n for n, key in enumerate(sorted({key for key in keys if key}))}
        moved = [index[key] if key else -1 for key in keys]
        counts = [0] * len(index)
        for kind, count in zip(moved, pool.counts, strict=True):
            if count:
                counts[kind] += count
        kinds, full, seen = tuple(token for token, _ in index), (1 << len(index)) - 1, []
        new = {mask: remapped(mask, moved) for mask in masks}
        for mask in map(new.__getitem__, pool.seen):
            if is_one_kind(mask):
                counts[mask.bit_length() - 1] -= 1
            elif mask != full:
                seen.append(mask)
        places = [moved[kind] if kind >= 0 else -1 for kind in places]
        for old, mask in list(live.items()):
            live[old] = mask = new.get(mask) or remapped(mask, moved)
            if is_one_kind(mask):
                decided[old] = kinds[live.pop(old).bit_length() - 1]
        settled = len(seen) == len(pool.seen)
        pool = Pool(kinds, tuple(counts), tuple(sorted(seen)))
        if settled:
            return pool, places, decided


def remapped(mask: int, moved: list[int]) -> int:
    return sum({1 << moved[kind] for kind in bits(mask) if moved[kind] >= 0})
