"""Rows that are about the cards round them, and must not pass for cards: totals and headings."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, takewhile

from cardwright.cards.words import fold
from cardwright.errors import AmbiguousError, quoted
from cardwright.formats.asked import Asked, in_doubt
from cardwright.formats.cells import whole_number
from cardwright.formats.deck_lists import GROUP
from cardwright.formats.loose import card_if_any
from cardwright.formats.table import Column, Table

_TOTAL = re.compile(r"(?:(?:grand |sub-?)?totals?(?: cards)?|sum)[ :(0-9)]*", re.IGNORECASE)
_OF_ALL = {"total", "totals", "subtotal", "sum", "deck", "cards"}
_BETWEEN = {"all", "and", "card", "grand", "in", "main", "of", "other", "size", "sorc", "the"}


def refuse_a_total(columns: list[Column], chosen: Column, table: Table, asked: Asked) -> None:
    """`Total` among names, in the last row, or any word among positions."""
    for column in columns:
        places = column.role == "place" and not column.numbers and column.mostly(str.isdecimal)
        every_row = places or column is chosen and column.has_names
        for row in range(len(table.lines)) if every_row else [-1]:
            text = column.cells[row]
            odd = _TOTAL.fullmatch(text) or places and text and whole_number(text) is None
            if odd and not card_if_any(text, asked.deck):
                raise _in_doubt(text, table.where(row), "a total")


def refuse_a_heading(names: Column, table: Table) -> None:
    """`Creatures`, alone in its row of a wider table, or `Sideboard`."""
    for row, name in enumerate(names.cells[:-1] if table.columns[1:] else ()):
        if name.lower() == "sideboard":
            doubt = f"the cards below {table.where(row)} could be a sideboard"
            raise in_doubt("sideboard-or-more", doubt, "take out that row and the rest")
        if GROUP.fullmatch(fold(name)) and sum(bool(cells[row]) for cells in table.columns) == 1:
            raise _in_doubt(name, table.where(row), "a heading")


def refuse_a_sum(names: Column, copies: Sequence[int], table: Table) -> None:
    """`27 cards` or `20 Lands`, where the rows beside it add up to just that number.

    One row is as likely to match by chance, so it takes two rows, or two such matches.
    """
    suspects = {row: words for row, words in enumerate(map(_summing_words, names.cells)) if words}

    def sums(rows: Iterable[int]) -> list[int]:
        return list(accumulate(copies[row] for row in takewhile(lambda r: r not in suspects, rows)))

    everything, matched_one = sum(copies), False
    for row, words in suspects.items():
        above, below = sums(range(row - 1, -1, -1)), sums(range(row + 1, len(copies)))
        matches_one = copies[row] in above[:1] + below[:1]
        matches_all = words & _OF_ALL and "other" not in words and copies[row] * 2 == everything
        if copies[row] in above[1:] + below[1:] or matches_all or matches_one and matched_one:
            raise _in_doubt(names.cells[row], table.where(row), "a total")
        matched_one |= matches_one


def _summing_words(name: str) -> set[str]:
    """Those of `Total in deck` or `Other spells`, but none of `Deck of Many Things`."""
    words = set(re.findall(r"[^\W_]+", name.lower()))
    telling = words - _BETWEEN
    only_those = all(word in _OF_ALL or GROUP.fullmatch(word) for word in telling)
    return words if telling and only_those else set()


def _in_doubt(text: str, where: str, what: str) -> AmbiguousError:
    doubt = f"the row with {quoted(text)} ({where}) could be {what}"
    return in_doubt("card-or-total", doubt, "take it out", "change that word")
