"""Games at full size: poker hands on a board, running totals, the latest cards, and trumps."""

import json
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb, perm, sqrt
from pathlib import Path
from random import Random

import pytest

from cardwright import Card, Routine
from cardwright.handling import poker
from cardwright.prove.sampling import Sample
from cardwright.support.budget import Budget

GAMES = Path(__file__).parent / "routines" / "games"
RUNS = 1500


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.long)


def chance(text):
    """Exactly, with any counterexample seen to fail on real cards."""
    routine = Routine.parse(text)
    proof = routine.prove(time_limit=300)
    assert proof.obstacle is None
    if proof.counterexample:
        assert routine.perform(replay=json.dumps(proof.as_json())).holds is False
    return proof.probability


def table(text):
    (measure,) = Routine.parse(text).odds(time_limit=300).measures
    assert measure.obstacle is None
    return {row.value: row.probability for row in measure.rows}


def mean(text):
    return sum(value * share for value, share in table(text).items())


def is_borne_out(text, expected):
    sample = Sample(Routine.parse(text)._performer, None, Random(1))
    sample.grow(RUNS, Budget(300))
    runs = sample.total("passed") + sample.total("failed")
    return abs(sample.total("passed") - runs * expected) <= 5 * sqrt(
        runs * expected * (1 - expected)
    )


@pytest.mark.parametrize(
    "name",
    [
        "aces-against-kings",
        *map(slow, ["baccarat", "big-money", "reshuffled-attacks", "until-a-pair"]),
    ],
)
def test_each_game_has_the_answer_in_its_first_line(name):
    text = (GAMES / f"{name}.trick").read_text()
    kind, figure = re.match(r"# (\w+):.* (\S+)\n", text).groups()
    assert (mean if kind == "mean" else chance)(text) == Fraction(figure)


# Poker

ACES_WIN = Fraction(1_388_072, comb(48, 5))  # as eval7 counts them, board by board
PULLED = "pull AD to mine; pull AC to mine; pull KH to yours; pull KS to yours\n"
ON_THE_BOARD = "claim beats(mine + board, yours + board)"


@pytest.mark.parametrize(
    "text",
    [
        f"start standard\n{PULLED}shuffle; deal 5 to board\n{ON_THE_BOARD}",
        f"deck standard\n{PULLED}draw 5 to board\n{ON_THE_BOARD}",
        f"deck standard\n{PULLED}draw 1; draw 3 to board\nrepeat 2: draw 1; draw 1 to board\n"
        + ON_THE_BOARD,
        "deck standard without AD AC KH KS; draw 5; claim beats([AD, AC] + hand, hand + [KH, KS])",
    ],
)
def test_aces_against_kings_in_other_words(text):
    assert chance(text) == ACES_WIN


def test_a_table_of_wins_ties_and_losses():
    found = table(
        f"deck standard\n{PULLED}draw 5\nlet a = mine + hand; let b = yours + hand\n"
        'measure "win" if beats(a, b) else "lose" if beats(b, a) else "tie"'
    )
    boards = {result: share * comb(48, 5) for result, share in found.items()}
    assert boards == {"win": 1_388_072, "tie": 6_538, "lose": 317_694}


@pytest.mark.parametrize("test", ['count(board, "king") > 0', "count(board, hearts) >= 3"])
def test_what_is_assumed_of_the_board_parts_the_wins(test):
    dealt = f"deck standard\n{PULLED}draw 5 to board\n"
    share = chance(f"{dealt}claim {test}")
    given, otherwise = (
        chance(f"{dealt}assume {t}\n{ON_THE_BOARD}") for t in (test, f"not ({test})")
    )
    assert given < otherwise and share * given + (1 - share) * otherwise == ACES_WIN


def test_one_hand_beats_as_many_as_are_published():
    """The weakest flush beats every hand of five but the 40, 624, 3,744 and 5,108 of the best."""
    found = chance("deck standard; draw 5; claim beats([7S, 5S, 4S, 3S, 2S], hand)")
    assert found * comb(52, 5) == comb(52, 5) - 40 - 624 - 3_744 - 5_108


@pytest.mark.long
def test_aces_against_any_hand():
    text = "deck standard without AD AC; draw 2 to yours; draw 5\n"
    text += "claim beats([AD, AC] + hand, yours + hand)"
    assert is_borne_out(text, chance(text))


