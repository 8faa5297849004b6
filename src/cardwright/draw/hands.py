"""The steps of a sort, and the probes of a binary search."""

from collections.abc import Container, Iterator, Sequence

from cardwright.cards.card import Card, Laid
from cardwright.draw.screen import Cell, Screen
from cardwright.errors import counted
from cardwright.hands import Probe, Search, Sorting


def sorting_lines(sorting: Sorting, screen: Screen) -> Iterator[str]:
    """The row after each step, with the two cards concerned in brackets."""
    cards, steps = list(sorting.start), sorting.steps
    yield screen.row("start    ", _cells(cards, (), screen))
    for action, left, right, order, *_ in steps:
        marked = [left] if action == "move" else [left, right]
        yield screen.row(f"{action:<9}", _cells([cards[n] for n in order], marked, screen))


def counts_line(sorting: Sorting) -> str:
    counts = counts_of(sorting.comparisons or 0, sorting.moves or 0)
    return f"{str(sorting.algorithm).title()} sort: {counts}."


def counts_of(comparisons: int, moves: int) -> str:
    return f"{counted(comparisons, 'comparison')}, {counted(moves, 'move')}"


def search_lines(search: Search, screen: Screen) -> Iterator[str]:
    """The cards still in play at each probe."""
    cards = list(search.cards)
    yield screen.row("sorted   ", _cells(cards, (), screen) or [Cell("(empty)")])
    for number, probe in enumerate(search.probes, 1):
        low, middle, high, *_ = probe
        yield f"probe {number:<3}{probe_line(search, probe)}"
        if len(cards) <= 200:
            yield screen.row(" " * 9, _cells(cards[low : high + 1], [middle - low], screen))


def probe_line(search: Search, probe: Probe) -> str:
    low, middle, high, card, result = probe
    outcome = "found" if result == "found" else f"{search.card} is {result}"
    return f"low {low}, high {high}: position {middle} is {card}; {outcome}"


def answer_line(search: Search) -> str:
    probes = counted(len(search.probes), "probe")
    if search.position is None:
        return f"{search.card} is not in the hand ({probes})."
    return f"{search.card} is at position {search.position} of the sorted hand, from 0 ({probes})."


def _cells(cards: Sequence[Card], marked: Container[int], screen: Screen) -> list[Cell]:
    return [screen.card(Laid(card, True), n in marked) for n, card in enumerate(cards)]
