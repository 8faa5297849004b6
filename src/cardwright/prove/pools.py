"""Pools: shuffled cards, whose order is decided only as far as it is looked at.

Every way of giving the pool's cards to its places, within what has been seen, is equally likely.
So each chance is a ratio of counts of those ways.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import comb, lcm, perm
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
            for _ in range(places * (mask != full)):
                seen.remove(mask)
            if is_one_kind(part):
                counts[part.bit_length() - 1] -= places
            elif part != full:
                seen += [part] * places
        return Pool(self.kinds, tuple(counts), tuple(sorted(seen)))


def is_one_kind(mask: int) -> bool:
    return mask & (mask - 1) == 0


def bits(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


@lru_cache(maxsize=4096)
def chances_for_one(pool: Pool, mask: int, groups: tuple[int, ...]) -> list[tuple[int, int]]:
    """For one place: the index and the weight of each group that it may turn out to be in."""
    if not pool.seen:
        weights = [sum([pool.counts[kind] for kind in bits(group)]) for group in groups]
    else:
        others = _without(pool, mask, 1)
        weights = [_ways(pool.counts, others + Counter([group])) for group in groups]
    return [(index, weight) for index, weight in enumerate(weights) if weight]


@lru_cache(maxsize=4096)
def chances_for_many(pool: Pool, mask: int, places: int, group: int) -> list[tuple[int, int]]:
    """For several places with one mask: how many may be in the group, each with its weight."""
    others = _without(pool, mask, places)
    weights = (
        comb(places, n) * _ways(pool.counts, others + Counter({group: n, mask ^ group: places - n}))
        for n in range(places + 1)
    )
    return [(n, weight) for n, weight in enumerate(weights) if weight]


def where_one_lies(pool: Pool, masks: list[int], kind: int) -> list[tuple[int, int]] | None:
    """For a kind with one card: the index and weight of each place, if it must be in one."""
    part, shares = 1 << kind, dict.fromkeys(masks, Fraction(0))
    for mask in shares:
        if mask & part:
            weights = dict(chances_for_one(pool, mask, (part, mask ^ part)))
            shares[mask] = Fraction(weights.get(0, 0), sum(weights.values()))
    common = lcm(*[share.denominator for share in shares.values()])
    weight = {mask: int(share * common) for mask, share in shares.items()}
    found = [(index, weight[mask]) for index, mask in enumerate(masks) if weight[mask]]
    return found if pool.counts[kind] == 1 and sum(w for _, w in found) == common else None


def _without(pool: Pool, mask: int, places: int) -> Counter[int]:
    return Counter(pool.seen) - Counter({mask: places})


def _ways(counts: tuple[int, ...], wanted: Counter[int]) -> int:
    """In how many ways places with these masks can each be given a different card."""
    masks = sorted(wanted, key=lambda mask: (mask.bit_count(), mask))
    fits = [0] * len(counts)
    for number, mask in enumerate(masks):
        for kind in bits(mask):
            fits[kind] |= 1 << number
    return _fill(tuple(wanted[mask] for mask in masks), _lumped(zip(fits, counts, strict=True)))


Lumps = tuple[tuple[int, int], ...]  # (the masks that some cards fit, how many such cards)


def _lumped(lumps: Iterator[tuple[int, int]]) -> Lumps:
    joined: dict[int, int] = {}
    for fits, count in lumps:
        if fits and count:
            joined[fits] = joined.get(fits, 0) + count
    return tuple(sorted(joined.items()))


@lru_cache(maxsize=1 << 16)
def _fill(places: tuple[int, ...], lumps: Lumps) -> int:
    """Fill the places of the first mask in every way, then go on without that mask."""
    if not places:
        return 1
    total = 0
    for ways, left in _draws(places[0], lumps):
        total += ways * _fill(places[1:], _lumped((fits >> 1, count) for fits, count in left))
    return total


def _draws(places: int, lumps: Lumps) -> Iterator[tuple[int, Lumps]]:
    fitting = [index for index, (fits, _) in enumerate(lumps) if fits & 1]
    if not places or not fitting:
        yield from [] if places else [(1, lumps)]
        return
    first = fitting[0]
    fits, count = lumps[first]
    for n in range(0 if fitting[1:] else places, min(places, count) + 1):
        rest = (*lumps[:first], (fits & ~1, count - n), *lumps[first + 1 :])
        for ways, left in _draws(places - n, rest):
            yield comb(places, n) * perm(count, n) * ways, left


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
        masks = sorted(set(pool.seen))
        keys = [
            (token, tuple([mask >> kind & 1 for mask in masks])) if count else None
            for kind, (token, count) in enumerate(zip(pool.kinds, pool.counts, strict=True))
        ]
        index = {key: n for n, key in enumerate(sorted({key for key in keys if key}))}
        moved = [index[key] if key else -1 for key in keys]
        counts = [0] * len(index)
        for kind, count in zip(moved, pool.counts, strict=True):
            if count:
                counts[kind] += count
        kinds, full, seen = tuple(token for token, _ in index), (1 << len(index)) - 1, []
        for mask in (remapped(mask, moved) for mask in pool.seen):
            if is_one_kind(mask):
                counts[mask.bit_length() - 1] -= 1
            elif mask != full:
                seen.append(mask)
        places = [moved[kind] if kind >= 0 else -1 for kind in places]
        for old, mask in list(live.items()):
            live[old] = mask = remapped(mask, moved)
            if is_one_kind(mask):
                decided[old] = kinds[live.pop(old).bit_length() - 1]
        settled = len(seen) == len(pool.seen)
        pool = Pool(kinds, tuple(counts), tuple(sorted(seen)))
        if settled:
            return pool, places, decided


def remapped(mask: int, moved: list[int]) -> int:
    return sum({1 << moved[kind] for kind in bits(mask) if moved[kind] >= 0})
