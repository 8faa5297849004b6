"""The questions that people ask of cards, each written from parts so that its wording varies.

A topic is a function that adds lines to a `Scene`, and gives the expression that it asks about.
"""

from grammar_writer import HANDFUL
from layer_writer import Layers
from scene_writer import Scene

# Questions about a hand of shuffled cards


def neighbours(s):
    held, step = s.held, s.one("i + 1", "i + 1", "-i")
    sign, joint = s.one(("==", " and "), ("!=", " or "))
    views = s.random.sample(["rank", "suit", "colour"], s.one(1, 2, 2, 2))
    test = joint.join(f"{view}({held}[i]) {sign} {view}({held}[{step}])" for view in views)
    if s.sometimes(0.5):
        test = f"not ({test})"
    return f"{s.one('count', 'some', 'all')}({test} for i in 1..{s.last()} - 1)"


def arithmetic_of_two_cards(s):
    one, other = f"value({s.held}[i])", f"value({s.held}[i + 1])"
    test = s.one(
        f"{one} + {other} {s.one('>', '<=')} {s.one(5, 13, 14)}",
        f"{one} + {s.one(1, 2)} {s.one('==', '<')} {other}",
        f"({one} + {other}) % 2 == 0",
        f"{one} * {other} {s.comparison()} {s.one(2, 3, 4)}",
        f"{one} - {other} > {s.one(1, 5)}",
    )
    return f"{s.one('count', 'some', 'all')}({test} for i in 1..{s.last()} - 1)"


def mate_of_a_card(s):
    held, sign = s.held, s.one("==", "!=")
    return s.one(
        f"mate({held}[1]) {sign} {held}[{s.one(2, -1)}]",
        f"count({held}[i] {sign} mate({held}[i + 1]) for i in 1..{s.last()} - 1)",
    )


def mates_in_a_hand(s):
    cards, among = s.one((s.part(),) * 2, (f"{s.held}[1..2]", f"{s.held}[3..-1]"))
    return f"{s.one('count', 'some', 'all')}(mate(v) in {among} for v in {cards})"


def card_in_a_list(s):
    view, others = s.view(), f"{s.held}[2..{s.one(3, -1)}]"
    return s.one(
        f"mate({s.held}[1]) in {others}",
        *[f"{view}({s.held}[1]) in [{view}(v) for v in {others}]"] * 4,
    )


def extreme_of_some(s):
    name, test, held = s.one("min", "max"), s.test(), s.held
    if s.sometimes(0.15):
        return f"{name}(i for i in 1..{s.last()} if {test(f'{held}[i]')})"
    return f"{name}({s.worth()('v')} for v in {s.part()} if {test('v')})"


def filtered(s):
    source = f"in {s.one(s.held, s.part)} if {s.test()('v')}"
    kept = s.maybe_named(f"[v for v {source}]")
    return s.one(
        f"size({kept})",
        f"distinct({s.view()}(v) for v {source})",
        f"{s.view()}({kept}[{s.one(1, 2, -1)}])",
        f"[i for i in 1..{s.last()} if {s.test()(f'{s.held}[i]')}][{s.one(1, -1)}]",
        lambda: s.summary(kept),
    )


def size_of_a_filter(s):
    return f"size([v for v in {s.part()} if {s.test()('v')}])"


def weighted_counts(s):
    cards = s.part()
    terms = [
        s.one("{}", "2 * {}", "{} * 3").format(s.number(s.one(cards, cards, s.part)))
        for _ in range(s.one(2, 2, 3))
    ]
    return s.one(" + ", " + ", " + ", " - ").join(terms)


def overlapping_sets(s):
    number = s.number("CARDS")
    one, other = s.random.sample(["1..2", "1..3", "2..3", "2..-1"], 2)
    first = number.replace("CARDS", f"{s.held}[{one}]")
    second = s.one(number, number, lambda: s.number("CARDS")).replace("CARDS", f"{s.held}[{other}]")
    return f"{s.maybe_named(first)} {s.one('+', '-', '==', '<')} {second}"


def several_views(s):
    cards = s.part()
    return f"[{', '.join(s.maybe_named(s.summary(cards)) for _ in range(s.one(2, 3)))}]"


def remainder(s):
    worth, modulus = s.worth(), s.one(2, 3, 4, 13)
    if s.sometimes(0.3):
        return f"sum({worth('v')} for v in {s.part()}) % {modulus}"
    if s.sometimes(0.4):
        return f"({worth(f'{s.held}[1]')} {s.one('+', '-')} {worth(f'{s.held}[2]')}) % {modulus}"
    total = s.let(s.one(0, 1))
    step = f"let {total} = ({total} + {worth('v')}) % {modulus}"
    s.add(*s.block(f"for v in {s.part()}", [step]))
    return total


