"""Counts, totals, headings and sideboards as people type them. None may pass for a card."""

from collections import Counter

import pytest

from cardwright import CardwrightError, Pile

pytestmark = pytest.mark.filterwarnings("ignore:left out")


def counts(text):
    return Counter(card.name for card in Pile(text))


@pytest.mark.parametrize(
    "line",
    [
        "{name} {n}x",
        "x{n} {name}",
        "{name} (x{n})",
        "{n}x{name}",
        "- {n} {name}",
        "{n} copies of {name}",
        "{name} ({n} copies)",
    ],
)
def test_ways_to_write_a_count(line):
    wanted = {"Ember Fox": 4, "Old Oak": 3, "Meadow": 20}
    assert counts("\n".join(line.format(name=name, n=n) for name, n in wanted.items())) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "4 Fox\n20 Meadow\n# Sideboard\n2 Zap\n",
        "4 Fox\n20 Meadow\n--- Sideboard ---\n2 Zap\n",
        "4 Fox\n20 Meadow\n**Sideboard**\n2 Zap\n",
        "4 Fox\n20 Meadow\n2 Sideboard\n2 Zap\n",
        "4 Fox\n20 Meadow\n\n2 Zap\n2 Sideboard Cards\n",
        "4 Fox\n20 Meadow\n2 Zap (sideboard)\n",
        "Name,Count,Location\nFox,4,Main\nMeadow,20,Main\nZap,2,Sideboard\n",
        "Name,Quantity in deck\nFox,4\nMeadow,20\n",
        "Name,Total copies\nFox,4\nMeadow,20\n",
    ],
)
def test_the_main_deck_alone(text):
    assert counts(text) == {"Fox": 4, "Meadow": 20}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("4 Fox\n3 Oak\n20 Meadow\n27 cards\n", "card-or-total"),
        ("60 card deck\n4 Fox\n56 Meadow\n", "card-or-total"),
        ("24 Lands\n36 Spells\n60 Cards\n", "card-or-total"),
        ("7 Creatures\n4 Fox\n3 Oak\n20 Lands\n20 Meadow\n", "card-or-total"),
        ("4 Creatures\n4 Fox\n20 Lands\n20 Meadow\n", "card-or-total"),
        ("Name,Count\nFox,4\nOak,3\nDeck total,7\n", "card-or-total"),
        ("Name,Type\nCREATURES,\nFox,Beast\nOak,Tree\n", "card-or-total"),
        ("Name,Count\nFox,4\nSideboard,0\nZap,2\n", "sideboard-or-more"),
        ("Creatures\nEmber Fox\nOld Oak\nLands\nMeadow\n", "heading-or-card"),
        ("2024 Regionals\n4 Fox\n20 Meadow\n", "title-or-card"),
        ("4 Ember Fox, 3 Old Oak\n20 Meadow\n", "several-counts"),
        ("4 Ember Fox     20 Meadow\n3 Old Oak     4 Forest\n", "several-counts"),
        ("Ember Fox (4)\nOld Oak (3)\n", "numbers-after-names"),
        ("Ember Fox....4\nOld Oak......3\n", "numbers-after-names"),
        ("Fox,4\nOak,3\n", "numbers-after-names"),
        ("Name,Frequency\nFox,4\nOak,3\n", "several-readings"),
        ("Name,Count (2p)\nFox,1\nOak,2\n", "several-readings"),
        ("Name,Cards\nFox,4\nOak,3\n", "numbers-or-copies"),
        ("Card,Up/Down\nAS,U\nKD,D\n", "unclear-facing"),
    ],
)
def test_what_may_be_no_card_is_refused(text, code):
    with pytest.raises(CardwrightError) as refused:
        Pile(text)
    assert refused.value.code == code


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("30 Lands\n20 Creatures\n10 Spells\n", 60),
        ("20 Lands\n20 Burn\n", 40),
        ("24 Lands\n6 Bolt\n30 Other cards\n", 60),
        ("2 Rare Candy\n2 Nest Ball\n4 Pokémon Catcher\n", 8),
        ("1x Deck of Many Things\n1x Total War\n", 2),
        ("Name,Word Count\nFox,14\nOak,23\n", 2),
        ('"Red 1"\n"Red 2"\n"Blue 5"\n', 3),
    ],
)
def test_cards_that_only_look_like_totals_or_counts(text, size):
    assert len(Pile(text)) == size


@pytest.mark.parametrize("text", ["4V\tsail\n2H\thoney\n7D\tduck\n", "AX,top\nKD,key\n4C,crimp\n"])
def test_a_slip_with_a_note_is_no_title(text):
    with pytest.raises(CardwrightError, match=f"`{text[:2]}`"):
        Pile(text)


@pytest.mark.parametrize(
    "text", ["Card,Face\nAS,up\nKD,down\n", "Card,Orientation\nAS,face up\nKD,face down\n"]
)
def test_facing_under_any_heading(text):
    assert Pile(text) == Pile("AS kd")
