"""`perform`: choices, replays, and what reaches the screen."""

import json
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

from cardwright import CardwrightError, Pile, Routine, RoutineError, built_ins, tricks
from cardwright.jobs.answering import answer

ROUTINES = Path(__file__).parent / "routines"
TEXTS = {
    **{name: tricks.trick(name).text for name in tricks.names()},
    **{path.name: path.read_text("utf-8") for path in sorted(ROUTINES.glob("*.trick"))},
}
EVERY_CHOICE = """start AS 2H 2H 4C 5D
choose k from 1..3
choose card from hand
choose word from "mint", "vanilla"
take any to p
choose pile from p, hand
riffle p
riffle
shuffle
flip any
either: milk
or: monge
repeat any times: cut any
pull position(card) to pile
"""


@pytest.fixture
def perform(cardwright):
    """The JSON of a run that must end with this status."""

    def run(text, options="", status=0, stdin=""):
        result = cardwright(f"perform --json {options} -e", text, stdin=stdin)
        assert result.status == status, result.err
        return json.loads(result.out)

    return run


def in_a_process(*arguments, **environment):
    command = [sys.executable, "-m", "cardwright", "perform", *arguments]
    environment = {**os.environ, **environment}
    return subprocess.run(command, env=environment, capture_output=True, check=True).stdout


def in_a_terminal(*arguments, **environment):
    inherited = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLUMNS")}
    environment = {**inherited, "TERM": "xterm", "PYTHONIOENCODING": "utf-8", **environment}
    command = ["-m", "cardwright", "perform", *arguments]
    with pexpect.spawn(sys.executable, command, env=environment, dimensions=(24, 80)) as terminal:
        shown = terminal.read().decode()
        assert terminal.wait() == 0
    return shown


@pytest.mark.parametrize("name", TEXTS)
def test_every_routine_performs(cardwright, name):
    proved = "# expect: proved" in TEXTS[name]
    routine = ROUTINES / name if name.endswith(".trick") else name
    for seed in 1, 2:
        status, out, err = cardwright("perform", routine, "--seed", seed)
        assert status in ((0,) if proved else (0, 1, 3)) and err == ""
        assert {0: "is complete", 1: "run fails", 3: "is dropped"}[status] in out
        assert out.isascii() and "\x1b" not in out


def test_list_names_every_built_in(cardwright):
    listed = json.loads(cardwright("list --json").out)
    assert [entry["name"] for entry in listed["routines"]] == tricks.names()
    assert all(entry["title"] and entry["why"] for entry in listed["routines"])
    assert {entry.name for entry in built_ins()} <= set(cardwright("list").out.split())


def test_a_seed_gives_the_same_run_in_any_process(perform):
    here = perform(EVERY_CHOICE, "--seed 5")
    for hashing in "1", "2":
        there = in_a_process("-e", EVERY_CHOICE, "--seed", "5", "--json", PYTHONHASHSEED=hashing)
        assert json.loads(there) == here
    assert perform(EVERY_CHOICE, "--seed 6")["choices"] != here["choices"]


def test_an_unseeded_run_says_how_to_repeat_it(cardwright):
    out = cardwright("perform gilbreath").out
    assert cardwright("perform gilbreath " + re.search(r"--seed \d+", out)[0]).out == out


@pytest.mark.parametrize(
    "text, outcomes",
    [
        ("cut any", {0, 1, 2}),
        ("take any to p", {0, 1, 2, 3}),
        ("pull any to p", {1, 2, 3}),
        ("choose k from 3, 5..6", {3, 5, 6}),
        ("either: milk\nor: monge\nor: cut 1", {1, 2, 3}),
        ("take 1 to p; riffle p", {"100", "010", "001"}),
        ("take 1 to p; riffle", {"00", "01", "10", "11"}),
        ("take 1 to p; shuffle", {(1, 2), (2, 1)}),
        ("take 1 to p; flip any", {(), (1,), (2,), (1, 2)}),
    ],
)
def test_the_outcomes_of_each_choice(text, outcomes):
    routine = Routine.parse(text, start="3 cards")
    assert {routine.perform(seed=seed).choices[0].outcome for seed in range(60)} == outcomes


