"""The class of a poker hand, from how many it holds of each face in turn, aces first.

A tally keeps only what can still matter, so that hands which differ in nothing else are one table.
"""

from typing import NamedTuple

from cardwright.handling.poker import HANDS, of_a_shape

_STRAIGHT, _FLUSH, _BOTH = map(HANDS.index, ("straight", "flush", "straight flush"))
_ACE, _KING = 1, 13


class Lane(NamedTuple):
    """The cards of one suit, or of all."""

    cards: int = 0
    run: int = 0  # of ranks in a row
    last: int = 0  # the rank that ends that
    ace: bool = False


class Tally(NamedTuple):
    left: int  # cards that are not counted yet
    lanes: tuple[Lane | None, ...] = ()  # first of all suits; None where no flush can come
    best: int = 0  # an index into HANDS
    most: tuple[int, ...] = (0, 0)  # of one rank, if two or more
    here: int = 0  # of the rank being counted


def opening(suits: int, size: int) -> Tally:
    return Tally(size, (Lane(),) * (1 + suits))


def counted(rank: int, suit: int, next_rank: int, tally: Tally, number: int) -> Tally:
    """With this many more of one face. Suits count from 1."""
    if not tally.left:
        return tally
    left, lanes, best = tally.left - number, list(tally.lanes), tally.best
    for at in (0, suit) if number else ():
        lane = lanes[at]
        if lane:
            run = lane.run if lane.last == rank else lane.run + 1 if lane.last == rank - 1 else 1
            lanes[at] = Lane(lane.cards + number, run, rank, lane.ace or rank == _ACE)
            if run + (rank == _KING and lane.ace) >= 5:
                best = max(best, _BOTH if at else _STRAIGHT)
            if at and lane.cards + number >= 5:
                best = max(best, _FLUSH)
    most, here = tally.most, tally.here + number
    if next_rank != rank or not left:
        if here > 1:
            most = tuple(sorted([*most, here], reverse=True)[:2])
        here = 0
    if not left:
        return Tally(0, best=max(best, of_a_shape(*most)))
    best = max(best, of_a_shape(*most))
    if best >= _STRAIGHT:
        lanes[0] = None
        if max(most[0], here) + left < 3:  # no full house or four can come
            most, here = (0, 0), 0
    ranks_left = _KING + 1 - next_rank
    kept = [_pruned(lane, left, next_rank, ranks_left) for lane in lanes]
    return Tally(left, tuple(kept), best, most, here)


def _pruned(lane: Lane | None, left: int, next_rank: int, ranks_left: int) -> Lane | None:
    if lane is None or lane.cards + left < 5:
        return None
    run = lane.run if lane.last >= next_rank - 1 else 0
    if lane.last == next_rank:
        ranks_left -= 1
    more = min(left, ranks_left)  # that the run may yet gain
    ace = lane.ace and run + more >= 4
    may_be_straight = run + more >= 5 or (ace and more >= _KING - lane.last)
    if run and may_be_straight:
        return Lane(min(5, lane.cards), run, lane.last, ace)
    return Lane(min(5, lane.cards), ace=ace)
