"""What a cell may hold: a card, a name of the user's own, or a whole number."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from cardwright.cards.card import Laid, labelled, numbered
from cardwright.cards.deck import Deck, layout
from cardwright.errors import CardwrightError, UnreadableError, quoted
from cardwright.formats.loose import (
    card_if_any,
    cards_if_any,
    is_extra,
    is_rank,
    is_whole,
    kind_of,
    paired,
    suit_in,
)
from cardwright.formats.notation import read_card
from cardwright.formats.slips import is_a_slip, may_be_cards
from cardwright.formats.spellings import decks_to_try
from cardwright.formats.titles import mentions_a_card, without_comments

_WEIGHED = 30  # different names
_LONGEST_NAME = 200
_WHOLE = re.compile(r"[#x×]? ?([0-9]{1,100})(?:[.,]0*|[):]| ?[x×])?", re.IGNORECASE)
_IN_QUOTES = re.compile(r'~?"(?!.*"[\s,;]+~?").+"')
# A count, a numbering or further cells, where there should be only a name.
_MORE_THAN_A_NAME = re.compile(
    r"^[0-9]+[x×.):]?\s|^[{<]|[,;|]\S|\t|, [0-9]+$"
    r"|\s[(\[]?(?:[x×][0-9]+|[0-9]+[x×]|[0-9]+ cop(?:y|ies))[)\]]?$"
)
_A_SUITS_CARDS = re.compile(r"[♠♥♦♣]|^(?:[SHDC]|Spades|Hearts|Diamonds|Clubs):? +[AKQJT0-9]+\b")


def whole_number(text: str) -> int | None:
    """`3`, or as it is written for a count or a place: `3x`, `#3`, `3.`, `3.0`."""
    found = _WHOLE.fullmatch(text)
    return int(found[1]) if found else None


def card_in(text: str, deck: Deck | None) -> Laid | None:
    """A cell may end in a comment, or have the apostrophe that keeps `=1+1` from being a sum."""
    if deck is None and len(text) < 20 and text.isascii() and text.isdecimal():
        return Laid(numbered(int(text)), True)
    in_quotes = _IN_QUOTES.fullmatch(text)
    laid = None if in_quotes else card_if_any(text, deck)
    if not (laid or in_quotes):
        laid = card_if_any(without_comments(text).removeprefix("'"), deck)
    label = None if laid else label_in(text)
    if label and deck and label.card in layout(deck).own:
        return Laid(layout(deck).own[label.card], label.up)
    return label if in_quotes else laid


def label_in(text: str) -> Laid | None:
    name = text.removeprefix("~")
    if _IN_QUOTES.fullmatch(name):
        name = name[1:-1]
    name = " ".join(name.split())
    if not name or not name.isprintable():
        return None
    return Laid(labelled(name), not text.startswith("~"))


def card_with_suit(text: str, suit: str, deck: Deck | None) -> Laid | None:
    """The card in a row that has a cell for its suit. A joker may stand in either cell."""
    laid, suit = card_in(text, deck), without_comments(suit).strip()
    if laid and is_whole(laid):
        other = paired(laid.card.rank, suit, deck) if laid.card.rank else None
        return laid if other is None or other.card == laid.card else None
    return card_if_any(suit, deck) if is_extra(suit, deck) else paired(text, suit, deck)


def why_no_card(text: str, suit: str | None, deck: Deck | None, where: str) -> CardwrightError:
    if not text or suit == "" and card_in(text, deck):
        what = f"{quoted(text)} has no suit" if text else "there is no card"
        return UnreadableError("empty-cell", "{what} ({where})", what=what, where=where)
    if not suit or " " in text and not is_rank(text, deck):
        try:
            read_card(text, deck, where)
        except CardwrightError as error:
            return error
    name = next(decks_to_try(deck)).deck.name
    template = "the {deck} deck has no card {rank:quoted} of the suit {suit:quoted} ({where})"
    return UnreadableError(
        "cell-not-in-deck", template, deck=name, rank=text, suit=suit, where=where
    )


def are_names(cells: Iterable[str]) -> bool:
    """Whether these are the names of the user's own cards, and not playing cards with slips.

    Plain words must outweigh the rest. `King` and `The Fool` weigh little, since any game may have
    them, while `QH` settles that these are playing cards.
    """
    weights = list(map(_weight, islice(dict.fromkeys(filter(None, cells)), _WEIGHED)))
    return sum(weights) > 0


@lru_cache(maxsize=256)
def _weight(text: str) -> float:
    """How much one cell speaks for names, or against them."""
    if len(text) > _LONGEST_NAME:
        return -1
    cards = cards_if_any(text, None, _LONGEST_NAME)
    worded = re.search(r"[^\W\d]{3}|[^\W\d\x00-\u024f]", text)
    if len(cards) > 2 or (cards[1:] or not worded) and "suited" in map(kind_of, cards):
        return -_WEIGHED
    if _MORE_THAN_A_NAME.search(text) or _A_SUITS_CARDS.search(text) or mentions_a_card(text, None):
        return -1
    if cards or is_rank(text, None) or suit_in(text, None):
        return -0.25 if worded and not _IN_QUOTES.fullmatch(text) else -1
    if is_a_slip(text, None) or may_be_cards(text, None):
        return -0.5
    return 1 if len(text) > 1 and any(map(str.isalpha, text)) or worded else -1
