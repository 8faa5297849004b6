"""A numbered list: `1. QH`, `2) Four of Clubs`, `#3 9S`, `4 2D`, in one column or several."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from cardwright import limits
from cardwright.cards.deck import Deck
from cardwright.errors import UnreadableError, quoted
from cardwright.formats.asked import Asked, choosing, in_doubt
from cardwright.formats.loose import card_if_any, is_extra, is_whole, kind_of
from cardwright.formats.table import Table, is_a_run, is_numbering
from cardwright.formats.titles import (
    LINES_ABOVE,
    is_a_title,
    mentions_a_card,
    numbered_lines,
    without_comments,
)

_NUMBER = re.compile(
    r"""(?<![^\s,;|])
        (?P<before>\#\ ?|(?:no\.?|card|position)\ ?|[(\[](?=[0-9]+[)\]]))?
        (?P<number>[0-9]{1,9})
        (?: (?P<mark>(?:st|nd|rd|th)\b[.):]?|\.?\)|\]|\ ?[:=]|\.(?![.]|[0-9]++(?![^\We]|e$)))
          | (?P<dash>\s*[-–—]\s+|\s*[-–—](?=\S*[^\W\d]))
          | (?![^\s,;|]))""",
    re.VERBOSE | re.IGNORECASE,
)
_ROMAN = re.compile(r"(?=[IVX])(X{0,2})(IX|IV|V?I{0,3})\b(?=[^\w\n]+(\w[\w ]*))", re.I | re.A)
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_BETWEEN = ' \t,;|"'
_LONGEST = 200  # characters in an entry, and entries that show what a long list is


class _Entry(NamedTuple):
    number: int
    mark: str  # `sure` for the likes of `1.`; `dash`; or nothing
    text: str
    line: int
    column: int


def numbered_table(text: str, asked: Asked) -> Table | None:
    """Numbers with marks are positions. What bare ones are is left to the readings."""
    found = _entries(_uncommented(text, asked.deck), asked.deck)
    entries = list(islice(found, _LONGEST))
    if not entries or not _are_numbered(entries, asked):
        return None
    entries += islice(found, asked.limit)
    limits.check(len(entries), asked.limit, "cards")
    by_column = sorted(entries, key=lambda entry: entry.column)
    if asked.column is None and is_a_run([entry.number for entry in by_column]):
        entries = by_column
    numbers, marks, texts, lines, _ = zip(*entries, strict=True)
    if -1 in numbers:
        template = "{text:quoted} (line {line}) has no number, unlike the lines above"
        raise UnreadableError("entry-has-no-number", template, text=texts[-1], line=lines[-1])
    if marks[0] == "sure" and asked.column is None:
        _refuse_a_gap(entries, asked.deck)
    roles = ("id" if marks[0] == "sure" else "", "card")
    return Table((), [list(map(str, numbers)), texts], lines, roles=roles)


def is_surely_numbered(table: Table, deck: Deck | None, saved: bool) -> bool:
    """Along a single line, bare numbers may be cards too, unless a file has a run of three."""
    run = len(table.lines) > 2 and is_a_run([int(number) for number in table.columns[0][:3]])
    run = run and all(is_whole(card_if_any(text, deck)) for text in table.columns[1][:3])
    return table.roles[0] == "id" or max(table.lines) > table.lines[0] or saved and run


def _are_numbered(entries: list[_Entry], asked: Asked) -> bool:
    """Unlike numbers that are cards themselves, or a table with more columns."""
    cards = [card_if_any(entry.text, asked.deck) for entry in entries]
    if entries[0].mark == "sure":
        return any(cards) or not mentions_a_card(entries[0].text, asked.deck)
    if len(entries) < 2 or not all(cards) or entries[-1].number < 0:
        return False
    if asked.column or all(map(is_whole, cards)) and entries[0].line < entries[-1].line:
        return True
    numbers = sorted(entry.number for entry in entries)
    dashed = all(entry.mark and entry.column == 0 for entry in entries)
    apart = dashed or any(kind_of(laid) != "number" for laid in cards)
    return is_numbering(numbers) and apart or is_a_run(numbers) and any(map(is_whole, cards))


def _uncommented(text: str, deck: Deck | None) -> str:
    """`#1 QH` is a comment in a list of cards, and an entry in a file that has no other cards."""
    rest = without_comments(text)
    hashed = re.search(r"^[ \t]*# ?[01]\b", text, re.MULTILINE)
    others = islice(numbered_lines(rest), LINES_ABOVE)
    if hashed and all(is_a_title(line, deck) for _, line in others):
        return without_comments(re.sub(r"(?<!\S)# ?([0-9]+)\b[.):]?", r"\1) ", text))
    return rest


def _entries(text: str, deck: Deck | None) -> Iterator[_Entry]:
    """A line that has no number ends them, with one that is numbered -1."""
    begun, title, above = False, "", ""
    for seen, (at, written) in enumerate(numbered_lines(text)):
        if seen == LINES_ABOVE and not begun:
            return
        line, above = above + _in_figures(written, deck), ""
        number = _NUMBER.match(line)
        if line.isdecimal():  # its card is on the next line
            above = line + " "
        elif not begun and _mark(number) != "sure" and is_a_title(line, deck):
            title = line
        elif number is None:
            above = line
            break
        elif title and not begun and _mark(number) == "sure" and number["number"] == "2":
            doubt = f"{quoted(title)} could be a title, or the card before number 2"
            raise in_doubt(
                "title-or-first-card", doubt, "put `#` before a title", "number the card"
            )
        else:
            begun = True
            yield from _along(line, number, at, deck)
    if above and begun:
        yield _Entry(-1, "", above, at, 0)


def _along(line: str, first: re.Match[str], at: int, deck: Deck | None) -> Iterator[_Entry]:
    number: re.Match[str] | None = first
    column = 0
    while number:
        after = _next_number(line, number.end(), deck)
        written = line[number.end() : after.start() if after else None]
        text = written.strip(_BETWEEN)
        if f'"{text}"' in written and not card_if_any(text, deck):
            text = f'"{text}"'
        yield _Entry(int(number["number"]), _mark(number), text, at, column)
        number, column = after, column + 1


def _mark(number: re.Match[str] | None) -> str:
    if number and (number["before"] or number["mark"]):
        return "sure"
    return "dash" if number and number["dash"] else ""


def _next_number(line: str, start: int, deck: Deck | None) -> re.Match[str] | None:
    """The first that comes after a card, or else the first like `2.`."""
    if len(line) - start < _LONGEST and card_if_any(line[start:].strip(_BETWEEN), deck):
        return None
    later = list(islice(_NUMBER.finditer(line, start), 4))
    for number in later:
        if card_if_any(line[start : number.start()].strip(_BETWEEN), deck):
            return number
    return next((number for number in later if number["mark"] in (".", ")")), None)


def _in_figures(line: str, deck: Deck | None) -> str:
    """Lists of trumps are numbered like `XVII The Star`."""
    roman = _ROMAN.match(line)
    if not roman or not is_extra(roman[3], deck) or card_if_any(roman[0], deck):
        return line
    return f"{10 * len(roman[1]) + _UNITS.index(roman[2].upper())}{line[roman.end() :]}"


def _refuse_a_gap(entries: list[_Entry], deck: Deck | None) -> None:
    """Unless the numbers are all alike, as in Markdown, or are the cards' own: `17. The Star`."""
    cards = (card_if_any(entry.text, deck) for entry in entries)
    own = all(c and c.card.value == e.number for c, e in zip(cards, entries, strict=True))
    if own or len({entry.number for entry in entries}) == 1:
        return
    for before, entry in pairwise(entries):
        if entry.number != before.number + 1:
            doubt = f"number {entry.number} comes after {before.number} (line {entry.line}), "
            doubt += "so a card may be missing or out of place"
            as_listed = choosing("2", "take the cards as listed")
            raise in_doubt("numbers-out-of-order", doubt, "put the numbers in order", as_listed)
