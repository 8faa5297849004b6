"""The parts of a question: a few cards, ways to mix them, and ways to read them."""

from grammar_writer import Writer

from cardwright import Card

# Each has enough cards of one rank, one suit or one pair of mates for a question to go either way.
PACKS = [
    ["AS", "AC", "AH", "2H", "2D", "KS"],
    ["AS", "2S", "3S", "AH", "2H", "KH"],
    ["AH", "AD", "3S", "3C", "KH", "KD"],
    ["AS", "2H", "3C", "4D", "5S", "KH"],
    ["2S", "2H", "2D", "QS", "QC", "KH"],
]
VIEWS = ["rank", "suit", "colour", "value", "red"]
MIXES = ["riffle", "overhand", "cut any", "deal any to left; riffle left"]


class Scene:
    """The lines of a routine so far. Questions are asked of the pile that `held` names."""

    def __init__(self, random):
        self.random, self.lines, self.names = random, [], 0
        self.pack = random.choice(PACKS)
        self.faces = random.sample(self.pack, 4)
        self.held, self.size = "hand", 4  # the size is None if it varies
        self.chatty = self.sometimes(0.12)

    def one(self, *options):
        found = self.random.choice(options)
        return found() if callable(found) else found

    def sometimes(self, chance):
        return self.random.random() < chance

    def name(self, stem):
        self.names += 1
        return f"{stem}_{self.names}"

    def text(self):
        return "\n".join(self.lines)

    # Statements

    def add(self, *lines):
        self.lines += lines

    def let(self, value):
        self.add(f"let {(name := self.name('x'))} = {value}")
        return name

    def maybe_named(self, value):
        return self.let(value) if self.sometimes(0.25) else value

    def block(self, heading, lines):
        lines = list(lines)
        if self.chatty and self.sometimes(0.6):
            patter = self.one('say "Watch."', 'say "{hand[1]} of {size(hand)}."')
            lines.insert(self.one(0, len(lines)), patter)
        return [f"{heading}:", *(f"  {line}" for line in lines)]

    def chain(self, tests, bodies):
        """`if`, then `else if` for each other test, and `else` if there is a body left over."""
        headings = [f"if {tests[0]}", *(f"else if {test}" for test in tests[1:]), "else"]
        pairs = zip(headings, bodies, strict=False)
        return [line for heading, body in pairs for line in self.block(heading, body)]

    def for_each_card(self, body):
        """`body` gives the lines for a card."""
        if self.sometimes(0.15):
            self.add(*self.block(f"define {(name := self.name('step'))}(it)", body("it")))
            self.add(f"for v in {self.held}: {name}(v)")
        elif self.sometimes(0.5):
            self.add(*self.block(f"for v in {self.held}", body("v")))
        else:
            self.add(*self.block(f"for i in 1..{self.last()}", body(f"{self.held}[i]")))

    def table_move(self):
        """Any move that the language has."""
        writer = Writer(self.random)
        writer.faces, writer.numbered, writer.row = self.faces, False, False
        return writer.move()

    # Laying out and mixing

    def start(self, size=4, twins=0.12, joker=0.0):
        """With these chances, a card comes twice or one is a joker."""
        self.faces, self.size = self.random.sample(self.pack, size), size
        if self.sometimes(twins):
            self.faces[-1] = self.faces[0]
        if self.sometimes(joker):
            self.faces[self.random.randrange(size)] = "Joker"
        self.add(f"start {' '.join(self.faces)}")

    def mix(self):
        self.add(self.one(*MIXES))

    def deal(self):
        size = self.one(3, 3, len(self.faces) - 1)
        self.held, self.size = self.one("p", "p", "p", "p", "p", "seat[2]"), size
        self.add(f"{self.one('deal', 'take')} {size} to {self.held}")

    def deal_a_chosen_number(self, least=2):
        most, move = self.one(least + 1, self.size), self.one("deal", "take")
        deals = [f"{move} {least} to p"], [f"{move} {most} to p"]
        self.add(
            *self.one(
                [f"choose n from {least}..{most}", f"{move} n to p"],
                [f"choose n from {least}, {most}", f"repeat n: {move} 1 to p"],
                [f"{move} {least}..{most} to p"],
                lambda: self.block("either", deals[0]) + self.block("or", deals[1]),
                lambda: self.chain([self.test()("hand[-1]")], deals),
            )
        )
        self.held, self.size = "p", None

    # Reading cards. A test or a worth is a function from the text of a card to an expression.

    def last(self):
        return self.one(self.size or f"size({self.held})", f"size({self.held})")

    def face(self):
        return self.random.choice([face for face in self.faces if face != "Joker"])

    def view(self):
        return self.random.choice(VIEWS)

    def plain_test(self):
        face = self.face()
        card = Card(face)
        return self.one(
            "red({0})",
            "black({0})",
            f"value({{0}}) {self.one('>', '<=', '==', '!=')} {card.value}",
            f"value({{0}}) {self.one('> 1', '< 3', '% 2 == 1')}",
            f'suit({{0}}) {self.one("==", "!=")} "{card.suit.lower()}"',
            f'rank({{0}}) == "{card.rank.lower()}"',
            self.one(f"{{0}} != {face}", f"{{0}} in [{face}, {self.face()}]"),
        )

    def test(self):
        form = self.plain_test()
        if self.sometimes(0.2):
            form = self.one(f"not {form}", f"{form} {self.one('and', 'or')} {self.plain_test()}")
        if "Joker" in self.faces and self.sometimes(0.7):
            form = f"{{0}} != Joker and ({form})"
        return f"({form})".format

    def worth(self):
        form = self.one(
            "value({0})",
            "value({0})",
            "min(value({0}), 2)",
            "max(0, value({0}) - 2)",
            "(value({0}) % 3)",
            f"({self.one(2, 4)} if {self.plain_test()} else {self.one(0, 1, -1)})",
        )
        if "Joker" in self.faces and self.sometimes(0.7):
            form = f"(0 if {{0}} == Joker else {form})"
        if self.sometimes(0.15):
            self.add(f"define {(name := self.name('points'))}(it) = {form.format('it')}")
            return f"{name}({{0}})".format
        return form.format

    def part(self):
        """Some of the cards, but seldom all of those on the table."""
        if self.held != "hand" and self.sometimes(0.8):
            return self.held
        ends = self.one("1..3", "2..-1", "1..-2") if self.size else self.one("1..2", "2..-1")
        return f"{self.held}[{ends}]"

    def card(self):
        return f"{self.held}[{self.one(1, 2, -1)}]"

    def summary(self, cards, names=("count", "sum", "min", "max", "all", "some", "distinct")):
        name, v = self.one(*names), self.name("v")
        if name == "distinct":
            return f"distinct({self.view()}({v}) for {v} in {cards})"
        body = self.test() if name in ("count", "all", "some") else self.worth()
        return f"{name}({body(v)} for {v} in {cards})"

    def number(self, cards):
        colours = f"count({cards}, {self.one('red', 'black')})"
        return self.one(colours, *[lambda: self.summary(cards, ["count", "sum"])] * 3)

    def comparison(self):
        return self.one("==", "==", "!=", "<", ">=")

    # Endings

    def measures(self, expressions):
        if len(expressions) > 1 and self.sometimes(0.8):
            return f"measure [{', '.join(expressions)}]"
        return "\n".join(f"measure {each}" for each in expressions)

    def claims(self, expressions, seen):
        """`seen` has the values of the expressions in a few runs. One of those will pass."""
        values = self.random.choice(seen)
        columns = zip(expressions, values, zip(*seen, strict=True), strict=True)
        tests = [self.has_value(*column) for column in columns]
        if len(tests) > 1 and self.sometimes(0.1):
            return f"assume {tests[-1]}\nclaim {' and '.join(tests[:-1])}"
        return "claim " + self.one(" and ", "\nclaim ").join(tests)

    def has_value(self, expression, value, others):
        if isinstance(value, bool):
            return f"({expression})" if value else f"not ({expression})"
        if isinstance(value, int):
            bound = "<=" if value < max(others) else ">="
            return f"({expression}) {self.one('==', '==', bound)} {value}"
        if isinstance(value, tuple) and not value:
            return f"size({expression}) == 0"
        return f"({expression}) == {written(value)}"


def written(value):
    if isinstance(value, tuple):
        return f"[{', '.join(map(written, value))}]"
    if isinstance(value, bool):
        return "1 == 1" if value else "1 == 0"
    return f'"{value}"' if isinstance(value, str) else str(value)
