"""Match: comparisons of one card with each of many become one count.

    same(c, a) or same(c, b) or same(c, d)    becomes    matches([a, b, d], c) > 0

Here `same` is a table that `pairs` made. Each comparison gives 0 or 1, or some number, so their
total is that of the table's row for `c` over the other cards. `or` holds if the total is above 0,
and `and` if it is the number of cards. The prover decides `c` and then one count, and never learns
which of the others matched.
"""

from collections import Counter, defaultdict

from cardwright.core import operators as op
from cardwright.core.instructions import rewritten, roots
from cardwright.core.passes.classes import Classes
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.monoids import JOINED_BY, folded, members_of
from cardwright.core.passes.pairs import Relation
from cardwright.core.passes.symbols import is_a_card
from cardwright.core.terms import Operator, Term, postorder
from cardwright.language.types import NUMBER


def match(compilation: Compilation) -> None:
    core, builder = compilation.core, compilation.builder
    if compilation.faces:
        core.block = rewritten(core.block, builder.rewriter(_Matches(compilation).grouped))


class _Matches:
    def __init__(self, compilation: Compilation) -> None:
        self._compilation, self._builder = compilation, compilation.builder
        self._classes = Classes(compilation)
        self._compared = defaultdict[Term, set[Term]](set)
        for term in postorder(roots(compilation.core.block)):
            if term.op is op.COMPARE:
                self._compared[term.args[0]].add(term.args[1])
                self._compared[term.args[1]].add(term.args[0])

    def grouped(self, term: Term) -> Term | None:
        if term.op is op.EACH:
            return self._of_a_list(term)
        found = members_of(term)
        if not found or found[0] in (op.MIN, op.MAX):
            return None
        row, members, modulus = found
        parts, tests = [], defaultdict[frozenset[Relation], list[Term]](list)
        for member in members:
            if member.op is op.COMPARE:
                tests[frozenset([member.data, member.data.reverse])].append(member)
            else:
                parts.append(member)
        for alike in tests.values():
            parts += self._among_all(row, alike) or self._around_one(row, alike)
        if set(parts) == set(members):
            return None
        self._compilation.fired("match")
        return folded(self._builder, row, parts, modulus)

    def _around_one(self, row: Operator, tests: list[Term]) -> list[Term]:
        """Each test goes with whichever of its cards has more of them."""
        uses = Counter(card for test in tests for card in test.args)
        groups = defaultdict[tuple[Term, Relation], list[Term]](list)
        for test in tests:
            first, second = test.args
            key = (second, test.data.reverse) if uses[second] > uses[first] else (first, test.data)
            groups[key].append(test)
        parts = []
        for (card, relation), group in groups.items():
            if len(group) < max(2, self._compilation.settings.least_grouped):
                parts += group
            else:
                others = [other for test in group for other in test.args if other is not card]
                parts.append(self._total(row, card, relation, others))
        return parts

    def _among_all(self, row: Operator, tests: list[Term]) -> list[Term] | None:
        """Where every card is compared with every other, each in turn is at the centre."""
        builder, relation, times = self._builder, tests[0].data, Counter[tuple[Term, ...]]()
        for test in tests:
            if test.data is relation:
                times[test.args] += 1
            if test.data is relation.reverse:
                times[test.args[::-1]] += 1
        cards = list(dict.fromkeys([card for test in tests for card in test.args]))
        every_pair = len(times) == len(cards) * (len(cards) - 1) and len(set(times.values())) == 1
        if not every_pair or len(cards) <= max(2, self._compilation.settings.least_grouped):
            return None
        parts = [self._total(row, c, relation, [d for d in cards if d is not c]) for c in cards]
        if row is not op.ADD:
            return parts
        each_test = builder.const(max(times.values()))
        total = builder.make(op.MULTIPLY, folded(builder, row, parts), each_test)
        if relation is relation.reverse:  # each test has been counted both ways
            total = builder.make(op.DIVIDE, total, builder.const(2))
        return [total]

    def _total(self, row: Operator, card: Term, relation: Relation, others: list[Term]) -> Term:
        builder, size = self._builder, len(others)
        # If the others take their turns at the centre, each should be matched with the same cards.
        own, among = builder.zero, set(others)
        if is_a_card(card) and any(self._compared[other] & among for other in others):
            others = [*others, card]
            own = builder.make(
                op.LOOK, card, type=NUMBER, data=self._compilation.mapped(relation.own, int)
            )
        total = builder.make(op.MATCHES, self._classes.listed(others), card, data=relation)
        return self._as_wanted(row, builder.make(op.SUBTRACT, total, own), builder.const(size))

    def _as_wanted(self, row: Operator, total: Term, size: Term) -> Term:
        if row is op.ADD:
            return total
        if row is op.OR:
            return self._builder.make(op.GREATER, total, self._builder.zero)
        return self._builder.make(op.SAME, total, size)

    def _of_a_list(self, each: Term) -> Term | None:
        (cards, body), row = each.args, JOINED_BY.get(each.data.name.replace("count", "sum"))
        if body.op is not op.COMPARE or row in (None, op.MIN, op.MAX) or not cards.total:
            return None
        first, second = body.args
        relation = body.data if each.slot in second.free else body.data.reverse
        card, item = (first, second) if each.slot in second.free else (second, first)
        is_own = item.op is op.VAR and item.slot == each.slot
        if not is_own or each.slot in card.free or row is None:
            return None
        self._compilation.fired("match")
        total = self._builder.make(op.MATCHES, cards, card, data=relation)
        return self._as_wanted(row, total, self._builder.make(op.SIZE, cards))
