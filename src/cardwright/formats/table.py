"""What every format gives: rows of cells, kept as columns. Also what a heading says."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count, islice
from operator import eq
from typing import NamedTuple

from cardwright.cards.deck import Deck, layout
from cardwright.cards.words import fold
from cardwright.formats.cells import are_names, whole_number
from cardwright.formats.loose import is_extra
from cardwright.formats.spellings import decks_to_try

_LOOKED_AT = 200  # cells
_TIMES = re.compile(r"[0-9]+ ?[x×]|[x×] ?[0-9]+", re.IGNORECASE)
FACING = re.compile(r"(?:face[-_ ]?)?(up|down)", re.IGNORECASE)
_HEADINGS = {
    "card": "cards?",
    "name": "(card ?)?names?|carte|carta|karte",
    "rank": "ranks?",
    "suit": "suits?",
    "value": "(card )?code|face|((card|face|rank) )?value|card rank|number|pips?|denomination"
    "|title|valeur|valor|wert",
    "place": "(stack )?position|pos|order|place",
    "index": "#|no|nr|num|n|index|idx|card (number|no|#)|stack number",
    "id": "(card ?)?id",
    "count": "(card ?)?(count|quantity|qty)|copies|amount|how many|anzahl|cantidad|quantité"
    "|(number|num|no|#) (of )?(copies|cards)|(count|number|#) (in|per) deck"
    "|(total|num|print) ?(copies|quantity|qty)|(copies|quantity|qty) ((in|per) .+|needed)",
    "facing": "facing|up( ?/ ?down)?|(is ?)?face ?(up|down)",
    "section": "section|board|sideboard(ed)?",
}


def roles_of(header: Sequence[str], deck: Deck | None) -> list[str]:
    """What each heading says of its column, if anything. A deck has words for rank and suit."""
    words = [re.sub(r"[-_.?:\s]+", " ", fold(heading)).strip() for heading in header]
    own: dict[str, str] = {}
    if len(words) > 1 and "suit" not in words:
        for each in decks_to_try(deck):
            design = layout(each.deck).design
            pair = {fold(design.rank_word): "rank", fold(design.suit_word): "suit"}
            if pair.keys() <= set(words):
                own = pair
    return [own.get(word) or _usual_role(word) for word in words]


def _usual_role(word: str) -> str:
    return next((role for role, known in _HEADINGS.items() if re.fullmatch(known, word)), "")


class Table(NamedTuple):
    header: Sequence[str]  # empty if there is none
    columns: Sequence[Sequence[str]]
    lines: Sequence[int]  # the number of each row
    unit: str = "line"  # what those numbers count
    roles: Sequence[str] = ()  # where the format knows what its columns are
    named: bool | None = None  # whether its cards are names, where the format knows
    path: str = ""  # to the list in JSON, with a dot after it, if the caller chose it

    def where(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"


class Column:
    def __init__(self, table: Table, at: int, role: str, deck: Deck | None) -> None:
        self.at, self.role, self.cells = at, role, table.columns[at]
        self.heading = table.header[at] if table.header else ""
        self._table, self._deck = table, deck
        for shown, form in (("count", _TIMES), ("facing", FACING)):
            if not (role or self.heading) and self.sample and all(map(form.fullmatch, self.sample)):
                self.role = shown

    def __str__(self) -> str:
        return self.heading or str(self.at + 1)

    @cached_property
    def sample(self) -> list[str]:
        """Its first cells, but for those in a joker's or a trump's row, which may hold anything."""
        rows = islice(zip(*self._table.columns, strict=True), _LOOKED_AT)
        usual = [row[self.at] for row in rows if not any(is_extra(c, self._deck) for c in row)]
        return list(filter(None, usual)) or list(islice(filter(None, self.cells), _LOOKED_AT))

    def mostly(self, test: Callable[[str], object]) -> bool:
        """Whether half of its cells pass the test, or more."""
        return sum(bool(test(text)) for text in self.sample) * 2 >= len(self.sample) > 0

    @cached_property
    def has_names(self) -> bool:
        """Whether it holds the names of the user's own cards. A deck has only its own names."""
        named = self._table.named
        return self._deck is None and (are_names(self.cells) if named is None else named)

    @cached_property
    def numbers(self) -> list[int]:
        """Its cells, if they are all whole numbers."""
        if all(map(str.isdecimal, self.cells)) and max(map(len, self.cells), default=0) < 20:
            return list(map(int, self.cells))
        numbers = []
        for number in map(whole_number, self.cells):
            if number is None:
                return []
            numbers.append(number)
        return numbers

    @cached_property
    def numbers_the_rows(self) -> bool:
        return is_numbering(self.numbers)


def columns_of(table: Table, deck: Deck | None) -> list[Column]:
    roles = table.roles or roles_of(table.header, deck) or [""] * len(table.columns)
    return [Column(table, at, role, deck) for at, role in enumerate(roles)]


def is_a_run(numbers: Sequence[int]) -> bool:
    return bool(numbers) and all(map(eq, numbers, count(numbers[0])))


def is_numbering(numbers: Sequence[int]) -> bool:
    """Whether they count up from 0 or 1."""
    return is_a_run(numbers) and numbers[0] <= 1
