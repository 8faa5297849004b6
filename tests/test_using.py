"""A routine's text carries its deck, and copies are written with `x`."""

from fractions import Fraction
from pathlib import Path

import brute_design
import pytest

from cardwright import Deck, LimitError, Pile, Routine, RoutineError, UnreadableError, restack
from cardwright.cards.deck import deck_names
from cardwright.formats.deck_files import written_deck
from cardwright.language.using import with_deck

SAVED = Path(__file__).parent / "saved"
FILES = [*SAVED.rglob("*.toml"), SAVED.parent / "card_files" / "baraja.toml"]
REORDERED = Deck.load("standard").ordered(by="rank", ace="high", suits="SHDC")
FOUR_HIGH = "claim size(JS..AS) == 4"


@pytest.mark.parametrize("deck", [*deck_names(), *FILES, REORDERED], ids=str)
def test_any_deck_reads_back_from_a_text(deck):
    deck = Deck.load(deck)
    assert Deck.parse(written_deck(deck)) == deck
    text = with_deck("  start 2 decks\n  sort\n", deck)
    assert text.startswith("  start 2 decks\n  sort\n  using ") and with_deck(text, deck) == text
    for given in (None, deck):
        hand = Routine.parse(text, deck=given).perform().piles["hand"]
        assert list(hand)[::2] == list(deck.cards)


@pytest.mark.parametrize(
    "routine",
    [
        lambda: Routine.parse(f"start piquet; {FOUR_HIGH}"),
        lambda: Routine.parse(f"start piquet Joker; {FOUR_HIGH}"),
        lambda: Routine.parse(f"using piquet; start AS KS; {FOUR_HIGH}"),
        lambda: Routine.parse(f"start AS KS; {FOUR_HIGH}\nusing piquet"),
        lambda: Routine.parse(f"start AS KS; {FOUR_HIGH}", deck="piquet"),
        lambda: Routine.parse(f"start standard; {FOUR_HIGH}", start="piquet"),
        lambda: Routine.parse(f"start standard; {FOUR_HIGH}").starting("piquet"),
        lambda: Routine.parse(f"start standard; {FOUR_HIGH}").starting(Pile.full("piquet")),
        lambda: Routine.parse(f"define check(): {FOUR_HIGH}\nstart piquet; check()"),
    ],
)
def test_written_cards_are_of_the_routines_deck(routine):
    assert routine().prove().verdict == "proved"


def test_a_stack_is_found_in_the_deck_of_the_wanted_cards():
    routine = Routine.parse("start standard; cut size(JS..AS)")
    assert str(routine.arrange("piquet").start[4]) == "7C"


@pytest.mark.parametrize(
    ("text", "deck", "said"),
    [
        ("using piquet; start AS", "pinochle", "1:1: the routine has its own deck"),
        ("using piqet; start AS", None, "did you mean `piquet`?"),
        ("using french.toml; start AS", None, "write `using deck:`"),
        ("using piquet\nusing piquet", None, "2:1: the routine has named its deck, on line 1"),
        ("start AS\nrepeat 1: using piquet", None, "cannot be inside a block"),
        ('start AS\nusing deck:\n  name = "a"\n  ranks = ["b"', None, "not TOML"),
        ('start AS\nusing deck:\n  name = "a"\n  suits = ["b"]', None, "`ranks` is missing"),
        ("using piquet; start 2S", None, "cannot read `2S`"),
    ],
)
def test_a_wrong_using_is_a_mistake(text, deck, said):
    with pytest.raises(RoutineError) as raised:
        Routine.parse(text, deck=deck)
    assert said in str(raised.value)


def test_using_may_still_be_a_name():
    text = "define using(n): cut n\nstart 3 cards; let using = 1; using(using)"
    assert [card.value for card in Routine.parse(text).perform().piles["hand"]] == [2, 3, 1]


