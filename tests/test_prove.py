"""Verdicts and exact fractions: the built-in tricks, generated routines, and full-size variants."""

import gc
import json
import os
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product
from math import comb, factorial
from pathlib import Path

import pexpect
import pytest

import cardwright
from cardwright import LimitError, Routine, RoutineError, UnreadableError

FILES = sorted(
    [
        *(Path(cardwright.__file__).parent / "tricks").glob("*.trick"),
        *(Path(__file__).parent / "routines").glob("*.trick"),
    ]
)
RIFFLE = "cut any\ndeal any to left\nriffle left\n"
PAIRS = "claim all(colour(hand[2 * i - 1]) != colour(hand[2 * i]) for i in 1..{})"


def prove(text, **options):
    """A generous limit, so that a busy machine changes no verdict."""
    routine = Routine.parse(text)
    proof = routine.prove(**{"time_limit": 200, **options})
    if proof.counterexample:
        assert routine.perform(replay=json.dumps(proof.as_json())).holds is False
    return proof


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_routine_gives_its_expected_verdict(path):
    text = path.read_text("utf-8")
    verdict, about, chance = re.search(
        r"^# expect: (\w+)(?:, probability (about )?(\S+))?$", text, re.M
    ).groups()
    proof = prove(text, time_limit=30 if about else 200)
    assert proof.verdict == verdict
    if about:
        assert proof.probability is None
        assert proof.estimate.low < proof.estimate.value < proof.estimate.high
        assert abs(proof.estimate.value - float(chance)) < 0.005
    else:
        assert proof.obstacle is None
        assert chance is None or proof.probability == Fraction(chance)


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        # Dealing after the riffle keeps the pairs; cutting one card spoils them.
        (f"start si-stebbins\n{RIFFLE}deal 10 to aside\n{PAIRS.format(21)}", 1),
        (f"start si-stebbins\n{RIFFLE}cut 2\n{PAIRS.format(26)}", 1),
        (
            f"start si-stebbins\n{RIFFLE}"
            "claim all(distinct(rank(c) for c in hand[13 * i - 12..13 * i]) for i in 1..4)",
            1,
        ),
        (
            f"start si-stebbins\n{RIFFLE}"
            "for i in 1..26: claim red(hand[2 * i - 1]) != red(hand[2 * i])",
            1,
        ),
        (
            "start standard\nflip any\nshuffle\nlet u = count(hand, up)\ntake u to left\n"
            "with left: flip all\nclaim count(left, up) == count(hand, up)",
            1,
        ),
        ("start standard\nflip any\nclaim count(hand, up) == 26", Fraction(comb(52, 26), 2**52)),
        ("start standard\nshuffle\nflip any\nclaim up(KH)", Fraction(1, 2)),
        ("start standard\nshuffle\nclaim rank(hand[1]) == rank(hand[2])", Fraction(1, 17)),
        ("start standard\nshuffle\nclaim hand[1..3] == [AS, KD, 2C]", Fraction(1, 52 * 51 * 50)),
        (
            'start standard\nshuffle\nclaim all(suit(c) == "hearts" for c in hand[1..5])',
            Fraction(comb(13, 5), comb(52, 5)),
        ),
        (
            "start standard\nshuffle\nclaim distinct(rank(c) for c in hand[1..4])",
            Fraction(comb(13, 4) * 4**4, comb(52, 4)),
        ),
        ("start standard\nshuffle\nclaim abs(position(AS) - position(KS)) == 1", Fraction(1, 26)),
        # One riffle leaves the order alone in n + 1 of its 2^n outcomes (Bayer and Diaconis).
        ("start 20 cards\nlet was = hand\nriffle\nclaim hand == was", Fraction(21, 2**20)),
    ],
)
def test_full_decks_stay_exact(text, chance):
    assert prove(text).probability == chance


def test_a_missing_card_stays_exact():
    proof = prove(f"start si-stebbins\npull 20 to lost\n{RIFFLE}{PAIRS.format(25)}")
    assert proof.verdict == "refuted"
    # Worked out apart: over each cut and deal, count the riffles in which every pair differs.
    colours, works = [card.colour for card in cardwright.Pile.full("si-stebbins")], 0
    del colours[19]
    for cut, dealt in product(range(51), range(52)):
        cards = colours[cut:] + colours[:cut]
        packets, ways = (cards[dealt:], cards[:dealt][::-1]), Counter([(0, 0)])
        for _ in range(25):
            before, ways = ways, Counter()
            for (a, b), n in before.items():
                for i, orders in enumerate((1, 2, 1)):
                    pair = packets[0][a : a + i] + packets[1][b : b + 2 - i]
                    if len(set(pair)) == 2:
                        ways[a + i, b + 2 - i] += n * orders
        works += Fraction(ways.total(), comb(51, dealt))
    assert proof.probability == works / (51 * 52)