def test_a_rare_loss_is_found_for_the_counterexample():
    text = "deck standard without AS AH AD AC 2H 3H KS; draw 2\n"
    text += "claim beats([AS, AH, AD, AC, KS] + hand, [2H, 3H, AH, KS, 9C] + hand)"
    assert chance(text) == 1 - Fraction(1, comb(45, 2))


def results_by_plain_strength(stock, known, board, own):
    """Each hand has its known cards and the board, and the last has some of its own as well."""
    found, places = Counter(), range(len(stock))
    for shared in combinations(places, board):
        for private in combinations([n for n in places if n not in shared], own):
            hands = [[*cards, *(stock[n] for n in shared)] for cards in known]
            hands[-1] += [stock[n] for n in private]
            a, b, c = (poker.strength(list(map(Card, hand))) for hand in hands)
            found[a > b, b > a, c > a, poker.HANDS[c[0]]] += 1
    return {result: Fraction(ways, found.total()) for result, ways in found.items()}


@pytest.mark.parametrize("seed", [*range(12), *map(slow, range(12, 150))])
def test_small_decks_agree_with_plain_strength(seed):
    """Few suits and ranks make flushes and straights common. Some decks have twins."""
    random = Random(seed)
    ranks = random.choice(["A 2 3 4 5 6 K", "A 9 10 J Q K", "2 4 6 8 10 Q A"]).split()
    faces = [rank + suit for rank in ranks for suit in "SHDC"[: random.randint(2, 4)]]
    stock = random.choices(faces, k=11) if seed % 3 == 0 else random.sample(faces, 11)
    board = random.randint(0, 4)
    own = random.randint(0 if board else 1, min(3, 5 - board))
    known = [random.sample(faces, random.randint(5, 7) - board - n) for n in (0, 0, own)]
    a, b, c = (f"[{', '.join(cards)}] + board" if cards else "board" for cards in known)
    found = table(
        f"start {' '.join(stock)}; shuffle; deal {board} to board; deal {own} to own\n"
        f"measure [beats({a}, {b}), beats({b}, {a}), beats(own + {c}, {a}), poker(own + {c})]"
    )
    assert found == results_by_plain_strength(stock, known, board, own)


# Running totals

STANDING = """define pips(c) = min(value(c), 10)
define hard(p) = sum(pips(c) for c in p)
define total(p) = hard(p) + 10 if hard(p) <= 11 and some(rank(c) == "ace" for c in p) else hard(p)
start standard
pull 10S to mine; pull 2H to mine; pull 4D to dealer
shuffle
{}
while total(mine) < limit: deal 1 to mine
while total(dealer) < 17: deal 1 to dealer
claim total(mine) <= 21 and (total(dealer) > 21 or total(mine) > total(dealer))"""


def test_standing_on_twelve():
    assert chance(STANDING.format("let limit = 12")) == Fraction(49762072711, 126273858480)


def test_a_total_may_be_added_up_by_a_loop():
    game = "deck standard; pull 10S to mine; pull 2H to mine; pull 6D to dealer\n"
    for pile, limit in [("mine", 15), ("dealer", 17)]:
        game += f"add_up({pile})\nwhile t < {limit}: draw 1 to {pile}; add_up({pile})\n"
        game += f"let {pile}_total = t\n"
    game += "claim mine_total <= 21 and (t > 21 or mine_total > t)"
    looping = "define add_up(p):\n  let t = 0\n  for c in p: let t = t + min(value(c), 10)\n"
    summing = "define add_up(p):\n  let t = sum(min(value(c), 10) for c in p)\n"
    found = chance(looping + game)
    assert found == chance(summing + game) and is_borne_out(looping + game, found)


@pytest.mark.long
def test_every_limit_at_once_is_the_mean_of_each():
    each = [chance(STANDING.format(f"let limit = {limit}")) for limit in range(12, 19)]
    text = STANDING.format("choose limit from 12..18")
    assert chance(text) == sum(each) / 7 and is_borne_out(text, sum(each) / 7)


# The latest cards


def never_higher(cards):
    """The chance that none of so many is higher than the one before, by filling in the ranks."""
    ways = [1] + [0] * cards
    for _ in range(13):
        ways = [
            sum(ways[n - k] * perm(4, k) for k in range(min(4, n) + 1)) for n in range(cards + 1)
        ]
    return Fraction(ways[cards], perm(52, cards))


