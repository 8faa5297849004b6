"""A crib as a threshold or a grid, which must be true of every row."""

import re
from fractions import Fraction
from functools import cache
from random import Random

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from test_page import page, press, write  # noqa: F401

from cardwright import Aim, Blank, Decision, Design, Designs, Routine, routine_sheet
from cardwright.render.text.designs import design_lines
from cardwright.render.text.screen import Screen
from cardwright.render.wording.designs import summary
from cardwright.render.wording.strategies import strategy


def designed(name, knowing, crib, verdict="best", greatest=True):
    blank = Blank(5, "value", name, knowing)
    decisions = tuple(Decision(blank, known, answer) for known, answer in sorted(crib.items()))
    design = Design("", Fraction(1), decisions, 0, mean=Fraction(49, 10))
    return Designs(verdict, (design,), obstacle="time ran out", aim=Aim(greatest, "gain"))


def lines(*design):
    return "\n".join(design_lines(designed(*design), Screen())).splitlines()


@cache
def worth(red, black):
    """Red pays one and black costs one, for a player who may stop."""
    drawn = red and red * (1 + worth(red - 1, black))
    drawn += black and black * (worth(red, black - 1) - 1)
    return max(0, Fraction(drawn, red + black or 1))


def red_pays_one():
    left = [(red, black) for red in range(27) for black in range(27) if red + black]
    return {(black - red, red + black): worth(red, black) > 0 for red, black in left}


def covers(heading, value):
    low, _, high = heading.partition("..")
    return int(low) <= value <= int(high or low)


def read(part, known):
    """The answers that a player would take from it."""
    if not part.rows:
        number = known["ab".index(part.title[-1])]
        rules = (re.fullmatch(r"(\w+) at (-?\d+) or (\w+)", line).groups() for line in part.lines)
        return [
            a for a, n, way in rules if (number <= int(n) if way == "less" else number >= int(n))
        ]
    down, across = known if part.headings[0] == "a" else known[::-1]
    columns = [n for n, heading in enumerate(part.headings) if n and covers(heading, across)]
    return [row[n] for row in part.rows if covers(row[0], down) for n in columns]


def test_whatever_is_shown_is_true_of_every_row():
    kinds = set()
    for seed in range(300):
        random = Random(seed)
        slope, limit, noise = random.choice([0, 0.3, 1, 9]), random.randrange(9), seed % 3 / 99
        cases = [(a, b) for a in range(-3, random.randrange(30)) for b in range(1 + seed % 20)]
        rows = [
            ((a, b), "stop" if (a + slope * b > limit) != (random.random() < noise) else "go")
            for a, b in cases
            if random.random() < 0.7
        ]
        for part in strategy("move", "move", ("a", "b"), rows) if rows else ():
            kinds.add((bool(part.rows), ".." in str(part.rows)))
            assert [read(part, known) for known, _ in rows] == [[answer] for _, answer in rows]
    assert len(kinds) == 3


def test_a_threshold():
    crib = {(n,): "stop" if n > 27 else "draw" for n in range(0, 40, 2)}
    assert lines("move", ("total",), crib)[:3] == [
        "Line 5: move, by total",
        "  draw at 26 or less",
        "  stop at 28 or more",
    ]
    assert len(lines("move", ("total",), crib | {(2,): "stop"})) > 20
    truths = {known: move == "draw" for known, move in crib.items()}
    assert "  going = false at 28 or more" in lines("going", ("total",), truths)


def test_a_number_and_a_truth():
    crib = {(n, soft): n < 17 + soft for n in range(12, 22) for soft in (False, True)}
    shown = lines("hit", ("total", "soft"), crib)
    assert shown[1].split() == ["total", "false", "true"]
    assert shown[7].split() == ["17", "false", "true"]
    assert "  where soft is true: hit = true at 17 or less, hit = false at 18 or more" in shown


def test_a_third_thing_known_gives_a_grid_for_each_case():
    cases = [(a, soft, b) for a in range(5) for soft in (False, True) for b in range(5)]
    shown = lines("hit", ("a", "soft", "b"), {(a, s, b): a + s < b for a, s, b in cases})
    assert shown[7] == "Line 5: hit, where soft is true, with a down and b across"
    assert shown[9].split() == ["0", "false", "false", "true", "true", "true"]


def test_hundreds_of_rows_fit_on_one_screen():
    shown = lines("going", ("gain", "size(deck)"), red_pays_one())
    assert len(shown) < 24 and max(map(len, shown)) <= 80


def test_a_sheet_shows_a_strategy():
    rows = "".join(f"  {n}: {str(n < 4).lower()}\n" for n in range(1, 7))
    routine = Routine.parse(
        f"start AS\nchoose n from 1..6\nlet going = look up n:\n{rows}measure n"
    )
    rules = BeautifulSoup(routine_sheet(routine), "html.parser").select(".rule")
    assert [rule.text for rule in rules] == [
        "going = true at 3 or less",
        "going = false at 4 or more",
    ]


@pytest.mark.parametrize(
    ("verdict", "greatest", "said"),
    [
        ("best", True, "the greatest mean of `gain` is 4.9 (49/10)."),
        ("best", False, "the least mean of `gain` is 4.9 (49/10)."),
        ("undecided", True, "so far is 4.9 (49/10). It is not known to be the best."),
        ("impossible", True, "no way to fill the blanks makes every run work"),
    ],
)
def test_the_verdict_on_an_aim(verdict, greatest, said):
    assert said in " ".join(summary(designed("k", (), {(): 1}, verdict, greatest)))


def test_the_page_shows_the_best_play(page):  # noqa: F811
    game = "start AS\nchoose a from 1..3\nchoose b from 1..3\ndecide k from a, b knowing a, b\n"
    write(page, game + "maximise k")
    press(page, "Design")
    expect(page.locator("#results h2")).to_contain_text("Best: the greatest mean of k is about")
    expect(page.locator(".grid tbody tr")).to_have_text(["1123", "2223", "3333"])