@pytest.mark.parametrize(
    "text, choose, hand",
    [
        ("choose k from 1..3; cut k", "K=3", "4 1 2 3"),
        ("choose c from hand; cut position(c)", "c=2", "3 4 1 2"),
        ('choose w from "a", "abc"; cut letters(w)', "w=ABC", "4 1 2 3"),
        ("take 2 to p; choose q from p, hand\nwith q: cut 1\ngather p", "q=p", "2 1 3 4"),
        ("repeat 3: turn any", "1=2,0,3", "~3 1 2 4"),
        ("either: cut 1\nor: cut 2", "1=2", "3 4 1 2"),
        ("repeat any times: cut 1", "1=3", "4 1 2 3"),
        ("shuffle", "'1=2 4 1 3'", "2 4 1 3"),
        ("flip any", "'1=1 4'", "~1 2 3 ~4"),
        ("flip any", "1=none", "1 2 3 4"),
        ("riffle", "1=1010", "3 1 4 2"),
        ("riffle", "'1=1 0 1 0'", "3 1 4 2"),
        ("take 1 to p; riffle p", "1=0010", "2 3 1 4"),
    ],
)
def test_choose(perform, text, choose, hand):
    run = perform(text, f"--start '4 cards face up' --choose {choose}")
    assert run["piles"]["hand"] == hand.split()


@pytest.mark.parametrize(
    "options, said",
    [
        ("--choose k=1,9", "from 1 to 3"),
        ("--choose k=1", "more often"),
        ("--choose k=1,2,3", "3 values"),
        ("--choose j=1", "the choices are k"),
        ("--choose k", "k=3"),
        ("--follow 9", "cannot follow `9`"),
        ("--start 1OH", "10H"),
        ("gilbreath", "only one"),
    ],
)
def test_bad_options(cardwright, options, said):
    text = "start 4 cards; repeat 2: choose k from 1..3; cut k"
    status, out, err = cardwright(f"perform {options} -e", text)
    assert (status, out) == (2, "") and said in err


@pytest.mark.parametrize("seed", range(5))
def test_a_replay_repeats_the_run(perform, seed):
    saved = perform(EVERY_CHOICE, f"--seed {seed}")
    assert perform(EVERY_CHOICE, "--replay -", stdin=json.dumps(saved)) == {**saved, "seed": None}


def test_a_replay_goes_by_names_and_not_by_lines():
    saved = Routine.parse("start 6 cards\nchoose k from 1..5\ncut k").perform(choose={"k": 4})
    moved = Routine.parse("# moved\n\nstart 6 cards; choose k from 1..5; cut k")
    again = moved.perform(replay=saved.as_json())
    assert again.piles["hand"].same_as(saved.piles["hand"])
    assert [(choice.line, choice.outcome) for choice in again.choices] == [(3, 4)]
    with pytest.raises(RoutineError, match="does not fit: its next choice is `k`"):
        Routine.parse("start 6 cards\nchoose n from 1..5\ncut n").perform(replay=saved.as_json())


def test_a_counterexample_replays(cardwright, tmp_path):
    routine, saved = ROUTINES / "overdeal.trick", tmp_path / "proof.json"
    saved.write_text(cardwright("prove --json", routine).out)
    status, out, _ = cardwright("perform", routine, "--replay", saved)
    assert status == 1 and "n = 6" in out