def either_summary(s):
    cards = s.part()
    test = s.one(s.test()(s.card()), lambda: s.summary(cards, ["some", "all"]))
    return f"({s.summary(cards, ['sum', 'max'])} if {test} else {s.one(0, s.number(cards))})"


def named_value(s):
    view, name = s.one("value", "value", "suit", "rank"), s.name("x")
    s.add(f"choose {name} from [{view}({s.face()}), {view}({s.face()})]")
    return f"{view}({s.card()}) {s.one('==', '!=')} {name}"


def against_a_number(s):
    s.add(f"choose k from {s.one('1..2', '2, 3', '1, 13')}")
    return f"{s.one('count', 'some')}(value(v) {s.one('>', '<=', '==')} k for v in {s.part()})"


def against_a_card(s):
    view, worth, card = s.view(), s.worth(), s.maybe_named(s.card())
    test = s.one(f"{view}(v) == {view}({card})", f"{worth('v')} > {worth(card)}")
    return f"{s.one('count', 'count', 'all')}({test} for v in {s.part()})"


def nested_summaries(s):
    view, cards = s.view(), s.part()
    alike = f"{view}(w) == {view}(v)"
    if s.sometimes(0.15):
        alike = "value(w) == value(v) + 1"
    inner = s.one(
        *[f"count({alike} for w in {cards})"] * 3,
        f"count({alike} and w is not v for w in {cards})",
        f"count({alike} for w in {cards} if w is not v)",
    )
    if s.sometimes(0.3):
        return f"{s.one('max', 'sum')}({inner} for v in {cards})"
    return f"{s.one('count', 'some', 'all')}({inner} == {s.one(1, 2)} for v in {cards})"


def pairs_of_places(s):
    view, last = s.view(), s.one(3, 3, s.last)
    one, other = f"{s.held}[i]", f"{s.held}[j]"
    test = s.one(f"{view}({one}) == {view}({other})", f"value({one}) > value({other})")
    if s.sometimes(0.7):
        later = s.one(f"i + 1..{last}", f"1..{last} if i < j")
        return f"sum(count({test} for j in {later}) for i in 1..{last})"
    pairs = s.let(0)
    inner = s.block(f"for j in i + 1..{last}", s.chain([test], [[f"let {pairs} = {pairs} + 1"]]))
    s.add(*s.block(f"for i in 1..{last} - 1", inner))
    return pairs


def prefix_counts(s):
    cards = s.one(f"{s.held}[1..m]", f"{s.held}[m..{s.last()}]", f"{s.held}[-m..-1]")
    number, places = s.number(cards), f"for m in 1..{s.last()}"
    if s.sometimes(0.25):
        return f"{s.one('max', 'min')}(2 * {number} - m {places})"
    test = f"{number} {s.comparison()} {s.one('m // 2', 1, lambda: s.number(cards))}"
    return f"{s.one('all', 'some', 'count')}({test} {places})"


def shape(s):
    counts = f"shape({s.part()}, {s.one('rank', 'suit', 'colour', 'value')})"
    return s.one(counts, counts, f"{counts}[1]", f"size({counts})")


def sorted_values(s):
    cards, worth = s.part(), s.worth()
    values = s.maybe_named(f"sorted([{worth('v')} for v in {cards}])")
    return s.one(values, values, f"{values}[1..2]", f"sorted({cards})[2]")


def nth_lowest(s):
    values = s.maybe_named(f"sorted([{s.worth()('v')} for v in {s.part()}])")
    return f"{values}[{s.one(1, 2, -1)}]"


def all_different(s):
    view, held = s.view(), s.held
    return s.one(
        f"distinct({view}(v) for v in {s.part()})",
        f"distinct({view}(v) for v in {held}[1..2])",
        f"distinct({view}(v) for v in {held}[-2..-1])",
        f"distinct(v for v in [{view}({held}[1]), {view}({held}[2]), {view}({s.face()})])",
        f"distinct(value({held}[i]) + i for i in 1..{s.last()})",
    )


def poker_hand(s):
    """Few enough cards are shuffled for their orders to be listed. The others are written."""
    written = s.random.sample([*HANDFUL, *s.pack], 2 if s.size else 3)
    return f"{s.held}[1..{3 if s.size else -1}] + [{', '.join(written)}]"


def poker(s):
    return f"poker({poker_hand(s)})"


def showdown(s):
    return f"beats({poker_hand(s)}, {poker_hand(s)})"


