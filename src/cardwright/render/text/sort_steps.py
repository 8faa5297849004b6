"""The steps of a sort, and the probes of a binary search."""

from collections.abc import Container, Iterator, Sequence

from cardwright.cards.card import Card, Laid
from cardwright.handling.sorting import Search, Sorting
from cardwright.render.text.screen import Cell, Screen
from cardwright.render.wording.searches import probe_line


def sorting_lines(sorting: Sorting, screen: Screen) -> Iterator[str]:
    """The row after each step, with the two cards concerned in brackets."""
    cards, steps = list(sorting.start), sorting.steps
    yield screen.row("start    ", _cells(cards, (), screen))
    for action, left, right, order, *_ in steps:
        marked = [left] if action == "move" else [left, right]
        yield screen.row(f"{action:<9}", _cells([cards[n] for n in order], marked, screen))


def search_lines(search: Search, screen: Screen) -> Iterator[str]:
    """The cards still in play at each probe."""
    cards = list(search.cards)
    yield screen.row("sorted   ", _cells(cards, (), screen) or [Cell("(empty)")])
    for number, probe in enumerate(search.probes, 1):
        low, middle, high, *_ = probe
        yield f"probe {number:<3}{probe_line(search, probe)}"
        if len(cards) <= 200:
            yield screen.row(" " * 9, _cells(cards[low : high + 1], [middle - low], screen))


def _cells(cards: Sequence[Card], marked: Container[int], screen: Screen) -> list[Cell]:
    return [screen.card(Laid(card, True), n in marked) for n, card in enumerate(cards)]
