"""What one word may mean: `AS`, `s10`, `A♠`, `🂡`, `AsKd`, `17`, `Q`."""

import re
from decimal import Decimal
from functools import cache

from cardwright import limits
from cardwright.cards.card import Laid, numbered
from cardwright.cards.deck import Deck, deck_named, deck_names, stacks
from cardwright.cards.words import fold
from cardwright.errors import did_you_mean, quoted

_NUMBER = re.compile(r"[-+]?(?:[0-9]+|[0-9]*\.[0-9]+)")
_TENS = ("T", "0")
_SAME_MARK = str.maketrans("♤♡♢♧❤−–", "♠♥♦♣♥--", "\ufe0e\ufe0f")
_LOOKALIKES = str.maketrans("OoIl", "0011")

# Unicode's rows of card pictures, by suit symbol. Each has a knight between jack and queen.
_PICTURE_ROWS = {"♠": 0x1F0A0, "♥": 0x1F0B0, "♦": 0x1F0C0, "♣": 0x1F0D0}
_PICTURE_RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "C", "Q", "K")


def read_word(word: str, deck: Deck) -> list[Laid] | None:
    """The cards that one word stands for, or None if it stands for none."""
    word = word.translate(_SAME_MARK)
    if _NUMBER.fullmatch(word):
        limits.check(len(word.lstrip("+-")), limits.DIGITS + 1, "digits in a number")
        return [Laid(numbered(Decimal(word) if "." in word else int(word)), True)]
    for spellings in _spellings(deck):
        if cards := _run_together(word, spellings):
            return cards
    bare = _bare_ranks(deck).get(fold(word))
    return None if bare is None else [bare]


def likely_meaning(text: str, deck: Deck, decks: list[Deck]) -> str:
    """A hint at what an unreadable card was meant to be."""
    if "..." in text or "…" in text:
        return "a range has two dots, as in `1..5`"
    ends = re.fullmatch(r"(\w+)[-–](\w+)", text)
    if ends and all(read_word(end, deck) for end in ends.groups()):
        return f"for a range, write {quoted('..'.join(ends.groups()))}"
    for guess in (text.translate(_LOOKALIKES), text.rstrip(".:"), re.sub("^1(?=\\D)", "A", text)):
        if guess != text and (cards := read_word(guess, deck)) and len(cards) == 1:
            return f"did you mean {quoted(cards[0].card)}?"
    if " of " in fold(text):
        return _long_name_meaning(text, decks)
    if close := did_you_mean(text, [*stacks(), *deck_names()]):
        return close
    if fold(text) in map(fold, (*deck.suit_codes, *deck.symbols, *deck.suits)):
        return f"that is a suit alone; a card is written like {quoted(deck.cards[-1])}"
    return f"write cards like {quoted(deck.cards[-1])} or {quoted(deck.cards[0].name)}, or numbers"


def _long_name_meaning(text: str, decks: list[Deck]) -> str:
    rank, _, suit = fold(text).partition(" of ")
    if close := did_you_mean(text, [card.name for deck in decks for card in deck.cards]):
        return close
    for deck in decks:
        if suit in map(fold, deck.suits):
            return f"the {deck.name} deck has no {deck.rank_word} {quoted(rank)}"
    return f"the {decks[0].name} deck has no {decks[0].suit_word} {quoted(suit)}"


def _run_together(word: str, spellings: dict[str, Laid]) -> list[Laid] | None:
    """Cut a word such as `AsKd` into cards, all spelt the same way round."""
    cards, start = [], 0
    while start < len(word):
        for end in (start + 3, start + 2, start + 1):
            if laid := spellings.get(word[start:end]):
                break
        else:
            return None
        cards.append(laid)
        start = end
    return cards


@cache
def _spellings(deck: Deck) -> tuple[dict[str, Laid], dict[str, Laid]]:
    """Every short spelling of every card: those with the rank first, then the suit first."""
    rank_first: dict[str, Laid] = {}
    suit_first: dict[str, Laid] = {}
    for s, letter in enumerate(deck.suit_codes):
        symbol = deck.symbols[s]
        for r, code in enumerate(deck.rank_codes):
            card = deck.card(r, s)
            for rank in (code, *(_TENS if code == "10" else ())):
                for written in (rank, rank.lower()):
                    for suit, up in ((letter, True), (letter.lower(), False), (symbol, True)):
                        rank_first[written + suit] = suit_first[suit + written] = Laid(card, up)
            picture = chr(_PICTURE_ROWS[symbol] + 1 + _PICTURE_RANKS.index(code))
            rank_first[picture] = Laid(card, True)
    return rank_first, suit_first


@cache
def _bare_ranks(deck: Deck) -> dict[str, Laid]:
    ranks = {}
    for card in deck.bare_ranks:
        for word in (str(card), card.name, *(["T"] if str(card) == "10" else [])):
            ranks[fold(word)] = Laid(card, True)
    return ranks


def decks_to_try(name: str | None) -> list[Deck]:
    """The named deck, or with no name every built-in one, the standard deck first."""
    return [deck_named(each) for each in (deck_names() if name is None else [name])]