def through_a_card(s):
    """The cards are read through the suit, colour or rank of another."""
    view, v, other = s.one("suit", "colour", "colour", "rank"), s.name("v"), s.card()
    seen = s.one(f"{view}({other})", lambda: s.let(f"{view}({other})"))
    return s.one(
        f"count({s.part()}, {seen})",
        f"sum({s.worth()(v)} for {v} in {s.part()} if {view}({v}) == {seen})",
        f"max({s.worth()(v)} if {view}({v}) == {seen} else 0 for {v} in {s.held})",
        f"count({view}({v}) == {seen} and {s.test()(v)} for {v} in {s.held})",
    )


def beside_a_card(s):
    card = s.maybe_named(f"{s.held}[2]")
    return f"[{s.view()}({s.one('above', 'below')}({card})), position({card})]"


def places(s):
    return s.one(
        f"position({s.face()}) {s.one('+', '-', '<')} position({s.face()})",
        f"position({s.face()}) {s.comparison()} {s.one(1, 2, 3)}",
        f"count({s.one(1, 2)} < position(v) for v in [{s.face()}, {s.face()}])",
        f"count({s.card()} is not v and {s.test()('v')} for v in {s.held})",
        f"count(some(w is v for w in {s.part()}) and {s.test()('v')} for v in {s.held}[1..2])",
    )


# Questions that loop over the hand, or move it


def points_by_branches(s):
    totals = [s.let(s.one(0, 0, 1)) for _ in range(s.one(1, 1, 2))]
    tests = [s.test() for _ in range(s.one(1, 2, 2, 3))]

    def body(card):
        bodies = []
        for _ in range(len(tests) + s.one(0, 0, 1)):
            total, amount = s.one(*totals), s.one(1, 2, 4, lambda: s.worth()(card))
            bodies.append([f"let {total} = {total} {s.one('+', '+', '+', '-')} {amount}"])
        return s.chain([test(card) for test in tests], bodies)

    s.add(*s.block(f"for v in {s.part()}", body("v")))
    return s.one(" - ", " + ").join(totals)


def nested_ifs(s):
    total, outer, inner = s.let(0), s.test(), s.test()
    step = [f"let {total} = {s.one(f'{total} + 1', f'{total} + i', 'i')}"]
    card = f"{s.held}[i]"
    body = s.chain([outer(card)], [s.chain([inner(card)], [step])])
    s.add(*s.block(f"for i in 1..{s.last()} - 1", body))
    return total


def running_best(s):
    best, run, worth, test = s.let(0), s.let(0), s.worth(), s.test()

    def records(card):
        body = [f"let {best} = {worth(card)}", f"let {run} = {run} + 1"]
        return s.chain([f"{worth(card)} {s.one('>', '>=')} {best}"], [body])

    def longest(card):
        steps = [f"let {run} = {run} + 1"], [f"let {run} = {s.one(0, f'{run} - 1')}"]
        return [*s.chain([test(card)], steps), f"let {best} = max({best}, {run})"]

    body = s.random.choice([records, longest])
    s.for_each_card(body)
    return s.one(run, f"[{best}, {run}]") if body is records else best


def flags(s):
    """A variable that only some branches set may have no value, which is a mistake."""
    flag = s.let(0) if s.sometimes(0.5) else s.name("x")
    tests = [s.test() for _ in range(s.one(1, 2))]

    def body(card):
        values = s.random.sample([1, 2, s.worth()(card)], len(tests))
        return s.chain([test(card) for test in tests], [[f"let {flag} = {v}"] for v in values])

    s.for_each_card(body)
    return flag


def guarded_flag(s):
    """Once it has changed, the loop may look no further."""
    first, last = s.random.sample([0, 1, 2], 2)
    flag, test = s.let(first), s.test()
    guard = s.one(f"{flag} == {first}", f"{flag} != {last}", f"{flag} {s.comparison()} 1")

    def body(card):
        asked = s.one(test(card), f"value({card}) {s.comparison()} value({s.card()})")
        bodies = [[f"let {flag} = {last}"], [f"let {flag} = {first}"]]
        return s.chain([guard], [s.chain([asked], bodies[: s.one(1, 1, 2)])])

    s.for_each_card(body)
    return s.one(flag, f"{flag} {s.comparison()} {s.one(first, last)}")


def built_list(s):
    test, worth = s.test(), s.worth()
    values = s.let(s.one("[0]", "[]"))

    def body(card):
        grow = [f"let {values} = {values} + [{worth(card)}]"]
        return s.one(grow, s.chain([test(card)], [grow]), s.chain([test(card)], [grow]))

    s.for_each_card(body)
    return s.one(values, f"{values}[-1]", f"{values}[2]", f"sum(v for v in {values}[2..-1])")


def flipping_cards(s):
    tests = [s.test() for _ in range(s.one(1, 1, 2))]
    s.for_each_card(lambda card: s.chain([t(card) for t in tests], [[f"flip {card}"]] * len(tests)))
    return facing(s)


