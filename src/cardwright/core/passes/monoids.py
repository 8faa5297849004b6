"""The summaries whose items can be taken in any order, and two at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from cardwright import limits
from cardwright.core import operators as op
from cardwright.core.builder import Builder
from cardwright.core.terms import Bounds, Operator, Term
from cardwright.language.vocabulary.functions import SUMMARIES
from cardwright.language.vocabulary.machine import Summary

JOINED_BY = {"sum": op.ADD, "min": op.MIN, "max": op.MAX, "all": op.AND, "some": op.OR}
NAME_OF = {row: name for name, row in JOINED_BY.items()}


class Fold(NamedTuple):
    """The data of a term whose operands are a summary's items."""

    name: str
    bounds: Bounds = (0, 1)
    modulus: int = 0  # if only the remainder by this is wanted

    @property
    def summary(self) -> Summary:
        return SUMMARIES[self.name]


def folded(builder: Builder, row: Operator, members: Sequence[Term], modulus: int = 0) -> Term:
    """Some members joined by an operator: as a fold, unless they are few or can fail."""
    constants = [member for member in members if member.op is op.CONST]
    others = [member for member in members if member.op is not op.CONST]
    if len(others) < 3 or not all(member.total for member in members):
        return builder.chained(row, members)
    lows, highs = [m.low for m in others], [m.high for m in others]
    if row is op.ADD:
        # Any part of the sum may be worked out first.
        low, high = sum([min(0, n) for n in lows]), sum([max(0, n) for n in highs])
        if max(-low, high) > limits.LARGEST_NUMBER:
            return builder.chained(row, members)
        bounds = (low, max(high, modulus)) if modulus else (sum(lows), sum(highs))
    else:
        pick = min if row in (op.MIN, op.AND) else max
        bounds = pick(lows), pick(highs)
    fold = Fold(NAME_OF[row], bounds, modulus)
    return builder.chained(
        row, [builder.make(op.FOLD, *others, type=others[0].type, data=fold), *constants]
    )


def members_of(term: Term) -> tuple[Operator, list[Term], int] | None:
    """The operator, the items and any modulus of a fold, or of a chain too short to be one."""
    if term.op is op.FOLD and term.data.name in JOINED_BY:
        return JOINED_BY[term.data.name], list(term.args), term.data.modulus
    if term.op in NAME_OF and term.total:
        return term.op, list(term.args), 0
    return None
