"""Compare best play with every possible crib: `python tests/every_crib.py 0 10000`.

Each crib is judged by the plain enumerator, which solves a loop's equations in the plainest way.
"""

import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import product
from random import Random
from unittest.mock import patch

from enumerator import Enumerator, TooBig, union

from cardwright import Routine, RoutineError
from cardwright.design import aiming, best, designer
from cardwright.design.play import game, values
from cardwright.design.play.playing import best_play
from cardwright.language import tree
from cardwright.language.program import parse

MOST_WORK = 6000

_parsed = lru_cache(1)(parse)


class Needs(Exception):
    """A row, and its options."""


class Unoffered(Exception):
    pass


class WithACrib(Enumerator):
    def __init__(self, text, rows, most):
        with patch("enumerator.parse", _parsed):
            super().__init__(text, most=most, measure=0 if "imise" in text else None)
        self.rows = rows

    def outcome(self, blank, t, options):
        cell = blank.span.line, repr([self.seen(self.value(part, t)) for part in blank.knowing])
        if cell not in self.rows:
            raise Needs(cell, list(options))
        if self.rows[cell] not in options:
            raise Unoffered
        return options[self.rows[cell]]

    def statement(self, s, tables, here):
        def with_its_value(t):
            options, met = {}, Counter()
            for each in self.value(s.value, t):  # like cards are told apart by where they lie
                met[name := repr(self.seen(each))] += 1
                options[name, met[name]] = each
            return [t.but(names={s.variable.slot: self.outcome(s, t, options)})]

        def moves(t):
            ways = [way for n in self.value(s.counts, t) for way in product(s.body, repeat=n)]
            return self.outcome(s, t, dict(enumerate(ways)))

        if isinstance(s, tree.DecideValue):
            return self.each(tables, with_its_value)
        if isinstance(s, tree.DecideMoves):
            groups = self.grouped(tables, moves)
            return union(*(self.run(list(way), part, here) for way, part in groups.items()))
        return super().statement(s, tables, here)

    def worth(self):
        """None unless it is a design."""
        if not self.measure:
            return self.answer().probability
        found = self.chances()
        if not found or "None" in found.table:
            return None
        return sum(int(value) * chance for value, chance in found.table.items())


def every_worth(text):
    waiting, found, work = [{}], [], MOST_WORK
    while waiting:
        plain = WithACrib(text, rows := waiting.pop(), work)
        try:
            found.append(plain.worth())
        except Needs as needs:
            cell, options = needs.args
            waiting += [{**rows, cell: option} for option in options]
        except Unoffered:
            pass
        work = plain.work - 10
    return [worth for worth in found if worth is not None]