@pytest.mark.parametrize(
    "text, said",
    [
        ("start 6 cards\nshuffle", "does not fit"),
        ("start 6 cards\ncut 1", "does not fit"),
        ("start 6 cards\ncut any\ncut any", "does not fit"),
        ("start 3 cards\ncut any", "not an outcome"),
    ],
)
def test_a_replay_that_no_longer_fits_is_refused(cardwright, perform, text, said):
    saved = json.dumps(perform("start 6 cards\ncut any", "--choose 2=5"))
    status, out, err = cardwright("perform --replay - -e", text, stdin=saved)
    assert (status, out) == (2, "") and said in err


@pytest.mark.parametrize(
    "saved", ["", "[]", '{"format": 2, "choices": []}', '{"format": 1, "choices": [3]}']
)
def test_an_unreadable_replay_is_refused(cardwright, saved):
    status, _, err = cardwright("perform gilbreath --replay -", stdin=saved)
    assert status == 2 and "cannot read the replay" in err


def test_follow_marks_one_card_even_among_duplicates(cardwright, perform):
    text = "start AS 2H 2H; cut 1; deal 2 to p"
    out = cardwright("perform --follow 2h -e", text).out
    assert out.count("[2h]") == 3 and "2h [2h]" in out
    places = [tuple(step["followed"].values()) for step in perform(text, "--follow 2H")["steps"]]
    assert places == [("hand", 2), ("hand", 1), ("p", 2)]


@pytest.mark.parametrize("text", ["start 9 cards; cut 1", "cut 1"])
def test_start_replaces_or_supplies_the_cards(perform, text):
    assert perform(text, "--start 'AS 2H 3C'")["piles"]["hand"] == ["2h", "3c", "as"]


def test_json(perform):
    run = perform("start AS 2H\nchoose k from 1..2\nreveal k", "--choose k=1")
    assert (run["format"], run["holds"], run["ending"]) == (1, True, None)
    assert run["piles"] == {"hand": ["2h"], "shown": ["AS"]}
    assert run["choices"] == [{"line": 2, "kind": "choose", "outcome": 1, "name": "k"}]
    assert [(step["line"], step["text"], step["piles"]["hand"]) for step in run["steps"]] == [
        (1, "start AS 2H", ["as", "2h"]),
        (2, "choose k from 1..2", ["as", "2h"]),
        (3, "reveal k", ["2h"]),
    ]


@pytest.mark.parametrize(
    "text, status, holds",
    [
        ("claim 1 == 1", 0, True),
        ("claim 1 == 2; assume 1 == 2", 1, False),
        ("assume 1 == 2; claim 1 == 2", 3, None),
    ],
)
def test_exit_status(perform, text, status, holds):
    assert perform(f"start 3 cards; {text}", status=status)["holds"] is holds


@pytest.mark.parametrize(
    "line, said",
    [
        ("perform -e 'start 3 cards; rifle'", "-e:1:16"),
        ("perform -e 'start 3 cards; while 1 == 1: cut 1'", "never ends"),
        ("perform -e 'cut 1'", "no `start`"),
        ("perform gilbreth", "did you mean `gilbreath`?"),
        ("perform", "no routine"),
    ],
)
def test_a_bad_routine_exits_with_2(cardwright, line, said):
    status, out, err = cardwright(line)
    assert (status, out) == (2, "") and said in err


def test_an_impossible_step_names_the_pile_its_size_and_the_choices(cardwright):
    text = "start 9 cards\ntake any to left\nchoose n from 1..5\nwith left: deal n to right"
    status, out, _ = cardwright("perform - --choose 2=3 --choose n=4", stdin=text)
    assert status == 1 and "stdin:4:12: cannot deal 4 cards: left holds 3" in out
    assert "any = 3 (line 2)" in out and "n = 4 (line 3)" in out


SUITED = ("-e", "start A♠ 2♥; reveal")


def test_a_pipe_gets_plain_ascii():
    out = in_a_process(*SUITED, PYTHONIOENCODING="utf-8")
    assert out.isascii() and b"\x1b" not in out and b"as 2h" in out


