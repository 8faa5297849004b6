"""Built-in decks, deck files, and what programmers ask of a pile."""

import copy
import json
import pickle
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from cardwright import (
    Card,
    CardwrightError,
    Deck,
    Pile,
    RepeatWarning,
    Routine,
    RoutineError,
    UnreadableError,
    WrongTypeError,
    arrange,
    search,
)

FRENCH = Path(__file__).parent / "saved" / "french.toml"
GERMAN = """
name = "skat blatt"
ranks = ["Sieben", "Acht", "Neun", "Zehn", "Unter", "Ober", "König", "Ass"]
suits = ["Schellen", "Herz", "Grün", "Eichel"]
"""
SIZES = {"standard": 52, "jokers": 54, "gronky": 102, "piquet": 32, "pinochle": 48, "tarot": 78}


@pytest.mark.parametrize("deck", [*SIZES, FRENCH])
def test_a_deck_works_everywhere(deck, cardwright):
    pile = Pile.full(deck)
    assert len(pile) == SIZES.get(deck, 54)
    mixed = pile.copy().shuffle(seed=1).flip([0, 5])
    for twin in (eval(repr(mixed)), pickle.loads(pickle.dumps(mixed)), copy.deepcopy(mixed)):
        assert twin.same_as(mixed)
        assert list(twin.sort()) == list(pile)
    name = Deck.load(deck).name
    ascending = cardwright(f"sort {name} --deck", deck).out
    stack = cardwright(f"arrange {name} --pattern spell --deck", deck).out
    assert cardwright("deal --pattern spell --file - --deck", deck, stdin=stack).out == ascending
    assert cardwright("search --deck", deck, pile[-1], name).status == 0
    assert Routine.parse(f"start {name}; cut any; claim size(hand) > 9", deck=deck).prove().runs
    steps = cardwright("restack --file - --target", name, "--deck", deck, stdin=stack).out
    assert cardwright("perform - --deck", deck, stdin=steps).status == 0


def test_a_deck_spells_in_its_own_language(tmp_path, cardwright):
    words = "as,deux,trois,quatre,cinq,six,sept,huit,neuf,dix"
    expected = cardwright(f"arrange 1..10 --words {words}").out
    assert cardwright("arrange 1..10 --pattern spell --deck", FRENCH).out == expected
    ranks = cardwright("arrange As..Dix --pattern spell --deck", FRENCH).out
    assert ranks == expected.replace("1 ", "A ")
    german = Deck.parse(GERMAN)
    claim = "start König of Herz, Ass of Grün; claim letters(rank(hand[1])) == 5"
    assert Routine.parse(claim, deck=german).prove().verdict == "proved"
    assert (
        Routine.parse("start Skat Blatt", deck=german).perform().piles["hand"][0].rank == "Sieben"
    )


def test_the_menu_uses_the_decks_own_words(cardwright):
    out = cardwright("hand --size 54 --deck", FRENCH, stdin="2\n4\n14\n4\n12\n3\n5\n").out
    assert "Selection sort by valeur" in out
    assert "Le Fou is in your hand." in out
    assert "Dame de Cœur is in your hand." in out


def test_a_written_card_belongs_to_the_deck_in_play():
    assert Routine.parse("start piquet; claim hand[1..8] == 7C..AC").prove().verdict == "proved"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("rank = []", "`rank` is not a key; did you mean `ranks`?"),
        ('ranks = "AB"', "`ranks` must be a list"),
        ("ranks = []", "`ranks` is empty"),
        ('ranks = ["a", "A"]', "`ranks` holds `A` twice"),
        ("ranks = [1.5]", "`ranks` holds `1.5` where text"),
        ('ranks = ["\\u001b[2J"]', "control character"),
        ("copies = 0", "`copies` holds `0`"),
        ("copies = 9999", "too many cards"),
        ("values = [1]", "`values` needs one entry for each rank: 2, not 1"),
        ('extras = ["x", "X"]', "`extras` names"),
        ('extras = [{ nam = "x" }]', "`extras.nam` is not a key"),
        ('card_name = "{rank}"', "`card_name` must hold"),
        ("name = ", "not TOML"),
    ],
)
def test_a_faulty_deck_is_refused_with_its_key(change, said):
    lines = {"name": 'name = "x"', "ranks": 'ranks = ["a", "b"]', "suits": 'suits = ["s"]'}
    lines[change.split()[0]] = change
    with pytest.raises(CardwrightError) as error:
        Deck.parse("\n".join(lines.values()))
    assert said in str(error.value)


def test_a_repeated_card_is_named_with_the_missing_one(cardwright):
    with pytest.warns(RepeatWarning, match="`AS` comes 2 times.*`KS` is missing"):
        Pile("AC..KC AD..KD AH..KH AS..QS AS")
    status, _, err = cardwright("sort AS 2S AS")
    assert (status, err.count("`AS`"), "missing" in err) == (0, 1, False)
    assert cardwright("sort AS AS --deck pinochle").err == cardwright("sort JK JK").err == ""


def test_dealing_too_many_loses_no_card():
    pile = Pile("AS 2S 3S")
    for move in (lambda: pile.deal(4), lambda: pile.deal_hands(2, 2), lambda: pile.remove("KD")):
        with pytest.raises(IndexError):
            move()
        assert len(pile) == 3


def test_jokers_and_duplicates_survive():
    pile = Pile.full("jokers").shuffle(seed=2).faro("in").riffle(seed=1).sort(by="rank")
    assert (pile.count("Joker"), pile[-1].name) == (2, "Joker")
    assert (pile.remove("JK").count("🃏"), len(pile)) == (1, 53)
    assert Pile.full("pinochle").remove("AS").count("AS") == 1
    assert str(Pile("Joker KS 2C").sort()) == "2C KS JK"
    assert str(Pile("2C", "standard").add("Joker").sort()) == "2C JK"


