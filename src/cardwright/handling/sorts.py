"""The classroom sorts and binary search, over sort keys."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

Action = Literal["compare", "swap", "move"]


class Row:
    """Cards laid in a row, known by where they began. It counts what a sort does to them."""

    def __init__(
        self, keys: Sequence[Any], watch: "Callable[[Row, Action, int, int], None] | None" = None
    ) -> None:
        self.order = array("i", range(len(keys)))  # quick to slide along
        self.comparisons = self.moves = 0
        self._keys, self._watch = keys, watch

    def __len__(self) -> int:
        return len(self.order)

    def out_of_order(self, left: int, right: int) -> bool:
        """Whether the card on the left is the higher."""
        self.comparisons += 1
        if self._watch:
            self._watch(self, "compare", left, right)
        return bool(self._keys[self.order[right]] < self._keys[self.order[left]])

    def swap(self, left: int, right: int) -> None:
        self.order[left], self.order[right] = self.order[right], self.order[left]
        self._moved("swap", left, right)

    def move(self, left: int, right: int) -> None:
        """Take out the card on the right, and slip it in before the one on the left."""
        self.order[left : right + 1] = self.order[right : right + 1] + self.order[left:right]
        self._moved("move", left, right)

    def _moved(self, action: Action, left: int, right: int) -> None:
        self.moves += 1
        if self._watch:
            self._watch(self, action, left, right)


def selection_sort(row: Row) -> None:
    """Swap the lowest of the unsorted cards to the front of them, again and again."""
    for first in range(len(row) - 1):
        lowest = first
        for index in range(first + 1, len(row)):
            if row.out_of_order(lowest, index):
                lowest = index
        if lowest != first:
            row.swap(first, lowest)


def insertion_sort(row: Row) -> None:
    """Slide each card back past the higher cards before it."""
    for first in range(1, len(row)):
        index = first
        while index and row.out_of_order(index - 1, index):
            row.swap(index - 1, index)
            index -= 1


def bubble_sort(row: Row) -> None:
    """Swap neighbours that are out of order, until a whole pass swaps none."""
    for last in range(len(row) - 1, 0, -1):
        before = row.moves
        for index in range(last):
            if row.out_of_order(index, index + 1):
                row.swap(index, index + 1)
        if row.moves == before:
            return


def merge_sort(row: Row, first: int = 0, end: int | None = None) -> None:
    """Sort each half, then slip the cards of the second in among those of the first."""
    end = len(row) if end is None else end
    if end - first < 2:
        return
    second = (first + end) // 2
    merge_sort(row, first, second)
    merge_sort(row, second, end)
    while first < second < end:
        if row.out_of_order(first, second):
            row.move(first, second)
            second += 1
        first += 1


SORTS: dict[str, Callable[[Row], None]] = {
    "selection": selection_sort,
    "insertion": insertion_sort,
    "bubble": bubble_sort,
    "merge": merge_sort,
}


def binary_search(keys: Sequence[Any], wanted: Any) -> Iterator[tuple[int, int, int]]:
    """Each probe's low, middle and high index. The last middle is the card, if it is there."""
    low, high = 0, len(keys) - 1
    while low <= high:
        middle = (low + high) // 2
        yield low, middle, high
        if keys[middle] == wanted:
            return
        if keys[middle] < wanted:
            low = middle + 1
        else:
            high = middle - 1
