"""The classroom sorts and binary search."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
Key = Callable[[T], Any]


def selection_sort(cards: Sequence[T], key: Key[T]) -> list[T]:
    """Swap the lowest of the unsorted cards to the front of them, again and again."""
    hand = list(cards)
    for first in range(len(hand) - 1):
        lowest = first
        for index in range(first + 1, len(hand)):
            if key(hand[index]) < key(hand[lowest]):
                lowest = index
        hand[first], hand[lowest] = hand[lowest], hand[first]
    return hand


def insertion_sort(cards: Sequence[T], key: Key[T]) -> list[T]:
    """Slide each card back past the higher cards before it."""
    hand = list(cards)
    for first in range(1, len(hand)):
        index = first
        while index and key(hand[index]) < key(hand[index - 1]):
            hand[index - 1], hand[index] = hand[index], hand[index - 1]
            index -= 1
    return hand


def binary_search(cards: Sequence[T], wanted: T, key: Key[T]) -> int | None:
    """The index of a card in a hand sorted by the same key, or None if it is not there."""
    low, high = 0, len(cards) - 1
    while low <= high:
        middle = (low + high) // 2
        if key(cards[middle]) == key(wanted):
            return middle
        if key(cards[middle]) < key(wanted):
            low = middle + 1
        else:
            high = middle - 1
    return None
