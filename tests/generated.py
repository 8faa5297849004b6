"""Small random routines, and the comparison of the prover with the plain enumerator on them.

`python tests/generated.py FIRST LAST` compares the routines with those seeds.
"""

import json
import sys
from collections import Counter
from random import Random

from enumerator import Answer, Enumerator, TooBig

from cardwright import Routine, RoutineError
from cardwright.prove.prover import Prover
from cardwright.prove.tuning import Tuning

# As shipped; with diagrams for every riffle and flip; and with pools never nested in a loop.
TUNINGS = [Tuning(), Tuning(few=0, listable=0), Tuning(few=0, deepest_pools=0)]
FACES = ["AS", "2S", "AH", "2H", "KH", "AD", "3C", "KC"]


class Writer:
    def __init__(self, seed):
        self.random = random = Random(seed)
        size = random.choice([2, 3, 3, 4, 4, 4, 5, 5, 6])
        pick = random.choices if random.random() < 0.25 else random.sample
        self.faces = pick(FACES, k=size)
        self.known = {"number": [], "card": [], "list": [], "pile": ["hand"] * 5 + ["p"]}
        self.calls, self.open_loops, self.locals = [], 0, 0
        # Each routine leans on a few kinds of reading and chance, so that the rest is forgotten.
        self.reads = random.sample(
            ["colour", "suit", "value", "facing", "place", "face"], random.randint(1, 3)
        )
        self.chances = random.sample(["shuffle", "riffle", "flip", "any"], random.randint(1, 4))

    def one(self, *options):
        found = self.random.choice(options)
        return found() if callable(found) else found

    def named(self, kind, otherwise):
        names = self.known[kind]
        return self.random.choice(names) if names and self.random.random() < 0.6 else otherwise()

    def pile(self):
        return self.random.choice(self.known["pile"])

    def written(self):
        return self.random.choice(self.faces)

    def card(self):
        if "face" in self.reads and self.random.random() < 0.15:
            return self.written()
        return self.named(
            "card",
            lambda: f"{self.cards(plain=True)}[{self.one(1, 1, 1, 2, -1, -1, self.position)}]",
        )

    def position(self):
        return self.named("number", lambda: self.one(1, 2, 3, -2))

    def cards(self, plain=False):
        part = lambda: f"{self.pile()}[{self.one('1..2', '2..-1', '1..3', '-2..-1')}]"  # noqa: E731
        return self.named("list", self.pile) if plain or self.random.random() < 0.7 else part()

    def over(self, name, body):
        self.locals += 1
        variable, kind = f"v{self.locals}", self.one("card", "card", "number")
        items = self.cards() if kind == "card" else self.one("1..2", "1..size(hand)")
        self.known[kind] += [variable] * 6
        text = f"{body()} for {variable} in {items}"
        del self.known[kind][-6:]
        return f"{name}({text})" if name else f"[{text}]"

    def number(self, depth=1):
        options = [0, 1, 2, lambda: f"size({self.pile()})", lambda: self.named("number", lambda: 1)]
        options += 2 * [
            {
                "colour": lambda: f"count({self.cards()}, {self.one('red', 'black')})",
                "suit": lambda: f"letters(suit({self.card()})) % 3",
                "value": lambda: f"value({self.card()}){self.one(' % 3', ' % 2', '')}",
                "facing": lambda: f"count({self.cards()}, {self.one('up', 'down')})",
                "place": lambda: f"position({self.card()}{self.one('', '', ', hand')})",
                "face": lambda: f"letters({self.card()}) % 4",
            }[read]
            for read in self.reads
        ]
        if depth:
            options += [
                lambda: f"({self.number(0)} {self.one('+', '+', '-', '*', '//')} {self.number(0)})",
                lambda: self.over("count", lambda: self.truth(0)),
                lambda: self.over(self.one("sum", "min", "max"), lambda: self.number(0)),
            ]
        return self.one(*options)

    def look(self):
        read = self.one(*self.reads)
        if read in ("place", "face"):
            return self.card
        function = {"facing": "up", "value": self.one("value", "rank")}.get(read, read)
        return lambda: f"{function}({self.card()})"

    def truth(self, depth=1):
        look, sign = self.look(), self.one("==", "!=")
        options = [
            lambda: f"{look()} {sign} {look()}",
            lambda: f"{self.number(depth)} {self.one('==', '!=', '<=', '>')} {self.number(0)}",
        ]
        options += [
            {
                "colour": lambda: f"{self.one('red', 'black')}({self.card()})",
                "suit": lambda: f'suit({self.card()}) {sign} "{self.one("spades", "hearts")}"',
                "value": lambda: f"value({self.card()}) {self.one('> 1', '== 13', '< 3')}",
                "facing": lambda: f"{self.one('up', 'down')}({self.card()})",
                "place": lambda: (
                    f"{self.card()} " + self.one(f"is {self.card()}", f"in {self.cards()}")
                ),
                "face": lambda: self.one(
                    f"{self.card()} in {self.one('AS..3S', '[AH, KH]')}",
                    f"{self.cards()} {sign} [{self.written()}, {self.card()}]",
                    f"{self.cards()} {sign} {self.cards()}",
                ),
            }[read]
            for read in self.reads
        ]
        if depth:
            options += [
                lambda: f"({self.truth(0)} {self.one('and', 'or', 'or')} {self.truth(0)})",
                lambda: f"(not {self.truth(0)})",
                lambda: self.over(
                    self.one("all", "some"), lambda: self.truth(self.one(0, 0, 0, 1))
                ),
                lambda: self.over("distinct", look),
            ]
        return self.one(*options)

    def amount(self):
        return self.one(1, 1, 1, 2, 2, "all", self.number, *["any"] * 3 * ("any" in self.chances))

    def move(self):
        n, other = self.amount(), self.one("p", "p", self.pile)
        return self.one(
            f"cut {n}", f"under {n}", f"reverse {n}", f"turn {n}", f"turn {n}",
            f"take {n} to {other}",
            f"deal {n} to {other}{self.one('', '', ', hand', ', p, q')}"
            + self.one("", "", " face up"),
            f"pull {self.one(1, -1, 'any', self.position)} to {other}",
            f"put {other} {self.one('on', 'under')} hand",
            f"gather {self.one('p', 'p, hand', 'shown, p')}", self.one("reveal", f"reveal {n}"),
            f"flip {self.one('all', 1, '1, -1', '2..-1', self.position)}",
            f"bury 1 under {self.one(1, self.number)}", self.one("monge", "milk"),
            f"{self.one('faro', 'unfaro')} {self.one('in', 'out')} {self.one('', n)}",
        )  # fmt: skip

    def chance(self):
        return {
            "shuffle": "shuffle",
            "riffle": self.one(
                "riffle", "riffle p", "take 1 to p; riffle p", "deal any to p; riffle p"
            ),
            "flip": "flip any",
            "any": self.one("cut any", "turn any"),
        }[self.one(*self.chances)]

    def assignment(self, depth):
        kind = self.one("number", "number", "card", "card", "list", "pile")
        name = {"number": self.one("k", "n"), "card": self.one("c", "d"), "list": "kept"}.get(
            kind, "side"
        )
        line = {
            "number": lambda: self.one(
                f"choose {name} from {self.one('1..2', '0..2', '1, 1, 3', '1..size(p)')}",
                f"let {name} = {self.number()}" + " % 3" * bool(self.open_loops),
            ),
            "card": lambda: self.one(
                f"choose {name} from {self.cards()}", f"let {name} = {self.card()}"
            ),
            "list": lambda: f"let kept = {self.cards()}",
            "pile": lambda: "choose side from hand, p",
        }[kind]()
        if not depth or self.random.random() < 0.1:
            self.known[kind].append(name)
        if line.startswith(("choose k", "choose n")) and len(line) % 3:
            line += f"\n{('cut', 'turn')[len(self.faces) % 2]} {name}"  # proved as one step
        return line

    def judgement(self):
        look = self.look()

        def sight():
            return f"claim {self.one(self.number, lambda: self.over('', look))} determines {look()}"

        def twice():
            """Most random claims are false. One guarded by a like assumption is more often true."""
            truth = self.truth()
            return f"assume {truth}; {self.one('monge', self.move, self.chance)}\nclaim {truth}"

        return self.one(
            *[lambda: f"claim {self.truth()}"] * 5, lambda: f"assume {self.truth()}", sight, twice
        )

    def compound(self, depth):
        def under(heading, **known):
            for kind, name in known.items():
                self.known[kind] += [name] * 4
            lines = self.block(self.random.randint(1, 2), depth + 1)
            for kind, name in known.items():
                self.known[kind] = [each for each in self.known[kind] if each != name]
            return "\n".join([heading + ":", *("  " + line for line in lines)])

        def open_loop(heading):
            self.open_loops += 1
            text = under(heading)
            self.open_loops -= 1
            return text

        self.locals += 1
        v = f"v{self.locals}"
        return self.one(
            lambda: under(f"if {self.truth()}"),
            lambda: "\n".join(
                [under(f"if {self.truth()}"), under(self.one("else", f"else if {self.truth()}"))]
            ),
            lambda: f"{under('either')}\n{under('or')}",
            lambda: under(f"repeat {self.one(2, 2, lambda: f'{self.number()} % 3')}"),
            lambda: under(f"for {v} in {self.cards()}", card=v),
            lambda: under(f"for {v} in 1..2", number=v),
            lambda: under(f"for {v} in hand, p", pile=v),
            lambda: under(f"with {self.pile()}"),
            lambda: open_loop("repeat any times"),
            lambda: open_loop(f"while {self.truth()}"),
            lambda: open_loop("while size(hand) > 1") + "\n  deal 1 to q",
        )

    def block(self, length, depth):
        options = [self.move] * 4 + [self.chance] * 3 + [lambda: self.assignment(depth)] * 3
        options += [self.judgement] + [lambda: self.compound(depth)] * 3 * (depth < 2)
        options += [lambda: f"act({self.pile()}, {self.card()})"] * len(self.calls)
        return [line for _ in range(length) for line in self.one(*options).split("\n")]

    def routine(self):
        lines = [f"start {' '.join(self.faces)}{self.one('', '', ' face up')}"]
        if self.random.random() < 0.15:
            self.known["pile"].append("given")
            self.known["card"].append("mine")
            lines += ["define act(given, mine):", *("  " + line for line in self.block(2, 1))]
            self.known = {
                kind: [n for n in names if n in ("hand", "p")] for kind, names in self.known.items()
            }
            self.calls = ["act"] * 3
        lines += [f"take {self.one(0, 1, 1)} to p", *self.one([], [self.chance()])]
        lines += self.block(self.random.randint(1, 5), 0)
        return "\n".join([*lines, self.judgement()])


