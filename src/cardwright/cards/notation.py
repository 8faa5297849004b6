"""Read a list of cards as people write it."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from numbers import Integral
from typing import NamedTuple

from cardwright import limits
from cardwright.cards.card import Card, Laid, face_of, labelled, numbered
from cardwright.cards.deck import deck_named, deck_names, stacks
from cardwright.cards.spellings import decks_to_try, likely_meaning, read_word
from cardwright.cards.words import fold
from cardwright.errors import (
    AmbiguousError,
    UnreadableError,
    WrongTypeError,
    did_you_mean,
    listed,
    quoted,
    with_hint,
)

_TOKEN = re.compile(
    r"""(?P<label>["“”„][^"“”\n]*["“”]|['‘’][^'‘’\n]*['‘’])
      | (?P<mark>~|\.\.(?!\.))
      | (?P<word>(?:[^\s,;~.\ufeff]|\.{3,}|\.(?!\.))+)""",
    re.VERBOSE,
)
_PASTED = re.compile(r"[\s\ufeff]*(?:\[.*\]|\(.*\))\s*", re.DOTALL)
_LIST_MARKS = str.maketrans(dict.fromkeys("[]()\"'“”‘’", " "))
_THOUSANDS = re.compile(r"(?<![^\s;.])[-+]?[0-9]{1,3}(?:,[0-9]{3})+(?![^\s;.])(?:\.[0-9]+)?")
_WHOLE_NUMBERS = re.compile(r"[-0-9\s]*")
_WHOLE_RANGE = re.compile(r"\s*(-?[0-9]{1,100})\s*\.\.\s*(-?[0-9]{1,100})\s*")


class BadCard(UnreadableError):
    """An unreadable card, with its place in the text so that a routine can mark it."""

    def __init__(self, problem: str, where: str, hint: str, start: int, end: int) -> None:
        super().__init__(with_hint(f"{problem} ({where})" if where else problem, hint))
        self.problem, self.hint, self.start, self.end = problem, hint, start, end


class _Token(NamedTuple):
    kind: str | None
    text: str
    start: int
    end: int


def read_cards(
    cards: str | Iterable[object], deck: str | None = None, limit: int = limits.CARDS_IN_A_PILE
) -> list[Laid]:
    """The cards in a text, or in a list that holds one card in each item."""
    if isinstance(cards, str):
        return _as_ranks(_Reader(cards, deck, limit).cards())
    if not isinstance(cards, Iterable) or isinstance(cards, bytes):
        raise WrongTypeError(f"cards come as a list or as text, not as {quoted(repr(cards))}")
    laid: list[Laid] = []
    for item in cards:
        limits.check(len(laid) + 1, limit, "cards")
        laid.append(read_card(item, deck, f"card {len(laid) + 1}"))
    return _as_ranks(laid)


def read_card(card: object, deck: str | None = None, where: str = "") -> Laid:
    """Exactly one card."""
    if isinstance(card, Laid):
        return card
    if isinstance(card, Card):
        return Laid(card, True)
    if isinstance(card, Integral) and not isinstance(card, bool):
        limits.check(int(card).bit_length() * 3 // 10, limits.DIGITS, "digits in a number")
        return Laid(numbered(int(card)), True)
    if isinstance(card, float | Decimal) and Decimal(card).is_finite():
        return Laid(numbered(Decimal(str(card))), True)
    place = f" ({where})" if where else ""
    if not isinstance(card, str):
        raise WrongTypeError(f"{quoted(repr(card))}{place} is not a card")
    cards = _Reader(card, deck, limits.CARDS_IN_A_PILE, where).cards()
    if len(cards) != 1:
        raise UnreadableError(f"{quoted(card)}{place} is {len(cards)} cards where one is needed")
    return cards[0]


def read_named(name: str) -> list[Card]:
    """The cards of a named deck or stack."""
    if cards := _named(fold(str(name))):
        return [card for card, _ in cards]
    known = [*deck_names(), *stacks()]
    hint = did_you_mean(str(name), known) or f"the names are {listed(known)}"
    raise UnreadableError(with_hint(f"there is no deck or stack called {quoted(name)}", hint))


def read_whole_numbers(text: str) -> range | list[int] | None:
    """A quick reading of a text that is one range or only whole numbers; otherwise None."""
    if ends := _WHOLE_RANGE.fullmatch(text):
        return _through(int(ends[1]), int(ends[2]))
    if "," in text:
        _refuse_thousands(text)
        text = text.replace(",", " ")
    if not _WHOLE_NUMBERS.fullmatch(text):
        return None
    try:
        numbers = list(map(int, text.split()))
    except ValueError:
        return None
    too_long = numbers and max(max(numbers), -min(numbers)) > 10**limits.DIGITS
    return None if too_long else numbers


class _Reader:
    """One pass over the words of a text."""

    def __init__(self, text: str, deck: str | None, limit: int, where: str | None = None) -> None:
        if _PASTED.fullmatch(text):
            text = text.translate(_LIST_MARKS)
        else:
            _refuse_thousands(text)
        self.text, self.limit, self.where = text, limit, where
        self.decks = decks_to_try(deck)
        self.tokens = [_Token(m.lastgroup, m[0], *m.span()) for m in _TOKEN.finditer(text)]
        self.at = 0
        self.read: list[Laid] = []

    def cards(self) -> list[Laid]:
        while self.at < len(self.tokens):
            first = self.at
            down = self._accept("~")
            cards = self._item()
            if self._accept(".."):
                self._accept("~")
                cards = self._range(cards, self._item(), first)
            limits.check(len(self.read) + len(cards), self.limit, "cards")
            self.read += [Laid(laid.card, False) for laid in cards] if down else cards
        return self.read

    def _accept(self, mark: str) -> bool:
        found = self._word(0) == mark
        self.at += found
        return found

    def _word(self, ahead: int) -> str:
        index = self.at + ahead
        return fold(self.tokens[index].text) if index < len(self.tokens) else ""

    def _item(self) -> list[Laid]:
        first = self.at
        if first == len(self.tokens):
            raise self._bad(first - 1, "{} needs a card after it")
        token = self.tokens[first]
        long_name = self._word(1) == "of"
        words = " ".join(filter(None, map(self._word, range(3 if long_name else 1))))
        self.at = min(first + (3 if long_name else 1), len(self.tokens))
        if token.kind == "label" and not long_name:
            label = " ".join(token.text[1:-1].split())
            if not label or not label.isprintable():
                raise self._bad(first, "{} is not a label", "a label needs printable text")
            return [Laid(labelled(label), True)]
        if long_name:
            found = [Laid(d.names[words], True) for d in self.decks if words in d.names][:1]
        else:
            found = read_word(token.text, self.decks[0]) or _named(words)
        if not found:
            written = " ".join(token.text for token in self.tokens[first : self.at])
            hint = likely_meaning(written, self.decks[0], self.decks)
            raise self._bad(first, "cannot read {} as a card", hint)
        return found

    def _range(self, start: list[Laid], end: list[Laid], first: int) -> list[Laid]:
        if len(start) == len(end) == 1:
            (one, up), (other, _) = start[0], end[0]
            cards = card_range(one, other, self.limit)
            if cards is not None:
                return [Laid(card, up) for card in cards]
        hint = "a range runs between two whole numbers, two ranks, or two cards of one suit"
        raise self._bad(first, "cannot read {} as a range", hint)

    def _bad(self, first: int, problem: str, hint: str = "") -> BadCard:
        start, end = self.tokens[first].start, self.tokens[self.at - 1].end
        where = self.where
        if where is None:
            where = _line_of(self.text, start) + f"card {len(self.read) + 1}"
        return BadCard(problem.format(quoted(self.text[start:end])), where, hint, start, end)


def card_range(one: Card, other: Card, limit: int) -> Iterable[Card] | None:
    """The cards from one to the other, either way, or None if they make no range."""
    a, b = face_of(one), face_of(other)
    if a.deck and a.id is not None and b.id is not None:
        same_suit = (a.deck, a.suit) == (b.deck, b.suit)
        return [deck_named(a.deck).cards[i] for i in _through(a.id, b.id)] if same_suit else None
    if b.deck or not isinstance(a.value, int) or not isinstance(b.value, int):
        return None
    if a.kind == b.kind == "number":
        limits.check(abs(a.value - b.value) + 1, limit, "cards")
        return map(numbered, _through(a.value, b.value))
    ranks = deck_named("standard").bare_ranks
    if one in ranks and other in ranks:
        return [ranks[value - 1] for value in _through(a.value, b.value)]
    return None


def _through(first: int, last: int) -> range:
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)


def _named(name: str) -> list[Laid]:
    if name in deck_names():
        return [Laid(card, True) for card in deck_named(name).cards]
    return read_cards(stacks()[name]["cards"]) if name in stacks() else []


def _as_ranks(cards: list[Laid]) -> list[Laid]:
    """Among bare ranks such as A and K, the numbers 2 to 10 are ranks too."""
    if not any(face_of(card).kind == "rank" for card, _ in cards):
        return cards
    ranks = {rank: rank for rank in deck_named("standard").bare_ranks}
    return [Laid(ranks.get(card, card), up) for card, up in cards]


def _line_of(text: str, offset: int) -> str:
    several = len(text.strip().splitlines()) > 1
    return f"line {len((text[:offset] + '.').splitlines())}, " if several else ""


def _refuse_thousands(text: str) -> None:
    for match in _grouped_numbers(text):
        word = match[0]
        raise AmbiguousError(
            f"{quoted(word)} ({_line_of(text, match.start())}character {match.start() + 1}) could "
            f"be one number or several; write {quoted(word.replace(',', ''))} for one, "
            "or put a space after each comma"
        )


def _grouped_numbers(text: str) -> Iterator[re.Match[str]]:
    """Words such as `1,000`. Alone, `100,200,300` is plainly a list."""
    for match in _THOUSANDS.finditer(text):
        if match[0] != text.strip() or not re.fullmatch(r"([1-9][0-9]{2},?)+", match[0]):
            yield match
