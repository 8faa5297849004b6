"""The tables of the language: a new row is all that a word needs, and a wrong row is caught."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
import routine_writer
from generated import compare

from cardwright import Routine, RoutineError
from cardwright.language.types import CARD, TRUTH
from cardwright.language.vocabulary import functions, verbs
from cardwright.language.vocabulary.choices import CHOICES, Kind
from cardwright.language.vocabulary.functions import (
    EVERYTHING,
    FACES,
    FACING,
    FUNCTIONS,
    NOTHING,
    SUMMARIES,
    Function,
    Reads,
)
from cardwright.language.vocabulary.keywords import RESERVED, keywords
from cardwright.language.vocabulary.machine import Outcomes
from cardwright.language.vocabulary.verbs import VERBS, Verb
from cardwright.prove.explore.explorer import Explorer

ROOT = Path(__file__).parent.parent
MATES = "start standard; shuffle; claim mates(hand[1], hand[2])"


@pytest.fixture
def add(monkeypatch):
    def add(row):
        if isinstance(row, Function):
            monkeypatch.setitem(FUNCTIONS, row.name, row)
        else:
            monkeypatch.setitem(VERBS, row.form.split()[0], row)

    return add


def mates(table, *cards):
    one, other = map(table.face, cards)
    return one != other and (one.rank, one.colour) == (other.rank, other.colour)


def below(table, card):
    pile, index = table.locate(card)
    return table.at(pile, (index + 1) % len(table.piles[pile]))


def sort_by_value(table, line, numbers, piles):
    values = [table.see(card, table.views.named["value"]) for card in table.cards(table.current)]
    cards = table.piles[table.current]
    table.piles[table.current] = [
        cards[n] for n in sorted(range(len(cards)), key=values.__getitem__)
    ]


@pytest.mark.parametrize("reads", [FACES, EVERYTHING])
def test_a_function_takes_one_row(add, reads):
    add(Function("mates(a, b)", (CARD, CARD), TRUTH, reads, mates, "help"))
    assert Routine.parse(MATES).prove().probability == Fraction(1, 51)
    assert compare("start AS AC 2S AH; riffle; claim mates(hand[1], hand[-1])") == "between 0 and 1"
    with pytest.raises(RoutineError, match="write `mates\\(a, b\\)`"):
        Routine.parse("start standard; claim mates(hand[1])")
    with pytest.raises(RoutineError, match="did you mean `mates`"):
        Routine.parse("start standard; claim mats(hand[1], hand[2])")


def test_a_function_of_one_face_cannot_understate(add):
    add(functions.of_a_face("court", TRUTH, lambda pack, face: face.value > 10, "help"))
    proof = Routine.parse("start standard; shuffle; claim court(hand[1])").prove()
    assert proof.probability == Fraction(3, 13)


def test_a_function_may_read_other_cards(add):
    add(Function("next(card)", (CARD,), CARD, EVERYTHING, below, "help"))
    text = "start AS 2H 3S 4H; shuffle; claim red(next(AS))"
    assert Routine.parse(text).prove().probability == Fraction(2, 3)


def test_a_move_takes_one_row_and_is_then_generated(add):
    add(verbs.within("twist", lambda cards: [*cards[:2][::-1], *cards[2:]], "help"))
    assert Routine.parse("start 3 cards; twist").cycles().period == 2
    texts = (routine_writer.Writer(Random(seed)).opening() for seed in range(500))
    assert any("twist" in text for text in texts)
    assert compare("start AS 2H 3S; cut any; twist; claim red(hand[1])") == "between 0 and 1"


def test_a_move_may_look(add):
    add(Verb("arrange", Reads(faces="value"), sort_by_value, "help"))
    assert compare("start AS 2H 3S AH; shuffle; arrange; claim red(hand[1])") == "between 0 and 1"


@dataclass
class Maybe(Outcomes):
    cards: list

    def count(self):
        return 2

    def guessed(self, guess):
        return guess(2)

    def drawn(self, random):
        return random.randrange(2)

    def form(self, table):
        return "0 or 1"

    def read(self, table, told):
        return int(told) if str(told) in ("0", "1") else None

    def applied(self, table, outcome):
        return self.cards[:: -1 if outcome else 1]


def test_a_kind_of_choice_takes_its_outcomes_and_one_row(add, monkeypatch):
    monkeypatch.setitem(CHOICES, "maybe", Kind(Maybe, "help"))
    add(verbs.mixing("upend", "maybe", Maybe, "help"))
    text = "start AS 2H 3H\nupend\nclaim black(hand[1])"
    assert Routine.parse(text).prove().probability == Fraction(1, 2)
    assert Routine.parse(text).perform(choose={2: 1}).holds is False
    assert compare(text) == "between 0 and 1"


@pytest.mark.parametrize(
    "row, text",
    [
        (Function("mates(a, b)", (CARD, CARD), TRUTH, NOTHING, mates, ""), MATES),
        (
            Function("mates(a, b)", (CARD, CARD), TRUTH, Reads(faces="value"), mates, ""),
            MATES,
        ),
        (
            Function("lit(card)", (CARD,), TRUTH, FACES, lambda t, c: not t.is_up(c), ""),
            "start standard; flip any; claim lit(hand[1])",
        ),
        (
            Function("next(card)", (CARD,), CARD, FACING, below, ""),
            "start standard; shuffle; claim red(next(hand[1]))",
        ),
        (
            Function("next(card)", (CARD,), CARD, Reads(places=True), below, ""),
            "start standard; shuffle; claim red(next(hand[1]))",
        ),
        (
            Verb("arrange", NOTHING, sort_by_value, ""),
            "start AS 2H 3S; shuffle; arrange; claim red(hand[1])",
        ),
    ],
)
def test_a_row_that_understates_what_it_reads_is_an_internal_fault(add, cardwright, row, text):
    add(row)
    with pytest.raises(AssertionError, match="no row of the language says that it reads"):
        Routine.parse(text).prove()
    assert cardwright("prove -e", text).status == 70


def test_a_row_must_say_what_it_reads():
    with pytest.raises(TypeError, match="reads"):
        Function(form="f(card)", takes=(CARD,), gives=TRUTH, act=mates, help="")
    with pytest.raises(TypeError, match="reads"):
        Verb(form="v", act=sort_by_value, help="")


def test_a_random_run_that_fails_after_proved_is_an_internal_fault(monkeypatch):
    monkeypatch.setattr(Explorer, "_stopped", lambda self, stop, trail: ("dropped", None, None))
    with pytest.raises(AssertionError, match="a random run fails"):
        Routine.parse("start standard; shuffle; claim red(hand[1])").prove()


def test_a_routines_own_names_come_before_later_words(add):
    for form in "sort", "overhand", "say N", "decide N", "measure N", "row", "each":
        add(verbs.within(form, lambda cards, *n: cards, "help"))
    for name in "mate", "shape", "sorted", "seen", "poker", "where":
        add(functions.of_a_face(name, TRUTH, lambda pack, face: True, "help"))
    assert Routine.load(ROOT / "tests" / "saved" / "old-names.trick").prove().verdict == "proved"
    both = Routine.parse('let w = "#"; start 3 cards; sort; sort(); define sort(): cut 1').perform()
    assert both.as_json()["piles"]["hand"] == ["~2", "~3", "~1"]


@pytest.mark.parametrize("word", sorted(set(keywords()) - RESERVED))
def test_a_definition_may_have_the_name_of_any_statement(word):
    run = Routine.parse(f"start 3 cards\ndefine {word}(n):\n  cut n\n{word}(2)").perform()
    assert run.as_json()["piles"]["hand"] == ["~3", "~1", "~2"]


@pytest.mark.parametrize("word", ["cut", "sort", "k"])
def test_an_assignment_with_no_let_is_shown_one(word):
    with pytest.raises(RoutineError, match=f"did you mean `let {word} = ...`"):
        Routine.parse(f"start 3 cards; {word} = 2")


def test_the_manual_has_every_row():
    manual = (ROOT / "docs" / "language.md").read_text("utf-8")
    words = [f"`{row.word}" for row in VERBS.values()] + [
        f"{n.split()[0]}(" for n in [*FUNCTIONS, *SUMMARIES]
    ]
    assert [word for word in words if word not in manual] == []