def flipping_places(s):
    test = s.test()(f"{s.held}[i]") + s.one("", "", " == (i % 2 == 0)")
    loop = s.block(f"for i in 1..{s.last()}", s.chain([test], [["flip i"]]))
    s.add(*s.block(f"with {s.held}", loop))
    return facing(s)


def facing(s):
    card = s.card()
    return s.one(f"count({s.part()}, up)", f"up({card})", f"up({card}) == red({s.held}[1])")


def drawing_until(s):
    drawn, total, worth = s.name("drawn"), s.let(0), s.worth()
    draw = [f"deal 1 to {drawn}"]
    goes_on, body = s.one(
        (f"not {s.test()(f'{s.held}[1]')}", draw),
        (f"{s.number(drawn)} < {s.one(1, 2)}", draw),
        (f"distinct({s.view()}(v) for v in {drawn})", draw),
        (f"{total} < {s.one(2, 4)}", [*draw, f"let {total} = {total} + {worth(f'{drawn}[1]')}"]),
    )
    if s.sometimes(0.7):
        goes_on = f"size({s.held}) > 0 and {goes_on}"
    s.add(*s.block(f"with {s.held}", s.block(f"while {goes_on}", body)))
    return s.one(f"size({drawn})", f"size({drawn})", lambda: s.number(drawn))


def sort_the_hand(s):
    by = s.one("", " by value", " by suit", " by colour", " by rank")
    s.add(f"sort {s.held}{by}{s.one('', ' descending')}")


def sorting(s):
    sort_the_hand(s)
    return s.one(f"{s.view()}({s.card()})", lambda: neighbours(s), lambda: s.number(s.part()))


def counting_after_a_sort(s):
    if s.held == "hand":
        s.deal()
    sort_the_hand(s)
    return s.summary(s.held, ["count", "sum", "max"])


def choosing_where(s):
    s.add(f"choose c from {s.one(s.held, s.part)} where {s.test()('c')}")
    return s.one(f"{s.view()}(c)", "position(c)", f"c is {s.card()}")


def shuffling_again(s):
    before = s.let(s.one(s.number(s.part()), s.card))
    s.add(s.one(f"shuffle {s.held}", "shuffle", f"put {s.held} on q; gather q; shuffle"))
    s.held = "hand"
    s.size = None
    return f"[{before}, {s.test()(s.card())}]"


def subsets_of_a_hand(s):
    """Some bodies go by the order of a subset's cards, and must not be taken for the others."""
    s.start(5)
    s.add("shuffle")
    worth = s.one("value({})", "min(value({}), 2)", "(value({}) % 3)").format
    total = s.one(
        *[f"sum({worth('c')} for c in few)"] * 6,
        f"max({worth('c')} for c in few) * min({worth('c')} for c in few)",
        f"{worth('few[1]')} - {worth('few[2]')} + {worth('few[-1]')}",
    )
    test = f"({total}) {s.one('==', '% 3 ==', '<=')} {s.one(2, 2, 4, 5)}"
    subsets = f"subsets(hand[1..4], {s.one(3, 3, 3, 3, 3, 3, 3, 2)})"
    if s.sometimes(0.3):
        s.add(
            "let score = 0",
            *s.block(f"for few in {subsets}", [f"if {test}: let score = score + 2"]),
        )
        return "score"
    return f"{s.one('count', 'count', 'some', 'all')}({test} for few in {subsets})"


OF_A_HAND = [
    neighbours,
    arithmetic_of_two_cards,
    arithmetic_of_two_cards,
    mate_of_a_card,
    mates_in_a_hand,
    card_in_a_list,
    extreme_of_some,
    extreme_of_some,
    filtered,
    size_of_a_filter,
    weighted_counts,
    weighted_counts,
    overlapping_sets,
    several_views,
    remainder,
    either_summary,
    named_value,
    against_a_number,
    against_a_card,
    nested_summaries,
    pairs_of_places,
    prefix_counts,
    shape,
    sorted_values,
    nth_lowest,
    nth_lowest,
    all_different,
    poker,
    showdown,
    through_a_card,
    through_a_card,
    beside_a_card,
    places,
]
WITH_STATEMENTS = [
    points_by_branches,
    nested_ifs,
    nested_ifs,
    running_best,
    flags,
    guarded_flag,
    built_list,
    flipping_cards,
    flipping_places,
    flipping_places,
    drawing_until,
    sorting,
    counting_after_a_sort,
    choosing_where,
    shuffling_again,
]


# Questions that lay out and mix their own cards


