"""Reassociate: a chain of sums, or of `and`, `or`, `min` or `max`, becomes one fold of its items.

    (0 + 4 * ace(a) + 4 * ace(b)) + (king(a) + king(b))    becomes    fold(look(a), look(b))

These operators are associative and commutative on terms that cannot fail, so the items may be put
in any order, and those about one card may be joined into one look. A link of the chain that
something else uses too is left whole, so a running total is still worked out only once.
"""

from collections.abc import Iterator

from cardwright.core import operators as op
from cardwright.core.instructions import rewritten, roots, sites_of, walk
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.monoids import NAME_OF, folded
from cardwright.core.passes.symbols import is_a_card
from cardwright.core.terms import Operator, Term, count_uses
from cardwright.language.types import NUMBER

_LARGE = 10**50  # a total below this is far from the limit on numbers, in any order


def reassociate(compilation: Compilation) -> None:
    core = compilation.core
    core.block = rewritten(core.block, _Chains(compilation).rewritten)


class _Chains:
    def __init__(self, compilation: Compilation) -> None:
        self._compilation, self._builder = compilation, compilation.builder
        self._uses = count_uses(roots(compilation.core.block))
        self._done: dict[Term, Term] = {}
        self._cohorts: dict[Term, object] = {}
        sites = [site for each in walk(compilation.core.block) for site in sites_of(each)]
        self._riffled = any(site.kind in ("riffle", "flip") for site in sites)

    def rewritten(self, term: Term) -> Term:
        if term.args and term not in self._done:
            found = self._chain(term) if term.total and not term.unset else None
            args = [] if found else [self.rewritten(arg) for arg in term.args]
            self._done[term] = found or self._builder.rebuilt(term, args)
        return self._done.get(term, term)

    def _chain(self, term: Term) -> Term | None:
        builder, modulus = self._builder, _modulus(term)
        if term.op is op.IF:
            return self._flag(term)
        if modulus or term.op in (op.ADD, op.SUBTRACT):
            row, members = op.ADD, []
            for member, times in self._summands(term, modulus):
                members.append(builder.make(op.MULTIPLY, member, builder.const(times)))
            if sum([max(-m.low, m.high) for m in members]) > _LARGE:
                return None
        elif term.op in NAME_OF:
            row = term.op
            members = [link for arg in term.args for link in self._links(row, arg)]
        else:
            return None
        members = self._by_card(row, members, modulus)
        found = folded(builder, row, members, modulus)
        if len(members) > 2:
            self._compilation.fired("reassociate")
        return builder.make(op.REMAINDER, found, builder.const(modulus)) if modulus else found

    def _flag(self, term: Term) -> Term | None:
        """`k if a else (k if b else n)` is `k if a or b else n`."""
        builder, (test, raised, rest) = self._builder, term.args
        tests = [test]
        while rest.op is op.IF and rest.args[1] is raised and self._uses[rest] == 1:
            tests.append(rest.args[0])
            rest = rest.args[2]
        if len(tests) < 2:
            return None
        members = [link for each in tests[::-1] for link in self._links(op.OR, each)]
        if rest.op is op.LOOK and raised.op is op.CONST and rest.type == raised.type == NUMBER:
            others = set(rest.data.values()) - {raised.data}
            if len(others) == 1:  # the first link has been tabulated
                members.insert(0, builder.make(op.SAME, self.rewritten(rest), raised))
                rest = builder.const(others.pop())
        either = folded(builder, op.OR, self._by_card(op.OR, members, 0))
        self._compilation.fired("reassociate")
        return builder.conditional(either, self.rewritten(raised), self.rewritten(rest))

    def _is_own(self, link: Term) -> bool:
        """Whether a link may be taken apart.

        A shared one may, if its cards were riffled or freely flipped: those are best read afresh.
        """
        return self._uses[link] == 1 or (self._riffled and self._cohort_of(link) is not None)

    def _cohort_of(self, term: Term) -> object:
        """The cohort of its cards, if it is a plain chain of looks at one that is not shuffled."""
        if term not in self._cohorts:
            found = {self._cohort_of(arg) for arg in term.args if arg.op is not op.CONST}
            is_chain = term.op in NAME_OF or term.op in (op.LOOK, op.UP, op.NOT, op.IF, op.SUBTRACT)
            is_plain = (
                is_chain and len(found) == 1 and sum([arg.depth > 3 for arg in term.args]) <= 1
            )
            self._cohorts[term] = found.pop() if is_plain else None
            if is_a_card(term) and not term.pooled:
                self._cohorts[term] = term.data.cohort
        return self._cohorts[term]

    def _links(self, row: Operator, term: Term) -> Iterator[Term]:
        waiting = [term]
        while waiting:
            term = waiting.pop()
            if term.op is row and self._is_own(term):
                waiting += term.args[::-1]
            else:
                yield self.rewritten(term)

    def _summands(self, whole: Term, modulus: int) -> Iterator[tuple[Term, int]]:
        """Each with the number that it is multiplied by."""
        waiting = [(whole, 1)]
        while waiting:
            term, times = waiting.pop()
            row, args = term.op, term.args
            is_own = term is whole or self._is_own(term)
            if is_own and row in (op.ADD, op.SUBTRACT):
                waiting += [(args[1], times if row is op.ADD else -times), (args[0], times)]
            elif is_own and modulus and _modulus(term) == modulus:
                waiting.append((args[0], times))
            elif is_own and row is op.MULTIPLY and op.CONST in (args[0].op, args[1].op):
                factor, other = args if args[0].op is op.CONST else args[::-1]
                waiting.append((other, times * factor.data))
            else:
                yield self.rewritten(term), times

    def _by_card(self, row: Operator, members: list[Term], modulus: int) -> list[Term]:
        """One member for each card that is looked at, and one constant, in order of first use."""
        builder, groups = self._builder, dict[object, list[Term]]()
        for number, member in enumerate(members):
            key = member.args[0] if member.op is op.LOOK else number
            groups.setdefault(op.CONST if member.op is op.CONST else key, []).append(member)
        found = []
        for group in groups.values():
            member = builder.chained(row, group)
            if modulus and member.op in (op.LOOK, op.CONST):
                member = builder.make(op.REMAINDER, member, builder.const(modulus))
            found.append(member)
        return found


def _modulus(term: Term) -> int:
    """13, for `x % 13`."""
    is_remainder = term.op is op.REMAINDER and term.args[1].op is op.CONST
    return max(0, term.args[1].data) if is_remainder else 0
