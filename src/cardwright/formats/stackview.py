"""StackView's files: for each card a line with its stack number, and a line with the card."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from cardwright import limits
from cardwright.cards.card import Laid
from cardwright.cards.deck import deck_named
from cardwright.errors import UnreadableError, quoted
from cardwright.formats.asked import Asked
from cardwright.formats.loose import is_whole
from cardwright.formats.notation import read_card, without_quotes

BACK_DESIGN = re.compile(r'^[ \t"]*BackDesign\s*=', re.MULTILINE | re.IGNORECASE)
_CARDS = 52


def stackview_cards(text: str, asked: Asked) -> list[Laid]:
    """The order of the lines is the order, whatever the stack numbers are."""
    cards: list[Laid] = []
    for line, card in _lines_with_cards(text):
        limits.check(len(cards) + 1, asked.limit, "cards")
        cards.append(without_quotes(read_card(card, asked.deck, f"line {line}"), asked.deck))
    whole = len(cards) == _CARDS and is_whole(cards[-1])  # `10D` may have been cut to `10`
    if not whole and not BACK_DESIGN.search(text):
        raise UnreadableError(
            "stackview-cut-short",
            "the StackView file is cut short: it ends after {count:counted card}, with no "
            "`BackDesign=` line; if no card is missing, add that line",
            count=len(cards),
        )
    return cards


def _lines_with_cards(text: str) -> Iterator[tuple[int, str]]:
    lines = (pair for pair in zip(count(1), map(str.strip, text.splitlines())) if pair[1])
    for number, line in lines:
        if BACK_DESIGN.match(line):
            after = next(lines, None)
            if after:
                template = "line {line} comes after the `BackDesign=` line"
                raise UnreadableError("stackview-goes-on", template, line=after[0])
            return
        if not line.strip('"').isdecimal():
            template = "line {line} should hold a stack number, not {text:quoted}"
            raise UnreadableError("stackview-has-no-number", template, line=number, text=line)
        at, card = next(lines, (number, "BackDesign="))
        if BACK_DESIGN.match(card):
            template = "the stack number on line {line} has no card after it"
            raise UnreadableError("stackview-has-no-card", template, line=number)
        yield at, card


def stackview_text(names: Sequence[str]) -> str:
    pairs = "".join(f"{n}\r\n{name}\r\n" for n, name in enumerate(names, 1))
    return pairs + "BackDesign=BicycleRiderRed\r\n"


def unfit_for_stackview(cards: Sequence[Laid]) -> str | None:
    """Why StackView itself would not open a file of these cards, if it would not."""
    standard = set(deck_named("standard").cards)
    reasons = [f"it needs {_CARDS} cards, not {len(cards):,}"] * (len(cards) != _CARDS)
    other = next((card for card, _ in cards if card not in standard), None)
    if other:
        reasons.append(f"it has no card {quoted(other)}")
    down = next((laid for laid in cards if not laid.up), None)
    if down:
        reasons.append(f"it needs every card face up, unlike {quoted(down)}")
    return f"StackView will not open this file: {'; '.join(reasons)}" if reasons else None
