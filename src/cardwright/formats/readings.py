"""The one rule of the reader: of all the ways to read a list, exactly one must fit.

A reading accounts for every row. If it takes unheaded numbers for counts, it must also keep within
the deck. Readings that give the same cards are one. So `1 QH`, `2 4C`, `3 9S` is a numbered list,
since the deck has only one 4C, while `1 Fox`, `2 Oak`, `3 Wall` has two readings and is refused.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby, repeat
from operator import itemgetter
from typing import NamedTuple

from cardwright import limits
from cardwright.cards.card import Card, Laid
from cardwright.cards.deck import Deck, deck_of, layout
from cardwright.formats.asked import Asked, in_doubt


class Entry(NamedTuple):
    """One row of a list."""

    card: Card
    copies: int
    notes: dict[str, str]  # its other cells, by their headings


class Reading(NamedTuple):
    cards: list[Laid]  # one for each row
    copies: Sequence[int] = ()  # for each row, unless there is one of each
    notes: Sequence[tuple[str, Sequence[str]]] = ()  # the other columns, with their headings
    left_out: Sequence[tuple[str, int]] = ()  # such as the sideboard, with its number of cards
    choice: str = ""  # how to ask for this reading

    def counts(self) -> Sequence[int]:
        return self.copies or [1] * len(self.cards)

    def entries(self) -> list[Entry]:
        copies = self.counts()
        return [
            Entry(card, copies[row], {heading: cells[row] for heading, cells in self.notes})
            for row, (card, _) in enumerate(self.cards)
        ]

    def spelt_out(self) -> list[Laid]:
        if not self.copies:
            return self.cards
        return list(chain.from_iterable(map(repeat, self.cards, self.copies)))


def the_one(readings: Sequence[Reading], asked: Asked) -> Reading:
    """A list that repeats a card too often is read only if nothing else fits."""
    different: list[Reading] = []
    for new in readings:
        if not any(_are_alike(new, old) for old in different):
            different.append(new)
    if len(different) > 1:
        different = [each for each in different if not too_often(each, asked.deck)] or different
    if len(different) > 1:
        doubt = f"this list can be read in {len(different)} ways"
        raise in_doubt("several-readings", doubt, *(each.choice for each in different))
    limits.check(sum(different[0].counts()), asked.limit, "cards")
    return different[0]


def _are_alike(one: Reading, other: Reading) -> bool:
    if one.copies == other.copies:
        return one.cards == other.cards
    return _runs(one) == _runs(other)


def _runs(reading: Reading) -> list[tuple[Laid, int]]:
    """Each card with how often it comes in a row. The copies may be too many to make."""
    rows = [row for row in zip(reading.cards, reading.counts(), strict=True) if row[1]]
    return [(laid, sum(n for _, n in run)) for laid, run in groupby(rows, key=itemgetter(0))]


def too_often(reading: Reading, deck: Deck | None) -> dict[Card, int]:
    """The cards that come more often than in their deck, and how often they come."""
    held = Counter(card for card, _ in reading.cards)
    for (card, _), count in zip(reading.cards, reading.copies, strict=False):
        held[card] += count - 1
    repeated = {card: times for card, times in held.items() if times > 1 and card.id is not None}
    deck = (deck or deck_of(card for card in held if card.id is not None)) if repeated else None
    most = layout(deck).copies if deck else {}
    return {card: times for card, times in repeated.items() if times > most.get(card, times)}
