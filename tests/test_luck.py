"""Loops that only luck ends, the exact means of sums, a measure met again, and early estimates."""

from fractions import Fraction
from math import comb
from pathlib import Path
from random import Random

import every_loop
import pytest
from enumerator import plain_solve

from cardwright import LimitError, Routine, WrongTypeError
from cardwright.prove.equations import solved
from cardwright.prove.measuring import find_odds
from cardwright.prove.tuning import Tuning
from cardwright.support.budget import UNLIMITED, Budget

CASES = Path(__file__).parent / "routines" / "games"
UNTIL_AN_ACE = (CASES / "until-an-ace.trick").read_text("utf-8").removesuffix("measure draws\n")
MISS = Fraction(12, 13)


def table_of(text, **options):
    return Routine.parse(text).odds(**options).measures[0]


@pytest.mark.parametrize("name", ["last-colour", "redraw"])
def test_a_chance_is_exact_and_agrees_with_random_runs(name):
    routine = Routine.load(CASES / f"{name}.trick")
    right, proof = Fraction(routine.text.splitlines()[0].split()[-1]), routine.prove()
    assert (proof.verdict, proof.probability, proof.runs) == ("refuted", right, None)
    assert abs(routine.odds(runs=3000).estimate.value - right) < 4 * (right / 3000) ** 0.5


def test_a_count_of_rounds_has_its_mean_its_rows_and_a_remainder():
    table = table_of(UNTIL_AN_ACE + "measure draws")
    assert table.exact and table.mean == 13
    assert all(row.probability == MISS ** (row.value - 1) / 13 for row in table.rows)
    assert table.remainder == (len(table.rows) + 1, True, MISS ** len(table.rows))
    assert table.remainder.probability <= Fraction(1, 10**6) < table.remainder.probability / MISS


def test_a_count_downward_has_its_remainder_below():
    table = table_of(UNTIL_AN_ACE + "measure 10 - 2 * draws")
    assert (table.mean, table.remainder.upward, table[8]) == (-16, False, Fraction(1, 13))


@pytest.mark.parametrize(
    ("claim", "chance"),
    [
        ("draws <= 10", 1 - MISS**10),
        ("draws in 2..3", MISS - MISS**3),
        ("draws % 2 == 1", Fraction(13, 25)),
        ("red(hand[1])", Fraction(1, 2)),
    ],
)
def test_a_claim_after_a_count_without_bound(claim, chance):
    assert Routine.parse(f"{UNTIL_AN_ACE}claim {claim}").prove().probability == chance


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        (  # the coupon collector
            "start AS..6S; let n = 0\nwhile count(hand, down) > 0:\n"
            "  shuffle; let n = n + 1\n  if down(hand[1]): flip 1\nmeasure n",
            Fraction(147, 10),
        ),
        (  # the gambler's ruin
            "start AS AH; let money = 2; let n = 0\nwhile money in 1..4:\n"
            "  shuffle; let money = money + (1 if red(hand[1]) else -1); let n = n + 1\nmeasure n",
            6,
        ),
        (  # one count through several loops, among the runs that are kept
            "start AS 2S AH; let n = 0\nrepeat 2:\n  shuffle\n  while black(hand[1]):\n"
            "    shuffle; let n = n + 1\nassume n > 0\nmeasure n",
            Fraction(9, 2),
        ),
    ],
)
def test_published_means(text, mean):
    assert table_of(text).mean == mean


COIN = "deck AS AH; let n = 0\nwhile red(deck[1]): shuffle; let n = n + 1\n"


@pytest.mark.parametrize(("measure", "second"), [("n + 5000", 5001), ("-1000000 * n", -1000000)])
def test_the_rows_begin_and_step_as_the_values_do(measure, second):
    table = table_of(f"{COIN}measure {measure}")
    assert table[second] == Fraction(1, 4) and len(table.rows) == 20


@pytest.mark.parametrize(
    ("measure", "value", "chance"),
    [("n >= 2", True, 0.25), ("min(n, 3)", 3, 0.125), ("max(7 - n, 5)", 5, 0.25), ("n % 1", 0, 1)],
)
def test_a_bounded_measure_of_a_count_has_its_whole_table(measure, value, chance):
    table = table_of(f"{COIN}measure {measure}")
    assert table.exact and table.remainder is None and table[value] == chance


def test_a_failing_random_run_refutes_though_plainer_choices_never_end():
    assert Routine.parse(f"{COIN}claim n * n < 4").prove(time_limit=2).verdict == "refuted"


def test_a_limit_that_only_a_long_streak_passes_leaves_an_estimate():
    table = table_of(COIN.replace("n + 1", "2 * n + 1") + "measure n")
    assert not table.exact and abs(table[0] - 0.5) < 0.02


@pytest.mark.parametrize("ending", ["claim n > 0", "measure n"])
def test_a_loop_that_counts_and_may_never_end_is_a_failure(ending):
    text = "deck AS AH; let n = 1\nwhile red(deck[1]): cut 0..0; let n = n + 1\n"
    proof = Routine.parse(text + ending).prove()
    assert proof.probability == Fraction(1, 2) and proof.counterexample.performance.endless


def test_each_outcome_has_its_own_mean_and_remainder():
    text = "start 4 cards; choose k from 1..2; let n = 1; shuffle\n"
    text += "while value(hand[1]) > k: shuffle; let n = n + 1\nmeasure n"
    by = {k: odds.measures[0] for k, odds in Routine.parse(text).odds(by="k").by.items()}
    assert (by["1"].mean, by["2"].mean) == (4, 2)
    assert by["1"].remainder.value > by["2"].remainder.value


