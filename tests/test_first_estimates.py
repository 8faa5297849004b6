"""A terminal and the page show a first estimate, and nothing else does."""

import json
import os
import sys

import pexpect
import pytest
from playwright.sync_api import expect
from test_page import page, press, write  # noqa: F401

from cardwright import Routine
from cardwright.cli.commands import odds
from cardwright.jobs.answering import answer

# ruff: noqa: F811

ENDLESS_WORK = "start 40 cards; shuffle; claim sum(i * value(hand[i]) for i in 1..40) % 97 > 9"

# The command, with work that gives two estimates and then waits for a key.
HELD_UP = """
from cardwright import cli
from cardwright.cli.commands import odds

def held_up(*given, real=odds.odds_of):
    for runs in 100, 200:
        given[-1](real(*given[:-2], runs))
    input()
    return real(*given[:-2])

odds.odds_of = held_up
cli.main()
"""


def on_a_terminal(term, rows, *arguments):
    env = {**os.environ, "TERM": term, "NO_COLOR": "1", "LINES": "", "COLUMNS": ""}
    command = ["-c", HELD_UP, "odds", *arguments]
    size = {"dimensions": (rows, 80), "echo": False}
    return pexpect.spawn(sys.executable, command, env=env, encoding="utf-8", timeout=60, **size)


def test_the_answer_rubs_out_just_the_estimate_however_long():
    child = on_a_terminal("xterm", 12, "-e", "start AS; choose k from 1..30; measure k")
    child.expect(r"(\x1b\[A\x1b\[2K)+(?=\x1b\[\?)")
    assert "Provisional: a first estimate" in child.before and "100 random runs" in child.before
    assert child.before.count("\n") == child.after.count("A") < 12
    child.expect("200 random runs")
    child.sendline()
    child.expect(r"\x1b\[2K")
    rest = child.read()
    assert "1/30" in rest and "estimate" not in rest


def test_a_dumb_terminal_gets_one_estimate_and_no_codes():
    child = on_a_terminal("dumb", 24, "-e", "start AS; choose k from 1..3; claim k > 1")
    child.expect("100 random runs")
    child.sendline()
    rest = child.read()
    assert "2/3" in rest and "\x1b" not in child.before + rest and "200" not in rest


@pytest.mark.parametrize(("flag", "terminal"), [("", False), ("--json", True)])
def test_a_pipe_and_json_ask_for_none(cardwright, monkeypatch, flag, terminal):
    asked = []
    for stream in sys.stdout, sys.stderr:
        monkeypatch.setattr(stream, "isatty", lambda: terminal)
    found = Routine.parse("start AS").odds()
    monkeypatch.setattr(odds, "odds_of", lambda *given: asked.append(given[-1]) or found)
    assert cardwright(f"odds {flag} -e 'start AS'").status == 0 and asked == [None]


def test_a_first_estimate_of_a_proof_gives_no_verdict():
    def stop(estimate):
        raise InterruptedError(*estimate["summary"])

    with pytest.raises(InterruptedError, match="^An estimate of the chance that it works, from"):
        answer("prove", json.dumps({"routine": ENDLESS_WORK}), lambda _: None, stop)


def test_the_page_shows_one_and_keeps_it_after_a_stop(page):
    write(page, ENDLESS_WORK)
    press(page, "Odds")
    expect(page.locator(".provisional .odds.estimated")).to_contain_text("works")
    press(page, "Stop")
    expect(page.locator("#results")).to_contain_text("Stopped.Provisional: ")
    write(page, "deck AS 2H\nrepeat 2:\n  draw 1\n  measure count(hand, red)")
    press(page, "Odds")
    expect(page.locator(".grid tbody tr").last).to_have_text("mean0.501.00")
    expect(page.locator(".provisional")).to_have_count(0)