def test_runs_are_counted():
    assert prove("start standard\nshuffle\nclaim size(hand) == 52").runs == factorial(52)
    assert Routine.load("blindfold").prove().runs == 2**52
    hummer = Routine.load("hummer-ten").prove()
    assert (hummer.runs, hummer.unbounded, hummer.probability) == (None, True, None)


def test_the_safe_set(cardwright):
    by = Routine.load("low-down-deal").prove(by="k").by
    assert [int(k) for k, share in by.items() if share.verdict == "proved"] == [4, *range(7, 14)]
    assert "Safe for k: 4 and 7..13" in cardwright("prove low-down-deal --by k").out
    with pytest.raises(UnreadableError, match="`j`"):
        Routine.load("low-down-deal").prove(by="j")


def test_assume_drops_runs_but_not_earlier_failures():
    proof = prove("start 2 cards\nchoose k from 1..4\nclaim k != 4\nassume k < 3\nclaim k == 1")
    assert (proof.probability, proof.dropped) == (Fraction(1, 3), Fraction(1, 4))


def test_determines_gives_a_crib_or_two_runs():
    (crib,) = Routine.load("de-bruijn").prove().cribs
    assert len(crib.rows) == 32
    proof = prove("start AS AH 2S 2H\ncut any\nclaim colour(hand[1]) determines hand[1]")
    assert (proof.verdict, proof.probability) == ("refuted", None)
    assert len(proof.counterexample.runs) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("start 3 cards\nchoose k from 1..2\nassume k > 5\nclaim k == 1", "no run is left"),
        ("start 3 cards\nif size(hand) > 5: claim 1 == 2", "no run reaches this claim"),
        ("start AS 7\ncut any\nclaim red(hand[1]) or black(hand[1])", "has no colour"),
    ],
)
def test_nothing_is_proved_by_default(text, message):
    with pytest.raises(RoutineError, match=message):
        prove(text)


def test_loops_that_luck_ends_and_loops_that_nothing_ends():
    lucky = prove("start AS AH\nwhile black(hand[1]): shuffle\nclaim red(hand[1])")
    assert (lucky.verdict, lucky.unbounded) == ("proved", True)
    stuck = prove("start AS AH 2S 2H\ncut any\nwhile black(hand[1]): cut 2")
    assert stuck.probability == Fraction(1, 2)


def test_a_performance_sees_an_endless_loop_that_makes_choices():
    with pytest.raises(RoutineError, match="never ends"):
        Routine.parse("start AS 2S 3S\nwhile black(hand[1]): shuffle").perform()


def test_runs_that_look_alike_are_finished_through_a_loop_that_needs_luck():
    text = "start 2S AH\ncut any\nclaim 1 determines hand[1]\nwhile red(hand[1]): shuffle"
    assert prove(text).verdict == "refuted"


HUGE = "start standard\nshuffle\nclaim sum(i * value(hand[i]) * value(hand[-i]) for i in 1..52) {}"


def test_a_sample_is_never_a_proof(cardwright):
    status, out, _ = cardwright("prove --json --time-limit 1 -e", HUGE.format("!= 1400"))
    result = json.loads(out)
    assert (status, result["verdict"], result["probability"]) == (3, "undecided", None)
    assert result["estimate"]["samples"] == result["samples"] > 0
    assert result["obstacle"]["line"] == 3


def test_slow_counting_keeps_to_the_time_limit():
    text = (
        "start standard; shuffle; let cards = AS..KS; let more = AH..KH\n"
        "claim all(hand[i] != cards[i] and hand[-i] != more[i] for i in 1..13)"
    )
    assert prove(text, time_limit=1).verdict == "refuted"


def test_a_followed_card_may_be_shuffled_out_of_a_riffle():
    text = "start {}\nlet c = hand[1]\ntake {} to q\nriffle q\ntake 2 to p\nwith p: shuffle\n"
    text += "claim count([c, p[1]], red) == 0"
    assert prove(text.format("standard", 26)).probability == Fraction(1, 2)


@pytest.mark.parametrize(
    ("claim", "verdict"), [("1 determines x", "refuted"), ("x determines n", "proved")]
)
def test_a_truth_is_not_the_number_one(claim, verdict):
    text = "start 3 cards\nchoose n from 1..2\nlet x = 1\nif n == 2: let x = 1 == 1\n"
    assert prove(f"{text}claim {claim}").verdict == verdict


def test_by_says_what_its_rows_leave_out():
    early = prove("start AS AH; cut any; claim 1 determines hand[1]; choose k from 1..2", by="k")
    assert {share.verdict for share in early.by.values()} == {"undecided"}
    before = prove("start AS AH; cut any; claim red(hand[1]); choose k from 1..2", by="k")
    assert "fail without making this choice" in before.warnings[0]
    with pytest.raises(RoutineError, match="no claim is reached when this choice is 2"):
        prove("start AS; choose k from 1..2\nif k == 1: claim black(hand[1])", by="k")


@pytest.mark.parametrize(
    ("seen", "safe"), [("1", []), ("min(k, 2)", ["1"]), ("k", ["1", "2", "3"])]
)
def test_a_value_that_looks_like_another_is_not_safe(seen, safe):
    by = prove(f"start 3 cards; choose k from 1..3; claim {seen} determines k", by="k").by
    assert [k for k, share in by.items() if share.verdict == "proved"] == safe


