"""What a deck is made of: its ranks, its suits and its words for them."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from cardwright.cards.traits import Traits
from cardwright.cards.words import fold, unaccented


class Extra(NamedTuple):
    """A card outside any suit."""

    name: str
    code: str
    value: int | None
    colour: str | None
    copies: int


class Described(NamedTuple):
    """More about one card. A name that the deck has no other use for is a card of its own."""

    name: str
    copies: int | None  # None leaves them as they are, or means one
    traits: Traits


class DeckSpec(NamedTuple):
    """What a deck file says. A list that it leaves out is empty."""

    name: str
    about: str
    ranks: tuple[str, ...]
    suits: tuple[str, ...]
    rank_codes: tuple[str, ...]
    suit_codes: tuple[str, ...]
    values: tuple[int, ...]
    colours: tuple[str, ...]
    symbols: tuple[str, ...]
    copies: int
    extras: tuple[Extra, ...]
    rank_word: str
    suit_word: str
    card_name: str
    other_names: tuple[tuple[str, str], ...] = ()  # folded, each with the name that it stands for
    cards: tuple[Described, ...] = ()

    def name_of(self, rank: int, suit: int) -> str:
        words = {"{rank}": self.ranks[rank], "{suit}": self.suits[suit]}
        return re.sub(r"\{rank\}|\{suit\}", lambda match: words[match[0]], self.card_name)

    def code_of(self, rank: int, suit: int) -> str:
        """The short name, or nothing if the deck has none."""
        coded = self.rank_codes and self.suit_codes
        return self.rank_codes[rank] + self.suit_codes[suit] if coded else ""

    @property
    def rank_index(self) -> dict[str, int]:
        """Each way to write a rank, folded."""
        return self.other_words(self.ranks) | self.own_rank_index

    @property
    def own_rank_index(self) -> dict[str, int]:
        """The same, without the ranks' other names."""
        numbers = [str(v) if self.values.count(v) == 1 else "" for v in self.values]
        tens = ["t" if code == "10" else "" for code in self.rank_codes]
        return _index(numbers, tens, self.rank_codes, self.ranks)

    @property
    def suit_index(self) -> dict[str, int]:
        """Each way to write a suit, folded."""
        singular = [suit.removesuffix("s") for suit in self.suits]
        return self.other_words(self.suits) | _index(
            singular, self.symbols, self.suit_codes, self.suits
        )

    def other_words(self, words: Iterable[str]) -> dict[str, int]:
        """The other names of these ranks or suits, and their spellings with no accents."""
        index = _index(words)
        others = {other: index[name] for other, name in self.other_names if name in index}
        plain = [(unaccented(word), n) for word, n in (index | others).items()]
        meanings = Counter(word for word, _ in set(plain))
        return {word: n for word, n in plain if meanings[word] == 1 and word not in index} | others


def _index(*lists: Iterable[str]) -> dict[str, int]:
    """Later lists win."""
    return {fold(word): n for words in lists for n, word in enumerate(words) if word}
