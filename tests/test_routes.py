"""`restack` and `find`, against trying everything."""

import json
from itertools import permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardwright import CardwrightError, Pile, Routine, find, restack
from cardwright.design.orders.groups import can_make


def distances(start, neighbours):
    found, edge = {start: 0}, [start]
    for state in edge:
        for each in neighbours(state):
            if found.setdefault(each, found[state] + 1) > found[state] and each not in edge:
                edge.append(each)
    return found


def after(start, text):
    return tuple(card.value for card in Routine.parse(text, start=start).perform().piles["hand"])


# Every way that up to four cards can be alike, and some longer hands.
SHORT = {tuple(map(h.index, h)) for n in range(1, 5) for h in product(range(n), repeat=n)}


@pytest.mark.parametrize(
    "start", [*sorted(SHORT), (1, 2, 3, 4, 5), (1, 1, 2, 2, 3, 1), (1, 2, 1, 2, 1, 2)]
)
@pytest.mark.parametrize("piles", [2, 3])
def test_restack_takes_the_fewest_passes_that_deal_every_card(start, piles):
    def one_pass(hand):
        """Renaming the piles covers every order of gathering them."""
        for to in product(range(piles), repeat=len(hand)):
            yield tuple(hand[n] for n in sorted(range(len(hand)), key=lambda n: (to[n], -n)))

    for target, fewest in distances(start, one_pass).items():
        result = restack(start, target, piles=piles)
        assert (result.passes, result.fewest) == (fewest, True)
        assert after(start, result.routine) == target


def test_restack_does_not_claim_to_beat_a_deal_of_some_cards(cardwright):
    assert after("1..5", "deal 2 to a; gather a") == (2, 1, 3, 4, 5)
    way = cardwright("restack 1..5 --target '2 1 3 4 5' --piles 2").out
    assert "2 passes" in way and "Deal them all" in way
    assert "Each pass deals every card" in " ".join(cardwright("restack --help").out.split())


@pytest.mark.parametrize("deck", ["standard", "pinochle"])
@pytest.mark.parametrize("seed", range(5))
def test_any_deck_takes_three_passes_with_four_piles(deck, seed):
    assert restack(Pile.full(deck), Pile.full(deck).shuffle(seed)).passes <= 3


def test_different_cards_are_refused(cardwright):
    status, _, err = cardwright("restack 1 2 3 --target '1 2 4'")
    assert (status, "`4` comes 0 times in the start" in err) == (2, True)


MOVES = {
    "faro in; faro out": ["faro in", "faro out"],
    "cut any; reverse 3": [*(f"cut {n}" for n in range(6)), "reverse 3"],
    "monge": ["monge"],
    "bury 1 under any": [f"bury 1 under {n}" for n in range(6)],
}


@pytest.mark.parametrize("start", [(1, 2, 3, 4, 5, 6), (1, 1, 2, 2, 3, 3)])
@pytest.mark.parametrize("moves", MOVES)
def test_find_is_shortest(start, moves):
    orders = [after(range(6), line) for line in MOVES[moves]]
    known = distances(start, lambda hand: [tuple(hand[n] for n in order) for order in orders])
    for target in sorted(set(permutations(start)))[::17]:
        route = find(start, target, moves=moves)
        if target in known:
            assert len(route.moves) == known[target]
            assert after(start, "\n".join(route.moves)) == target
        else:
            assert route.verdict == "impossible"
    for position in range(1, 7):
        route = find(start, card=1, position=position, moves=moves)
        lengths = [n for hand, n in known.items() if hand[position - 1] == 1]
        assert (len(route.moves) if lengths else route.moves) == min(lengths, default=None)


@settings(max_examples=60)
@given(st.lists(st.permutations(range(6)), max_size=2), st.permutations(range(6)))
def test_what_moves_can_make(moves, wanted):
    made = distances(tuple(range(6)), lambda hand: [tuple(hand[n] for n in m) for m in moves])
    assert can_make(moves, wanted, lambda: None) == (tuple(wanted) in made)


def test_elmsleys_placement(cardwright):
    status, out, _ = cardwright("find --start standard --card AC --position 15 --json")
    assert (status, json.loads(out)["moves"]) == (0, ["faro in"] * 3 + ["faro out"])


def test_impossible_is_not_the_same_as_too_deep():
    assert find("1..52", "2 1 3..52", depth=4).verdict == "impossible"
    far = after(range(1, 53), "repeat 4: faro in; faro out")
    assert find("1..52", far, depth=7).verdict == "too-deep"
    assert len(find("1..52", far, depth=8).moves) == 8


def test_a_long_pile_and_a_spent_limit():
    assert find("1..300", "300..1", moves="cut any; reverse all").moves == ("reverse all",)
    route = find("standard", "mnemonica", moves="cut any; reverse any", time_limit=0.2)
    assert (route.verdict, route.moves) == ("undecided", None)


@pytest.mark.parametrize("moves", ["shuffle", "deal 1 to p", "cut 99", "cut value(hand[1])", ""])
def test_moves_that_a_search_cannot_use(moves):
    with pytest.raises(CardwrightError):
        find("1..6", "6..1", moves=moves)
