import sys

import pexpect
import pytest

from cardwright.gronky.card import Card
from cardwright.gronky.deck import Deck
from cardwright.gronky.gronkyutil import GANG, TITLE, convertCardToId


def test_ids_titles_and_gangs():
    assert (len(TITLE), len(GANG), str(Card(44))) == (17, 6, "Baker of Slugs")
    for number in range(102):
        card = Card(number)
        assert convertCardToId(card.getTitle(), card.getGang()) == card.getID() == number
    assert Card(3) == Card(3) < Card(4)
    with pytest.raises(ValueError):
        Card(102)


def test_the_deck_is_shuffled_and_restored():
    deck = Deck(seed=1)
    for _ in range(2):
        ids = [deck.draw().getID() for _ in range(102)]
        assert ids != sorted(ids) == list(range(102))
        with pytest.raises(IndexError):
            deck.draw()
        deck.shuffle()


def shown(output):
    return [line for line in output.splitlines() if line.split(" of ")[0] in TITLE]


def test_the_sorts_order_the_hand_and_show_nothing(cardwright):
    by_title = shown(cardwright("hand --size 102", stdin="2\n1\n").out)
    assert by_title == [f"{title} of {gang}" for title in TITLE for gang in GANG]
    by_gang = shown(cardwright("hand --size 102", stdin="3\n1\n").out)
    assert by_gang == [f"{title} of {gang}" for gang in GANG for title in TITLE]


def test_search_is_right_for_every_card(cardwright):
    hand = shown(cardwright("hand --size 40 --seed 3", stdin="1\n").out)
    asks = "".join(f"2\n4\n{t + 1}\n{g + 1}\n" for g in range(6) for t in range(17))
    answers = shown(cardwright("hand --size 40 --seed 3", stdin=asks).out)
    cards = [str(Card(number)) for number in range(102)]
    assert answers == [f"{c} is {'' if c in hand else 'not '}in your hand." for c in cards]


@pytest.fixture(params=[["cardwright", "hand"], ["cardwright.gronky.task3"]])
def menu(request):
    with pexpect.spawn(sys.executable, ["-m", *request.param], encoding="utf-8") as terminal:
        terminal.expect("How many cards")
        yield terminal


def test_the_menu_in_a_terminal(menu):
    for answer, reply in [
        ("lots", "from 1 to 102"),
        ("102", "Quit"),
        ("6", "from 1 to 5"),
        ("2", r"Selection sort by title\.{5}"),
        ("3", r"Insertion sort by gang\.{5}"),
        ("1", "One of Jets\r\nTwo of Jets"),
        ("4", r"11\) Baker"),
        ("11", r"3\) Slugs"),
        ("3", "Baker of Slugs is in your hand."),
        ("5", pexpect.EOF),
    ]:
        menu.sendline(answer)
        menu.expect(reply)
    assert menu.wait() == 0


@pytest.mark.parametrize("key", ["c", "d"])
def test_the_menu_leaves_cleanly(menu, key):
    menu.sendcontrol(key)
    menu.expect(pexpect.EOF)
    assert "Traceback" not in menu.before and menu.wait() == 0