def chosen_size(s):
    s.start()
    s.add("shuffle")
    s.deal_a_chosen_number()
    topics = [several_views, shape, poker, nth_lowest, neighbours, prefix_counts, sorting]
    topics += [through_a_card, showdown]
    return s.random.choice(topics)(s)


def chosen_poker_hand(s):
    s.start(twins=0)
    others = [face for face in HANDFUL if face not in s.faces]
    s.lines[-1] = f"start {' '.join(s.random.sample(others, 3) + s.faces)}"
    s.add("take 3 to p", "shuffle")
    s.deal_a_chosen_number()
    return "poker(p)"


def shared_board(s):
    """Some hands share a board. A few of their cards are their own, and the rest are written."""
    s.pack = s.one(s.pack, HANDFUL, HANDFUL)
    s.start(s.one(4, 5, 5), twins=0.1)
    board, spare = s.one(1, 2, 2, 3), [*HANDFUL, *s.pack]
    s.add("shuffle", f"deal {board} to board", "deal 1 to own")
    if s.sometimes(0.4):
        seen = s.test()(s.one("board[1]", "own[1]", "board[-1]", "hand[1]"))
        s.add(f"assume {s.one(seen, s.number(s.one('board', 'board + own')) + ' > 0')}")

    def hand():
        own = s.one("", "", "own + ")
        written = s.random.sample(spare, s.one(5, 6, 7) - board - bool(own))
        return s.maybe_named(f"{own}board + [{', '.join(written)}]")

    a, b, c = hand(), hand(), hand()
    if s.sometimes(0.2):
        s.add(*s.chain([f"beats({a}, {b})"], [[s.one("cut 0", "shuffle", "put own on board")]]))
    return s.one(
        f"beats({a}, {b})",
        f"not beats({a}, {b}) and not beats({b}, {a})",
        f"beats({a}, {b}) and beats({a}, {c})",
        f"(2 if beats({a}, {b}) else 0 if beats({b}, {a}) else 1)",
        f"[beats({a}, {b}), poker({s.one(a, c)})]",
        f"[beats({a}, {b}), {s.test()('board[1]')}]",
    )


def growing_piles(s):
    """As in blackjack, a pile grows while some total of it is low."""
    s.start(s.one(4, 5, 5))
    worth, test = s.worth(), s.test()
    s.add(f"define total(cards) = sum({worth('v')} for v in cards)")
    s.add("shuffle", s.one("deal 1 to p", "deal 1 to p", "deal 1 each to p, q", "take 1..2 to p"))
    low = s.one(
        f"total(PILE) < {s.one(2, 3, 4, 6)}",
        f"total(PILE) < {s.one(2, 3, 4, 6)}",
        f"count({test('v')} for v in PILE) < {s.one(1, 2)}",
        f"not some({test('v')} for v in PILE)",
        f"all({test('v')} for v in PILE) and total(PILE) < 9",
    )
    if s.sometimes(0.2):
        adding = [f"let so_far = {s.one(0, 1)}", f"for v in p: let so_far = so_far + {worth('v')}"]
        s.add(*adding, *s.block("while size(hand) > 0 and so_far < 4", ["deal 1 to p", *adding]))
    for pile in s.one("p", "pq", "pq", "pp", "qpq"):
        heading = f"{s.one('if', 'while')} size(hand) > 0 and {low.replace('PILE', pile)}"
        s.add(*s.block(heading, [f"{s.one('deal', 'deal', 'take', 'pull')} 1 to {pile}"]))
        if s.sometimes(0.25):
            s.add(s.one("shuffle p", "put p on q", "put p under hand", "add 2H to p", "cut 0"))
    s.add("deal 0 to q")
    return s.one("total(p)", "total(p) - total(q)", f"[total(q), {low.replace('PILE', 'p')}]")


def latest_cards(s):
    """Cards are dealt until the last two or three meet some condition."""
    s.start(s.one(4, 5, 5), twins=0.3)
    view, sign = s.view(), s.one("<", "<=", ">", ">=")
    goes_on = s.one(
        f"{view}(p[1]) != {view}(p[2])",
        f"{view}(p[1]) == {view}(p[2])",
        *[f"value(p[1]) {sign} value(p[2])"] * 6,
        "abs(value(p[1]) - value(p[2])) != 1",
        f"({s.test()('p[1]')} or {s.test()('p[2]')})",
    )
    if s.sometimes(0.2):
        s.add("shuffle")
        pair = goes_on.replace("p[1]", "hand[i + 1]").replace("p[2]", "hand[i]")
        return f"{s.one('all', 'all', 'some')}({pair} for i in 1..{s.size - 1})"
    s.add("shuffle", s.one("deal 2 to p", "deal 2 to p", "deal 2 to p", "deal 2..3 to p"))
    if s.sometimes(0.25):
        when = s.let(0)
        body = ["deal 1 to p", f"if not ({goes_on}): let {when} = i"]
        s.add(*s.block(f"for i in 1..{s.size - s.one(2, 3)}", s.block(f"if {when} == 0", body)))
        return s.one(when, f"{when} + size(p)")
    if s.sometimes(0.7):
        s.add(*s.block(f"while size(hand) > 0 and {goes_on}", ["deal 1 to p"]))
    else:
        going = s.let("true")
        body = ["deal 1 to p", f"if not ({goes_on}): let {going} = false"]
        s.add(*s.block(f"while {going} and size(hand) > 0", body))
    return s.one("size(p)", "size(p)", "size(p)", f"[size(p), {s.test()(s.one('p[1]', 'p[-1]'))}]")


