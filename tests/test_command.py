import json

import pytest


@pytest.mark.parametrize(
    "line, named",
    [
        ("arrange 1OH", "1OH"),
        ("arrange", "no cards"),
        ("arrange 1 2 --pattern UU", "UU"),
        ("arrange 1 2 --pattern DX", "X"),
        ("arrange 1 2 --patern D", "--pattern"),
        ("arrange 1..100000001", "100,000,000"),
        ("arrange 1 --deck nosuch", "nosuch"),
        ("arrange --file nosuch.txt", "nosuch.txt"),
        ("arrange 1..99999 --steps", "limit"),
        ("deal 1..5 --at 6", "6"),
        ("deal 1..5 --at x", "x"),
        ("hand --size 103", "103"),
        ("arang", "arrange"),
    ],
)
def test_bad_input_gets_one_message(cardwright, line, named):
    status, out, err = cardwright(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert named in err


def test_json(cardwright):
    assert json.loads(cardwright("arrange 3 -2 1.5 --json").out) == {
        "start": ["-2", "3", "1.5"],
        "unique": True,
    }
    assert json.loads(cardwright("deal as 2s 3s --json").out) == {"shown": ["AS", "3S", "2S"]}
    assert json.loads(cardwright("deal 1..3 --steps --json").out)["order"] == [0, 2, 1]
    trick = json.loads(cardwright("blindfold ah 2H 3h --json").out)
    assert (trick["piles"], trick["face_up"]) == ([["AH"], ["2H", "3h"]], [1, 1])


def test_a_long_range_comes_out_whole(cardwright):
    stack = cardwright("arrange 250000..1").out
    assert cardwright("deal --file -", stdin=stack).out.split() == [*map(str, range(1, 250001))]


def test_as_given_names_the_words_that_deal_its_stack(cardwright):
    _, stack, note = cardwright("arrange KD 3S AH 7C --as-given --pattern spell")
    words = note[note.index("--words") :]
    assert cardwright(f"deal {stack} --pattern spell {words}").out == "KD 3S AH 7C\n"


@pytest.mark.parametrize("cards", ["KS QS AS", "3 2 1", """'"c" "b" "a"'"""])
def test_words_that_sorting_would_part_from_their_cards_are_refused(cardwright, cards):
    status, out, err = cardwright(f"arrange {cards} --words roi,dame,as")
    assert (status, out) == (2, "")
    assert cardwright(f"arrange {cards} --words roi,dame,as --as-given").status == 0
    advised = cardwright("arrange " + err.rpartition(": ")[2])
    assert (advised.status, err.endswith("--words as,dame,roi\n")) == (0, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files(cardwright, tmp_path, encoding):
    path = tmp_path / "cards.txt"
    path.write_bytes("3S;\xa02S\r\n\r\nAS\r".encode(encoding))
    assert cardwright("arrange --file", path).out == "AS 3S 2S\n"


def test_a_built_in_prints_as_a_file_that_reads_back(cardwright):
    assert cardwright("prove -", stdin=cardwright("list piano").out).status == 0
    assert cardwright("list mnemonica").out.startswith("4C 2H 7D")
    assert 'name = "tarot"' in cardwright("list tarot").out
    assert "did you mean `piano`" in cardwright("list pianno").err


def test_a_start_of_one_number_draws_a_warning(cardwright):
    assert "`52 cards`" in cardwright("cycles -e 'faro out' --start 52").err
    assert "`52 cards`" in cardwright("cycles -e 'start 52; faro out'").err


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("sort 1..999999999 --algorithm bubble", "2,000"),
        ("restack 1..999999999 --target 1", "10,000"),
        ("find --start 1..999999999 --target 1", "10,000"),
        ("sheet 1..999999999 --output a.html", "10,000"),
    ],
)
def test_a_refusal_names_the_jobs_own_limit(cardwright, line, limit):
    assert cardwright(line).err.endswith(f"the limit is {limit}\n")


def test_a_fault_of_our_own_is_not_taken_for_a_verdict(cardwright, monkeypatch):
    monkeypatch.setattr("cardwright.routine.Routine.prove", None)
    assert cardwright("prove piano").status == 70
