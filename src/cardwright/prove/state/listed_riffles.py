"""Riffles whose different results are few enough to list, as a table that is worked out once."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from math import comb

from cardwright.support.budget import Budget

Packet = tuple[int, ...]
Runs = tuple[tuple[int, int], ...]  # drops, as so many from a side at a time


def listing_cost(one: Packet, other: Packet) -> int:
    """At most how many outcomes there are to go through, for these packets."""
    size = len(one) + len(other)
    unusual = size - max(Counter(one + other).values(), default=0)
    return min(comb(size, len(one)), (size + 1) ** min(unusual, 20))


def riffles(cuts: Iterable[tuple[Packet, Packet]], budget: Budget) -> list[tuple[Runs, int]]:
    """One riffle for each different result from any of these cuts, and how many give it."""
    results: dict[Hashable, tuple[Runs, int]] = {}
    common = None
    for packets in cuts:
        if common is None:
            ((common, _),) = Counter(chain(*packets)).most_common(1) or [(0, 0)]
        stops = [[n for n, t in enumerate(p) if t != common] + [len(p)] for p in packets]
        for runs, placed, ways in _around(packets, stops, (0, 0)):
            budget.check()
            example, so_far = results.get(placed, (runs, 0))
            results[placed] = (example, so_far + ways)
    return list(results.values())


def drops_of(runs: Runs) -> list[int]:
    return [side for side, count in runs for _ in range(count)]


def _around(
    packets: tuple[Packet, Packet], stops: list[list[int]], dropped: tuple[int, int]
) -> Iterator[tuple[Runs, tuple[tuple[int, int], ...], int]]:
    """Place only the unusual cards, and count the ways for the common ones to fall between."""
    for side, other in (0, 1), (1, 0):
        if dropped[other] == len(packets[other]):  # the rest can fall in only one way
            rest = tuple((own + dropped[other], packets[side][own]) for own in stops[side][:-1])
            yield ((side, len(packets[side]) - dropped[side]),), rest, 1
            return
    gaps = (stops[0][0] - dropped[0], stops[1][0] - dropped[1])
    if len(stops[0]) == len(stops[1]) == 1:
        yield ((0, gaps[0]), (1, gaps[1])), (), comb(sum(gaps), gaps[0])
    for side, other in (0, 1), (1, 0):
        if len(stops[side]) == 1:
            continue
        own, left = stops[side][0], [each[n == side :] for n, each in enumerate(stops)]
        for n in range(gaps[other] + 1):
            across, ways = dropped[other] + n, comb(gaps[side] + n, n)
            runs, placed = ((other, n), (side, gaps[side] + 1)), (own + across, packets[side][own])
            now = (across, own + 1) if side else (own + 1, across)
            for more_runs, more_placed, more_ways in _around(packets, left, now):
                yield runs + more_runs, (placed, *more_placed), ways * more_ways
