import copy
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardwright import Card, CardwrightError, Pile, blindfold

SIXTEEN = "AH 3S KC 4H 3D 10H 8D 5D 7C QS JC 3H KS 4C KD 8S"


def shows(pile, written):
    assert repr(pile) == f"Pile({written.split()})"
    assert str(pile) == " ".join(c if c.isupper() else "**" for c in written.split())
    assert pile.faceUp() == sum(c.isupper() for c in written.split())


def test_the_worked_example():
    pile = Pile(SIXTEEN.split())
    shows(pile, SIXTEEN)
    assert pile.flip() is pile
    shows(pile, SIXTEEN.lower())
    pile.flip(1).flip(4).flip([5, 9]).flip((10, 11, 13))
    shows(pile, "ah 3S kc 4h 3D 10H 8d 5d 7c QS JC 3H ks 4C kd 8s")
    assert str(pile) == "** 3S ** ** 3D 10H ** ** ** QS JC 3H ** 4C ** **"

    first, second = pile.split(4)
    shows(first, "ah 3S kc 4h")
    shows(second, "3D 10H 8d 5d 7c QS JC 3H ks 4C kd 8s")
    assert first != second

    first, second = pile.split()
    shows(first, "ah 3S kc 4h 3D 10H 8d")
    shows(second, "5d 7c QS JC 3H ks 4C kd 8s")
    assert first != second
    shows(first.flip(), "AH 3s KC 4H 3d 10h 8D")
    assert first == second
    assert pile.faceUp() == 7


def test_zero_is_a_position_and_a_size():
    shows(Pile("AH 2H").flip(0), "ah 2H")
    shows(Pile("AH 2H").flip([]), "AH 2H")
    assert len(Pile("AH 2H").split(0)[0]) == 0


def test_flip_takes_any_iterable_and_flips_a_card_once():
    shows(Pile("AH 2H 3H").flip(iter([2, -1, 0])), "ah 2H 3h")
    shows(Pile("AH 2H 3H").flip({1}), "AH 2h 3H")


@pytest.mark.parametrize(
    "attempt, built_in",
    [
        (lambda p: p.flip([0, 3]), IndexError),
        (lambda p: p.flip(-4), IndexError),
        (lambda p: p.flip("1"), TypeError),
        (lambda p: p.flip(True), TypeError),
        (lambda p: p.split(4), ValueError),
        (lambda p: p.split(-1), IndexError),
        (lambda p: p.deal(4), ValueError),
        (lambda p: p.bury(2, 2), ValueError),
        (lambda p: p.faro("sideways"), ValueError),
        (lambda p: p.gather(p, "AS"), TypeError),
        (lambda p: p.riffle(p), ValueError),
        (lambda p: p[3], IndexError),
        (lambda p: p.cut(10**5000), ValueError),
    ],
)
def test_a_failed_move_changes_nothing(attempt, built_in):
    pile = Pile("AH 2h 3H")
    with pytest.raises(built_in) as error:
        attempt(pile)
    assert isinstance(error.value, CardwrightError)
    shows(pile, "AH 2h 3H")


@pytest.mark.parametrize(
    "move, left, result",
    [
        (lambda p: p.cut(2), "3 4 5 6 1 2", None),
        (lambda p: p.under(8), "3 4 5 6 1 2", None),
        (lambda p: p.reverse(3), "3 2 1 4 5 6", None),
        (lambda p: p.turn(3), "~3 ~2 ~1 4 5 6", None),
        (lambda p: p.bury(2, under=3), "3 4 5 1 2 6", None),
        (lambda p: p.faro("out"), "1 4 2 5 3 6", None),
        (lambda p: p.faro("in"), "4 1 5 2 6 3", None),
        (lambda p: p.faro("out", 2), "1 3 2 4 5 6", None),
        (lambda p: p.faro("in", 2), "3 1 4 2 5 6", None),
        (lambda p: p.faro("in", 2).unfaro("in", 2), "1..6", None),
        (lambda p: p.monge(), "6 4 2 1 3 5", None),
        (lambda p: p.milk(), "3 4 2 5 1 6", None),
        (lambda p: p.gather(Pile("7 8"), Pile("9")), "7..9 1..6", None),
        (lambda p: p.take(2), "3..6", "1 2"),
        (lambda p: p.deal(2), "3..6", "2 1"),
        (lambda p: p.pull(2), "1 2 4 5 6", "3"),
        (lambda p: p.flip().reveal(2), "~3..6", "1 2"),
        (lambda p: p.flip().deal(2, face_up=True), "~3..6", "2 1"),
    ],
)
def test_moves(move, left, result):
    pile = Pile("1..6")
    returned = move(pile)
    assert pile.same_as(Pile(left))
    assert returned is pile if result is None else returned.same_as(Pile(result))


def test_odd_piles():
    assert str(Pile("1..5").faro("out")) == "1 4 2 5 3"
    assert str(Pile("1..5").faro("in")) == "3 1 4 2 5"
    assert str(Pile("1..5").milk()) == "3 2 4 1 5"
    assert str(Pile("1..5").monge()) == "4 2 1 3 5"


def test_a_riffle_keeps_each_packet_in_order():
    one, other = Pile("1..5"), Pile("6..10")
    values = [card.value for card in one.riffle(other, seed=1)]
    assert [v for v in values if v <= 5] + [v for v in values if v > 5] == list(range(1, 11))
    assert values != sorted(values) and len(other) == 0


def test_a_pile_owns_its_cards():
    cards = ["AH", "2H"]
    pile = Pile(cards)
    cards.pop()
    for twin in (
        copy.copy(pile),
        copy.deepcopy(pile),
        pickle.loads(pickle.dumps(pile)),
        Pile(pile),
    ):
        assert twin.same_as(pile)
        assert not twin.flip().same_as(pile)
    shows(pile, "AH 2H")


def test_a_pile_is_a_sequence_of_faces():
    pile = Pile("ah 2H")
    assert list(pile) == [Card("AH"), Card("two of hearts")] == [pile[0], pile[-1]]
    assert "AH" in pile and Card("2h") in pile and "3H" not in pile
    assert (pile.is_up(0), pile.is_up(1)) == (False, True)
    with pytest.raises(TypeError):
        hash(pile)


@pytest.mark.parametrize("cards", ["", "ah KS", "~7 1.5", "~A K", '~"a" "b c"', "~Baker of Slugs"])
def test_repr_pastes_back(cards):
    pile = Pile(cards)
    assert eval(repr(pile)).same_as(pile)
    assert [eval(repr(card)) for card in pile] == list(pile)


def test_a_seed_fixes_the_deal():
    hand = Pile.full("standard").shuffle(seed=7).deal(5).sort()
    assert hand.faceUp() == 0
    assert hand.same_as(Pile.full().shuffle(7).deal(5).sort())
    assert [card.id for card in hand] == sorted(card.id for card in hand)


@given(st.lists(st.booleans(), max_size=52))
def test_the_blindfold_trick_always_works(facing):
    pile = Pile.full()[: len(facing)].flip(i for i, up in enumerate(facing) if up)
    trick = blindfold(pile)
    assert trick.flipped.faceUp() == trick.rest.faceUp()
    assert [*trick.flipped, *trick.rest] == list(pile)
