"""Compare loops that only luck ends with a plain solve: `python tests/every_loop.py 0 10000`.

Most of the routines have finitely many states, and go to the enumerator. The others count without
bound, and are written from a table of moves whose equations are solved directly.
"""

import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random

import generated
from enumerator import Enumerator, TooBig, plain_solve

from cardwright import Routine, RoutineError


def finite_routine(random):
    one = random.choice
    cards = random.choices(["AS", "2H", "3S", "AH", "2S", "3D"], k=one([2, 3, 3, 4]))

    def test():
        return one(
            [
                f"{one(['red', 'black', 'down'])}(hand[{one([1, 1, -1])}])",
                f"value(hand[1]) {one(['>', '<', '!='])} {one(['2', 'value(hand[-1])'])}",
                f"n {one(['<', '!='])} {one([1, 2])}",
                f"size(hand) > {one([1, 2])}",
            ]
        )

    def mix():
        return one(["shuffle", "shuffle", "cut any", "riffle", "overhand", "reverse any"])

    def line(depth):
        lines = ["let n = (n + value(hand[1])) % 3", "flip 1", "cut 1", mix(), "deal 1 to p"]
        lines += [f"if {test()}: let n = min(2, n + 1)", f"if {test()}: deal 1 to p"]
        lines += ["gather p", f"assume {test()} or {test()}", f"claim {test()} or {test()}"]
        lines += ["either: cut 1\nor: let n = 0", f"if {test()}:\n  measure n"]
        return one(lines + [loop(1)] * 2 if not depth else lines)

    def loop(depth):
        body = [line(depth) for _ in range(one([0, 1, 1, 2]))] + [mix()]
        random.shuffle(body)
        condition = one([test(), f"{test()} and {test()}", f"{test()} or {test()}"])
        return f"while {condition}:\n" + "\n".join(body).replace("\n", "\n  ").join(["  ", ""])

    opening = [f"start {' '.join(cards)}", "take 0 to p", "let n = 0", mix()]
    ending = one([f"claim {test()}", "measure n + value(hand[1])", "measure size(hand)"])
    return "\n".join([*opening, loop(0), *[loop(0)] * (random.random() < 0.15), ending])


def lucky_routine(random):
    while True:
        with suppress(RoutineError, TooBig):
            plain = Enumerator(text := finite_routine(random))
            plain.answer()
            if plain.by_luck:
                return text


def compare_finite(seed):
    routine = Routine.parse(text := lucky_routine(Random(f"finite {seed}")))
    if text.count("measure") != (1 if "measure" in text.rpartition("\n")[2] else 0):
        return compare_times(text, routine)
    if seed % 10 == 1:  # with each pass on and off
        note = generated.compare(text, seed).partition(",")[0]
        return {note} if "not compared" in note else {"compared", note}
    if "measure" in text:
        right, _ = generated.listed_odds(text, 1)
        assert generated.odds_as(routine, generated.SHIPPED) == right, text
        return {"compared", "table"}
    right = Enumerator(text).answer()
    assert generated.proved_as(routine, (), generated.SHIPPED) == right, text
    return {"compared", "claim" if right.probability in (None, 0, 1) else "between 0 and 1"}


def compare_times(text, routine, times=3):
    """The first few columns of the first measure."""
    try:
        plain = [Enumerator(text, measure=0, time=n + 1).chances() for n in range(times)]
        table = routine.odds().measures[0]
    except (RoutineError, TooBig) as error:
        return {f"not compared: {type(error).__name__}"}
    found = [{repr(r.value): r.probability for r in each.rows} for each in table.times or [table]]
    wanted = [each.table for each in plain if each]
    assert found[:times] == wanted[: len(found) if table.more_times else times], text
    return {"compared", "times"}


