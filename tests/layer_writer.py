"""Summaries and filters within each other, which read each other's variables and results.

The size of a pile often varies, so they cannot all be written out. Each method is given the names
of the cards that are in scope.
"""

SIGNS = ["==", "==", "!=", "<", ">="]


class Layers:
    def __init__(self, scene):
        s = self.scene = scene
        self.one = s.one
        s.add(s.one("start 3 cards", "start 4 cards", "start AS 2H AH 3S", "start AS 2H AS 3S"))
        self.numbered = "cards" in s.lines[-1]
        s.add(s.one("shuffle", "shuffle", "shuffle", "cut any"))
        s.add(s.one("take any to p", "take 1..2 to p", "take 1..2 to p", "deal 2 to p"))
        if s.sometimes(0.15):
            s.add(s.one("flip 1", "with p: flip any"))
        self.total, self.kept = s.let(s.one(0, 1)), s.let("p")

    def question(self):
        s, result = self.scene, self.scene.let(0)
        if s.sometimes(0.4):
            steps = [self.line(["c"]), f"let {result} = {result} + {self.total}"]
            steps = [f"let {self.total} = value(c)"] * s.one(0, 1) + steps
            s.add(*s.block(f"for c in {s.one('p', 'p', self.kept, 'hand')}", steps))
        else:
            s.add(*[self.line([]) for _ in range(s.one(1, 1, 2))])
        if s.sometimes(0.2):
            s.add(s.one("shuffle", "cut any", "put p on hand", "turn all"))
        return s.one(
            f"[{result}, {self.total}, size({self.kept})]", f"{result} + {self.number([], 1)}"
        )

    def line(self, names):
        assignment = self.one(
            lambda: f"let {self.kept} = {self.passing(names, 1)}",
            lambda: f"let {self.total} = {self.number(names, 1)}",
            lambda: f"let {self.total} = {self.number(names, 1)}",
        )
        test = self.test(names, 1) if names else f"size({self.kept}) > 1"
        return self.one(assignment, f"repeat 2: {assignment}", f"if {test}: {assignment}")

    def cards(self, names):
        picked = [f"(p if value({name}) > 1 else hand)" for name in names]
        picked += [f"(p + hand)[1..min(3, value({name}))]" for name in names]
        return self.one("p", "p", "hand", "(hand + p)[1..3]", self.kept, self.kept, *picked)

    def passing(self, names, depth):
        name = self.scene.name("v")
        return f"[{name} for {name} in {self.cards(names)} if {self.test([*names, name], depth)}]"

    def card(self, names):
        name = self.one(*names, names[-1])
        return self.one(name, name, name, name, f"(p + hand)[min(3, value({name}))]")

    def clause(self, name, names):
        """What follows the body of a summary."""
        wanted = f" if {self.test([*names, name], 0)}" if self.scene.sometimes(0.2) else ""
        return f"for {name} in {self.cards(names)}{wanted}"

    def test(self, names, depth):
        name = self.scene.name("v")
        if depth and self.scene.sometimes(0.6):
            inside = [*names, name]
            return self.one(
                lambda: f"some({self.test(inside, depth - 1)} {self.clause(name, names)})",
                lambda: f"all({self.test(inside, depth - 1)} {self.clause(name, names)})",
                lambda: f"{self.number(names, depth - 1)} {self.one(*SIGNS)} {self.one(1, 2)}",
                lambda: f"distinct(value({self.card(inside)}) {self.clause(name, names)})",
            )
        one, other = self.card(names), self.card(names)
        view = "value" if self.numbered else self.one("value", "suit", "colour")
        return self.one(
            *[f"value({one}) {self.one(*SIGNS)} value({other})"] * 3,
            *[f"{view}({one}) == {view}({other})"] * 2,
            f"value({one}) {self.one(*SIGNS)} {self.one(self.total, 2)}",
            f"{one} {self.one('is', 'is not', '==')} {other}",
            f"{one} in {self.cards(names)}",
            f"value({one}) in [value({name}) for {name} in {self.cards(names)}]",
            f"position({one}) {self.one(*SIGNS)} value({other})",
        )

    def number(self, names, depth):
        name = self.scene.name("v")
        inside = [*names, name]
        worth, clause = f"value({self.card(inside)})", self.clause(name, names)
        return self.one(
            f"sum({self.one(self.total, f'value({self.card(inside)})')} + {worth} {clause})",
            lambda: f"count({self.test(inside, depth)} {clause})",
            lambda: f"count({self.test(inside, depth)} {clause})",
            lambda: f"size({self.passing(names, depth)})",
            f"{self.one('min', 'max')}({worth} {clause})",
            f"sorted([{worth} {clause}] + [2])[1]",
            lambda: f"sum({self.number(inside, 0) if depth else worth} {clause})",
        )
