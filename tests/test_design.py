"""Filling blanks: the answers, what is said of them, and the finished routines."""

import json
import os
import re
import signal
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import brute_design
import pytest

from cardwright import LimitError, Routine, RoutineError, limits, tricks
from cardwright.design import best
from cardwright.design import verifier as judge

TESTS = Path(__file__).parent
CASES = TESTS / "routines" / "design"
PATIENT = 300  # seconds, so that a busy machine changes no answer
ENDLESS = """start standard
decide 0..40 moves: faro in; cut 1; monge
claim hand[1..8] == [7C, QS, 2D, 9H, 4S, KD, 3H, 8S]"""


def designed(text, **options):
    return Routine.parse(text).design(**{"time_limit": PATIENT, **options})


def case(name, **options):
    return designed((CASES / f"{name}.trick").read_text("utf-8"), **options)


def crib(design):
    return {decision.knowing: decision.outcome for decision in design.decisions}


@pytest.mark.parametrize("path", sorted(CASES.rglob("*.trick")), ids=lambda path: path.stem)
def test_each_case_gives_what_it_expects(path):
    expected = re.search("# expect: (.*)", text := path.read_text("utf-8"))[1]
    listing = "design" in expected
    result = designed(text, count=None if listing else 1, best="best" in expected)
    number = re.search(r"[\d/]+", expected)
    assert result.verdict == ("found" if listing else expected.split()[0])
    assert result.complete == (listing or expected == "impossible")
    if listing:
        assert len({design.routine for design in result.designs}) == int(number[0])
    elif number:
        design = result.designs[0]
        assert (design.moves if "move" in expected else design.probability) == Fraction(number[0])
    for design in result.designs[:1]:
        finished = Routine.parse(design.routine)
        assert design.routine.startswith(text.partition("\n")[0]) and not finished.has_blanks
        if result.verdict == "found":
            assert all(finished.perform(seed=seed).holds for seed in range(10))
        else:
            assert finished.prove().probability == design.probability


def test_the_faro_table_is_elmsleys():
    """Write one less than the position in binary: 1 is an in-faro, and 0 an out-faro."""
    faros = {"0": "faro out", "1": "faro in"}
    table = {(n + 1,): tuple(faros[bit] for bit in f"{n:b}".lstrip("0")) for n in range(52)}
    assert crib(case("faro-table").designs[0]) == table


