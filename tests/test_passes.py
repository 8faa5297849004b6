"""Each pass does its work on a small example, and the answer is the same without it."""

import ast
import gc
import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from math import comb
from pathlib import Path
from random import Random

import pytest
from enumerator import Enumerator
from generated import FORCED, compare, odds_as, proved_as

from cardwright import Routine
from cardwright.core import stepper
from cardwright.core.listing import stages
from cardwright.core.passes.pipeline import NAMES
from cardwright.perform.choosers.chooser import Chooser
from cardwright.prove.tuning import REDUCTIONS

SHUFFLED = "start AS AH 2H 3C KD\nshuffle\n"
COUNTING = "let n = 0\nfor c in hand[1..3]:\n  if red(c): let n = n + 1\nclaim n < 2"
BOARD = SHUFFLED + "let one = hand[1..2] + [3H, 4H, 5H]\nlet other = hand[1..2] + [3S, 4S, 5D]\n"
EXAMPLES = {
    "unroll": SHUFFLED + COUNTING,
    "convert": SHUFFLED + COUNTING,
    "factor": SHUFFLED + COUNTING,
    "summarise": "start AS 2H 3C\ndeal 1..3 to p\n" + COUNTING.replace("hand[1..3]", "p"),
    "split": SHUFFLED + "choose k from 2..3\ndeal k to p\nsort p by value\nclaim red(p[1])",
    "pivot": SHUFFLED + "claim sum(value(c) for c in hand[2..4] if red(c) == red(hand[1])) > 2",
    "carry": SHUFFLED + "deal 1 to p\nwhile sum(value(c) for c in p) < 4: deal 1 to p\n"
    "claim sum(value(c) for c in p) == 4",
    "showdown": BOARD + "claim beats(one, other) or beats(other, one)",
    "blur": SHUFFLED + "claim all(value(hand[i]) <= value(hand[i + 1]) for i in 1..3)",
    "lump": BOARD + "claim beats(one, other)",
    "sharing": SHUFFLED + "choose n from 1..3\nclaim n + value(hand[1]) < value(hand[2]) + 1",
    "tally": SHUFFLED + "claim shape(hand[1..3], colour) == [2, 1]",
    "tabulate": SHUFFLED + "claim value(hand[1]) > 10 or black(hand[1])",
    "multiset": "start AS 2H 3C 4D 5S\nshuffle\n"
    "claim some(sum(value(c) for c in s) == 7 for s in subsets(hand[1..4], 3))",
    "pairs": SHUFFLED + "claim abs(value(hand[1]) - value(hand[2])) == 1",
    "reassociate": SHUFFLED + "claim value(hand[1]) + value(hand[2]) + value(hand[3]) < 7",
    "match": SHUFFLED + "claim some(rank(c) == rank(hand[1]) for c in hand[2..4])",
    "fold": SHUFFLED + "claim sum(value(c) for c in hand[1..3]) < 7",
    "narrow": SHUFFLED + "choose v from 1..3\nclaim value(hand[1]) == v",
    "clamp": SHUFFLED + "let n = 0\nwhile size(hand) > 1 and red(hand[1]):\n"
    "  if black(hand[2]): cut 1\n  else: deal 1 to p\n  let n = n + 1\nclaim n < 2",
    "schedule": SHUFFLED + "claim value(hand[1]) + 2 * value(hand[2]) < 3 * value(hand[3])",
    "cull": SHUFFLED + "deal 3 to p\nsort p by value\nclaim red(p[1])",
    "unmix": "start AS AH 2H 3C\nriffle\nshuffle\nclaim red(hand[1])",
    "renew": "start AS 2H 3C\nshuffle\nlet n = value(hand[1])\nshuffle\nclaim value(hand[2]) > n",
    "fusing": "start AS AH 2H\ncut any\nreverse 2\nclaim red(hand[1])",
    "blind": "start AS AH 2H 3C\ncut any\nreverse any\ncut any\nclaim red(hand[1])",
    "bags": "start AS AH 2H 2H\nchoose c from hand\nclaim red(c)",
    "counting": SHUFFLED + "deal 2 to p\nshuffle\nclaim red(hand[1]) or count(p, red) == 1",
    "symmetry": SHUFFLED + "claim rank(hand[1]) == rank(hand[2])",
    "covering": "start AS 2H 3S 4H\nrepeat any times: cut any\nclaim red(hand[1]) != red(hand[2])",
}


@pytest.mark.parametrize("name", [*NAMES, *REDUCTIONS])
def test_each_fires_and_can_be_switched_off(name):
    routine, expected = Routine.parse(EXAMPLES[name]), Enumerator(EXAMPLES[name]).answer()
    on = replace(FORCED, fired=Counter())
    off = replace(FORCED, fired=Counter(), off=frozenset([name]))
    assert proved_as(routine, (), on) == proved_as(routine, (), off) == expected
    assert on.fired[name] > 0
    assert off.fired[name] == 0


