import random
import re
import subprocess
import sys
from collections import deque
from itertools import cycle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardwright import CardwrightError, Solution, arrange, deal, deal_at, deal_steps, reveal_order
from cardwright.cards import order
from cardwright.cards.words import in_words
from cardwright.handling import long_deals
from cardwright.handling.patterns import Skips, read_pattern

runs = st.tuples(st.sampled_from("DU"), st.sampled_from(["", "", "0", "2", "3", "17", "90"]))
words = st.lists(runs, max_size=5).flatmap(lambda rs: st.permutations([*rs, ("D", "")]))
patterns = words.map(lambda rs: "".join(a + b for a, b in rs))


def by_hand(size, pattern):
    """Deal with a real queue, one letter at a time."""
    letters = "".join(a * int(n or 1) for a, n in re.findall(r"([DU])(\d*)", pattern))
    queue, shown = deque(range(size)), []
    for letter in cycle(letters):
        if not queue:
            return shown
        (shown if letter == "D" else queue).append(queue.popleft())
    raise AssertionError


@given(st.integers(0, 70), patterns | st.sampled_from(["DU", "UD"]))
def test_every_method_agrees_with_a_queue(size, pattern):
    expected = by_hand(size, pattern)
    word = read_pattern(pattern)
    assert deal(range(size), pattern) == expected
    assert reveal_order(size, pattern).tolist() == expected
    assert long_deals.by_rounds(word, size).tolist() == expected
    assert long_deals.by_merging(word, size).tolist() == expected
    assert [deal_at(range(size), k + 1, pattern) for k in range(size)] == expected
    assert [s.position for s in deal_steps(size, pattern) if s.action == "show"] == expected


@pytest.mark.parametrize("pattern", ["DU", "UD", "UUD", "D3U2"])
def test_long_deals_agree_with_a_queue(pattern):
    size = 150_001
    expected = by_hand(size, pattern)
    assert reveal_order(size, pattern).tolist() == expected == deal(range(size), pattern)
    assert long_deals.by_merging(read_pattern(pattern), size).tolist() == expected


def test_large_skips():
    queue, expected = deque(range(40_000)), []
    for k in range(1, 40_001):
        queue.rotate(-k)
        expected.append(queue.popleft())
    assert deal(range(40_000), "count") == expected
    assert long_deals.by_merging(Skips(), 40_000).tolist() == expected
    last = 0
    for size in range(2, 5001):
        last = (last + 10**9 + 1) % size
    assert reveal_order(5000, "U1000000000D")[-1] == last
    assert deal_at(range(5000), -1, "U1000000000D") == last


@given(
    st.lists(st.integers(-9, 9)), patterns | st.sampled_from(["DU", "count", "spell", "spell-last"])
)
def test_dealing_undoes_arranging(cards, pattern):
    before = list(cards)
    assert deal(arrange(cards, pattern), pattern) == sorted(cards)
    assert arrange(np.array(cards, dtype=int), pattern).tolist() == arrange(iter(cards), pattern)
    assert cards == before


@pytest.mark.parametrize(
    "line, answer",
    [
        ("arrange 17 13 11 2 3 5 7", "2 13 3 11 5 17 7"),  # LeetCode 950
        ("arrange 1..13", "1 12 2 8 3 11 4 9 5 13 6 10 7"),  # OEIS A378674
        ("arrange 1..13 --pattern UD", "7 1 12 2 8 3 11 4 9 5 13 6 10"),  # OEIS A378635
        ("arrange 1..5 --pattern count", "3 1 4 5 2"),  # OEIS A386639
        ("arrange A..K --pattern spell", "3 8 7 A Q 6 4 2 J K 10 9 5"),  # OEIS A380248
        ("arrange 1..10 --pattern spell", "4 9 10 1 3 6 8 2 5 7"),  # OEIS A380201
        ("deal 1..7 --pattern U2D", "3 6 2 7 5 1 4"),  # CSES Josephus Problem II
        ("deal 1..41 --pattern UUD --at -1", "31"),  # Josephus
        (f"deal 1..{10**18} --pattern UD --at -1", str(2 * (10**18 - 2**59) + 1)),
    ],
)
def test_published_values(cardwright, line, answer):
    assert cardwright(line) == (0, answer + "\n", "")


def test_the_worked_example():
    assert Solution().solve([1, 2, 3, 4, 5, 6, 7, 8]) == [1, 5, 2, 7, 3, 6, 4, 8]
    assert reveal_order(8).tolist() == [0, 2, 4, 6, 1, 5, 3, 7]
    steps = list(deal_steps(8))
    assert steps[:2] == [("show", 0, (1, 2, 3, 4, 5, 6, 7)), ("under", 1, (2, 3, 4, 5, 6, 7, 1))]
    assert steps[-3:] == [("under", 7, (3, 7)), ("show", 3, (7,)), ("show", 7, ())]


def test_ascending_order():
    assert arrange(["10h", "AS", "9H", "kc"], "D") == ["kc", "9H", "10h", "AS"]
    assert arrange(["K", "10", "A", "9"], "D") == ["A", "9", "10", "K"]
    assert arrange(["pear", "AS", "fig"], "D") == ["AS", "fig", "pear"]
    assert arrange(np.array(["10H", "9H"]), "D").tolist() == ["9H", "10H"]
    assert arrange([(2, "a"), (1, "b")], "D") == [(1, "b"), (2, "a")]
    assert arrange([]) == [] and arrange([4]) == [4]


@pytest.mark.parametrize("extra", [[], [True], [0.5], [2**70]])
def test_the_numpy_sort_keeps_values_and_types(monkeypatch, extra):
    monkeypatch.setattr(order, "_LONG", 100)
    cards = random.Random(1).sample(range(2, 999), 500) + extra
    assert repr(arrange(cards, "D")) == repr(sorted(cards))


def test_words():
    assert arrange([1, 2, 3], words="un,deux,trois") == arrange([1, 2, 3], "U2DU4DU5D")
    assert arrange([1, 2], "spell-last", words=["e\u0301te\u0301", "a b"]) == arrange([1, 2], "UUD")
    assert in_words(1_000_121) == "one million one hundred twenty-one"


@pytest.mark.parametrize(
    "typed", ["un,deux,trois,", " un, deux, trois , \n", ",un,deux,trois,,", "un deux trois,"]
)
def test_a_comma_at_either_end_is_no_word(typed):
    assert arrange([1, 2, 3], words=typed) == arrange([1, 2, 3], "U2DU4DU5D")
    with pytest.raises(CardwrightError, match="3 words for 4 cards"):
        arrange([1, 2, 3, 4], words=typed)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: arrange([1, "a"]),
        lambda: arrange([1, float("nan"), 0]),
        lambda: arrange(np.array([1, np.nan])),
        lambda: arrange(np.zeros((2, 2))),
        lambda: arrange(["AS", "7"]),
        lambda: arrange(5),
        lambda: arrange(range(10**20)),
        lambda: deal([1], "UD0"),
        lambda: deal([1], "DU", words="one"),
        lambda: deal([1, 2], words="one"),
        lambda: reveal_order(-1),
        lambda: reveal_order(10**8 + 1),
        lambda: deal_at([1], 0),
        lambda: deal_at(range(10**18), -1, "U1000000000D"),
        lambda: deal_steps(5, "U1000000000D"),
    ],
)
def test_refusals(attempt):
    with pytest.raises(CardwrightError):
        attempt()


def test_a_short_deal_imports_nothing_heavy():
    script = "import sys, cardwright; cardwright.arrange(range(52), 'UUD'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "oxidd", "rich", "click"} & set(loaded)
