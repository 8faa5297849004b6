"""Text that is no card, but was probably meant for one. It must not pass for a title or a note."""

import re
from collections.abc import Iterable
from itertools import pairwise

from cardwright.cards.deck import Deck, layout, stacks
from cardwright.cards.words import fold
from cardwright.errors import did_you_mean
from cardwright.formats.loose import card_if_any, paired, suit_in
from cardwright.formats.spellings import Spellings, decks_to_try, slip_for

_WORD = re.compile(r"(?:[^\W_]|['’])+|[♠♥♦♣]")
_LONGEST = 30  # characters in a word


def is_a_slip(text: str, deck: Deck | None) -> bool:
    """Whether the whole text is nearly one card."""
    if slip_for(text, deck) or re.fullmatch(r"(10|[2-9AKQJ])[^\W\d]", text):
        return True
    names = [card.name for each in decks_to_try(deck) for card in layout(each.deck).faces]
    return bool(did_you_mean(text, [*names, *stacks()], closeness=0.8))


def may_be_cards(line: str, deck: Deck | None) -> bool:
    """A wider net, for a line that would be dropped: `Qeen Harts (top)`, `1OH first`, `QHH KDD`."""
    words = [word for word in _WORD.findall(line) if fold(word) not in ("of", "the")]
    for each in decks_to_try(deck):
        for one, other in pairwise(map(fold, words)):
            if _is_nearly_a_pair(one, other, each) or _is_nearly_a_pair(other, one, each):
                return True
    if any(re.search(r"\d", word) and slip_for(word, deck) for word in words):
        return True
    return bool(words) and all(_is_nearly_a_card(word, deck) for word in words)


def _is_nearly_a_pair(rank: str, suit: str, deck: Spellings) -> bool:
    if rank in deck.rank_index:
        return _is_misspelt(suit, deck.suit_index)
    near_a_suit = suit in deck.suit_index or _is_misspelt(suit, deck.suit_index)
    return near_a_suit and _is_misspelt(rank, deck.rank_index)


def _is_nearly_a_card(word: str, deck: Deck | None) -> bool:
    first, key = next(decks_to_try(deck)), fold(word)
    if word.isdecimal() or len(word) > _LONGEST or _is_a_plural(key, first.rank_index):
        return False
    if card_if_any(word, deck) or suit_in(word, deck) or is_a_slip(word, deck):
        return True
    if _is_misspelt(key, [*first.rank_index, *first.suit_index]):
        return True
    for at in range(len(word)):
        before, after = word[:at], word[at + 1 :]
        if any(laid.card.suit for laid in first.word(before + after) or ()):  # `QHH`
            return True
        if paired(before, key[at:].removeprefix("of"), deck):  # `QHearts`
            return True
    return False


def _is_misspelt(word: str, known: Iterable[str]) -> bool:
    """A slip seldom changes the first letter, while `night` and `chart` are words."""
    alike = [each for each in known if len(each) > 2 and each[0] == word[0]]
    if word in alike or _is_a_plural(word, alike):
        return False
    jumbled = any(sorted(word) == sorted(each) for each in alike)
    return jumbled or bool(did_you_mean(word, alike, closeness=0.75))


def _is_a_plural(word: str, known: Iterable[str]) -> bool:
    """`Aces` and `Sixes` are titles."""
    return any(word in (f"{each}s", f"{each}es") for each in known if len(each) > 2)