def test_a_summarised_loop_may_leave_a_variable_with_no_value():
    text = "start 3C KH AH\nshuffle\ndeal 1..2 to p\nfor c in p:\n  if black(c): let x = value(c)\n"
    tuning = replace(FORCED, off=frozenset(["split"]), fired=Counter())
    assert odds_as(Routine.parse(text + "measure x"), tuning) == "error"
    assert tuning.fired["summarise"] > 0


@pytest.mark.parametrize(
    ("first", "guard", "last", "claim"),
    [(1, "ok == 1", 0, "ok == 1"), (0, "ok < 1", 7, "ok != 7"), (1, "i > 0", 0, "ok > 0")],
)
def test_a_flag_is_as_good_as_a_summary(first, guard, last, claim):
    text = f"""start AH..KH AC..KC KS..AS KD..AD
repeat any times:
  either: faro out
  or: faro in
let ok = {first}
for i in 1..26:
  if {guard}:
    if value(hand[i]) != value(hand[-i]): let ok = {last}
claim {claim}"""
    assert Routine.parse(text).prove().verdict == "proved"


@pytest.mark.parametrize(
    ("lines", "chance"),
    [
        (
            "let z = hand[1] == AS and hand[2] == KS and hand[3] == QS\n"
            "define f(k) = z if k == 0 else f(k - 1)\nclaim not f(1)",
            1 - Fraction(1, 52 * 51 * 50),
        ),
        (
            "let c = hand[1]; cut any\n"
            "define f(x, k) = value(x) if k == 0 else f(x, k - 1)\nclaim f(c, 1) > 1",
            Fraction(12, 13),
        ),
    ],
)
def test_a_recursive_function_reads_shuffled_cards(lines, chance):
    assert Routine.parse(f"start standard; shuffle\n{lines}").prove().probability == chance


@pytest.mark.parametrize(
    "text",
    [
        # A card is compared with one that it picks out.
        "start 3 cards; shuffle; claim all(value(c) >= value(hand[value(c)]) for c in hand)",
        "start 3 cards; cut any; claim sum(value(hand[value(c)]) for c in hand[1..2]) == 3",
        # A summary's body reads only variables from outside it.
        "start 3 cards; shuffle; take 1..2 to p\n"
        "claim count(some(some(value(a) < value(b) for c in hand) for b in p) for a in p) == 1",
        # One line is unrolled twice, and the second copy holds the first.
        "start 3 cards; take any to p; let kept = p\n"
        "repeat 2: let kept = [y for y in p if some(value(z) > value(y) for z in kept)]\n"
        "claim size(kept) == 0",
        "start 3 cards; take any to p; let n = 0\nfor c in p:\n  let t = value(c)\n"
        "  repeat 2: let t = sum(t + value(y) for y in p)\n  let n = n + t\nclaim n == 126",
        # One call is reached from two others, which need different variables afterwards.
        "define g(a, b):\n  if a == 1: r(); let t = a\n  else if a > 1: r(); let t = b\n"
        "define r(): g(0, 0)\nstart 3 cards; choose k from 1..2\ng(k, 7)\nclaim t != 7",
    ],
)
def test_a_variable_is_not_taken_for_another(text):
    assert compare(text) == "between 0 and 1"


@pytest.mark.parametrize(
    "text",
    [
        "define has(c, n) = c in p if n == 0 else has(c, n - 1)\nstart 4 cards; let c = hand[1]\n"
        "riffle; take 2 to p; claim has(c, 1); gather p; shuffle",
        "define f(n) = 0 if n == 0 else 1 + f(n - 1)\n"
        "start 5 cards; cut any; choose k from 1..3; cut f(k); claim value(hand[1]) == 1",
        "define f(n) = size(p) < 2 or value(p[2]) > 0 if n == 0 else f(n - 1)\n"
        "start 4 cards; take 1 to p\nrepeat any times: cut any; reverse 2\nclaim f(1)",
        "define g(): cut 1\ndefine f(p):\n  with p: g()\n"
        "start 4 cards; f(hand); g(); claim value(hand[1]) == 3",
    ],
)
def test_what_a_definition_does_is_seen_at_each_call(text):
    assert compare(text) in ("proved", "between 0 and 1")


@pytest.mark.parametrize("mix", ["shuffle", "riffle", "overhand"])
@pytest.mark.parametrize(
    "move",
    [
        "gather row[2 if hand[1] == mate(hand[2]) else 1]",  # a late pass finds that this is 1
        "put row[2 if value(hand[1]) + value(hand[2]) == 13 else 1] on hand",
        "gather row[2 - 1]",
        "gather row[1..1]",
    ],
)
def test_only_the_gathered_pile_of_a_row_is_shuffled(mix, move):
    text = f"start AS 2H 3S 4H; take 2 to row[2]; shuffle\nwith row[2]: {mix}\n{move}\nshuffle\n"
    assert compare(text + "claim row[2][1] == AS") == "between 0 and 1"


