"""Factor: take what both sides of a conditional share outside it.

    n + 1 if red(c) else n        becomes    n + (1 if red(c) else 0)
    x if x > best else best       becomes    max(best, x)
    (k if b else n) if a else n   becomes    k if a and b else n
    (1 if a else 0) == 1          becomes    a

Each is an identity on terms that cannot fail. A loop that counts with `if` then leaves the same
chain of sums as `count` does, and one that sets a flag leaves the same chain as `some` does.
"""

from cardwright.core import operators as op
from cardwright.core.builder import Builder
from cardwright.core.passes.compilation import Compilation
from cardwright.core.terms import Operator, Term
from cardwright.language.types import NUMBER, TRUTH

_REACH = 4  # how far down a chain the shared part is looked for


class Factor:
    """A rule for the builder."""

    def __init__(self, compilation: Compilation) -> None:
        self._compilation, self._builder = compilation, compilation.builder

    def __call__(self, term: Term) -> Term | None:
        found = None
        if term.op is op.LOOK:
            found = self._look_at_either(term)
        elif term.op in (op.AND, op.OR) and term.total:
            one, other = term.args
            if other.op is term.op and other.serial < one.serial:  # a chain grows at its right end
                return self._builder.make(term.op, other, one)
            found = self._absorbed(term)
        elif (term.op is op.SAME or term.op in op.ORDERINGS.values()) and term.total:
            found = self._test_of_a_flag(term)
        elif term.op is op.IF and term.total and not term.unset:
            test, yes, no = term.args
            if test.op is op.NOT:
                test, yes, no = test.args[0], no, yes
            found = (
                self._one_flag(*term.args)
                or self._one_test(*term.args)
                or self._extreme(test, yes, no)
                or self._shared(test, yes, no)
            )
        if found:
            self._compilation.fired("factor")
        return found

    def _look_at_either(self, look: Term) -> Term | None:
        (card,) = look.args
        if card.op is not op.IF or not card.total or card.unset:
            return None
        test, *sides = card.args
        return self._builder.conditional(test, *[self._builder.rebuilt(look, [s]) for s in sides])

    def _absorbed(self, term: Term) -> Term | None:
        """`a or (not a and b)` is `a or b`, and likewise with `and` and `or` exchanged."""
        dual = op.AND if term.op is op.OR else op.OR
        for first, rest in (term.args, term.args[::-1]):
            for guard, other in (rest.args, rest.args[::-1]) if rest.op is dual else ():
                if _are_opposite(first, guard):
                    return self._builder.make(term.op, first, other)
        return None

    def _test_of_a_flag(self, comparison: Term) -> Term | None:
        builder = self._builder
        for flag, other in (comparison.args, comparison.args[::-1]):
            if _is_a_flag(flag) and other.op is op.CONST:
                test, *sides = flag.args
                operands = [[s if arg is flag else arg for arg in comparison.args] for s in sides]
                yes, no = [builder.rebuilt(comparison, each) for each in operands]
                return builder.conditional(test, yes, no)
        return None

    def _one_flag(self, test: Term, yes: Term, no: Term) -> Term | None:
        """A choice between a flag and one of its values, or a flag like it, is such a flag."""
        flag = no if _is_a_flag(no) else yes
        if not _is_a_flag(flag):
            return None
        builder, (_, up, down) = self._builder, flag.args

        def is_up(side: Term) -> Term | None:
            if side in (up, down):
                return builder.const(side is up)
            return side.args[0] if side.op is op.IF and side.args[1:] == (up, down) else None

        one, other = is_up(yes), is_up(no)
        if not (one and other):
            return None
        return builder.conditional(builder.conditional(test, one, other), up, down)

    def _one_test(self, test: Term, yes: Term, no: Term) -> Term | None:
        """A conditional within another, which has a side in common with it."""
        builder = self._builder
        if no.op is op.IF and no.args[2] is yes:
            test, yes, no = builder.negation(test), no, yes
        if yes.op is op.IF and yes.args[2] is no:
            return builder.conditional(builder.make(op.AND, test, yes.args[0]), yes.args[1], no)
        return None

    def _extreme(self, test: Term, yes: Term, no: Term) -> Term | None:
        builder = self._builder
        if test.op is op.AND:
            for guard, comparison in (test.args, test.args[::-1]):
                extreme = self._extreme(comparison, yes, no)
                if extreme:
                    return builder.conditional(guard, extreme, no)
        if test.op not in op.ORDERINGS.values() or set(test.args) != {yes, no}:
            return None
        takes_the_greater = (test.op in (op.GREATER, op.AT_LEAST)) == (test.args[0] is yes)
        return builder.make(op.MAX if takes_the_greater else op.MIN, no, yes)

    def _shared(self, test: Term, yes: Term, no: Term) -> Term | None:
        rows = {NUMBER: (op.ADD, op.MAX, op.MIN), TRUTH: (op.AND, op.OR)}.get(yes.type, ())
        for row in rows if yes.type == no.type else ():
            for base in self._parts(row, no, _REACH):
                one, other = (beyond(self._builder, row, side, base) for side in (yes, no))
                if one and other:
                    found = self._builder.make(
                        row, base, self._builder.conditional(test, one, other)
                    )
                    return found if found.total else None
        if yes.op is op.REMAINDER and yes.args[1].op is op.CONST:
            # A number that is already a remainder is the same after another.
            total, modulus = yes.args
            if no.type == NUMBER and 0 <= no.low <= no.high < modulus.data:
                inner = self._shared(test, total, no)
                return inner and self._builder.make(op.REMAINDER, inner, modulus)
        return None

    def _parts(self, row: Operator, term: Term, reach: int) -> list[Term]:
        """The term, and those that it is made of by this operator."""
        found = [] if term.op is op.CONST else [term]
        if reach and term.op is row:
            found += [part for arg in term.args for part in self._parts(row, arg, reach - 1)]
        elif reach and row is op.ADD and term.op is op.SUBTRACT:
            found += self._parts(row, term.args[0], reach - 1)
        return found


def _is_a_flag(term: Term) -> bool:
    """One of two constants."""
    return term.op is op.IF and not term.unset and term.args[1].op is term.args[2].op is op.CONST


def _are_opposite(one: Term, other: Term) -> bool:
    return any(a.op is op.NOT and a.args[0] is b for a, b in ((one, other), (other, one)))


def beyond(
    builder: Builder, row: Operator, term: Term, base: Term, reach: int = _REACH
) -> Term | None:
    """What must be joined to the base by this operator to give the term, if that is plain."""
    if term is base:
        identities = {op.ADD: 0, op.MAX: base.low, op.MIN: base.high, op.AND: True, op.OR: False}
        return builder.const(identities[row])
    if reach and (term.op is row or (row is op.ADD and term.op is op.SUBTRACT)):
        left, right = term.args
        rest = beyond(builder, row, left, base, reach - 1)
        if rest:
            return right if left is base and term.op is row else builder.make(term.op, rest, right)
        rest = beyond(builder, row, right, base, reach - 1) if term.op is row else None
        if rest:
            return left if right is base else builder.make(row, left, rest)
    return None