def test_the_crib_for_27_cards_is_base_three():
    table = {(n + 1, r + 1): n // 3**r % 3 for n in range(27) for r in range(3)}
    assert crib(case("twenty-seven-crib").designs[0]) == table


def test_six_colours_name_the_cards():
    stack = case("six-colours").designs[0].stack
    colours = [card.colour for card in stack] * 2
    assert len(set(stack)) == len({tuple(colours[n : n + 6]) for n in range(52)}) == 52


def test_rows_too_rare_for_chance_are_decided():
    text = (CASES / "blindfold.trick").read_text("utf-8").replace("16", "30")
    *rows, moves = designed(text).designs[0].decisions
    assert [(*row.knowing, row.outcome) for row in rows] == [(n, n) for n in range(31)]
    assert moves.outcome == ("with left: flip all",)


def test_a_decision_depends_only_on_what_it_knows():
    text = "start AS\nchoose n from 1..3\ndecide k from 1..3{}\nclaim k == n"
    assert crib(designed(text.format(" knowing n")).designs[0]) == {(1,): 1, (2,): 2, (3,): 3}
    for known in "", " knowing n % 2", " knowing size(hand)":
        assert designed(text.format(known)).verdict == "impossible"


def test_a_blank_does_not_know_how_often_it_was_met():
    text = "start AS\nfor i in 1..2:\n  decide k from 1..2{}\n  claim k == i"
    assert designed(text.format("")).verdict == "impossible"
    assert designed(text.format(" knowing i")).verdict == "found"


def test_the_options_cannot_leak_a_secret():
    assert not designed("start AS; choose n from 1..2; decide k from [n]; claim k == n").designs


def test_nothing_is_found_unless_the_prover_proves_it(monkeypatch):
    monkeypatch.setattr(judge.Writer, "text", lambda *_: "start 4 cards; claim size(hand) == 3")
    assert designed("start 4 cards; decide k from 0..3; claim k == 2").designs == ()


def test_the_finished_routine_keeps_the_users_text():
    text = """\
# mine
start 6 cards  # any six
decide k from 0..5  # how deep
say "I cut {k}."
with hand:
  decide 0..2 moves:
    reverse k
    flip 1
measure k
claim value(hand[1]) == 3 and up(hand[1])"""
    finished = text.replace("decide k from 0..5", "let k = 3").replace("  decide 0..2 moves:\n", "")
    assert designed(text).designs[0].routine == finished.replace("    ", "  ")


@pytest.mark.parametrize(
    "text",
    [
        "start 4 cards; deal all to a, b; decide p from a, b; claim value(p[1]) == 4",
        "start 4 cards; deal all to row[1..4]; choose n from 1..4\n"
        "decide p from row[1..4] knowing n; claim value(p[1]) == n",
        "start AS..4S; choose n from 1..4; decide c from hand knowing n; claim position(c) == n",
        'start "sun" "moon"; shuffle; decide k from 1..2 knowing hand[1]\n'
        'claim name(hand[k]) == "sun"',
        "start AS 2H; shuffle; decide k from 1..2 knowing red(hand[1]); claim hand[k] == AS",
        'start tarot face up; decide order; claim name(hand[1]) == "the fool" and up(hand[1])',
        "start 2 piquet decks; decide order; claim hand[1] == hand[2]",
    ],
)
def test_outcomes_of_every_kind_can_be_written(text):
    assert Routine.parse(designed(text).designs[0].routine).prove().verdict == "proved"


def test_a_saved_routine_with_blanks_is_designed():
    result = Routine.load(TESTS / "saved" / "blanks.trick").design(time_limit=PATIENT)
    kinds = {decision.blank.kind for decision in result.designs[0].decisions}
    assert (result.verdict, result.designs[0].moves) == ("found", 1 + 1 + 2)
    assert kinds == {"value", "moves", "order"}


@pytest.mark.parametrize("name", ["any-table", "day-and-suit"])
def test_a_designed_built_in_is_its_idea_filled_in(name):
    """Many stacks serve, so the search may come to another."""

    def statements(text):
        return re.sub(r"(?m)^(#|start( \w+){52}$).*\n", "", text).strip()

    found = designed(tricks.ideas()[name]).designs[0].routine
    assert statements(found) == statements(tricks.trick(name).text)


def test_a_seed_gives_another_answer_and_always_the_same():
    stacks = [case("five-colours", seed=seed).designs[0].stack for seed in (1, 2, 3, 1)]
    assert len(set(stacks)) == 3 and stacks[0] == stacks[3]
    sizes = {case("low-down-sizes", seed=seed).designs[0].routine for seed in range(4)}
    assert len(sizes) > 1
    assert case("baby-hummer-gaps", seed=1).designs[0].moves == 6
    assert case("more/falling", seed=1).verdict == "found"


def test_a_list_begins_with_the_shortest():
    text = "start 4 cards\ndecide 0..3 moves: cut 1; cut 2\nclaim value(hand[1]) == 3"
    every, some = designed(text, count=None), designed(text, count=2)
    assert ([design.moves for design in every.designs], every.complete) == ([1, 2, 3], True)
    assert (some.designs, some.complete) == (every.designs[:2], False)


def test_impossible_names_the_known_values_or_the_fewest_runs():
    unserved = case("tantalizer-short").unserved
    assert [(row.blank.line, *row.knowing) for row in unserved] == [(6, n) for n in range(12, 17)]
    assert len(case("twenty-one-two-rounds").runs) == 1
    assert len(case("best-stop").runs) == 2
    crowded = case("more/too-few-colours")
    assert len(crowded.runs) == 33 and "only 32" in crowded.reason


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("show-one-under-one.trick", "The stack, top card first\n  1 5 2 7 3 6 4 8\n"),
        ("blindfold.trick", "Line 8: 1 move\n  with left: flip all\n"),
        ("tantalizer.trick", "Line 6: k, knowing n\n   n   k\n   8   3\n   9   4\n"),
        ("twenty-seven-crib.trick", "round across\n  target  1  2  3\n       1  0  0  0\n"),
        ("low-down-sizes.trick --all", "\n   4  x  x  x  x  .  ."),
        ("best-stop.trick --best", "the greatest chance is 77/180 (42.78%)"),
        ("tantalizer-short.trick", "On line 6, nothing works for n = 12..16."),
    ],
)
def test_the_answer_is_shown_as_a_performer_needs_it(cardwright, monkeypatch, line, shown):
    monkeypatch.chdir(CASES)
    result = cardwright(f"design {line}")
    assert shown in result.out
    assert (result.status, result.err) == (int("nothing works" in shown), "")


