"""Decks and named stacks, read from the package's data files."""

import os
import tomllib
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from cardwright.cards.card import Card, Face, face_of, make_card
from cardwright.cards.words import fold
from cardwright.errors import UnreadableError, did_you_mean, listed, quoted, with_hint

_DATA = os.path.join(os.path.dirname(__file__), "data")


class Deck:
    """Every rank in every suit. Ids run through the ranks of the first suit, then the next."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.name: str = data["name"]
        self.ranks: tuple[str, ...] = tuple(data["ranks"])
        self.suits: tuple[str, ...] = tuple(data["suits"])
        self.rank_word: str = data.get("rank_word", "rank")
        self.suit_word: str = data.get("suit_word", "suit")
        self.rank_codes: tuple[str, ...] = tuple(data.get("rank_codes", ()))
        self.suit_codes: tuple[str, ...] = tuple(data.get("suit_codes", ()))
        self.symbols: tuple[str, ...] = tuple(data.get("symbols", ()))
        self.colours: tuple[str, ...] = tuple(data.get("colours", ()))
        self.cards = tuple(map(make_card, self._faces()))

    def card(self, rank: int, suit: int) -> Card:
        """The card with these places in the lists of ranks and suits."""
        return self.cards[suit * len(self.ranks) + rank]

    def by_rank(self, card: Card) -> tuple[int, int]:
        """A sort key: rank, with ties broken by suit."""
        suit, rank = self.by_suit(card)
        return rank, suit

    def by_suit(self, card: Card) -> tuple[int, int]:
        """A sort key: suit, with ties broken by rank. This is the order of the ids."""
        return divmod(self._ids[card], len(self.ranks))

    @cached_property
    def bare_ranks(self) -> tuple[Card, ...]:
        """The ranks as cards without a suit."""
        return tuple(
            make_card(Face("rank", code, rank, rank, value=value))
            for value, (code, rank) in enumerate(zip(self.rank_codes, self.ranks, strict=False), 1)
        )

    @cached_property
    def names(self) -> dict[str, Card]:
        """Each card under its folded long names: `ten of hearts`, `10 of hearts`."""
        names = {fold(card.name): card for card in self.cards}
        for card in self.cards:
            face = face_of(card)
            rank = self.by_rank(card)[0]
            short = self.rank_codes[rank] if self.rank_codes else face.value
            names.setdefault(fold(f"{short} of {face.suit}"), card)
        return names

    @cached_property
    def _ids(self) -> dict[Card, int]:
        return {card: number for number, card in enumerate(self.cards)}

    def _faces(self) -> Iterator[Face]:
        lettered = bool(self.rank_codes and self.suit_codes)
        for s, suit in enumerate(self.suits):
            for r, rank in enumerate(self.ranks):
                name = f"{rank} of {suit}"
                yield Face(
                    "suited",
                    self.rank_codes[r] + self.suit_codes[s] if lettered else name,
                    name,
                    rank,
                    suit,
                    colour=self.colours[s] if self.colours else None,
                    value=r + 1,
                    id=s * len(self.ranks) + r,
                    deck=self.name,
                    lettered=lettered,
                    symbol=self.rank_codes[r] + self.symbols[s] if self.symbols else None,
                )


@cache
def deck_names() -> tuple[str, ...]:
    """The built-in decks, the standard one first."""
    files = os.listdir(os.path.join(_DATA, "decks"))
    names = (file.removesuffix(".toml") for file in files if file.endswith(".toml"))
    return tuple(sorted(names, key=lambda name: (name != "standard", name)))


def deck_named(name: str) -> Deck:
    """The built-in deck with this name."""
    folded = fold(str(name))
    if folded not in deck_names():
        hint = did_you_mean(folded, deck_names()) or f"the decks are {listed(deck_names())}"
        raise UnreadableError(with_hint(f"there is no deck called {quoted(name)}", hint))
    return _built_in(folded)


@cache
def stacks() -> dict[str, dict[str, str]]:
    """Each named stack's `about` and `cards`."""
    return _load("stacks.toml")


@cache
def _built_in(name: str) -> Deck:
    return Deck(_load("decks", name + ".toml"))


def _load(*path: str) -> dict[str, Any]:
    with open(os.path.join(_DATA, *path), "rb") as file:
        return tomllib.load(file)
