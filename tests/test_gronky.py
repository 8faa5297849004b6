import copy
import io
import json
import pickle
import sys
import time
from pathlib import Path
from random import Random

import pexpect
import psutil
import pytest

import cardwright as package
from cardwright import Pile, search, sort
from cardwright.gronky import task3
from cardwright.gronky.card import Card
from cardwright.gronky.deck import Deck
from cardwright.gronky.gronkyutil import GANG, TITLE, convertCardToId

SAVED = Path(__file__).parent / "saved"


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


def test_the_built_in_deck_has_the_same_cards():
    deck, cards = package.Deck.load("gronky"), list(map(Card, range(102)))
    assert (list(deck.ranks), list(deck.suits)) == (TITLE, GANG)
    assert list(deck.cards) == cards and set(deck.cards) == set(cards)
    assert list(map(str, deck.cards)) == list(map(str, cards))
    assert deck.cards[3] < Card(4) <= deck.cards[4] and deck.cards[5] > Card(4) < deck.cards[5]
    assert package.Card(Card(44)) == package.Card(Card(44), "gronky") == Card(44)


class Owned(Card):
    def __init__(self, owner, number):
        super().__init__(number)
        self.owner = owner


def test_a_card_can_be_extended_copied_and_pickled():
    card = Owned("north", 44)
    for twin in (copy.copy(card), copy.deepcopy(card), pickle.loads(pickle.dumps(card))):
        assert (type(twin), twin.owner, repr(twin)) == (Owned, "north", "Card(44)")
        assert twin == Card(id=44) and twin in Pile("Baker of Slugs")


@pytest.mark.parametrize("algorithm", [None, "selection", "insertion", "bubble", "merge"])
def test_the_cards_work_in_piles_sorts_and_searches(algorithm, tmp_path):
    deck = Deck(seed=2)
    hand = [deck.draw() for _ in range(30)]
    by_title = sorted(hand, key=lambda card: (TITLE.index(card.getTitle()), card.getID()))
    for by, wanted in [("title", by_title), ("gang", sorted(hand, key=Card.getID))]:
        result = sort(hand, by=by, algorithm=algorithm).cards
        assert list(map(Card.getID, result)) == list(map(Card.getID, wanted))
        assert list(Pile(hand).sort(by=by)) == wanted
        found = [n for n in range(102) if search(Card(n), hand, by=by).found]
        assert found == sorted(map(Card.getID, hand))
    pile = Pile(hand).add(last := deck.draw()).remove(hand[0]).cut(1)
    assert pile[-1] is last and pile.index(str(last)) == 29 and hand[0] not in pile
    pile.save(tmp_path / "hand.csv")
    assert Pile.load(tmp_path / "hand.csv").same_as(pile)


@pytest.mark.parametrize(
    "line",
    (SAVED / "menus.jsonl").read_text("utf-8").splitlines(),
    ids=lambda line: json.loads(line)["deck"],
)
def test_the_menu_deals_and_prints_as_released(line, monkeypatch, capsys):
    saved = json.loads(line)
    monkeypatch.chdir(SAVED)
    monkeypatch.setattr(sys, "stdin", io.StringIO(saved["typed"].replace(" ", "\n") + "\n"))
    # A negative seed is refused, and gave the shuffle of the same number without its sign.
    task3.main(saved["size"], abs(saved["seed"]), saved["deck"])
    assert capsys.readouterr().out == saved["printed"]


@pytest.mark.parametrize("seed", [lambda: 1, lambda: Random(1)])
def test_the_menu_holds_and_prints_the_cards_that_the_deck_deals(seed, monkeypatch):
    drawn, printed, asked, draw = [], [], [], Deck.draw
    monkeypatch.setattr(Deck, "draw", lambda deck: drawn.append(draw(deck)) or drawn[-1])
    monkeypatch.setattr(task3, "print", lambda *x, **_: printed.extend(x), raising=False)
    monkeypatch.setattr(task3, "convertCardToId", lambda *x: asked.append(x) or convertCardToId(*x))
    monkeypatch.setattr(sys, "stdin", io.StringIO("1 2 1 3 1 4 11 3 1 5".replace(" ", "\n")))
    task3.main(7, seed())
    cards = [each for each in printed if not isinstance(each, str)]
    assert drawn == list(Pile.full("gronky").shuffle(1).take(7))
    assert sorted(map(id, cards)) == sorted(map(id, drawn * 4))
    assert asked == [("Baker", "Slugs")]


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
    # Python misses a signal that comes just before it reads.
    while psutil.Process(menu.pid).status() == "running":
        time.sleep(0.01)
    menu.sendcontrol(key)
    menu.expect(pexpect.EOF)
    assert "Traceback" not in menu.before and menu.wait() == 0