@pytest.mark.parametrize(
    "lines",
    [
        "draw 2\nwhile size(deck) > 0 and value(hand[1]) <= value(hand[2]): draw 1",
        "draw 1; let going = true\nwhile going and size(deck) > 0:\n  let last = value(hand[1])\n"
        "  draw 1\n  if value(hand[1]) > last: let going = false",
        "draw 1; let n = 0\nfor i in 2..52:\n  if n == 0:\n    draw 1\n"
        "    if value(hand[1]) > value(hand[2]): let n = i",
    ],
)
def test_until_a_card_is_higher(lines):
    assert mean(f"deck standard\n{lines}\nmeasure size(hand)") == sum(map(never_higher, range(52)))


@pytest.mark.parametrize(
    "lines",
    [
        "draw 3\nwhile size(deck) > 0 and count(hand[1..3], red) in 1..2: draw 1",
        "draw 1; let run = 1\nwhile run < 3 and size(deck) > 0:\n  draw 1\n"
        "  let run = run + 1 if colour(hand[1]) == colour(hand[2]) else 1",
    ],
)
def test_until_three_of_a_colour(lines):
    found = table(f"deck standard\n{lines}\nmeasure size(hand)")
    assert found[3] == Fraction(2 * perm(26, 3), perm(52, 3))
    assert found[4] == Fraction(2 * 26 * perm(26, 3), perm(52, 4))
    assert is_borne_out(
        f"deck standard\n{lines}\nclaim size(hand) > 8", 1 - sum(map(found.get, range(3, 9)))
    )


# A look through another card

THIRTEEN = "deck standard; draw 13; let turned = deck[1]; let trumps = suit(turned)\n"


def none_of(cards, held=13):
    """The chance that a hand from the other 51 cards has none of so many."""
    return Fraction(comb(51 - cards, held), comb(51, held))


def top_trump():
    """It is at least `least` unless the hand lacks all such trumps but the turned one."""
    return sum(
        (1 - none_of(14 - least - (turned >= least))) / 13
        for least in range(1, 14)
        for turned in range(1, 14)
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (THIRTEEN + "measure count(hand, suit(turned))", Fraction(13 * 12, 51)),
        (THIRTEEN + "measure count(suit(c) == trumps for c in hand)", Fraction(13 * 12, 51)),
        (THIRTEEN + "measure count(hand, rank(turned))", Fraction(13 * 3, 51)),
        (THIRTEEN + "measure count(value(c) > value(turned) for c in hand)", Fraction(13 * 24, 51)),
        (THIRTEEN + "measure sum(value(c) for c in hand if c is trumps)", Fraction(13 * 84, 51)),
        (THIRTEEN + "measure max(value(c) if suit(c) == trumps else 0 for c in hand)", top_trump()),
        (
            THIRTEEN + "let best = 0\nfor c in hand:\n"
            "  if suit(c) == trumps and value(c) > best: let best = value(c)\nmeasure best",
            top_trump(),
        ),
        (
            "deck standard; draw 1 to first; draw value(first[1])\n"
            "measure count(hand, suit(first[1]))",
            Fraction(7 * 12, 51),
        ),
        (
            "deck standard; draw 1 to first\nwhile count(hand, suit(first[1])) < 3: draw 1\n"
            "measure size(hand)",
            Fraction(3 * 52, 13),
        ),
    ],
)
def test_a_mean_through_another_card(text, expected):
    assert mean(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (THIRTEEN + "claim not (trumps in hand)", none_of(12)),
        (
            "deck standard; draw 4\n"
            'claim some(rank(c) == "jack" and suit(c) == suit(deck[1]) for c in hand)',
            Fraction(12, 13) * Fraction(4, 51),
        ),
        (
            "start standard; shuffle; claim rank(hand[value(hand[1])]) == rank(hand[1])",
            Fraction(1, 13) + Fraction(12, 13) * Fraction(3, 51),
        ),
        (
            THIRTEEN
            + "claim some(c is trumps and c is ace for c in hand) and count(hand, trumps) > 1",
            Fraction(12, 13) * Fraction(comb(50, 12) - comb(39, 12), comb(51, 13)),
        ),
    ],
)
def test_a_chance_through_another_card(text, expected):
    assert chance(text) == expected