def test_a_total_that_goes_both_ways_has_only_its_mean():
    text = "start AS 2H 3H 4S; shuffle; let n = 0\nwhile value(hand[1]) > 1:\n"
    table = table_of(
        text + "  let n = n + (1 if red(hand[1]) else -1); shuffle\nmeasure n", time_limit=3
    )
    assert (table.mean, table.exact) == (1, False) and "up or down" in table.obstacle.advice


def test_a_loop_that_may_never_end_fails_with_its_exact_chance():
    text = "start AS 2H 3H; shuffle\nwhile red(hand[1]):\n  if value(hand[1]) == 2: shuffle"
    proof = Routine.parse(text).prove()
    assert (proof.verdict, proof.probability) == ("refuted", Fraction(1, 2))
    assert proof.counterexample.performance.endless


def test_a_large_loop_is_solved_only_if_its_chances_matter(monkeypatch):
    text = "start 5 cards\nwhile value(hand[1]) < 5:\n  either: cut 1\n  or: reverse 2\n"
    chance = Routine.parse(text + "claim value(hand[2]) == 1").prove().probability
    assert 0 < chance < 1
    monkeypatch.setattr("cardwright.prove.prover._FEW_STATES", 0)
    assert Routine.parse(text + "claim value(hand[2]) == 1").prove().probability == chance
    monkeypatch.setattr("cardwright.prove.explore.loops.solved", None)
    assert Routine.parse(text + "claim value(hand[2]) < 5").prove().probability == 1


@pytest.mark.parametrize(
    ("lines", "mean"),
    [
        ("measure count(rank(hand[i]) == rank(hand[i + 1]) for i in 1..51)", 3),
        ("measure sum(value(hand[i]) * value(hand[i + 1]) for i in 1..51)", 2485),
        (
            "let n = 0\nfor i in 1..51:\n"
            "  if value(hand[i]) + 1 == value(hand[i + 1]): let n = n + 1\nmeasure n",
            Fraction(48, 13),
        ),
    ],
)
def test_a_sum_whose_table_is_too_large_has_its_exact_mean(lines, mean):
    program = Routine.parse(f"start standard; shuffle\n{lines}")._program
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cardwright.prove.sampling.FEWEST_RUNS", 500)
        patch.setattr("cardwright.prove.sampling.MOST_RUNS", 500)
        table = find_odds(program, Budget(30), 0, Tuning(most_states=3000)).measures[0]
    assert (table.mean, table.exact, table.mean_estimate) == (mean, False, None)
    assert abs(sum(value * chance for value, chance in table.items()) - mean) < mean / 10


def test_a_column_for_each_turn():
    table = table_of("deck standard\nrepeat 3:\n  draw 2\n  measure count(hand, aces)")
    assert [each[0] for each in table.times] == [
        Fraction(comb(48, n), comb(52, n)) for n in (2, 4, 6)
    ]
    assert table.rows == table.times[0].rows and not table.more_times


def test_columns_stop_once_hardly_any_run_is_left():
    text = "deck AS AH; let n = 0\nwhile red(deck[1]):\n  shuffle; let n = n - 1\n  measure n\n"
    table = table_of(text + "claim n != -2")
    assert table.more_times and all(each.exact for each in table.times)
    assert [table.times[n - 1][-n] for n in (1, 2, 3)] == [Fraction(n, 8) for n in (3, 1, 1)]


def test_a_measure_that_is_met_once_has_no_columns():
    assert table_of("start 3 cards; repeat 1:\n  measure size(hand)").times == ()


def test_only_so_many_runs():
    odds = Routine.parse("deck standard; measure red(deck[1])").odds(runs=123)
    table = odds.measures[0]
    assert (odds.samples, table.exact, table.obstacle) == (123, False, None)
    for runs, error in [(0, WrongTypeError), (1.5, WrongTypeError), (10**10, LimitError)]:
        with pytest.raises(error):
            Routine.parse("deck standard").odds(runs=runs)


@pytest.mark.parametrize("job", ["prove", "odds"])
def test_a_slow_answer_is_preceded_by_an_estimate(job):
    text = "deck standard; claim sum(value(deck[i]) * i for i in 1..52) % 7 > 0"
    early = []
    getattr(Routine.parse(text), job)(early=early.append, time_limit=2.5)
    assert [each.probability for each in early] == [None] and early[0].estimate.samples > 0


def test_advice_names_a_loop_that_keeps_growing_and_owns_to_changing_the_question():
    text = "start AS AH; let n = 1\nwhile n > 0 and n != 10000000:\n  let n = n + 1; shuffle\n"
    text += "  if red(hand[1]): let n = 0 * n\n  if n * n == 2: cut 1\nclaim red(hand[1])"
    obstacle = Routine.parse(text).prove(time_limit=1.5).obstacle
    assert obstacle.line == 2
    assert "goes on changing the value of `n`" in obstacle.advice
    assert "its answer is not the same" in obstacle.advice


@pytest.mark.parametrize("seed", range(20))
def test_sparse_equations_agree_with_plain_ones(seed):
    random = Random(seed)
    keys = range(random.randint(1, 14))
    rows = {
        a: {b: Fraction(random.randint(1, 3), 10) for b in random.choices(keys, k=a % 4)}
        for a in keys
    }
    constants = {a: Fraction(random.randint(-5, 5)) for a in keys}
    right = plain_solve([[rows[a].get(b, 0) for b in keys] for a in keys], constants.values())
    assert solved(constants, rows, UNLIMITED) == dict(enumerate(right))


@pytest.mark.long
def test_generated_loops_agree_with_a_plain_solve():
    notes = every_loop.compare_seeds(range(300))
    assert notes["compared"] > 280
    assert min(notes[each] for each in ("table", "times", "rest", "bound", "remainder")) >= 5
