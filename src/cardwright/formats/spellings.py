"""What one word or name may mean: `AS`, `s10`, `A♠`, `🂡`, `AsKd`, `17`, `Q`, `The Fool`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, lru_cache

from cardwright import limits
from cardwright.cards.card import Card, Laid, face_of, numbered
from cardwright.cards.deck import Deck, deck_named, deck_names, layout, stacks
from cardwright.cards.words import fold, unaccented
from cardwright.errors import did_you_mean, quoted
from cardwright.formats.tokens import Phrase, phrase_of, tokens_in

SAME_MARK = str.maketrans("♤♡♢♧❤−–", "♠♥♦♣♥--", "\ufe0e\ufe0f")

_NUMBER = re.compile(r"[-+]?(?:[0-9]+|[0-9]*\.[0-9]+)(?:[eE][-+][0-9]{1,2})?")
_TENS = ("T", "0")
_LOOKALIKES = str.maketrans("OoIl", "0011")

# Unicode's rows of card pictures, by suit symbol. Each has a knight between jack and queen.
_PICTURE_ROWS = {"♠": 0x1F0A0, "♥": 0x1F0B0, "♦": 0x1F0C0, "♣": 0x1F0D0}
_PICTURE_RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "C", "Q", "K")
_JOKER_PICTURES = "\U0001f0cf\U0001f0df\U0001f0bf"


class Spellings:
    """Every way to write each card of one deck. Get it from `spellings`."""

    def __init__(self, deck: Deck, with_other_names: bool) -> None:
        self.deck, self._layout, self._with_other_names = deck, layout(deck), with_other_names
        self._design = self._layout.design
        self.rank_index, self.suit_index = self._design.rank_index, self._design.suit_index

    def word(self, word: str) -> list[Laid] | None:
        """The cards that one word stands for, or None if it stands for none."""
        word = word.translate(SAME_MARK)
        if _NUMBER.fullmatch(word):
            limits.check(len(word.lstrip("+-")), limits.DIGITS + 1, "digits in a number")
            whole = word.lstrip("+-").isdecimal()
            return [Laid(numbered(int(word) if whole else Decimal(word)), True)]
        for short in self._short:
            laid = short.get(word)
            if laid:
                return [laid]
        card = self.names.get((fold(word),))
        if card:
            return [Laid(card, True)]
        return next(filter(None, (self._run_together(word, short) for short in self._short)), None)

    @cached_property
    def names(self) -> dict[Phrase, Card]:
        """Each card and bare rank under its long names: `ten of hearts`, `10 of hearts`, `ten`."""
        return self.other_names | self._own_names if self._with_other_names else self._own_names

    @cached_property
    def _own_names(self) -> dict[Phrase, Card]:
        return {phrase_of(tokens_in(name)): card for name, card in self._names()}

    @cached_property
    def other_names(self) -> dict[Phrase, Card]:
        """Those in the deck's file, and each name with no accents or with a `The` less or more."""
        design, by_name = self._design, {fold(card.name): card for card in self._layout.faces}
        given = [(other, by_name[name]) for other, name in design.other_names if name in by_name]
        for word, s in design.other_words(design.suits).items():
            given += self._in_suit(word, s, self.rank_index)
        ranks = design.other_words(design.ranks)
        for s, suit in enumerate(design.suits):
            given += self._in_suit(suit, s, ranks)
        given += ((word, self._layout.bare_ranks[rank]) for word, rank in ranks.items())
        found: dict[Phrase, set[Card]] = {}
        for name, card in [*given, *((card.name, card) for card in self._layout.extras)]:
            bare = fold(name).removeprefix("the ")
            for form in {bare, f"the {bare}"} if card.rank is None else {fold(name)}:
                for spelt in {form, unaccented(form)}:
                    found.setdefault(phrase_of(tokens_in(spelt)), set()).add(card)
        return {
            name: cards.pop()
            for name, cards in found.items()
            if len(cards) == 1 and name not in self._own_names
        }

    @cached_property
    def lengths(self) -> dict[str, list[int]]:
        """For each first word, the lengths of the names that go on from it, longest first."""
        lengths: dict[str, set[int]] = {}
        for name in self.names:
            if len(name) > 1:
                lengths.setdefault(name[0], set()).add(len(name))
        return {word: sorted(found, reverse=True) for word, found in lengths.items()}

    def _names(self) -> Iterator[tuple[str, Card]]:
        """Later ones win."""
        ranks = self._design.own_rank_index
        for word, rank in ranks.items():
            if not word.lstrip("-").isdecimal():
                yield word, self._layout.bare_ranks[rank]
        for s, suit in enumerate(self._design.suits):
            yield from self._in_suit(suit, s, ranks)
        for card in self._layout.extras:
            yield str(card), card
            if fold(card.name) == "joker":
                yield from ((picture, card) for picture in _JOKER_PICTURES)
        worded = (card for card in self._layout.faces if face_of(card).kind != "number")
        yield from ((card.name, card) for card in worded)

    def _in_suit(self, suit: str, s: int, ranks: dict[str, int]) -> Iterator[tuple[str, Card]]:
        codes = self._design.rank_codes
        for word, rank in ranks.items():
            if word.lstrip("-").isdecimal() and codes and word not in codes:
                continue  # `1 of Spades` and `11 of Spades` are likelier to be slips
            card = self._layout.card(rank, s)
            yield f"{word} of {suit}", card
            yield self._design.card_name.replace("{rank}", word).replace("{suit}", suit), card

    @cached_property
    def _short(self) -> tuple[dict[str, Laid], dict[str, Laid]]:
        """Every short spelling: those with the rank first, then those with the suit first."""
        rank_first: dict[str, Laid] = {}
        suit_first: dict[str, Laid] = {}
        design, codes = self._design, self._design.rank_codes
        for s in range(len(design.suits)):
            marks = [(symbol.translate(SAME_MARK), True) for symbol in design.symbols[s : s + 1]]
            for letter in design.suit_codes[s : s + 1]:
                marks += [(letter.lower(), False), (letter, True)]
            for r, code in enumerate(codes):
                card = self._layout.card(r, s)
                for rank in (code, *(t for t in _TENS if code == "10" and t not in codes)):
                    for written in (rank, rank.lower(), rank.title()):
                        for mark, up in marks:
                            rank_first[written + mark] = suit_first[mark + written] = Laid(card, up)
                if marks and marks[0][0] in _PICTURE_ROWS and code in _PICTURE_RANKS:
                    picture = _PICTURE_ROWS[marks[0][0]] + 1 + _PICTURE_RANKS.index(code)
                    rank_first[chr(picture)] = Laid(card, True)
        return rank_first, suit_first

    @staticmethod
    def _run_together(word: str, short: dict[str, Laid]) -> list[Laid] | None:
        """Cut a word such as `AsKd` into cards, all spelt the same way round."""
        cards, start = [], 0
        while start < len(word):
            for end in (start + 3, start + 2, start + 1):
                laid = short.get(word[start:end])
                if laid:
                    break
            else:
                return None
            cards.append(laid)
            start = end
        return cards


