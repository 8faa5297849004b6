"""Best play: `maximise`, `minimise`, and `--best` over a series of decisions."""

from fractions import Fraction
from pathlib import Path

import every_crib
import pytest

from cardwright import Routine, RoutineError

CASES = Path(__file__).parent / "routines" / "games"
CUT = "start 3 cards\ndecide k from 0..2\ncut k\n"


def best(text, **options):
    result = Routine.parse(text).design(**options)
    assert result.verdict == "best"
    return result.designs[0]


@pytest.mark.parametrize(
    "name", ["only-the-card", "red-pays-one", pytest.param("when-to-stand", marks=pytest.mark.long)]
)
def test_the_finished_routine_confirms_the_figure(name):
    text = (CASES / f"{name}.trick").read_text("utf-8")
    right, design = Fraction(text.splitlines()[0].split()[-1]), best(text, best=True)
    finished = Routine.parse(design.routine)
    odds, guess = finished.odds(), finished.odds(runs=3000)
    if design.mean is None:
        found, confirmed, estimate = design.probability, odds.probability, guess.estimate
    else:
        found, confirmed = design.mean, odds.measures[0].mean
        estimate = guess.measures[0].mean_estimate
    assert found == confirmed == right
    assert abs(estimate.value - right) < estimate.high - estimate.low


def test_a_crib_that_knows_more_does_better():
    text = (CASES / "only-the-card.trick").read_text("utf-8")
    assert best(text.replace("knowing", "knowing round,")).mean > best(text).mean


def test_the_secretary_problem():
    design = best(
        """deck 5 cards
let top = 0; let kept = 0
for turn in 1..5:
  draw 1
  let record = value(hand[1]) > top
  let top = max(top, value(hand[1]))
  if kept == 0:
    decide keep from false, true knowing turn, record
    if keep: let kept = value(hand[1])
claim kept == 5""",
        best=True,
    )
    assert design.probability == Fraction(13, 30)  # pass the first two


@pytest.mark.parametrize(
    ("word", "mean"), [("maximise", 3), ("maximize", 3), ("minimise", 1), ("MINIMIZE", 1)]
)
def test_each_spelling(word, mean):
    result = Routine.parse(f"{CUT}{word} value(hand[1])  # the top").design()
    assert (result.designs[0].mean, result.aim) == (mean, (mean == 3, "value(hand[1])"))
    assert result.designs[0].routine.endswith("measure value(hand[1])  # the top")
    assert result.as_json()["designs"][0]["mean"] == str(mean)


def test_every_run_must_work():
    assert best(CUT + "claim value(hand[1]) < 3\nmaximise value(hand[1])").mean == 2
    assert best(CUT + "maximise value(hand[k + 2])").mean == 2
    assert (
        Routine.parse(CUT + "shuffle\nclaim value(hand[1]) == 1\nmaximise k").design().verdict
        == "impossible"
    )


def test_the_fewest_rounds_of_a_loop_that_luck_ends():
    text = """start AS AH 2H 3H
let cost = 0; let found = false
while not found:
  shuffle
  decide n from 1..3
  let cost = cost + n + 2
  let found = AS in hand[1..n]
minimise cost"""
    assert best(text).mean == Fraction(20, 3)


def test_a_crib_may_not_go_on_gaining_for_ever():
    text = "start AS AH; let n = 0; let on = true\nwhile on:\n  shuffle; let n = n + 1\n"
    text += "  decide on from true, false knowing red(hand[1])\nmaximise n"
    assert best(text).mean == 2


def test_a_stack_and_moves_can_have_an_aim():
    stacked = best("start 4 cards; decide order; maximise 2 * value(hand[2]) - value(hand[3])")
    assert stacked.mean == 7
    moved = best("start 6 cards\ndecide 0..2 moves:\n  cut 2\n  reverse 2\nmaximise value(hand[1])")
    assert (moved.mean, moved.moves) == (5, 2)


def test_all_the_designs_that_tie():
    result = Routine.parse(CUT + "maximise value(hand[1]) % 2").design(count=None)
    assert [design.decisions[0].outcome for design in result.designs] == [0, 2]
    assert result.verdict == "best" and result.complete


def test_with_no_blank_an_aim_is_a_measure():
    assert Routine.parse("deck 3 cards; maximise value(deck[1])").odds().measures[0].mean == 2


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("maximise k\nminimise k", "only one aim"),
        ("if k > 0:\n  maximise k", "after the block"),
        ("maximise hand[1]", "number"),
        ("maximise", "what to maximise"),
        ("repeat any times: cut 1\nmaximise k", "no chances"),
        ("measure k", "write `maximise` or `minimise`"),
    ],
)
def test_an_aim_that_makes_no_sense_is_a_mistake(lines, words):
    with pytest.raises(RoutineError, match=words):
        Routine.parse(CUT + lines).design()


def test_a_routine_may_have_its_own_maximise():
    text = "define maximise(n): cut n\nstart 3 cards; let minimise = 1; maximise(minimise)\n"
    assert Routine.parse(text + "claim value(hand[1]) == 2").prove().verdict == "proved"


def test_a_hopeless_row_that_other_runs_go_on_to_meet():
    assert every_crib.compare(2176) >= {"compared", "chance: impossible"}


@pytest.mark.long
def test_generated_games_agree_with_every_crib():
    notes = every_crib.compare_seeds(range(250))
    assert notes["compared"] > 220 and notes["cribs differ"] > 90
    assert min(notes[each] for each in ("circled", "searched", "mean: best", "chance: best")) >= 10