@pytest.mark.parametrize("mix", ["shuffle", "riffle", "shuffle; riffle", "flip any; shuffle"])
@pytest.mark.parametrize(
    "look",
    ["value(hand[1]) > 3", 'colour(hand[1]) == "red"', "sum(value(c) for c in hand[1..3]) > 3"],
)
def test_a_missing_attribute_is_a_mistake_in_the_routine(mix, look):
    with pytest.raises(RoutineError, match="`JK` has no"):
        prove(f"start AS..6S AH..6H JK; {mix}; if {look}: cut 1")


def test_a_joker_has_neither_colour():
    text = "start jokers; shuffle; claim red(hand[1]) or black(hand[1])"
    assert prove(text).probability == Fraction(52, 54)


@pytest.mark.parametrize(
    "text",
    [
        "define f(n):\n  if n > 0: f(n - 1)\nf(200)",
        "define f(): f()\nf()",
        "let x = 2\nrepeat 20: let x = x * x",
        "let n = 99999999999; choose k from 1..n",
    ],
)
def test_a_run_past_a_limit_is_refused(text):
    with pytest.raises(LimitError):
        prove(f"start 3 cards\n{text}")


def test_the_deepest_nesting_is_proved():
    withs = "".join("  " * n + "with hand:\n" for n in range(2, 12))
    text = f"start 3 cards\ndefine f(n):\n  if n > 0:\n{withs}{'  ' * 12}f(n - 1)\nf(198)"
    assert prove(text).verdict == "proved" and Routine.parse(text).perform().holds


def test_a_run_that_the_clock_cuts_off_is_left_out_of_the_estimate(monkeypatch):
    from cardwright.perform.script import Script
    from cardwright.support.budget import TooLarge

    run, begun = Script.run, []

    def cut_off_after_two(script, stage):
        begun.append(stage)
        if len(begun) > 2:
            raise TooLarge("time ran out")
        return run(script, stage)

    monkeypatch.setattr(Script, "run", cut_off_after_two)
    monkeypatch.setattr("cardwright.prove.inquiry.SOON", 60)
    proof = prove(HUGE.format("!= 1400"), time_limit=1)
    assert proof.verdict == "undecided"
    assert proof.estimate[::3] == (1, 2) and proof.samples == 2


def test_a_sampled_failure_is_a_refutation():
    proof = prove(HUGE.format("% 2 == 0"), time_limit=1)
    assert (proof.verdict, proof.probability) == ("refuted", None)
    assert proof.estimate.low < proof.estimate.high


def test_running_out_of_memory_is_undecided(monkeypatch):
    monkeypatch.setattr("cardwright.limits.MEMORY_BYTES", -1)
    for name in ("FEWEST_RUNS", "MOST_RUNS"):
        monkeypatch.setattr(f"cardwright.prove.sampling.{name}", 100)
    proof = prove(HUGE.format("!= 1400"))
    assert (proof.verdict, proof.obstacle.reason) == ("undecided", "memory ran out")


def test_the_command_replays_its_own_counterexample(cardwright):
    status, saved, _ = cardwright("prove low-down-deal --json")
    assert (status, json.loads(saved)["probability"]) == (1, "8/13")
    assert cardwright("perform low-down-deal --replay -", stdin=saved).status == 1


def test_a_routine_with_no_claim_says_so(cardwright):
    status, out, _ = cardwright("prove -e", "start 5 cards; deal any to p")
    assert status == 0
    assert "makes no claim" in out


def test_progress_shows_and_ctrl_c_stops():
    endless = (
        "start 13 cards\nrepeat any times: cut any; reverse any\n"
        "claim sum(i * value(hand[i]) for i in 1..13) != 100"
    )
    child = pexpect.spawn(sys.executable, ["-m", "cardwright", "prove", "-e", endless], timeout=60)
    child.expect("Ctrl-C stops")
    child.sendintr()
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 130
    assert b"Traceback" not in child.before


def test_proofs_in_several_threads_leave_the_process_as_it_was():
    def settings():
        return sys.getrecursionlimit(), gc.isenabled(), gc.get_threshold(), dict(os.environ)

    before, names = settings(), ["gilbreath", "low-down-deal", "blindfold", "piano"] * 2
    routines = {name: Routine.load(name) for name in names}
    with ThreadPoolExecutor(4) as threads:
        proofs = list(threads.map(lambda name: routines[name].prove(time_limit=200), names))
    assert [proof.verdict for proof in proofs] == ["proved", "refuted", "proved", "proved"] * 2
    assert settings() == before


def test_the_time_limit_covers_reading_the_routine(cardwright):
    status, out, _ = cardwright("prove --time-limit 0.01 -e", "start 5 cards\n" + "cut 1\n" * 10**5)
    assert status == 3 and "while reading the routine" in " ".join(out.split())
