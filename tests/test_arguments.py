"""Seeds, and NumPy's numbers and arrays wherever Python's will do."""

import json
import os
import sys

import numpy as np
import pytest

from cardwright import Pile, Routine, WrongTypeError, blindfold
from cardwright.cli import main
from cardwright.gronky.deck import Deck
from cardwright.jobs.answering import answer

TWO = np.int64(2)
CHOICES = Routine.parse("start 3 cards\nchoose k from 1..3\nchoose j from 1..2\nclaim k < 3")
BLANK = "start 2 cards; decide k from 0..1; cut k; claim value(hand[1]) == 2"


@pytest.mark.parametrize(
    ("line", "plain", "numpy"),
    [
        ("choose k from 1..3", 2, TWO),
        ("choose c from hand", 2, np.uint8(2)),
        ("cut any", 2, np.array(2)),
        ("repeat any times: cut 1", 2, TWO),
        ("repeat 2: cut any", [2, 1], np.array([2, 1])),
        ("repeat 2: cut any", [1, 2], range(1, 3)),
        ("shuffle", (2, 1, 3), (TWO, 1, 3)),
        ("shuffle", (2, 1, 3), np.array([2, 1, 3])),
        ("repeat 2: shuffle", ["2 1 3", "3 1 2"], np.array([[2, 1, 3], [3, 1, 2]])),
        ("riffle", "010", np.array([0, 1, 0])),
        ("overhand", (2, 1), np.array([2, 1])),
        ("flip any", (1, 3), [np.array([1, 3])]),
        ("choose pair from [[1, 2], [3, 4]]", (3, 4), np.array([3, 4])),
    ],
)
def test_outcomes(line, plain, numpy):
    routine = Routine.parse(f"start 3 cards\n{line}")
    meant = routine.perform(choose={2: plain})
    assert routine.perform(choose={TWO: numpy}).as_json() == meant.as_json()


def test_the_choices_to_prove_by():
    assert CHOICES.prove(by=TWO).by == CHOICES.prove(by="k").by
    assert CHOICES.prove(by=np.array([2, 3])).grid == CHOICES.prove(by=["k", "j"]).grid


def test_a_replay():
    routine = Routine.parse("start 5 cards; shuffle; cut any")
    saved = routine.perform(seed=1).as_json()
    replay = json.loads(json.dumps(saved), parse_int=np.int64)
    replay["choices"][0]["outcome"] = np.array(replay["choices"][0]["outcome"])
    assert routine.perform(replay=replay).as_json()["piles"] == saved["piles"]


@pytest.mark.parametrize("limit", [np.int64(9), np.float32(9), np.array(9.0)])
def test_a_time_limit(limit):
    assert CHOICES.prove(time_limit=limit).verdict == "refuted"


@pytest.mark.parametrize("limit", [np.True_, np.nan, np.int64(0), np.array([1, 2]), "3"])
def test_what_is_no_time_limit(limit):
    with pytest.raises(WrongTypeError, match="time limit"):
        CHOICES.prove(time_limit=limit)


def test_cards_and_columns(tmp_path):
    assert str(Pile("1").add(TWO).insert(TWO, np.arange(3, 5))) == "2 1 3 4"
    (path := tmp_path / "both.csv").write_text("before,after\nQH,4C\n")
    assert str(Pile.load(path, column=TWO)) == "4C"
    assert CHOICES.perform(seed=1, follow=TWO).as_json() == (
        CHOICES.perform(seed=1, follow=2).as_json()
    )


@pytest.mark.parametrize(
    "call",
    [
        Pile.full().shuffle,
        Pile.full().riffle,
        Pile.full().overhand,
        Pile.full().pick,
        blindfold,
        Deck,
        CHOICES.perform,
        CHOICES.prove,
        CHOICES.odds,
        Routine.parse(BLANK).design,
    ],
)
def test_a_negative_seed_is_refused(call):
    with pytest.raises(WrongTypeError, match="from 0, not -5"):
        call(seed=-5)


@pytest.mark.parametrize("line", ["hand", "blindfold", "perform piano", "prove piano"])
def test_the_command_refuses_a_negative_seed(cardwright, line):
    said = "cardwright: a seed is a whole number from 0, not -5\n"
    assert cardwright(f"{line} --seed -5") == (2, "", said)


def test_the_page_refuses_a_negative_seed():
    fields = json.dumps({"routine": "start 3 cards; shuffle", "seed": -5})
    assert "not -5" in answer("perform", fields, print)["error"]["message"]


def test_a_seed_keeps_its_shuffle():
    assert str(Pile("1..8").shuffle(0)) == "5 2 6 3 1 4 8 7"
    assert str(Pile("1..8").shuffle(5)) == "7 4 2 1 8 3 6 5"


def test_windows_reads_arguments_as_typed(monkeypatch, capsys, tmp_path):
    class Windows:
        name = "nt"

        def __getattr__(self, name):
            return getattr(os, name)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "1").touch()  # which the pattern `[1, 2, 3]` fits
    monkeypatch.setattr("click.core.os", Windows())
    monkeypatch.setattr(sys, "argv", ["cardwright", "arrange", "[1, 2, 3]"])
    with pytest.raises(SystemExit):
        main()
    assert capsys.readouterr().out == "1 3 2\n"
