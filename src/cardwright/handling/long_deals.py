"""Dealing orders for many cards, with NumPy. Import this only when a deal is long."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cardwright.handling.patterns import Pattern, Word, halvings, places, short_order

Indexes = NDArray[np.int64]

_CHUNK = 1 << 16  # small enough to stay in the processor's cache
_SHORT = 2048
_LONGEST_PERIOD = 1 << 20
_MOST_ACTIONS_PER_CARD = 200


def long_order(pattern: Pattern, size: int) -> Indexes:
    """The indexes in the order shown."""
    rounds = halvings(pattern, size)
    if rounds is not None:
        return _from_ranges(rounds, size)
    if size <= _SHORT:
        return np.array(short_order(pattern, size), dtype=np.int64)
    if isinstance(pattern, Word) and pattern.period <= min(
        _LONGEST_PERIOD, pattern.downs * _MOST_ACTIONS_PER_CARD
    ):
        return by_rounds(pattern, size)
    return by_merging(pattern, size)


def _from_ranges(ranges: Iterable[range], size: int) -> Indexes:
    """Write the ranges end to end, a chunk at a time, so that no second long array is made."""
    order = np.empty(size, dtype=np.int64)
    filled = 0
    for shown in ranges:
        offsets = np.arange(min(_CHUNK, len(shown)), dtype=np.int64) * shown.step
        for first in range(0, len(shown), _CHUNK):
            length = min(_CHUNK, len(shown) - first)
            np.add(offsets[:length], shown[first], out=order[filled : filled + length])
            filled += length
    return order


def by_rounds(word: Word, size: int) -> Indexes:
    """Go through the whole pile at once, with the pattern as a mask."""
    mask = np.repeat([letter == "D" for letter, _ in word.runs], [n for _, n in word.runs])
    shows = np.flatnonzero(mask)
    masks = np.tile(mask, size // word.period + 2)
    order = np.empty(size, dtype=np.int64)
    left = np.arange(size, dtype=np.int32)
    phase = 0
    while len(left):
        held = len(left)
        # Rounds that show nothing leave the pile as it is.
        wait = int(shows[np.searchsorted(shows, phase) % len(shows)] - phase) % word.period
        phase = (phase + wait // held * held) % word.period
        shown = masks[phase : phase + held]
        taken = left[shown]
        order[size - held : size - held + len(taken)] = taken
        left = left[~shown]
        phase = (phase + held) % word.period
    return order


def by_merging(pattern: Pattern, size: int) -> Indexes:
    """Turn each card's index among those left into its first index, in O(n log^2 n).

    Neighbouring blocks of the deal are joined, doubling in length. The later block counted
    a pile without the earlier block's cards, so its indexes move up past those gaps.
    """
    order = np.fromiter(places(pattern, size), dtype=np.int64, count=size)
    width = 1
    while width < size:
        whole = size - size % (2 * width)
        stride = max(2 * width, _CHUNK)
        for first in range(0, whole, stride):
            blocks = order[first : min(first + stride, whole)].reshape(-1, 2, width)
            _join(blocks[:, 0], blocks[:, 1], size)
        if size - whole > width:
            _join(order[None, whole : whole + width], order[None, whole + width :], size)
        width *= 2
    return order


def _join(earlier: Indexes, later: Indexes, size: int) -> None:
    rows, width = earlier.shape
    row = np.arange(rows)[:, None]
    # Adding a multiple of the size keeps the rows apart, so one search serves them all.
    gaps = np.sort(earlier, axis=1) - np.arange(width) + row * size
    later += np.searchsorted(gaps.ravel(), later + row * size, side="right") - row * width
