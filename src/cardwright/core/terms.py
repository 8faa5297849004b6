"""Terms: the expressions of the core.

A term is an operator with its operands. It never changes, and it knows from the moment it is made
whether it can stop a run and how large its value can be. Terms are equal only to themselves; the
builder gives the same object for the same term, so that one term may be part of many.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal

from cardwright import limits
from cardwright.language.source import Span
from cardwright.language.types import TRUTH, Type
from cardwright.language.vocabulary.functions import NOTHING, Reads

Bounds = tuple[int, int]  # the least and the greatest
ANY_NUMBER: Bounds = (-limits.LARGEST_NUMBER, limits.LARGEST_NUMBER)
ANY_LENGTH: Bounds = (0, limits.LIST_ITEMS)
_NO_SLOTS = frozenset[int]()
next_serial = count(1).__next__


@dataclass(frozen=True, eq=False, repr=False)
class Operator:
    """One row: all that the stepper, the effect analysis and the passes know of an operator.

    `code` is a Python expression. In it `{0}` and `{1}` are operands and `{all}` is all of them,
    `{f}` is `function`, `{data}`, `{span}` and `{slot}` are the term's own, `t` is the machine, `v`
    its variables and `p` its piles.
    """

    name: str
    code: str
    function: Callable[..., Any] | None = None
    reads: Reads = NOTHING  # of the cards that its operands give
    gives: Callable[..., Type] | Type | None = None  # from its operands' types, or else as told
    fails: Callable[[Term], bool] | bool = False  # whether it may stop the run
    bounds: Callable[[Term], Bounds] | None = None  # of its number, or of those in its list
    length: Callable[[Term], Bounds] | None = None  # of its list
    safe: str = ""  # quicker code, for a term that cannot fail
    direct: str = ""  # quicker code, for a machine with real cards and no one watching
    table: bool = False  # its value changes as cards are moved or turned
    lazy: bool = False  # the operands after the first are worked out only in some runs
    binds: bool = False  # it sets `slot` for its last operand

    # For an operator that takes a list, which may be the cards of a pile.
    holder: int = 0  # which operand that is
    extent: Literal["size", "positions", "bag", "all"] = "all"  # how much of the pile it reads
    on_a_pile: str = ""  # code that is given the pile's number, and so need not list its cards
    direct_on_a_pile: str = ""

    def __repr__(self) -> str:
        return self.name


@dataclass(eq=False)
class Unknown:
    """What is known of a value that is not known: the data of a temporary or a symbol."""

    bounds: Bounds = ANY_NUMBER
    pooled: bool = False  # it may hold shuffled cards that are not decided yet
    unset: bool = False  # it may stand for a variable that has no value
    causes: frozenset[object] = frozenset()  # the choices that it depends on


class Term:
    __slots__ = (
        *("op", "args", "data", "type", "slot", "span", "when"),
        *("total", "doomed", "low", "high", "length", "free", "pooled", "unset", "depth", "serial"),
        *("risky", "name"),
    )

    def __init__(
        self,
        op: Operator,
        args: tuple[Term, ...],
        type: Type,
        data: Any = None,
        slot: int = -1,
        span: Span | None = None,
        when: Term | None = None,
    ) -> None:
        self.op, self.args, self.type, self.data, self.slot = op, args, type, data, slot
        self.span, self.name = span, ""  # only for messages; the name is a variable's that held it
        self.when = when  # for an operator that reads the table, the symbol of its state
        self.serial = next_serial()

        self.total = True  # working it out cannot stop the run
        self.doomed = False  # working it out is sure to
        self.free = _NO_SLOTS  # the variables in it that no operator of its own binds
        self.pooled = False  # working it out may decide a shuffled card
        self.unset = False
        self.depth = 0
        for arg in args:
            self.total &= arg.total
            self.pooled |= arg.pooled
            if arg.depth >= self.depth:
                self.depth = arg.depth + 1
            if arg.free:
                self.free |= arg.free - {slot} if op.binds and arg is args[-1] else arg.free
            if arg.doomed and (arg is args[0] or not (op.lazy or op.binds)):
                self.doomed = True
        if when and type.may_hold_cards:
            self.pooled |= when.pooled
        if op.extent == "size":
            self.pooled = False

        self.length: Bounds = op.length(self) if op.length else ANY_LENGTH
        self.low, self.high = (
            (0, 1) if type == TRUTH else op.bounds(self) if op.bounds else ANY_NUMBER
        )
        # Whether the operator itself may stop the run, given its operands.
        self.risky = op.fails if isinstance(op.fails, bool) else op.fails(self)
        if self.risky:
            self.total = False
            # A number past the limit stops the run.
            self.low, self.high = max(self.low, ANY_NUMBER[0]), min(self.high, ANY_NUMBER[1])

    def standing_for(self, other: Term) -> Term:
        """This term, now known to have the value of another."""
        self.total, self.risky, self.length = other.total, other.risky, other.length
        self.name = other.name
        self.low, self.high = other.low, other.high
        return self

    def with_args(self, args: Iterable[Term]) -> Term:
        """The same value, from other terms for the same operands."""
        made = Term(self.op, tuple(args), self.type, self.data, self.slot, self.span, self.when)
        return made.standing_for(self)

    def __repr__(self) -> str:
        own = [] if self.data is None or isinstance(self.data, Unknown) else [repr(self.data)]
        if self.slot >= 0:
            own.append(f"#{self.slot}")
        return f"{self.op.name}({', '.join([*own, *map(repr, self.args)])})"


def postorder(roots: Iterable[Term]) -> list[Term]:
    """Each different term within these, after its operands."""
    found: list[Term] = []
    met = set[Term]()
    waiting = [(root, False) for root in reversed(list(roots))]
    while waiting:
        term, is_done = waiting.pop()
        if is_done:
            found.append(term)
        elif term not in met:
            met.add(term)
            waiting.append((term, True))
            waiting += [(arg, False) for arg in reversed(term.args)]
    return found


def count_uses(roots: Iterable[Term]) -> Counter[Term]:
    """How often each term is a root or an operand. A shared term counts its operands once."""
    uses = Counter(roots)
    for term in postorder(list(uses)):
        uses.update(term.args)
    return uses
