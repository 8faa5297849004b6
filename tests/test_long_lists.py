"""The quick ways with a long list, against the ordinary ones."""

import json
import random
import warnings

import pytest

from cardwright import CardwrightError, Deck, LimitError, Pile, limits, sort
from cardwright.formats import forms, long_lists, writing

CARDS = ["AS", "10h", "TD", "Q♠", "H7", "🂡"]
NAMES = ["Ace of Spades", "10 of hearts", "~Queen of Clubs", "7 of Clubs", "KD"]
OWN = Deck.parse('name="o"\nranks=["x"]\nsuits=["a"]\nextras=["Red", "Dragon", "Red Dragon"]')
VOCABULARIES = [
    CARDS,
    NAMES,
    ["The Sun", "~Death", "Wheel of Fortune", "Queen of Cups", "Baker of Slugs", "Joker"],
    *([*NAMES, odd] for odd in ("Ace", "of Clubs", "Q hearts", "AS KS", "Sun", "3. AS", "~", "5")),
    ["Red", "Dragon", "Red Dragon", "x of a"],
    ["Dragon", "Red Dragon", "x of a"],
    [str(number) for number in range(-5, 200)],
    *([*CARDS, odd] for odd in ("7", "K", "JK", "AsKd", "~AS", "AS..3S", "#", "of", "1OH")),
    *(["1", "2", "30", odd] for odd in ("007", "1.5", "-0", "+3", "1,000", "-", "A")),
]
LAYOUTS = [
    " ".join,
    ", ".join,
    "\n".join,
    "\r\n".join,
    json.dumps,
    lambda words: "".join(f"{n}. {word}\n" for n, word in enumerate(words, 1)),
    lambda words: ", ".join(f"{n}) {word}" for n, word in enumerate(words, 1)),
    lambda words: "".join(f"{n % 9}. {word}\n" for n, word in enumerate(words, 1)),
    lambda words: json.dumps(words, indent=1, ensure_ascii=False),
    lambda words: "position,card\n" + "".join(f"{n},{w}\n" for n, w in enumerate(words, 1)),
    lambda words: "position,card\n" + "".join(f"{9 - n % 9},{w}\n" for n, w in enumerate(words)),
]


def outcome(text, deck):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            return repr(Pile(text, deck)), [str(warning.message) for warning in caught]
        except CardwrightError as error:
            return str(error)


@pytest.mark.parametrize("lay_out", LAYOUTS)
def test_a_long_list_reads_as_a_short_one_does(lay_out, monkeypatch):
    monkeypatch.setattr(long_lists, "LONG", 12)
    chance = random.Random(1)
    texts = [lay_out(chance.choices(words, k=14)) for words in VOCABULARIES for _ in range(3)]
    cases = [(text, deck) for text in texts for deck in (None, "piquet", "tarot", OWN)]
    quick = [outcome(*case) for case in cases]
    monkeypatch.setattr(forms, "long_list", lambda *_: None)
    assert quick == [outcome(*case) for case in cases]


@pytest.mark.parametrize("form", ["text", "json", "csv"])
@pytest.mark.parametrize("cards", ["1200..-3", "jokers " * 25, "tarot " * 15])
def test_convert_writes_what_a_pile_would(cardwright, tmp_path, form, cards):
    pile = Pile(cards)
    pile.save(file := tmp_path / f"cards.{form}")
    assert long_lists._names(file.read_text("utf-8"), 2000) == list(map(str, pile))
    for to in ("text", "json", "csv"):
        assert cardwright(f"convert --to {to}", cards).out == pile.written(to)
        assert cardwright(f"convert --to {to} --file", file).out == pile.written(to)


def test_a_long_list_is_refused_past_the_limit(cardwright):
    assert "1,000,001, and the limit" in cardwright("convert 0..1000000").err


@pytest.mark.parametrize(
    "text, what",
    [
        ("1. AS\n" * 12, "lines"),
        ("Ace of Spades " * 4, "words"),
        (json.dumps([{"card": "AS"}] * 11), "objects"),
    ],
)
def test_a_list_far_too_long_is_refused_unread(text, what, monkeypatch):
    monkeypatch.setattr(limits, "PARTS_IN_A_LIST", 10)
    assert f"too many {what} in a list of cards" in outcome(text, None)
    assert len(Pile("# a comment\n\n" * 20 + "AS\nKS")) == 2


@pytest.mark.parametrize("word", ["AS", "7"])
def test_a_long_list_keeps_to_a_lower_limit(word):
    with pytest.raises(LimitError, match="2,001, and the limit is 2,000"):
        sort(f"{word} " * 3000, algorithm="bubble")


def test_a_card_far_down_a_list_must_still_read_back():
    pile = Pile(f'1..{2 * writing._CHECKED_IN_FULL} "AS" 1..3')
    with pytest.raises(CardwrightError, match="would not read back"):
        pile.written("text")
