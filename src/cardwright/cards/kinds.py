"""Words for cards: the names, ranks, suits, colours and tags that some cards answer to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from cardwright.cards.card import Card, face_of
from cardwright.cards.deck import Deck, layout
from cardwright.cards.words import fold, unaccented
from cardwright.errors import AmbiguousError, UnreadableError, did_you_mean, listed, quoted

# How a singular ends, and what its plural has instead.
_ENDINGS = [("", "s"), ("y", "ies"), ("f", "ves"), ("fe", "ves")]
_ENDINGS += [(end, end + "es") for end in ("s", "x", "z", "ch", "sh", "o")]
_PRINTED = {"name", "rank", "suit"}
_MOST_LISTED = 12

Meanings = dict[str, set[Card]]  # by what the word is of them: "name", "suit", "tag" or the like


class Kinds:
    """`"tag: land"` or `"name: land"` says which meaning of a word is wanted."""

    def __init__(self, cards: Iterable[Card]) -> None:
        self._by_word = defaultdict[str, Meanings](lambda: defaultdict(set))
        self._by_code: dict[str, Card] = {}  # `AC` has no plural, or that would be `aces`
        for card in cards:
            self._by_code[fold(str(card))] = card
            for part, word in _words_for(card):
                self._by_word[_plain(word)][part].add(card)
        self._called: dict[str, set[Card]] = {}

    def meanings(self, word: str) -> Meanings:
        """Singular or plural. Of two names, or two tags, the one spelt just so is meant."""
        word = _plain(word)
        found = Meanings()
        for spelling in dict.fromkeys([word.replace("_", " "), word]):
            for form in [*_other_forms(spelling), spelling]:
                found |= self._by_word.get(form, {})
        if word in self._by_code and (not found or word[0].isdecimal() and word[-1] == "s"):
            return found | {"name": {self._by_code[word]}}  # `10s` may be the tens, or one card
        part, colon, rest = word.partition(":")
        if found or not colon:
            return found
        found, part = self.meanings(rest), part.strip()
        if part == "tag" and part not in found:  # a column of words gives tags too
            return {each: found[each] for each in found.keys() - _PRINTED}
        return {part: found[part]} if part in found else {}

    def cards_called(self, word: str) -> set[Card]:
        """Refuses a word with no meaning, or with two."""
        if word in self._called:
            return self._called[word]
        meanings = self.meanings(word)
        if not meanings:
            template = "no card answers to {word:quoted}"
            raise UnreadableError("no-card-answers", template, hint=self.hint(word), word=word)
        first, *others = meanings.values()
        if any(other != first for other in others):
            raise AmbiguousError(
                "word-with-two-meanings",
                "{word:quoted} is the {parts:and} of different cards; write {ways:quoted or}",
                word=word,
                parts=sorted(meanings),
                ways=[f'"{part}: {word}"' for part in sorted(meanings)],
            )
        return self._called.setdefault(word, first)

    def hint(self, word: str) -> str:
        """For a word with no meaning."""
        words = [each for each in self._by_word if len(each) > 1]
        close = did_you_mean(word, words)
        if len(words) > _MOST_LISTED:
            words = [each for each in words if self._by_word[each].keys() - _PRINTED]
        if close or not 0 < len(words) <= _MOST_LISTED:
            return close
        besides = "besides its names, ranks and suits, " * (len(self._by_word) > _MOST_LISTED)
        return f"{besides}the deck has {listed(map(quoted, sorted(words)))}"


@lru_cache(maxsize=32)
def kinds_of(deck: Deck) -> Kinds:
    return Kinds(layout(deck).faces)


def _other_forms(word: str) -> Iterator[str]:
    """The likeliest comes last. A single letter has no plural, or `as` would be the aces."""
    for one, many in reversed(_ENDINGS):
        forms = [(word, word.removesuffix(one) + many)] if word.endswith(one) else []
        forms += [(word.removesuffix(many) + one, word)] if word.endswith(many) else []
        for singular, plural in forms:
            if (len(singular) > 1 or singular.isdecimal()) and not plural.endswith("ss"):
                yield plural if singular == word else singular


def _plain(word: str) -> str:
    return " ".join(unaccented(fold(word)).replace("’", "'").split())


def _words_for(card: Card) -> Iterator[tuple[str, str]]:
    face = face_of(card)
    if face.kind != "rank":
        yield "name", fold(card.name)
    if face.deck and face.rank:
        yield from (("rank", word) for word in _spellings(face.deck)["rank", face.rank])
    if face.deck and face.suit:
        yield from (("suit", word) for word in _spellings(face.deck)["suit", face.suit])
    if face.colour:
        yield "colour", face.colour
    yield from face.traits.words()


@lru_cache(maxsize=32)
def _spellings(deck: Deck) -> dict[tuple[str, str], list[str]]:
    design, found = layout(deck).design, defaultdict(list)
    for word, rank in design.rank_index.items():
        if not (word.isdecimal() and design.rank_codes and word not in design.rank_codes):
            found["rank", design.ranks[rank]].append(word)
    for word, suit in design.suit_index.items():
        found["suit", design.suits[suit]].append(word)
    return found
