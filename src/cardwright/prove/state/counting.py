"""The chances of what a shuffled card turns out to be.

Every way of giving a pool's cards to its places, within what has been seen, is equally likely.
So each chance is a ratio of counts of those ways. With AH, 2H and 2S in a pool, and the top card
seen to be red, four orders are left. In two of them the next card is red, so that chance is 1/2.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import comb, lcm, perm

from cardwright.prove.state.pools import Pool, bits
from cardwright.support.budget import Budget

Chances = list[tuple[int, int]]  # each outcome, with its weight
Lumps = tuple[tuple[int, int], ...]  # (the masks that some cards fit, how many such cards)


class Counting:
    """Counts ways for one proof, within its time: overlapping masks can make that very slow."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self.for_one = lru_cache(maxsize=4096)(self._for_one)
        self.for_many = lru_cache(maxsize=4096)(self._for_many)
        self._fill = lru_cache(maxsize=1 << 16)(self._fill_afresh)

    def _for_one(self, pool: Pool, mask: int, groups: tuple[int, ...]) -> Chances:
        """For one place: the index of each group that it may turn out to be in."""
        free = _free_cards(pool, mask, groups, self._budget)
        if free is not None:
            weights = free
        else:
            others = _without(pool, mask, 1)
            weights = [self._ways(pool, others + Counter([group])) for group in groups]
        return [(index, weight) for index, weight in enumerate(weights) if weight]

    def _for_many(self, pool: Pool, mask: int, places: int, group: int) -> Chances:
        """For several places with one mask: how many may be in the group."""
        free = _free_cards(pool, mask, (group, mask ^ group), self._budget)
        if free:
            weights = [0] * (places + 1)
            for n in range(max(0, places - free[1]), min(places, free[0]) + 1):
                self._budget.check()
                weights[n] = comb(free[0], n) * comb(free[1], places - n)
        else:
            others, rest = _without(pool, mask, places), mask ^ group
            weights = [
                comb(places, n) * self._ways(pool, others + Counter({group: n, rest: places - n}))
                for n in range(places + 1)
            ]
        return [(n, weight) for n, weight in enumerate(weights) if weight]

    def where_one_lies(self, pool: Pool, masks: list[int], kind: int) -> Chances | None:
        """For a kind with one card: the index of each place, if it must be in one."""
        part, shares = 1 << kind, dict.fromkeys(masks, Fraction(0))
        for mask in shares:
            if mask & part:
                weights = dict(self.for_one(pool, mask, (part, mask ^ part)))
                shares[mask] = Fraction(weights.get(0, 0), sum(weights.values()))
        common = lcm(*[share.denominator for share in shares.values()])
        weight = {mask: int(share * common) for mask, share in shares.items()}
        found = [(index, weight[mask]) for index, mask in enumerate(masks) if weight[mask]]
        return found if pool.counts[kind] == 1 and sum(w for _, w in found) == common else None

    def _ways(self, pool: Pool, wanted: Counter[int]) -> int:
        """In how many ways places with these masks can each be given a different card."""
        masks = sorted(wanted, key=lambda mask: (mask.bit_count(), mask))
        fits = [0] * len(pool.counts)
        for number, mask in enumerate(masks):
            self._budget.check()
            for kind in bits(mask):
                fits[kind] |= 1 << number
        lumps = _lumped(zip(fits, pool.counts, strict=True))
        return self._fill(tuple(wanted[mask] for mask in masks), lumps)

    def _fill_afresh(self, places: tuple[int, ...], lumps: Lumps) -> int:
        """Fill the places of the first mask in every way, then go on without that mask."""
        if not places:
            return 1
        total = _avoiding(places, lumps, self._budget) if len(places) > 2 else None
        if total is not None:
            return total
        total = 0
        for ways, left in _draws(places[0], lumps, self._budget):
            total += ways * self._fill(places[1:], _lumped((fits >> 1, n) for fits, n in left))
        return total


def _free_cards(pool: Pool, mask: int, groups: tuple[int, ...], budget: Budget) -> list[int] | None:
    """How many of each group these places may draw on, if no other mask cuts across theirs.

    A wider mask loses as many cards whichever they take. A narrower one takes from one group.
    """
    counts, free = pool.counts, []
    for kinds in groups:
        budget.check()
        free.append(sum([counts[kind] for kind in bits(kinds)]))
    inner = [other for other in pool.seen if other & mask and other & mask != mask]
    for other in inner:
        budget.check()
        group = next((n for n, group in enumerate(groups) if other & group == other), None)
        if group is None:
            return None
        free[group] -= 1
    return free


def _avoiding(places: tuple[int, ...], lumps: Lumps, budget: Budget) -> int | None:
    """By inclusion and exclusion, if no card is barred from the places of two masks."""
    everywhere, barred = (1 << len(places)) - 1, [0] * len(places)
    for fits, count in lumps:
        missing = everywhere & ~fits
        if missing & (missing - 1):
            return None
        if missing:
            barred[missing.bit_length() - 1] += count
    clashes = [1]  # the ways to put so many cards where each is barred
    for n, cards in zip(places, barred, strict=True):
        most = min(n, cards)
        before, clashes = clashes, [0] * (len(clashes) + most)
        for k in range(most + 1):
            own = comb(n, k) * perm(cards, k)
            for earlier, ways in enumerate(before):
                budget.check()
                clashes[earlier + k] += ways * own
    cards, wanted, total = sum(count for _, count in lumps), sum(places), 0
    for k, ways in enumerate(clashes):
        budget.check()
        total += (-1) ** k * ways * perm(cards - k, wanted - k)
    return total


def _without(pool: Pool, mask: int, places: int) -> Counter[int]:
    return Counter(pool.seen) - Counter({mask: places})


def _lumped(lumps: Iterator[tuple[int, int]]) -> Lumps:
    joined: dict[int, int] = {}
    for fits, count in lumps:
        if fits and count:
            joined[fits] = joined.get(fits, 0) + count
    return tuple(sorted(joined.items()))


def _draws(places: int, lumps: Lumps, budget: Budget) -> Iterator[tuple[int, Lumps]]:
    budget.check()
    fitting = [index for index, (fits, _) in enumerate(lumps) if fits & 1]
    if not places or not fitting:
        yield from [] if places else [(1, lumps)]
        return
    first = fitting[0]
    fits, count = lumps[first]
    for n in range(0 if fitting[1:] else places, min(places, count) + 1):
        rest = (*lumps[:first], (fits & ~1, count - n), *lumps[first + 1 :])
        for ways, left in _draws(places - n, rest, budget):
            yield comb(places, n) * perm(count, n) * ways, left
