"""Text with commas, semicolons, tabs, bars or spaces between its cells."""

import csv
import re
import sys
from array import array
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from cardwright import limits
from cardwright.cards.deck import Deck
from cardwright.cards.words import fold
from cardwright.errors import UnreadableError, quoted
from cardwright.formats.asked import Asked, in_doubt
from cardwright.formats.cells import are_names, card_in, whole_number
from cardwright.formats.loose import card_if_any, is_rank, is_whole, suit_in
from cardwright.formats.slips import may_be_cards
from cardwright.formats.table import Table, roles_of
from cardwright.formats.titles import LINES_ABOVE, begins_a_comment, lines_in, under_the_title

_MARKS = ("\t", ",", ";", "|")
_GAPS = {"  ": re.compile(r"\s{2,}|\t"), " ": re.compile(r"(?<!\bof)\s+(?!of\b)", re.IGNORECASE)}
_RULE = re.compile(r"[-=:+]{3,}")
_IN_SINGLE_QUOTES = re.compile(r"(?<![^\s,;|])['‘“]([^'’”\n]*)['’”](?![^\s,;|])")
_ROW_IN_QUOTES = re.compile(r'^"((?:[^"\n]|"")*+)"[,;\t]*$', re.MULTILINE)
_HEAD = 50_000  # characters that show the layout
_AT_A_TIME = 10_000  # rows


class Row(NamedTuple):
    line: int
    cells: list[str]


def with_usual_quotes(text: str) -> str:
    """Cells may be in other quotes, and a spreadsheet may have taken each row for one cell."""
    if '"' not in text:
        other = re.search("['’”][,;\t|]['‘“]", text)
        return _IN_SINGLE_QUOTES.sub(r'"\1"', text) if other else text
    lines = [line for line in islice(lines_in(text), LINES_ABOVE) if line.strip()]
    rows = [_ROW_IN_QUOTES.match(line) for line in lines[-2:]]
    if len(rows) == 2 and all(row and re.search(r"[,;\t]\S", row[1]) for row in rows):
        return _ROW_IN_QUOTES.sub(lambda row: row[1].replace('""', '"'), text)
    return text


def headed_table(text: str, asked: Asked) -> Table | None:
    """The table under the row with the most known headings, or under headings in other words."""
    found = []
    for mark in (*_MARKS, *_GAPS):
        rows = _sample(text, mark)
        for at, row in enumerate(rows[:LINES_ABOVE]):
            if holds_a_card(row.cells, asked.deck) and not all(roles_of(row.cells, asked.deck)):
                break
            if mark in _GAPS and whole_number(row.cells[0]) is not None:  # a list has begun
                break
            score = header_score(row.cells, [each.cells for each in rows[at + 1 :]], asked)
            if score and (mark in _MARKS or _heads_words(row, rows[at + 1 :], mark, asked)):
                found.append(((mark in _MARKS and score > 1, score, len(row.cells)), row, mark))
    if not found:
        return None
    _, header, mark = max(found, key=lambda each: each[0])
    return _table(text, mark, header, len(header.cells), asked)


def unheaded_table(text: str, asked: Asked) -> Table | None:
    """Rows that are mostly of one width."""
    body = under_the_title(text, asked.deck)[1]
    for mark in _MARKS:
        widths = [len(row.cells) for row in _sample(body, mark)]
        width = max(widths, default=0)
        if width > 1 and widths.count(width) * 2 > len(widths) and (widths[1:] or asked.column):
            return _table(body, mark, Row(0, []), width, asked)
    return None


def spaced_table(text: str, asked: Asked) -> Table | None:
    """Rows of just one width, with only spaces between their cells. A name may have those too."""
    body = under_the_title(text, asked.deck)[1]
    for gap in _GAPS:
        widths = [len(row.cells) for row in _sample(body, gap)]
        if len(widths) > 1 and min(widths) == max(widths) > 1:
            return _table(body, gap, Row(0, []), widths[0], asked)._replace(named=False)
    return None


def header_score(cells: list[str], below: list[list[str]], asked: Asked) -> float:
    """How surely these cells are the headings of the rows below; 0 if they are not."""
    filled, roles = [cell for cell in cells if cell], roles_of(cells, asked.deck)
    if any(re.match(r"[0-9]+[.):]?(\s|$)", cell) for cell in filled) and "card" not in roles:
        return 0
    if asked.column and not asked.column.isdecimal() and fold(asked.column) in map(fold, filled):
        return len(cells) + 1
    if not below:
        known = len(roles) > 1 and ("name" in roles or "suit" in roles and all(roles))
        return 2 * (known or any(fold(cell) in ("card", "cards") for cell in cells))
    if len(filled) == 1:
        at = cells.index(filled[0])
        return float(
            roles[at] in ("card", "name", "id") and (at > 0 or _one_each(cells, below, asked))
        )
    if roles.count("card") > 1 and {"place", "index"} & set(roles):
        return 0  # a numbered list in several columns
    wide = sum(len(row) > 1 for row in below) * 2 >= len(below)
    if any(roles) and (wide or "card" in roles):
        return sum(map(bool, roles)) + 0.5
    if len(below[0]) != len(cells) or not wide:
        return 0
    # Unknown words are headings only over cards or numbers, and never if they may be slips.
    over = [word for word, cell in zip(cells, below[0], strict=True) if _is_data(cell, asked.deck)]
    slips = any(may_be_cards(" ".join(words), asked.deck) for words in (over, cells))
    return 0 if not over or slips or any(_is_data(cell, asked.deck) for cell in filled) else 0.5