spellings = lru_cache(maxsize=32)(Spellings)


def decks_to_try(deck: Deck | None, other_names: bool = False) -> Iterator[Spellings]:
    """The given deck, or with none every built-in one, the standard deck first."""
    if deck is not None:
        return iter([spellings(deck, True)])
    return (spellings(deck_named(name), other_names) for name in deck_names())


def slip_for(text: str, deck: Deck | None) -> Card | None:
    """The card that a word would be, but for a slip of one character."""
    first = next(decks_to_try(deck))
    for guess in (text.translate(_LOOKALIKES), text.rstrip(".:"), re.sub("^1(?=\\D)", "A", text)):
        if guess != text and (cards := first.word(guess)) and len(cards) == 1:
            return cards[0].card
    return None


def lacks_a_suit(rank: str, deck: Deck) -> str:
    """What to say of a rank alone, where a whole card is needed."""
    design = layout(deck).design
    example = design.name_of(design.rank_index[fold(rank)], 0)
    give = f"give the {design.suit_word} too, as in {quoted(example)}"
    return f"that is only a {design.rank_word}, so {give}"


def likely_meaning(text: str, deck: Deck | None) -> str:
    """A hint at what an unreadable card was meant to be."""
    first, *others = decks_to_try(deck)
    if fold(text) in ("card", "rank", "suit"):
        return "a table needs a header with `card`, or with both `rank` and `suit`"
    if "..." in text or "…" in text:
        return "a range has two dots, as in `1..5`"
    ends = re.fullmatch(r"(\w+)[-–](\w+)", text)
    if ends and all(map(first.word, ends.groups())):
        return f"for a range, write {quoted('..'.join(ends.groups()))}"
    if re.fullmatch("[0-9]+[.):]", text):
        return "it looks like the numbering of a list; here, give the cards without their numbers"
    known = (each.other_names.get(phrase_of(tokens_in(text))) for each in others)
    meant = slip_for(text, deck) or next(filter(None, known), None)
    if meant:
        return f"did you mean {quoted(meant)}?"
    for each in others:
        if fold(text) in each.rank_index and not text.isdecimal():
            return lacks_a_suit(text, each.deck)
    decks = [each.deck for each in (first, *others)]
    if " of " in fold(text) and first.deck.ranks:
        return _long_name_meaning(text, decks)
    extras = (card.name for each in decks for card in (*layout(each).extras, *layout(each).named))
    close = did_you_mean(text, [*stacks(), *deck_names(), first.deck.name, *extras])
    if close:
        return close
    if not first.deck.ranks:
        return f"the deck {quoted(first.deck.name)} has no such card"
    last = layout(first.deck).card(len(first.deck.ranks) - 1, len(first.deck.suits) - 1)
    if fold(text) in first.suit_index:
        return f"that is a suit alone; a card is written like {quoted(last)}"
    lacks = "" if deck is None else f"the deck {quoted(deck.name)} has no such card; "
    if lacks and next(decks_to_try(None)).word(text):
        lacks += "choose the deck `standard`, or "
    examples = f"{quoted(last)} or {quoted(first.deck.cards[0].name)}"
    rest = f"ranks like {quoted(last.rank)}, numbers, or labels in quotes"
    return f"{lacks}write cards like {examples}, {rest}"


def _long_name_meaning(text: str, decks: list[Deck]) -> str:
    rank, _, suit = fold(text).partition(" of ")
    suits = {fold(each) for deck in decks for each in deck.suits}
    names = [card.name for deck in decks for card in layout(deck).faces]
    close = did_you_mean(text, names)
    if close and (did_you_mean(suit, suits) or len(suit) < 4):
        return close
    for deck in decks:
        if suit in map(fold, deck.suits):
            return f"the {deck.name} deck has no {layout(deck).design.rank_word} {quoted(rank)}"
    return f"the {decks[0].name} deck has no {layout(decks[0]).design.suit_word} {quoted(suit)}"