def test_json(cardwright):
    printed = json.loads(cardwright("design --json --all", CASES / "tantalizer.trick").out)
    (design,) = printed["designs"]
    assert (printed["verdict"], printed["complete"], design["probability"]) == ("found", True, "1")
    assert design["decisions"][0] == {"line": 6, "knowing": [8], "outcome": 3, "copy": 1}
    assert [row["outcome"] for row in design["decisions"]] == [3, 4, 3, 4, 7, 8, 7, 8, 11]
    text = "start AS 2H; decide order; decide 1 move: flip 1\nclaim hand[1] == 2H"
    (design,) = json.loads(cardwright("design --json -e", text).out)["designs"]
    assert [row["outcome"] for row in design["decisions"]] == [["2H", "AS"], ["flip 1"]]


@pytest.mark.parametrize("name", ["baby-hummer-gaps", "five-colours", "twenty-seven-crib"])
def test_other_commands_take_the_output(cardwright, tmp_path, name):
    saved, sheet = tmp_path / "done.trick", tmp_path / "sheet.html"
    result = cardwright("design", CASES / f"{name}.trick", "--output", saved)
    assert result.status == 0 and f"Wrote {saved}" in result.out
    assert cardwright("prove", saved).status == 0
    assert cardwright("perform --seed 1", saved).status == 0
    assert cardwright("sheet --routine", saved, "--output", sheet).status == 0


def test_output_can_be_piped_and_is_left_alone_without_a_design(cardwright, tmp_path):
    text = "start AS; decide k from 1..2; claim k == {}"
    assert cardwright("design --output - -e", text.format(2)).out == (
        "start AS\nlet k = 2\nclaim k == 2\n"
    )
    (old := tmp_path / "old.trick").write_text("mine")
    assert cardwright("design -e", text.format(3), "--output", old).status == 1
    assert old.read_text() == "mine"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("start 4 cards; cut 1; decide order", "1:23: `decide order` comes straight after `start`"),
        ("decide order; start 4 cards", "1:1: `decide order` comes straight after `start`"),
        ("start 4 cards\nrepeat 1: decide order", "2:11: `decide order` comes straight after"),
        ("start AS\nif size(hand) > 1: decide k from 1..2", "2:20: no run reaches this blank"),
        ("start AS\ndefine f():\n  decide k from 1..2", "3:3: no run reaches this blank"),
        ("start AS\ndecide 1 move:\n  decide k from 1..2", "3:3: a blank cannot be inside another"),
        ("start AS; cut 1", "1:1: there is no blank to fill"),
        ("start AS; decide k from 1..2 knowing k", "1:38: `k` has no value yet"),
        ("start AS; decide k from 1..2; assume k == 3; claim k == 1", "a blank can sway"),
        ("start AS; decide k from 1..2; assume 1 == 3; claim k == 1", "no run is left"),
        ("choose n from 2..3\nstart n cards\ndecide order", "3:1: one stack cannot serve"),
    ],
)
def test_a_mistake_is_named(cardwright, text, said):
    result = cardwright("design -e", text)
    assert (result.status, result.out) == (2, "") and said in result.err


def test_a_design_may_leave_a_blank_idle(cardwright):
    text = "start AS\ndecide j from 1..2\nif j > 2: decide k from 1..2\nclaim j == 2"
    result = cardwright("design -e", text)
    assert (result.status, result.err) == (0, "") and "j = 2" in result.out


BRANCHED = """start AS 2S 3S 4H
decide order
cut 1
if red(hand[1]): claim value(hand[2]) == 1
else: claim value(hand[2]) == 2"""


@pytest.mark.parametrize("flag", ["", "--best", "--all"])
def test_a_way_that_leaves_a_claim_idle_is_not_called_impossible(cardwright, flag):
    result = cardwright(f"design {flag} -e", BRANCHED)
    assert (result.status, result.out) == (2, "")
    assert "-e:4:18: some ways to fill the blanks never fail" in result.err
    assert "-e:5:7: some ways" in result.err and "`claim A if TEST else B`" in result.err