def problem(random):
    """A little game of a few turns, or of turns without bound."""
    one = random.choice
    cards = random.choices(["AS", "2H", "3S", "AH", "2S", "3D", "4C"], k=one([2, 3, 3, 3, 4]))
    lines = [f"start {' '.join(cards)}", one(["shuffle"] * 4 + ["riffle", "cut any", "overhand"])]
    if random.random() < 0.15:
        lines.append(one(["assume value(hand[-1]) > 1", "assume red(hand[1]) or red(hand[2])"]))
    lines += ["let gain = 0", "let going = true"]
    form = one(["for", "for", "while", "luck", "luck", "calls"])
    sights = ["red(hand[1])", "value(hand[1])", "red(hand[-1])", "gain > 0", "size(hand)"]
    sights += {"for": ["turn"] * 2, "luck": ["gain"] * 2}.get(form, ["gain"])

    def knowing():
        known = dict.fromkeys(random.sample(sights, one([0, 1, 1, 1, 2])))
        return f" knowing {', '.join(known)}" if known else ""

    def gaining(amount):
        if form == "luck":
            return f"let gain = max(-1, min(2, gain + {amount}))"
        return f"let gain = gain + {amount}"

    def prize():
        card = one(["hand[1]", "hand[1]", "hand[-1]", "hand[2]"])
        return one([f"(1 if red({card}) else -1)", f"value({card})", f"(value({card}) - 2)"])

    def decision():
        match one(["stop", "stop", "stake", "text", "cut", "card", "moves", "varying"]):
            case "stop":
                asking = f"decide going from {one(['true, false', 'false, true'])}{knowing()}"
                return [asking, f"if going: {gaining(prize())}"]
            case "stake":
                return [f"decide k from 0..1{knowing()}", gaining(f"(2 * k - 1) * {prize()}")]
            case "text":
                asking = f'decide way from "keep", "pass"{knowing()}'
                return [asking, f'if way == "keep": {gaining(prize())}', "else: cut 1"]
            case "cut":
                return [f"decide k from 0..2{knowing()}", "cut k", gaining(prize())]
            case "card":
                return [f"decide c from hand{knowing()}", gaining("position(c)")]
            case "moves":
                return [f"decide 0..1 moves{knowing()}:", "  cut 1", "  shuffle", gaining(prize())]
        return [f"decide k from 1..value(hand[1]){knowing()}", gaining(f"k * {prize()}")]

    def indented(block):
        return [f"  {line}" for line in block]

    body = decision()
    if form == "luck":
        ends = one(["going and value(hand[1]) > 1", "going", "going and gain < 2", "red(hand[1])"])
        lines += [f"while {ends}:", *indented([*body, one(["shuffle", "shuffle", "cut any"])])]
    elif form == "while":
        lines += ["while going and size(hand) > 1:", *indented([*body, "deal 1 to gone"])]
    elif form == "calls":
        lines = ["define turn():", *indented(body), *lines]
        lines += ["turn()", one(["cut 1", "shuffle", "deal 1 to gone"]), "turn()"]
    else:
        after = one(["deal 1 to gone", "cut 1", "shuffle"])
        lines += [f"for turn in 1..{one([1, 2, 2, 3])}:", *indented([*body, after])]
    if form != "for" and random.random() < 0.25:
        lines += decision()
    score = one(["gain", "gain", "gain * gain", "2 * gain - size(hand)"])
    endings = [[f"maximise {score}"], [f"minimise {score}"], [f"claim gain >= {one([1, 2, 3])}"]]
    endings += [[f"claim gain == {one([0, 1, 2])}"], ["claim gain > -1", f"maximise {score}"]]
    return "\n".join(lines + one(endings))


def compare(seed):
    """What came of it, and which parts of the method it reached."""
    random, reached = Random(f"play {seed}"), set()
    while True:
        with suppress(RoutineError, TooBig):
            routine, worths = Routine.parse(text := problem(random)), every_worth(text)
            break
    right = (min if "minimise" in text else max)(worths, default=None)

    def checked_play(problem):
        play = best_play(problem)
        assert (play and play.worth) == right or right is None, "working backward is wrong"
        reached.update(["played"], ["searched"] * (problem.ruled_out > before[0]))
        return play

    def noting(problem, budget):
        before[0] = problem.ruled_out
        return game.game_of(problem, budget)

    def circle(self, group, plain=values.Values._circle):
        reached.add("circled")
        plain(self, group)

    before = [0]
    try:
        with (
            patch.object(best, "best_play", checked_play),
            patch.object(aiming, "best_play", checked_play),
            patch("cardwright.design.play.playing.game_of", noting),
            patch.object(values.Values, "_circle", circle),
            patch.object(best, "_PATIENCE", 0),
            patch.object(designer, "_SHARE_FOR_CERTAINTY", 0.002 if seed % 4 else 0),
            patch.object(game, "_FEW_STATES", 0 if seed % 2 else 50),
        ):
            result = routine.design(best=True, count=1 + (seed % 10 == 0 and "while" not in text))
        found = result.designs[0] if result.designs else None
        worth = found and (found.probability if found.mean is None else found.mean)
        assert result.verdict != "undecided", result.obstacle
        assert worth == right, (worth, right)
        if found and found.mean is not None:
            assert Routine.parse(found.routine).odds().measures[0].mean == right
    except RoutineError as error:
        assert len(set(worths)) < 2, f"seed {seed} is refused: {error}"
        return {f"refused: {error.mistakes[0].code}"}
    except Exception as error:
        error.add_note(f"seed {seed}\n{text}")
        raise
    kind = "mean" if "imise" in text else "chance"
    differ = ["cribs differ"] * (len({Fraction(worth) for worth in worths}) > 1)
    return {"compared", f"{kind}: {result.verdict}", *reached, *differ}


def compare_seeds(seeds):
    return Counter(note for seed in seeds for note in compare(seed))


if __name__ == "__main__":
    print(compare_seeds(range(int(sys.argv[1]), int(sys.argv[2]))))
