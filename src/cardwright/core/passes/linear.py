"""A number as a sum of parts, each with a whole factor."""

from cardwright.core import operators as op
from cardwright.core.builder import Builder
from cardwright.core.passes.monoids import folded
from cardwright.core.terms import Bounds, Term, postorder

Parts = dict[Term, int]  # the constant is the factor of the term 1


def operands(term: Term) -> list[tuple[Term, int]] | None:
    """With their factors, if the term is such a sum of them."""
    row, args = term.op, term.args
    if row is op.ADD or (row is op.FOLD and term.data.name == "sum" and not term.data.modulus):
        return [(arg, 1) for arg in args]
    if row is op.SUBTRACT:
        return [(args[0], 1), (args[1], -1)]
    if row is op.MULTIPLY and op.CONST in (args[0].op, args[1].op):
        factor, other = args if args[0].op is op.CONST else args[::-1]
        return [(other, factor.data)]
    return None


def parts_of(builder: Builder, term: Term) -> Parts:
    """`2 * (x + 3) - y` is twice `x`, less `y`, and six times 1."""
    factors, found = {term: 1}, Parts()
    for each in reversed(postorder([term])):
        factor = factors.get(each)
        if not factor:
            continue
        inner = operands(each)
        if inner:
            for operand, times in inner:
                factors[operand] = factors.get(operand, 0) + factor * times
        elif each.op is op.CONST:
            add(found, {builder.one: each.data}, factor)
        else:
            add(found, _of_either(builder, each) or {each: 1}, factor)
    return found


def _of_either(builder: Builder, term: Term) -> Parts | None:
    """`n + 1 if c else n` is `n`, and `1 if c else 0`."""
    if term.op is not op.IF or term.total or term.unset or not term.args[0].total:
        return None
    yes, no = [parts_of(builder, arm) for arm in term.args[1:]]
    both = common(yes, no)
    if not both or not all(part.total for part in [*yes, *no]):
        return None
    rests = [summed(builder, without(arm, both)) for arm in (yes, no)]
    add(both, parts_of(builder, builder.conditional(term.args[0], *rests)))
    return both


def add(parts: Parts, more: Parts, times: int = 1) -> None:
    for part, factor in more.items():
        parts[part] = parts.get(part, 0) + factor * times
        if not parts[part]:
            del parts[part]


def common(one: Parts, other: Parts) -> Parts:
    return {part: factor for part, factor in one.items() if other.get(part) == factor}


def without(parts: Parts, some: Parts) -> Parts:
    return {part: factor for part, factor in parts.items() if part not in some}


def summed(builder: Builder, parts: Parts) -> Term:
    members = [builder.make(op.MULTIPLY, part, builder.const(n)) for part, n in parts.items()]
    return folded(builder, op.ADD, members or [builder.zero])


def bounds_of(parts: Parts) -> Bounds:
    ends = [sorted([part.low * factor, part.high * factor]) for part, factor in parts.items()]
    return sum([low for low, _ in ends]), sum([high for _, high in ends])


def slots_in(term: Term) -> set[int]:
    return {each.slot for each in postorder([term]) if is_a_slot(each)}


def is_a_slot(term: Term) -> bool:
    return term.op in (op.VAR, op.TEMP)