def test_looking_deals_nothing():
    pile = Pile.full().shuffle(seed=3)
    assert pile.pick(seed=1) == pile.pick(seed=1)
    assert pile.pick() in pile
    assert pile.index(pile[7]) == 7
    assert len(pile) == 52


def test_cards_hash_pickle_and_copy():
    for card in map(Card, ["AS", "Joker", "The Fool", "Baker of Slugs", 7, "K", '"mint"']):
        twins = {card, pickle.loads(pickle.dumps(card)), copy.copy(card), eval(repr(card))}
        assert twins == {card}


def test_in_takes_a_card_or_its_name():
    pile = Pile("AS 10h")
    assert all(card in pile for card in (Card("AS"), "as", "Ten of Hearts", "A♠"))
    assert "KD" not in pile
    assert "Roi de Pique" in Pile.full(FRENCH)


def test_nine_ten_jack():
    assert str(Pile("JS 10S 9S").sort()) == "9S 10S JS"
    assert sorted(map(Card, ["J", "10", "9"])) == list(Pile("9 10 J"))


def test_a_custom_order_holds_in_every_method():
    bridge = Deck.load("standard").ordered(ace="high", suits="DCHS")
    pile = Pile.full(bridge)
    assert [str(pile[n]) for n in (0, 12, 13, -1)] == ["2D", "AD", "2C", "AS"]
    hand = pile.shuffle(seed=5).deal_hands(4, 13)[0][:0].add("AS KS 2C").gather(Pile("3D"))
    assert str(hand.copy().sort()) == "3D 2C KS AS"
    assert (str(max(hand)), str(min(hand))) == ("AS", "3D")
    assert sorted(hand) == list(eval(repr(hand)).sort())
    assert search("AS", hand).position == 3
    assert list(map(str, arrange(hand, "D"))) == ["3D", "2C", "KS", "AS"]
    assert str(Pile("QS..AS", bridge)) == "QS KS AS"
    assert str(max(Pile("2S AD", bridge.ordered(by="rank")))) == "AD"


def test_a_seed_deals_the_same_in_every_process():
    code = "from cardwright import Pile; print(Pile.full().shuffle(seed=7).deal(5).flip())"
    deals = {
        subprocess.check_output([sys.executable, "-c", code], env={"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert deals == {f"{Pile.full().shuffle(seed=7).deal(5).flip()}\n".encode()}


def test_dealing_hands_is_one_call():
    pile = Pile("1..7")
    assert list(map(str, pile.deal_hands(3, 2))) == ["4 1", "5 2", "6 3"]
    assert str(pile) == "7"


def test_list_names_every_deck(cardwright):
    assert {deck["name"] for deck in json.loads(cardwright("list --json").out)["decks"]} == {*SIZES}


SPOKEN_GERMAN = """name = "deutsch"
ranks = ["Ass", "Zwei", "Drei", "Vier", "Fünf", "Sechs", "Sieben", "Acht", "Neun", "Zehn",
         "Bube", "Dame", "König"]
suits = ["Kreuz", "Karo", "Herz", "Pik"]
symbols = ["♣", "♦", "♥", "♠"]
colours = ["schwarz", "rot", "rot", "schwarz"]
"""


def test_a_built_in_name_never_overrides_the_deck_given():
    with pytest.raises(RoutineError, match="write `deutsch`"):
        Routine.load("nine-card-problem", deck=Deck.parse(SPOKEN_GERMAN))
    with pytest.raises(UnreadableError, match="write `piquet`"):
        Pile("mnemonica", deck="piquet")
    assert len(Pile("mnemonica", deck="jokers")) == 52


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        ("not red(hand[1])", "it has rot and schwarz"),
        ("count(hand, black) == 0", "the deck has `rot` and `schwarz`"),
    ],
)
def test_a_colour_that_the_deck_lacks_is_a_mistake(claim, said):
    with pytest.raises(RoutineError, match=said):
        Routine.parse(f"start deutsch; claim {claim}", deck=Deck.parse(SPOKEN_GERMAN))


def test_thirteen_ranks_in_any_language_get_the_usual_pictures():
    for own, usual in zip(Deck.parse(SPOKEN_GERMAN).cards[:10], Pile("AC..10C"), strict=True):
        assert own._repr_svg_().split("</title>")[1] == usual._repr_svg_().split("</title>")[1]


def test_only_a_joker_may_join_another_deck():
    hand = Pile("AC KS 2H", deck=Deck.load("standard").ordered(by="rank", ace="high"))
    assert str(hand.add("JK").sort()) == "2H KS AC JK"
    assert (max(hand).name, str(hand.sort(by="suit"))) == ("Joker", "AC 2H KS JK")
    with pytest.raises(UnreadableError):
        Pile("10S", deck="pinochle").add("2S")
    with pytest.raises(WrongTypeError):
        Pile("JK 7").sort()


def test_a_shuffle_takes_a_source_of_chance_and_a_card_a_format():
    assert Pile.full().shuffle(Random(5)).same_as(Pile.full().shuffle(5))
    assert f"{Card('10H'):>5}" == "  10H"


def test_words_for_cards_that_were_sorted_draw_a_note(cardwright):
    assert "--as-given" in cardwright("arrange K Q J --words König,Dame,Bube").err
    assert cardwright("arrange J Q K --words Bube,Dame,König").err == ""


def test_a_rank_called_a_is_the_ace_whatever_its_code():
    deck = Deck.parse('name = "x"\nranks = ["A", "B"]\nrank_codes = ["1", "2"]\nsuits = ["s"]')
    assert deck.ordered(ace="high").ranks == ("B", "A")