def proved_as(routine, by, tuning):
    try:
        proof = Prover(routine._show, by, 20 if tuning.listable else 4, 0, tuning=tuning).prove()
    except RoutineError:
        return Answer("error")
    if proof.counterexample:
        assert routine.perform(replay=json.dumps(proof.as_json())).holds is False
    shares = by and {name: share[:2] for name, share in proof.by.items()}
    exact = proof.obstacle is None
    return Answer(proof.verdict, proof.probability, proof.runs, shares) if exact else None


def compare(seed):
    """The verdict that both methods agree on, or why they could not be compared."""
    text = Writer(seed).routine()
    by = (
        next((name for name in ("k", "c", "side") if f"choose {name} " in text), None)
        if seed % 2
        else None
    )
    try:
        routine, plain = Routine.parse(text), Enumerator(text, by)
        expected = plain.answer()
    except (RoutineError, TooBig) as error:
        return type(error).__name__
    for tuning in TUNINGS:
        try:
            found = proved_as(routine, by, tuning)
        except Exception as error:
            error.add_note(f"seed {seed}, {tuning}\n{text}")
            raise
        if found and plain.endless:  # a trapped run may be stopped before or after the choice
            found = found._replace(by=expected.by)
        # With diagrams forced on, an open loop or a great many riffles may never settle.
        long = "while" in text or "times" in text or (expected.runs or 0) > 10**6
        unsettled = found is None and tuning.listable == 0 and long
        assert unsettled or found == expected, f"seed {seed}, {tuning}\n{text}\n{found}\n{expected}"
    return expected.verdict


if __name__ == "__main__":
    print(Counter(map(compare, range(int(sys.argv[1]), int(sys.argv[2])))))