def test_the_hint_for_an_idle_claim_works():
    joined = "claim value(hand[2]) == 1 if red(hand[1]) else value(hand[2]) == 2"
    assert designed("\n".join([*BRANCHED.split("\n")[:3], joined])).verdict == "found"


def test_avoiding_the_only_claim_is_no_design():
    result = designed("start AS\ndecide k from 1..2\nif k == 1: claim k == 2")
    assert result.verdict == "impossible"


def test_each_twin_is_an_option(cardwright):
    text = "start 2 decks; decide x from hand; claim position(x) == 60"
    (design,) = designed(text, count=None).designs
    assert design.decisions[0].copy == 2 and Routine.parse(design.routine).prove().claims == 1
    assert f"x = {design.decisions[0].outcome} (copy 2)" in cardwright("design -e", text).out
    crib = (
        "start AS AS 2H; choose n from 1..3; decide x from hand knowing n; claim position(x) == n"
    )
    rows = designed(crib).designs[0].decisions
    assert [(row.outcome, row.copy) for row in rows] == [("AS", 1), ("AS", 2), ("2H", 1)]


def test_a_stack_is_listed_once_though_others_left_a_claim_idle():
    assert brute_design.compare(3228) == "found"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("choose n from 1, 5; decide k from n, n + 1; claim k == n", "differ from run to run"),
        ("decide k from 1..2; cut k", "makes no claim"),
    ],
)
def test_an_answer_that_may_surprise_gives_its_reason(cardwright, text, said):
    assert said in " ".join(cardwright("design -e", f"start 4 cards; {text}").out.split())


def test_the_output_never_replaces_the_routine_with_blanks(cardwright, tmp_path):
    (idea := tmp_path / "idea.trick").write_text(text := "start AS; decide k from 1..2")
    result = cardwright("design", idea, "--output", idea)
    assert result.status == 2 and "another file" in result.err and idea.read_text() == text


def test_an_open_loop_has_no_best():
    text = "start 3 cards\nrepeat any times: cut 1\ndecide k from 1..3\nclaim value(hand[k]) == 1"
    with pytest.raises(RoutineError, match="no design is the best"):
        designed(text, best=True)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("prove", "`cardwright design` fills it in"),
        ("perform", "`cardwright design` fills it in"),
        ("odds", "`cardwright design` fills it in"),
        ("design --all --count 2", "give only one"),
        ("design --json --output -", "give only one"),
        ("design --count 0", "1 or more"),
        ("design --count 10001", "the limit is 10,000"),
    ],
)
def test_a_wrong_request_is_refused(cardwright, line, said):
    result = cardwright(line, CASES / "tantalizer.trick")
    assert result.status == 2 and said in result.err


@pytest.mark.parametrize("move", ["cut 1", "cut any"])
def test_arrange_points_to_design(cardwright, move):
    assert "`decide order`" in cardwright("arrange 1..4 -e", f"{move}; claim up(hand[1])").err


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("start AS\ndecide 0..1001 moves: cut 1", "moves in a blank: the limit is 1,000"),
        ("start 1001 cards; decide order", "cards to stack: the limit is 1,000"),
        ("start AS; choose n from 1..99999; decide k from 1..2 knowing n", "limit is 20,000"),
    ],
)
def test_a_space_past_a_limit_is_refused(text, said):
    with pytest.raises(LimitError, match=said) as refusal:
        designed(text)
    assert isinstance(refusal.value, RoutineError)


def test_a_list_past_its_limit_is_undecided(monkeypatch):
    monkeypatch.setattr(limits, "DESIGNS_LISTED", 3)
    result = designed("start AS; decide k from 1..4; claim k > 0", count=None)
    assert (result.verdict, len(result.designs), result.complete) == ("undecided", 3, False)


def test_running_out_of_time_says_what_was_ruled_out(cardwright):
    result = cardwright("design --time-limit 1.5 -e", ENDLESS)
    assert result.status == 3 and result.out.startswith("Undecided: time ran out.")
    assert re.search(r"tries were ruled out.\nNo design has fewer than \d+ moves", result.out)