@pytest.mark.parametrize(
    "setting", ["NO_COLOR=1", "TERM=dumb", "PYTHONIOENCODING=cp437", "PYTHONIOENCODING=cp1252"]
)
def test_a_plain_terminal_gets_plain_ascii(setting):
    out = in_a_terminal(*SUITED, **dict([setting.split("=")]))
    assert out.isascii() and "\x1b" not in out and "as 2h" in out


def test_a_terminal_gets_symbols_and_colour():
    out = in_a_terminal(*SUITED)
    styles = {card: codes.split(";") for codes, card in re.findall(r"\[([\d;]+)m(~?.[♠♥])", out)}
    assert set(styles) == {"~A♠", "~2♥", "A♠"}
    assert "31" in styles["~2♥"] and "31" not in styles["A♠"]


def test_52_cards_fit_80_columns(cardwright):
    text = "start standard; shuffle; riffle; deal 20 to left"
    arguments = "-e", text, "--follow", "10H", "--seed", "1"
    for out in cardwright("perform", *arguments).out, in_a_terminal(*arguments):
        lines = re.sub(r"\x1b\[[\d;]*m", "", out).splitlines()
        assert max(map(len, lines)) <= 80
        cards = re.findall(r"(?<!\w)(?:10|[2-9ajqkAJQK])[cdhs♣♦♥♠](?!\w)", " ".join(lines[3:]))
        assert (len(cards), len(set(cards))) == (4 * 52, 52)


def test_with_no_seed_a_run_that_is_kept_is_looked_for():
    routine = Routine.parse("start standard; shuffle; assume hand[1] == AS")
    run = routine.perform()
    assert run.holds and routine.perform(seed=run.seed).choices == run.choices
    assert routine.perform(seed=1).holds is None


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("start 3 cards; choose a, b from 1..3", "b", 2),
        ("start 3 cards; choose n from 1..6; choose k from 1..n", "k", 6),
        ("start standard; shuffle; choose c from hand[1..5]", "c", "AS"),
    ],
)
def test_with_no_seed_chance_makes_room_for_a_given_choice(text, name, value):
    routine = Routine.parse(text)
    for _ in range(30):
        run = routine.perform(choose={name: value})
        assert (run.choices[-1].name, run.choices[-1].outcome) == (name, value)
        assert routine.perform(choose={name: value}, seed=run.seed).choices == run.choices


@pytest.mark.parametrize("seed", [None, 1])
def test_a_given_choice_that_fits_no_run_is_refused(seed):
    routine = Routine.parse("start 3 cards\nchoose a, b from 1..3")
    with pytest.raises(RoutineError, match="`4` is not an outcome") as caught:
        routine.perform(choose={"b": 4}, seed=seed)
    assert caught.value.mistakes[0].line == 2


def test_results_and_errors_can_be_pickled():
    routine = Routine.load("low-down-deal")
    proof, found = routine.prove(by="k"), Routine.parse("cut 1").arrange("1..3")
    for result in proof, routine.perform(seed=1), found, found.performance:
        assert pickle.loads(pickle.dumps(result)).as_json() == result.as_json()
    assert pickle.loads(pickle.dumps(proof)).counterexample.performance.steps
    assert pickle.loads(pickle.dumps(routine)).prove().probability == proof.probability
    for mistake in lambda: Routine.parse("rifle"), lambda: Pile("1X"), lambda: Pile("AS").cut(2):
        with pytest.raises(CardwrightError) as caught:
            mistake()
        again = pickle.loads(pickle.dumps(caught.value))
        assert (str(again), vars(again)) == (str(caught.value), vars(caught.value))


def test_the_page_looks_for_a_run_that_is_kept_too():
    request = {"routine": "start standard; shuffle; assume hand[1] == AS", "seed": 1}
    result = answer("perform", json.dumps(request).encode(), print)
    assert "nothing failed" in json.dumps(result)