def reshuffled_discards(s):
    """Only the top of the discards is read, until they are shuffled in again."""
    s.start(s.one(3, 4), twins=0.3)
    s.add("shuffle", s.one("deal 1 to p", "deal 0..1 to p"))
    total, read = s.let(0), s.one("p[1]", "p[1]", "p[min(2, size(p))]", "p[-1]")
    lines = ["deal 1 to p", f"let {total} = {total} + {s.worth()(read)}"]
    again = ["gather p", s.one("shuffle", "shuffle", "shuffle", "cut 1")]
    lines += s.block(f"if size(hand) == 0 or {s.test()('p[1]')}", again)
    s.add(*s.block(f"repeat {s.one(2, 2, 3)}", lines))
    return total


def mixed_before_a_shuffle(s):
    s.start()
    for _ in range(s.one(1, 1, 2)):
        s.mix()
    s.add("shuffle")
    return s.random.choice(OF_A_HAND)(s)


def some_piles_shuffled_together(s):
    """Only the mixing of those that are gathered is wiped out."""
    s.start(4, twins=0)
    s.add("take 1 to row[1]; take 2 to row[2]")
    s.add(f"with row[2]: {s.one('shuffle', 'riffle', 'overhand')}")
    which = s.one("1", "2", "2 - 1", "size(hand)", "1 + size(hand)", "1 + count(hand, red)")
    s.add(s.one(f"gather row[{which}]", f"put row[{which}] on hand", f"gather row[1..{which}]"))
    s.add("shuffle")
    return f"[value(hand[1]), {s.one('value', 'position')}((row[2] + hand)[1])]"


def kept_order(s):
    s.start(twins=0.4)
    if s.sometimes(0.25):
        s.add(s.one("cut any", "reverse 3"))
    kept, view = s.let(s.one("hand", "hand", "hand", "[v for v in hand]")), s.view()
    s.add("shuffle")
    same = s.one("{} is {}", "{} == {}", f"{view}({{}}) == {view}({{}})")
    name = s.one("count", "count", "some", "all")
    return s.one(
        f"{name}({same.format('hand[i]', f'{kept}[i]')} for i in 1..{s.last()})",
        f"{name}({same.format('hand[i]', f'{kept}[i]')} for i in 1..{s.last()})",
        f"count(v in {kept}[1..2] for v in {s.part()})",
        f"hand[1..2] == {kept}[1..2]",
    )


def kept_through_a_move(s):
    """Cards are kept in a variable, and read once they have lost their places."""
    s.start()
    s.add("shuffle")
    kept, view = s.let(s.one("hand[1..3]", "hand[2..3]", "hand")), s.view()
    lose_the_places(s)
    test = s.one(f"{view}(v) == {view}({s.card()})", f"value(v) > value({s.card()})")
    return f"{s.one('count', 'some', 'all')}({test} for v in {kept})"


def lose_the_places(s):
    moves = ["cut any", "cut 1..2", "reverse any", "deal 0..2 to p", "pull any to p", "shuffle"]
    s.add(*s.one([s.one(*moves)], s.block("either", ["cut 1"]) + s.block("or", [s.one(*moves)])))
    s.size = None


def own_functions(s):
    """A function may call itself, read the routine's variables, and be given what can fail."""
    s.start()
    s.add("shuffle")
    card, number = s.let(s.card()), s.let(s.one(s.worth()(s.card()), s.number("hand[1..2]")))
    if s.sometimes(0.6):
        lose_the_places(s)
    read = s.one(number, s.worth()(card), s.worth()("it"), s.worth()("hand[1]"))
    again = f"{s.one('', '1 + ', f'{number} + ')}f(it, so - 1)"
    s.add(f"define f(it, so) = {read} if so < 1 else {s.one(again, again, f'so + {read}')}")
    if s.sometimes(0.3):
        s.add(f"let {number} = {number} + 1")
    given = s.one(1, 2, f"{number} % 3", f"2 // ({number} % 3)", f"value({card}) % 2")
    call = f"f({s.one(card, card, s.card)}, {given})"
    return s.one(call, call, f"sum(f(v, {given}) for v in hand[1..2])")