def test_a_claim_that_always_fails_half_way_is_still_reached():
    text = "start 2S 3H; shuffle; take 1 to p\neither: claim count(p[1..2], black) != 1\nor: cut 1"
    assert Routine.parse(text + "\nmeasure red(hand[1])").odds().probability == Fraction(1, 2)


SAME_RANK = "some(rank(c) == rank(hand[1]) for c in kept)"
NO_OTHER = Fraction(comb(48, 6), comb(51, 6))  # none of six cards has the rank of a seventh


@pytest.mark.parametrize(
    ("lines", "chance"),
    [
        (f"let kept = hand[1..6]; cut any; claim {SAME_RANK}", 1 - Fraction(46, 52) * NO_OTHER),
        (
            f"let kept = hand[1..6]; deal 0..51 to p; claim {SAME_RANK}",
            1 - Fraction(46, 52) * NO_OTHER,
        ),
        (
            "claim some(position(c) <= 13 for c in [AS, AH, AC, AD])",
            1 - Fraction(comb(48, 13), comb(52, 13)),
        ),
    ],
)
def test_cards_whose_places_are_not_known(lines, chance):
    assert Routine.parse(f"start standard; shuffle\n{lines}").prove().probability == chance


def test_the_manual_explains_each():
    manual = (Path(__file__).parent.parent / "docs" / "architecture.md").read_text("utf-8")
    assert [name for name in (*NAMES, *REDUCTIONS) if f"| `{name}` |" not in manual] == []


@pytest.mark.parametrize(
    "lines",
    [
        COUNTING,
        'let n = 0\nfor i in 1..3:\n  if red(hand[i]): say "Red!"; let n = n + 1\nclaim n < 2',
        "define reds(p) = count(p, red)\nclaim reds(hand[1..3]) < 2",
    ],
)
def test_wordings_come_to_one_core(lines):
    def last_stage(text):
        found = list(stages(text).values())[-1]
        return "".join(letter for letter in found if not letter.isdigit())  # slots may differ

    assert last_stage(SHUFFLED + lines) == last_stage(SHUFFLED + "claim count(hand[1..3], red) < 2")


def test_no_text_of_the_users_becomes_code(monkeypatch):
    written, compile_text = [], stepper._maker
    monkeypatch.setattr(stepper, "_maker", lambda text: written.append(text) or compile_text(text))
    routine = Routine.parse(
        'start "zebra\')", "zebra{0}", 3x "zebra"\n'
        "define zebra_move(zebra_count): deal zebra_count to zebra_pile\n"
        'let zebra_text = "zebra); import os"\n'
        "shuffle; zebra_move(2)\n"
        'say "zebra {zebra_text}"\n'
        "let zebra_number = 987654321 + size(zebra_pile)\n"
        "measure zebra_number\n"
        'claim some(name(zebra_card) == "zebra{0}" for zebra_card in zebra_pile)'
    )
    assert routine.perform(seed=1).steps
    assert routine.odds().probability == routine.prove().probability == Fraction(2, 5)
    assert written
    for text in written:
        assert "zebra" not in text and "987654321" not in text
        constants = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant)]
        assert not any(isinstance(node.value, str) for node in constants)


@pytest.mark.parametrize("line", ["claim red(hand[1])", "deal 3 to p", "assume red(hand[1])"])
def test_a_run_that_stops_is_freed_without_the_collector(line):
    """Sampling makes thousands of runs while the collector is held back."""
    script = Routine.parse(f"start AS 2S; shuffle; {line}")._performer.script
    machine = script.machine(Chooser(Random(0)))
    gc.disable()
    try:
        held = sys.getrefcount(machine)
        assert script.run(machine) is not None
        assert sys.getrefcount(machine) == held
    finally:
        gc.enable()


LONG = {
    "lines": "let n = 0\n" + "let n = n + value(hand[1])\n" * 3000 + "claim n == 3000",
    "a sum": f"claim {' + '.join(['value(hand[1])'] * 1000)} == 1000",
    "else if": "let n = 0\nif value(hand[1]) == 1: let n = 1\n"
    + "".join(f"else if value(hand[1]) == {k}: let n = {k}\n" for k in range(2, 300))
    + "claim n == 1",
    "nested blocks": "let n = 0\n"
    + "".join(f"{' ' * depth}repeat 1:\n" for depth in range(45))
    + f"{' ' * 45}let n = value(hand[1])\nclaim n == 1",
    "rounds": "let n = 0\nrepeat 5000: let n = (3 * n + value(hand[1]) - 1) % 10007\nclaim n == 0",
}


@pytest.mark.parametrize("shape", LONG)
def test_what_is_too_long_or_deep_for_pythons_compiler(shape):
    routine = Routine.parse("start AS 2H AD\nshuffle\n" + LONG[shape])
    assert routine.perform(choose={2: [1, 2, 3]}).holds is True
    assert routine.perform(choose={2: [2, 1, 3]}).holds is False
    assert routine.prove().probability == Fraction(2, 3)