def counting_routine(random):
    """Also gives, for each state and card, the next state and what is added."""
    one, states, cards = random.choice, random.randint(1, 3), random.randint(2, 3)
    amounts = one([[1], [0, 1], [0, 1, 2, 3], [0, -1, -2], [-1, 0, 2]])
    moves = {
        (state, card): (random.randint(0, states), one(amounts))
        for state in range(1, states + 1)
        for card in range(1, cards + 1)
    }
    for state in range(1, states + 1):  # so that it can end
        moves[state, 1] = state - 1, moves[state, 1][1]
    body, style = ["shuffle", "let was = s"], one(["if", "either", "table", "call"])
    for (state, card), (after, amount) in moves.items():
        test = f"was == {state} and value(hand[1]) == {card}"
        if style == "if":
            body.append(f"if {test}: let s = {after}; let n = n + {amount}")
        elif style == "call":
            body.append(f"if {test}: go({after}, {amount})")
        else:
            body.append(f"let s = {after} if {test} else s")
            body.append(
                f"let n = {amount} + n if {test} else n"
                if style == "either"
                else f"let n = n - ({-amount} if {test} else 0)"
            )
    lines = ["define go(a, b): let s = a; let n = n + b"] * (style == "call")
    lines += [f"start {cards} cards", "let n = 0", f"let s = {states}", "while s > 0:"]
    return "\n".join(lines + [f"  {line}" for line in body]), moves, states, cards


def solve_for(moves, first, cards, kept, totals, at_the_end):
    """The mean of `at_the_end`, over states that keep only so much of the total."""
    states = [(state, total) for state in range(1, first + 1) for total in totals]
    matrix, constants = [[0] * len(states) for _ in states], [0] * len(states)
    for row, (state, total) in enumerate(states):
        for card in range(1, cards + 1):
            after, amount = moves[state, card]
            if after:
                matrix[row][states.index((after, kept(total + amount)))] += Fraction(1, cards)
            constants[row] += Fraction(at_the_end(after, total, amount), cards)
    return plain_solve(matrix, constants)[states.index((first, 0))]


def compare_counting(seed):
    random = Random(f"counting {seed}")
    text, moves, *sizes = counting_routine(random)
    amounts = {amount for _, amount in moves.values()}
    way = 1 if min(amounts) >= 0 else -1 if max(amounts) <= 0 else 0

    def chance(test, kept, totals):
        def at_the_end(after, total, amount):
            return int(not after and test(total + amount))

        return solve_for(moves, *sizes, kept, totals, at_the_end)

    def with_a_bound(test):
        return chance(test, lambda n: max(-6, min(6, n)), range(0, 7 * way, way))

    kind, k = random.choice(["mean", "mean", "bound", "remainder"]), random.randint(1, 4)
    if kind == "remainder" or not way:
        proof = Routine.parse(f"{text}\nclaim (n + 1) % {k + 1} == 1").prove()
        right = chance(lambda n: n % (k + 1) == 0, lambda n: n % (k + 1), range(k + 1))
        assert proof.probability == right, text
        return {"compared", "remainder"}
    if kind == "bound":
        sign = random.choice(["<=", "==", ">", "!="])
        proof = Routine.parse(f"{text}\nclaim n {sign} {k * way}").prove()
        tests = {"<=": int.__le__, "==": int.__eq__, ">": int.__gt__, "!=": int.__ne__}
        assert proof.probability == with_a_bound(lambda n: tests[sign](n, k * way)), text
        return {"compared", "bound"}
    times, more = random.choice([1, 1, 2, -1]), random.randint(-2, 2)
    table = Routine.parse(f"{text}\nmeasure {times} * n + {more}").odds().measures[0]
    mean = solve_for(moves, *sizes, lambda n: 0, [0], lambda after, total, amount: amount)
    assert table.exact and table.mean == times * mean + more, text
    rows = {row.value: row.probability for row in table.rows}
    for n in (0, way * k):
        rest = table.remainder
        if not rest or (times * n + more < rest.value) == rest.upward:
            assert rows.get(times * n + more, 0) == with_a_bound(n.__eq__), text
    assert sum(rows.values()) + (table.remainder.probability if table.remainder else 0) == 1
    return {"compared", "mean", *["rest"] * bool(table.remainder)}


def compare_seeds(seeds):
    def compare(seed):
        try:
            return compare_finite(seed) if seed % 4 else compare_counting(seed)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise

    return Counter(note for seed in seeds for note in compare(seed))


if __name__ == "__main__":
    print(compare_seeds(range(int(sys.argv[1]), int(sys.argv[2]))))
