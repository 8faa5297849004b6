"""With the backs hidden, nothing on the table tells a face-down card."""

import re

import pytest
from playwright.sync_api import expect
from test_page import caption, downloaded, page, press, write  # noqa: F401
from test_server import done

from cardwright import tricks

# ruff: noqa: F811

A_CODE = r"\b([2-9AJQK]|10)[CDHS]\b|[♠♥♦♣]"
A_FACE = re.compile(A_CODE + r"|(?i:hearts|spades|clubs|diamonds|queen|\bred\b)")
ON_THE_TABLE = """() => {
  const nodes = [...document.querySelectorAll(".player, .player *")].filter((n) => n.offsetParent);
  const names = ["aria-label", "aria-valuetext", "title"];
  const spoken = nodes.flatMap((node) => names.map((name) => node.getAttribute(name)));
  return [nodes[0].innerText, ...spoken].join("\\n");
}"""
SECRETS = """start QH 7S 3D
let secret = hand[1]; let named = 7S; let word = suit(secret)
choose c from 3D, 7S; choose d from hand; choose w from [rank(x) for x in hand]
cut to QH; pull named to p; gather p; sort by suit
measure hand[1]; assume red(secret)
claim word determines secret
claim hand[1] == QH"""


def hide_the_backs(page):
    page.get_by_role("checkbox", name="See through").uncheck()


def tells_nothing_at_any_step(page):
    press(page, "First step")
    for _ in range(int(page.get_by_role("slider").get_attribute("max")) + 1):
        assert not A_FACE.search(page.evaluate(ON_THE_TABLE))
        assert page.locator(".tagged, .lit").count() == 0
        press(page, "Step forward")


def test_no_step_tells_a_face_here_or_in_the_export(page, tmp_path):
    write(page, SECRETS)
    press(page, "Perform")
    expect(page.locator(".card")).to_have_count(3)
    press(page, "Last step")
    expect(caption(page)).to_contain_text("hand[1] is 3D")
    hide_the_backs(page)
    expect(caption(page)).to_have_text("The run fails.")
    tells_nothing_at_any_step(page)
    downloaded(page, "Export").save_as(file := tmp_path / "run.html")
    page.goto(file.as_uri())
    expect(page.locator("#listing")).to_be_hidden()
    tells_nothing_at_any_step(page)
    page.get_by_role("checkbox", name="See through").check()
    expect(caption(page)).to_contain_text("hand[1] is 3D")
    expect(page.locator("#listing")).to_be_visible()


def test_a_spectator_learns_the_forced_card_only_from_the_patter(page):
    hide_the_backs(page)
    page.get_by_label("Speed").first.select_option("Very quick")
    page.get_by_label("I make the choices").check()
    press(page, "Do it at random")
    expect(page.get_by_role("heading", name="Choose a number")).to_be_visible()
    tells_nothing_at_any_step(page)
    press(page, "13")
    expect(caption(page)).to_contain_text("nothing failed")
    press(page, "Step back")
    press(page, "Step back")
    expect(caption(page)).to_contain_text(re.compile(r"It is \w+\."))


@pytest.mark.parametrize(
    ("choice", "offered", "prompt"),
    [
        ("c from hand", 3, "Choose a card"),
        ("c from hand where red(c)", 0, "rests on cards that lie face down"),
        ("c from hand where c != QH", 0, "rests on cards that lie face down"),
        ("w from [name(c) for c in hand]", 0, "rests on cards that lie face down"),
        ("c from QH, 7S", 0, "Name a card"),
    ],
)
def test_no_question_tells_a_face(page, choice, offered, prompt):
    write(page, f"start QH 7S 3D; choose {choice}")
    page.get_by_label("I make the choices").check()
    expect(page.locator("#question h3")).to_contain_text("Choose")
    hide_the_backs(page)
    expect(page.locator("#question h3")).to_contain_text(prompt)
    expect(page.locator(".offered")).to_have_count(offered)
    assert prompt == "Name a card" or not A_FACE.search(page.evaluate(ON_THE_TABLE))
    press(page, "At random")
    expect(caption(page)).to_contain_text("nothing failed")


def test_a_chosen_card_keeps_its_name_while_it_lies_face_up(page):
    write(page, "start QH face up; choose c from hand; flip 1")
    hide_the_backs(page)
    press(page, "Perform")
    expect(caption(page)).to_contain_text("nothing failed")
    expect(page.locator(".tagged")).to_have_count(0)
    press(page, "Step back")
    press(page, "Step back")
    expect(caption(page)).to_contain_text("c = QH")
    expect(page.locator(".tagged .tag")).to_have_text("c")


@pytest.mark.parametrize("name", tricks.names())
def test_a_built_in_names_only_face_up_cards_outside_its_patter(name):
    reel = done("perform", routine=tricks.trick(name).text, seed=1)["result"]["reel"]
    piles = {}
    for frame in reel["frames"]:
        piles.update(frame["piles"])
        seen = frame | frame.get("audience", {})
        some_lie_down = any(code % 2 == 0 for codes in piles.values() for code in codes)
        if some_lie_down and not frame.get("said"):
            assert not re.search(A_CODE, seen["text"] + seen["note"])