def test_a_deck_file_may_be_pasted_as_it_is():
    pasted = "".join(
        f"  {line}\n" for line in (SAVED / "french.toml").read_text("utf-8").split("\n")
    )
    text = f"using deck:\n{pasted}start AP..RP; shuffle; claim hand[1] in VP..RP"
    assert Routine.parse(text).prove().probability == Fraction(3, 13)


@pytest.mark.parametrize(
    ("options", "text", "found"),
    [
        ("", 'start piquet; decide order; claim hand[1] in JS..AS and rank(hand[1]) == "king"', ""),
        ("", "start piquet Joker; decide order; sort; claim hand[8] == AC", ""),
        ("--start piquet --best", "sort; decide k from 1..32; claim hand[k] == AC", "k = 8"),
        ("--deck piquet", "start AC KC; sort; decide k from 1..2; claim hand[k] == AC", "k = 2"),
        (f"--deck {SAVED / 'french.toml'}", "start AP RP; decide order; claim hand[1] == RP", ""),
        ("", 'start 1, "a", 2, "b"; decide order; claim name(hand[2]) == "a"', ""),
        ("", "start 1x 7; decide order; claim value(hand[1]) == 7", ""),
        ("", "start standard; decide order; claim hand[1] == 2H", ""),
    ],
)
def test_a_finished_routine_is_proved_alone(cardwright, tmp_path, options, text, found):
    result = cardwright(f"design {options} -e", text, "--output", saved := tmp_path / "done.trick")
    assert result.status == 0 and found in result.out
    assert cardwright("prove", saved).status == 0


@pytest.mark.parametrize("way", brute_design.WAYS)
@pytest.mark.parametrize("deck", [*deck_names(), SAVED / "french.toml", REORDERED], ids=str)
def test_design_agrees_with_brute_force_in_any_deck(deck, way):
    kinds = [brute_design.compare_in(Deck.load(deck), way, seed) for seed in range(5)]
    assert "found" in kinds


def test_restacking_instructions_carry_their_deck():
    pile = Pile.full(SAVED / "french.toml").shuffle(seed=1)
    text = restack(pile, list(pile)[::-1]).routine
    assert list(Routine.parse(text).perform().piles["hand"]) == list(pile)[::-1]


@pytest.mark.parametrize(
    ("written", "cards"),
    [
        ("2x AS KH", "AS AS KH"),
        ('2X "a", 3×"b", 1 x "c"', '"a" "a" "b" "b" "b" "c"'),
        ("3x 0", "0 0 0"),
        ("2x 1..2 0x AS", "1 2 1 2"),
        ("2x ~7", "~7 ~7"),
        ("2x Ace of Spades", "AS AS"),
        ("[2x 5, 6]", "5 5 6"),
    ],
)
def test_copies_in_a_list(written, cards):
    assert repr(Pile(written)) == repr(Pile(cards))


def test_faulty_copies_are_refused():
    with pytest.raises(LimitError):
        Pile("99999999999999x AS")
    with pytest.raises(UnreadableError, match="needs a card after it"):
        Pile("AS 4x")
    with pytest.raises(RoutineError, match="like `4x AS`"):
        Routine.parse('start "land" x24')


@pytest.mark.parametrize(
    "cards",
    ['n x "land", (60 - n)x "spell"', 'nx "land" (60 - n) x "spell"', 'n "land", (60-n) "spell"'],
)
def test_a_count_may_be_worked_out(cards):
    text = f'choose n from 0, 24; start {cards}; shuffle; claim name(hand[1]) == "land"'
    by = Routine.parse(text).prove(by="n").by
    assert [share.probability for share in by.values()] == [0, Fraction(2, 5)]


def test_a_count_may_be_a_blank():
    text = "decide n from 0..5; start AS, n x 2H, 2x 3C; claim position(AS) == 1 and hand[4] == 2H"
    designs = Routine.parse(text).design(count=None).designs
    assert [each.decisions[0].outcome for each in designs] == [3, 4, 5]
