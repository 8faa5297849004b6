"""Sorting and searching a hand."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardwright import LimitError, Pile, search, sort

ALGORITHMS = ["selection", "insertion", "bubble", "merge"]
HANDS = st.lists(st.integers(0, 9), max_size=12)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@given(HANDS)
def test_the_steps_add_up_to_the_sorted_hand(algorithm, hand):
    result, row = sort(hand, algorithm=algorithm), list(hand)
    for action, left, right, order, *_ in result.steps:
        if action == "swap":
            row[left], row[right] = row[right], row[left]
        elif action == "move":
            row.insert(left, row.pop(right))
        assert row == [hand[n] for n in order]
    assert row == [card.value for card in result.cards] == sorted(hand)
    assert result.comparisons == sum(step.action == "compare" for step in result.steps)
    assert result.moves == len(result.steps) - result.comparisons


@pytest.mark.parametrize(
    ("algorithm", "in_order", "reversed_"),
    [
        ("selection", (28, 0), (28, 4)),
        ("insertion", (7, 0), (28, 28)),
        ("bubble", (7, 0), (28, 28)),
        ("merge", (12, 0), (12, 12)),
    ],
)
def test_the_textbook_counts(algorithm, in_order, reversed_):
    for cards, counts in (("1..8", in_order), ("8..1", reversed_)):
        result = sort(cards, algorithm=algorithm)
        assert (result.comparisons, result.moves) == counts


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", "KD AH 3S 10S"),
        ("--by rank", "AH 3S 10S KD"),
        ("--by rank --ace high", "3S 10S KD AH"),
        ("--suits SHDC", "3S 10S AH KD"),
    ],
)
def test_orders(options, expected, cardwright):
    assert cardwright(f"sort KD 3S AH 10S {options}").out == expected + "\n"


def test_a_decks_own_words_and_bare_ranks(cardwright):
    out = cardwright("sort 'Two of Jets, One of Slugs' --by title").out
    assert out == "One of Slugs, Two of Jets\n"
    assert str(sort("A 10 K 2", ace="high").cards) == "2 10 K A"
    assert "`rank` or `suit`" in cardwright("sort AS --by colour").err


@given(HANDS, st.integers(0, 9))
def test_search_agrees_with_looking_at_every_card(hand, card):
    result = search(card, hand)
    assert result.found == (card in hand)
    assert len(result.probes) <= len(hand).bit_length()
    assert not result.found or result.cards[result.position].value == card


def test_search_from_the_command(cardwright):
    status, out, _ = cardwright("search 2H AS KD 9H --json")
    assert (status, [probe["card"] for probe in json.loads(out)["probes"]]) == (1, ["9H", "KD"])
    assert search("AS", Pile.full("piquet")).position == 31
    assert search("A", "A 2 K", ace="high").position == 2
    assert search("2", "A 2 K", ace="high").position == 0


def test_a_slow_sort_has_a_limit():
    with pytest.raises(LimitError, match="limit is 2,000"):
        sort("1..2001", algorithm="bubble")
