"""No command replaces a file that it read, or replaces one with nothing."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from cardwright import Pile, Routine

DECK = 'name = "x"\nranks = ["Low", "High"]\nsuits = ["Red"]\n'
TRICK = "start 2 cards; cut any"
IDEA = "start 2 cards; decide k from 0..1; cut k; claim value(hand[1]) == 2"
REPLAY = (
    '{"format": 1, "choices": [{"line": 1, "kind": "any", "outcome": 1}]}'  # for the routine above
)
READERS = {
    "convert --file in.html --output": "AS KD\n",
    "convert x --deck in.html --output": DECK,
    "sheet --file in.html --output": "AS KD\n",
    "sheet x --deck in.html --output": DECK,
    "sheet --routine in.html --output": TRICK,
    "sheet -e 'cut 1' --file in.html --output": "AS KD\n",
    "design in.html --output": IDEA,
    f"design -e '{IDEA}' --deck in.html --output": DECK,
    "perform in.html --html": TRICK,
    f"perform -e '{TRICK}' --deck in.html --html": DECK,
    f"perform -e '{TRICK}' --replay in.html --html": REPLAY,
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("output", ["in.html", "none/../in.html", "soft.html", "hard.html"])
@pytest.mark.parametrize("line", READERS)
def test_an_input_is_not_replaced(cardwright, line, output):
    Path("in.html").write_text(READERS[line])
    os.symlink("in.html", "soft.html")
    os.link("in.html", "hard.html")
    status, out, err = cardwright(line, output)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert f"`{output}` would replace" in err
    assert Path(output.replace("none/../", "")).read_text() == READERS[line]
    assert cardwright(line, "other.html").status == 0


@pytest.mark.parametrize("line", [line for line in READERS if "--deck" not in line])
def test_standard_input_is_not_replaced(line):
    Path("in.html").write_text(READERS[line])
    command = f'"{sys.executable}" -m cardwright {line.replace("in.html", "-")} in.html < in.html'
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (done.returncode, "standard input" in done.stderr) == (2, True)
    assert Path("in.html").read_text() == READERS[line]


def test_the_refusal_comes_before_the_work(cardwright, monkeypatch):
    Path("in.html").write_text(TRICK)
    monkeypatch.setattr(Routine, "prove", None)
    assert cardwright("sheet --routine in.html --output in.html").status == 2


def test_python_may_save_what_it_loaded(cardwright):
    Path("cards.txt").write_text("AS KD\n")
    assert cardwright("convert --output cards.txt --to nothing").status == 2
    Pile.load("cards.txt").cut(1).save("cards.txt")
    assert Path("cards.txt").read_text() == "KD AS\n"


@pytest.mark.parametrize("text", ["", "\n", "\ufeff", "# none\n", "[]", "position,card\n"])
def test_no_cards_do_not_replace_a_file(cardwright, text):
    Path("empty.txt").write_text(text, "utf-8")
    Path("kept.txt").write_text("AS\n")
    status, _, err = cardwright("convert --file empty.txt --output kept.txt")
    assert (status, "no cards" in err, Path("kept.txt").read_text()) == (2, True, "AS\n")
    Path("kept.svg").write_text("old")
    assert cardwright("sheet --file empty.txt --output kept.svg").status == 2
    assert Path("kept.svg").read_text() == "old"


@pytest.mark.parametrize("ending", ["txt", "csv", "json", "svf"])
@pytest.mark.filterwarnings("ignore:StackView")
def test_a_saved_pile_of_no_cards_reads_back(cardwright, ending):
    Path(f"none.{ending}").write_text(Pile().written(ending.replace("txt", "text")))
    assert cardwright(f"convert --file none.{ending} --output new.json").status == 0
    assert len(Pile.load("new.json")) == 0


def test_a_command_does_not_answer_for_an_empty_input(cardwright):
    said = "cardwright: no cards were given: standard input is empty\n"
    assert cardwright("search AS --file -") == (2, "", said)