def layered(s):
    return Layers(s).question()


def blocks_that_call_each_other(s):
    s.start(3)
    found = s.let(0)

    def use():
        name = s.one("one", "other")
        return s.one(f"let {found} = {found} + {name}", f"let {found} = {name}", f"cut {name} % 3")

    arms = [[f"back({s.one('one - 1', 0)})", *[use()] * s.one(0, 1, 1)] for _ in range(2)]
    body = s.chain(["one == 1", "one > 1"], arms) + [use()] * s.one(0, 1)
    s.add(*s.block("define forth(one, other)", body))
    s.add(*s.block("define back(far)", [f"forth(far, {s.one(0, 'far', found)})"]))
    s.add(s.one("shuffle", "cut any"), "choose k from 0..2")
    s.add(s.one(f"forth(k, {s.one(7, 'value(hand[1])')})", "back(k)"))
    return f"[{found}, {s.test()('hand[1]')}]"


def stack_numbers(s):
    s.start(twins=0.4)
    kept, card = s.let("hand"), "hand[1]"
    if s.sometimes(0.4):
        s.add("choose c from hand")
        card = "c"
    s.add("shuffle")
    if card == "c" and s.sometimes(0.4):
        s.add(f"claim position(c, {kept}) determines {s.one('c', 'position(c)')}")
    return s.one(
        f"position({card}, {kept})",
        f"position({card}, {kept}) {s.one('-', '==')} position({card})",
        f"{s.one('max', 'min', 'sum')}(position(v, {kept}) for v in {s.part()})",
        f"sum(i for i in 1..4 if {kept}[i] {s.one('==', 'is')} {card})",
    )


def jokers(s):
    s.start(joker=1)
    s.add("shuffle")
    topics = [several_views, filtered, points_by_branches, extreme_of_some, drawing_until, sorting]
    return s.random.choice(topics)(s)


def chosen_pile(s):
    s.start()
    s.add("shuffle", s.one("deal 2 each to p, q", "take 1 to p; take 3 to q"))
    where = s.one("", "", f" where {s.number('side')} > 0")
    s.add(f"choose side from p, q{where}")
    if s.sometimes(0.3):
        s.add("with side: deal 1 to hand")
    named = s.one("name(side)", 'name(side) == "p"')
    return f"[{named}, {s.one(s.number('side'), s.number('q'))}]"


def two_hands(s):
    s.start(5)
    s.add("shuffle", s.one("deal 2 each to p, q", "take 2 to p; take 2 to q"))
    number = s.number("CARDS")
    first = s.maybe_named(number.replace("CARDS", s.one("p", "p + hand")))
    return f"{first} {s.one('-', '>', '==')} {number.replace('CARDS', s.one('q', 'q + hand'))}"


def riffled(s):
    s.start(s.one(4, 5, 6))
    s.add(s.one("riffle", "deal any to left; riffle left", "take 2..3 to left; riffle left"))
    other = s.one(s.summary("hand[1..3]"), lambda: neighbours(s), lambda: neighbours(s))
    return f"[{s.number('hand[1..3]')}, {other}]"


def followed_through_riffles(s):
    s.start(s.one(4, 5), twins=0)
    one, other = (s.let(f"hand[{at}]") for at in s.random.sample([1, 2, 3, -1], 2))
    s.add(s.one("riffle", "riffle", "riffle; riffle", "deal 2 to left; riffle left"))
    order = s.let(f"position({one}) {s.one('<', '>', '<=')} position({other})")
    return f"[{order}, {s.one(f'position({one})', f'position({other}) > 2')}]"


def freely_flipped(s):
    s.start(3)
    s.add("flip any")
    before = s.let("count(hand, up)")
    s.add(s.one("turn 2", "flip 1; cut any", "turn 1..2", "turn all", "turn all", "cut 1"))
    if s.sometimes(0.9):
        s.add("shuffle")
    now = f"count(up(v) {s.one('and', '==')} {s.test()('v')} for v in hand[1..2])"
    return s.one(now, f"{before} - {now}")


def overhanded(s):
    s.start(s.one(4, 5, 6))
    s.add(*["overhand"] * s.one(1, 2))
    return s.one(f"name({s.card()})", f"value({s.card()})", f"{s.view()}({s.card()})")


def free_picks(s):
    s.start(twins=0.1)
    names = ["c", "d", "e"][: s.one(2, 3)]
    s.add(*(f"choose {name} from hand" for name in names))
    item = s.one("v", "v", f"{s.view()}(v)")
    return f"distinct({item} for v in [{', '.join(names)}])"