def test_running_out_of_memory_keeps_the_designs_so_far(monkeypatch):
    def fill_the_memory(news):
        if "found" in news:
            monkeypatch.setattr(limits, "MEMORY_BYTES", -(10**10))

    text = "start AS; decide k from 1..9999; claim k > 0"
    result = designed(text, count=None, progress=fill_the_memory)
    assert (result.verdict, result.complete) == ("undecided", False)
    assert result.designs and "memory ran out" in result.obstacle


def test_a_terminal_shows_progress_and_ctrl_c_stops():
    ours, theirs = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "cardwright", "design", "-e", ENDLESS]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"ruled out" not in shown:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
    os.close(ours)
    assert process.returncode == 130 and b"Ctrl-C stops" in shown


def test_every_best_stack_is_listed_when_the_runs_are_only_sampled(monkeypatch):
    monkeypatch.setattr(best, "_PATIENCE", 0)
    monkeypatch.setattr(judge, "_MOST_LISTED", 0)
    monkeypatch.setattr(judge, "_FEWEST_SAMPLES", 1)
    monkeypatch.setattr(judge, "_SAMPLES_FOR_A_ROW", 0)
    text = """start AS AH 2S 2H; decide order; overhand; monge; monge
claim all(red(hand[i]) != red(hand[i + 1]) for i in 1..3)
claim [value(c) for c in hand[1..2]] == 1..2 and distinct(suit(c) for c in hand[1..2])"""
    result = designed(text, best=True, count=None)
    assert [design.probability for design in result.designs] == [Fraction(1, 4)] * 4


def test_a_few_problems_agree_with_brute_force():
    kinds = brute_design.compare_many(0, 40)
    assert {"found", "impossible, and best"} <= set(kinds)


@pytest.mark.parametrize(
    "lines",
    [
        "decide k from 2..4; deal all to row[1..k]; gather row[1..4]; claim value(hand[1]) == 3",
        "decide k from 1..3; deal 1 to row[k]; claim size(row[3]) == 0",
        "deal 1 to row[1]\ndecide 0..1 moves:\n  deal 1 to row[2]\n"
        "gather row[1..2]; claim size(hand) == 4",
        "decide 0..2 moves:\n  deal 1 to row[1]\n  deal 1 to row[2]\n"
        "gather row[1..2]; claim size(hand) == 4",
        "choose n from 1..3; decide k from 1..2 knowing n; deal 1 to row[k]\n"
        "claim size(row[n]) == 0",
        "choose m from 2..3; choose n from 1..2; decide k from 1..m knowing n\n"
        "deal 1 to row[k]; choose r from 1..4; claim size(row[r]) == 0",
        "choose n from 1..2; decide k from 1..2 knowing n; let j = 2 * k\n"
        "deal 1 to row[j]; choose r from 3..5; claim size(row[r]) == 0",
    ],
)
@pytest.mark.parametrize("seed", [0, 3])
def test_a_row_of_piles_is_as_long_in_a_design_as_in_its_draft(monkeypatch, lines, seed):
    monkeypatch.setattr(brute_design, "problem", lambda _: f"start 4 cards\n{lines}")
    assert brute_design.compare(seed) in ("found", "impossible, and best")


@pytest.mark.parametrize("line", ["measure n", "claim n > 0"])
def test_a_question_among_a_cribs_moves_is_written_on_its_own_line(line):
    text = f"start 4 cards; choose n from 1..2\ndecide 2 moves knowing n:\n  cut 1\n  {line}\n"
    result = designed(text + "claim value(hand[1]) == n + 1", count=None)
    assert [design.moves for design in result.designs] == [4, 4]


@pytest.mark.long
def test_hundreds_of_problems_agree_with_brute_force():
    kinds = brute_design.compare_many(100, 600)
    assert min(kinds["found"], kinds["impossible, and best"]) > 100


@pytest.mark.parametrize("best", [False, True])
def test_options_that_some_run_lacks_are_named(best):
    text = "start 3 cards; take 0..1 to left; decide c from hand[1..3]; claim value(c) == 3"
    with pytest.raises(RoutineError, match="no options here: there is no position 3"):
        Routine.parse(text).design(best=best)
    assert Routine.parse(text.replace("1..3", "-2..-1")).design(best=best).verdict == "found"