def holds_a_card(cells: list[str], deck: Deck | None) -> bool:
    """A single letter may be a heading, so as a suit it needs a rank beside it."""
    if any(is_whole(card_if_any(cell, deck)) for cell in cells):
        return True
    ranked = any(is_rank(cell, deck) for cell in cells)
    suits = [cell for cell in cells if suit_in(cell, deck) and (ranked or len(cell) > 1)]
    return bool(suits) and sum(map(bool, cells)) > 1


def _is_data(cell: str, deck: Deck | None) -> bool:
    return bool(whole_number(cell) is not None or card_in(cell, deck) or suit_in(cell, deck))


def _one_each(header: list[str], below: list[list[str]], asked: Asked) -> bool:
    """Whether a word alone on its line heads a column, and is not the title of another layout."""
    if any(any(row[1:]) for row in below):
        return False
    texts = [row[0] for row in below]
    odd = [text for text in texts if not card_in(text, asked.deck)]
    if any(re.match(r"#?[0-9]+[.):x]?[\s,;|]", text) for text in odd[:1] if text == texts[0]):
        return False
    return not odd or fold(header[0]) == "card" or asked.deck is None and are_names(texts)


def _heads_words(header: Row, below: list[Row], gap: str, asked: Asked) -> bool:
    """Whether words with only spaces between them are headings, unlike `Card order`."""
    roles = roles_of(header.cells, asked.deck)
    if len(roles) < 2 or any(len(row.cells) > len(roles) for row in below):
        return False
    if asked.column and fold(asked.column) in map(fold, header.cells):
        return True
    cards = [card_if_any(cell, asked.deck) for row in below for cell in row.cells]
    a_list = all(map(is_whole, cards)) or all(cards) and roles[0] not in ("place", "index")
    a_list = a_list and len(set(map(is_whole, cards))) == 1
    known = sum(map(bool, roles)) * 2 > len(roles) or gap == "  " and any(roles)
    return known and not a_list


def _sample(text: str, mark: str) -> list[Row]:
    head = text if len(text) <= _HEAD else text[: text.rfind("\n", 0, _HEAD) + 1]
    try:
        rows = list(islice(_rows(head, mark, strict=False), 2 * LINES_ABOVE))
    except UnreadableError:
        return []
    return [Row(line, [cell.strip() for cell in cells]) for line, cells in rows]


def _rows(text: str, mark: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Those that hold something, each with the number of its last line."""
    lines, between = lines_in(text), mark
    if mark in _GAPS:
        lines, between = (_spaced(line, mark) for line in lines), "\t"
    reader = csv.reader(lines, delimiter=between, skipinitialspace=True, strict=strict)
    try:
        for cells in reader:
            first = cells[0] if cells else ""
            if first.isalnum() or not _is_no_row(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        template = "cannot read line {line}: {reason}"
        raise UnreadableError("bad-csv", template, line=reader.line_num, reason=error) from None


def _spaced(line: str, gap: str) -> str:
    """The line with tabs for its gaps. `Queen of Hearts` is one cell, as is all within quotes."""
    parts = line.strip().split('"')
    parts[::2] = [_GAPS[gap].sub("\t", part) for part in parts[::2]]
    return '"'.join(parts)


def _is_no_row(cells: list[str]) -> bool:
    """An empty row, a rule or a comment. `#` alone is a heading, and `#1` begins a cell."""
    filled = [cell for cell in map(str.strip, cells) if cell]
    if all(map(_RULE.fullmatch, filled)):
        return True
    first = cells[0].strip()
    if not begins_a_comment(first) or len(filled) > 1 and re.match("#([0-9]|$)", first):
        return False
    return not ("card" in roles_of(filled, None) or "count" in roles_of([first], None))


def _table(text: str, mark: str, header: Row, width: int, asked: Asked) -> Table:
    """Equal cells share one string, so that a long table takes little more than its text."""
    strict = mark in _MARKS and not re.search(r'" +(?:[,;\t|]|$)', text, re.MULTILINE)
    rows = (
        row
        for row in _rows(text, mark, strict)
        if row[0] > header.line and row[1] != header.cells  # a header may come again
    )
    columns: list[list[str]] = [[] for _ in range(width)]
    lines = array("L")
    while some := list(islice(rows, _AT_A_TIME)):
        numbers, cells = zip(*some, strict=True)
        lines.extend(numbers)
        limits.check(len(lines) * width, limits.CELLS_IN_A_TABLE, "cells in a table")
        across = list(zip_longest(*cells, fillvalue=""))
        for line, row in some if len(across) > width else ():
            if "".join(row[width:]).strip():
                doubt = f"line {line} has more cells than the lines above"
                choices = (
                    f"put quotes round a cell that holds {quoted(mark)}",
                    "give each card a line",
                )
                raise in_doubt("too-many-cells", doubt, *choices)
        across += [("",) * len(some)] * (width - len(across))
        for column, more in zip(columns, across, strict=False):
            column += map(sys.intern, map(str.strip, more))
        if len(lines) > asked.limit + _AT_A_TIME:
            limits.check(len(lines), asked.limit, "cards")
    return Table(header.cells, columns, lines)