def picks_that_move(s):
    s.start()
    move, asked = s.one(
        ("pull c to p", s.number("p")),
        ("pull position(c) to p", s.number("hand")),
        ("flip c", "count(hand, up)"),
        ("flip position(c)", f"count(up(v) and {s.test()('v')} for v in hand)"),
    )
    s.add(*s.block(f"repeat {s.one(2, 3)}", ["choose c from hand", move]))
    return asked


# Topics that make their own claims, since a loop without bound leaves no chance to find


def any_number_of_rounds(s):
    """Each round keeps what the claims say, but for the odd move."""
    size = s.one(4, 6, 6)
    mirrored = f"value(hand[{{0}}]) + value(hand[{size + 1} - {{0}}]) == {size + 1}"
    alternate = f"(value(hand[{{0}}]) + value(hand[{{0}} % {size} + 1])) % 2 == 1"
    lying = "up(hand[{0}]) == up(hand[1]) or value(hand[{0}]) > 1"
    fact, moves = s.one(
        (mirrored, ["faro out", "faro in"]),
        (mirrored, ["unfaro out", "faro in", "reverse all"]),
        (alternate, ["cut any", "cut 1", "reverse all", "under 2"]),
        (lying, ["turn all", "cut any", "monge"]),
    )
    first, second = s.random.sample(moves, 2)
    if size == 4 and s.sometimes(0.8):
        second = s.one("milk", "reverse 2", "turn 2", "bury 1 under 2")
    body = s.one([first, second], *[s.block("either", [first]) + s.block("or", [second])] * 2)
    s.add(f"start {size} cards", *s.block("repeat any times", body))
    s.add(
        *s.one(
            [f"claim all({fact.format('i')} for i in 1..{size})"],
            [f"claim ({fact.format(1)}) and ({fact.format(2)})"],
            [f"choose k from 1..{size}", f"claim {fact.format('k')}"],
            [f"choose k from 1..{size}", "let m = k", f"claim {fact.format('m')}"],
        )
    )


def shuffles_without_bound(s):
    s.start(3)
    test = s.test()
    heading = s.one("repeat any times", "repeat any times", f"while {test('hand[1]')}")
    lifted = [f"take {s.one(1, 1, 'any')} to p", "shuffle", f"put p {s.one('on', 'under')} hand"]
    s.add("shuffle", *s.block(heading, s.one(["shuffle"], *[lifted] * 7)))
    first = f"not {test('hand[1]')}"
    s.add(f"claim {s.one(first, first, s.test()(s.card()))} or {s.test()('hand[-1]')}")


WITH_THEIR_OWN_CARDS = [
    *[subsets_of_a_hand] * 3,
    chosen_size,
    chosen_size,
    chosen_poker_hand,
    *[shared_board, growing_piles, latest_cards] * 5,
    *[reshuffled_discards] * 2,
    mixed_before_a_shuffle,
    some_piles_shuffled_together,
    kept_order,
    kept_through_a_move,
    own_functions,
    blocks_that_call_each_other,
    *[layered] * 4,
    stack_numbers,
    jokers,
    jokers,
    freely_flipped,
    chosen_pile,
    two_hands,
    *[riffled, followed_through_riffles, freely_flipped, overhanded] * 2,
    *[free_picks, picks_that_move] * 2,
    *[any_number_of_rounds] * 6,
    *[shuffles_without_bound] * 5,
]
# A topic is listed more than once if only some of its wordings get special treatment.
TOPICS = [*OF_A_HAND, *WITH_STATEMENTS, *WITH_THEIR_OWN_CARDS]
PRONE_TO_MISTAKES = [jokers, flags]


def questions(random, topic):
    """A scene, and what is asked at its end: the topic's expression, and often others."""
    s = Scene(random)
    if topic in WITH_THEIR_OWN_CARDS:
        asked = topic(s)
        return s, [asked] if asked else []
    large = topic in OF_A_HAND and s.sometimes(0.15)
    s.start(5 if large else 4, joker=0.02)
    if not large and s.sometimes(0.06):
        s.mix()
    s.add("shuffle")
    if s.sometimes(0.05):
        s.deal_a_chosen_number(least=3)
    elif s.sometimes(0.6):
        s.deal()
    if s.sometimes(0.1):
        s.add(s.table_move())
    asked = [topic(s)]
    others = OF_A_HAND if large else OF_A_HAND + WITH_STATEMENTS
    for _ in range(s.one(0, 1, 1, 2, 2)):
        asked[-1] = s.maybe_named(asked[-1])
        asked.append(random.choice(others)(s))
    return s, asked
