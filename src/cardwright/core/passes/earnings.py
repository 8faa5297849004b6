"""Earnings: a measured number is earned in parts along the way, and no variable has to hold it.

    let n = 0                               while ...:
    while ...: let n = n + 1      becomes       earn 2
    measure 2 * n + value(a)                earn value(a)

This goes backward from the measure with the parts that are still *owed*. The invariant: in a run
that reaches the measure, its value is all that has been earned so far, plus what is owed. A `let`
puts the parts of its value in place of its variable. Any other part is earned as soon as it can be
worked out. Across a branch or a loop, only what is owed on every way through stays owed.

It is no reduction, but another way to put the question. `summing.py` says what earning does.
"""

from dataclasses import dataclass, replace
from functools import cache

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.effects import slots_set
from cardwright.core.instructions import Block, Instruction
from cardwright.core.passes import linear
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.linear import Parts, common, is_a_slot, parts_of, without
from cardwright.core.passes.symbols import Label
from cardwright.core.terms import Term, Unknown, postorder
from cardwright.language.types import NUMBER


class NoSum(Exception):
    """The measure cannot be earned in parts."""


@dataclass(eq=False, repr=False)
class Earning(Instruction):
    parts: Parts  # none of them can fail


def with_earnings(compilation: Compilation) -> Block:
    """The unrolled routine, in which each `Record` only marks that the measure has been met."""
    block = compilation.core.block
    calls: Block = [each for each in ins.walk(block) if isinstance(each, ins.Call)]
    if not isinstance(block[0], Label) or any(isinstance(e, ins.Record) for e in ins.walk(calls)):
        raise NoSum
    found, owed = _Backward(compilation).block(block, {})
    return _opened_with(owed, found, block[0])


class _Backward:
    def __init__(self, compilation: Compilation) -> None:
        self._budget, self._builder = compilation.budget, compilation.builder
        self._slots, self._symbols = cache(linear.slots_in), cache(_symbols_in)
        self._new: dict[Instruction, set[Term]] = {}  # the symbols that each label brings in
        met = set[Term]()
        for label in ins.walk(compilation.core.block):
            if isinstance(label, Label):
                self._new[label] = label.layout.addresses.keys() - met
                met |= self._new[label]

    def block(self, block: Block, owed: Parts) -> tuple[Block, Parts]:
        """Given what is owed after it. Also gives what is owed before it."""
        found = Block()
        for instruction in reversed(block):
            self._budget.check()
            due = self._due_after(instruction, owed)
            made, due_too, owed = self._through(instruction, without(owed, due))
            found = made + _opened_with(due | due_too, found, instruction)
        return found, owed

    def _due_after(self, instruction: Instruction, owed: Parts) -> Parts:
        """The parts that cannot be worked out before it."""
        if isinstance(instruction, Label):
            new = self._new[instruction]
            return {part: n for part, n in owed.items() if not new.isdisjoint(self._symbols(part))}
        is_a_call = isinstance(instruction, ins.Call)
        slots = slots_set([instruction]) if is_a_call else set(instruction.sets())
        due = {part: n for part, n in owed.items() if not slots.isdisjoint(self._slots(part))}
        if isinstance(instruction, ins.Let) and self._is_a_sum(instruction.value):
            return {part: n for part, n in due.items() if not is_a_slot(part)}
        return due

    def _through(self, instruction: Instruction, owed: Parts) -> tuple[Block, Parts, Parts]:
        """What takes its place, what is earned after it, and what is owed before it."""
        match instruction:
            case ins.Record(_, value, first):
                made = Block()
                if value.type != NUMBER:
                    raise NoSum
                owed = parts_of(self._builder, self._with_total_parts(value, instruction, made))
                if (made and not first) or not all(part.total for part in owed):
                    raise NoSum
                marking = replace(instruction, value=self._builder.zero)
                made, owed = self.block(made, owed)
                return [*made, marking], {}, owed
            case ins.Let(_, slot, value):
                own = {part: n for part, n in owed.items() if is_a_slot(part) and part.slot == slot}
                if own:
                    return self._let(instruction, own, without(owed, own))
            case ins.Branch():
                return self._branch(instruction, owed)
            case ins.For() | ins.While() | ins.Star():
                return self._loop(instruction, owed)
        return [instruction], {}, owed

    def _let(self, let: ins.Let, own: Parts, owed: Parts) -> tuple[Block, Parts, Parts]:
        made = Block()
        value = self._with_total_parts(let.value, let, made)
        parts = parts_of(self._builder, value)
        if not all(part.total for part in parts):
            return [let], own, owed
        linear.add(owed, parts, sum(own.values()))
        made, owed = self.block(made, owed)
        return [*made, replace(let, value=value)], {}, owed

    def _is_a_sum(self, value: Term) -> bool:
        if value.type != NUMBER or value.unset:
            return False
        return value.total or value not in parts_of(self._builder, value)

    def _with_total_parts(self, value: Term, at: Instruction, before: Block) -> Term:
        """A part that may fail is first worked out by a `let` of its own."""
        if value.total:
            return value
        if linear.operands(value):
            args = [self._with_total_parts(arg, at, before) for arg in value.args]
            return self._builder.rebuilt(value, args)
        if self._is_a_sum(value):
            return value
        temporary = self._builder.temp(NUMBER, Unknown((value.low, value.high)))
        before.append(ins.Let(at.origin, temporary.slot, value))
        return temporary

    def _branch(self, branch: ins.Branch, owed: Parts) -> tuple[Block, Parts, Parts]:
        inside, blocks, debts = slots_set([branch]), list[Block](), list[Parts | None]()
        for arm in branch.blocks():
            block, debt = self.block(arm, owed)
            # An arm that leaves a temporary unset is one that no run gets to the end of.
            stops = any(self._waits_for(part, inside) for part in debt)
            blocks.append(block)
            debts.append(None if stops else debt)
        live = [debt for debt in debts if debt is not None] or [{}]
        both = common(live[0], live[-1])
        yes, no = [
            _opened_with(without(debt or {}, both), block, branch)
            for block, debt in zip(blocks, debts, strict=True)
        ]
        return [replace(branch, yes=yes, no=no)], {}, both

    @staticmethod
    def _waits_for(part: Term, slots: set[int]) -> bool:
        return any(each.op is op.TEMP and each.slot in slots for each in postorder([part]))

    def _loop(
        self, loop: ins.For | ins.While | ins.Star, owed: Parts
    ) -> tuple[Block, Parts, Parts]:
        head = loop.head if isinstance(loop, ins.While) else []
        copies = {each.value: each.slot for each in head if isinstance(each, ins.Let)}
        copies = {value: slot for value, slot in copies.items() if value.op is op.VAR}
        kept = owed
        while True:
            body, debt = self.block(loop.body, kept)
            # The body of a `while` knows each variable by the copy that its head made.
            by_slot = {part.slot: part for part in debt if is_a_slot(part)}
            known_as = {part: by_slot.get(copies.get(part, -1), part) for part in kept}
            same = {part: n for part, n in kept.items() if debt.get(known_as[part]) == n}
            if same == kept:
                break
            kept = same
        each_round = without(debt, dict.fromkeys(known_as.values(), 0))
        return [replace(loop, body=_opened_with(each_round, body, loop))], without(owed, kept), kept


def _opened_with(parts: Parts, block: Block, at: Instruction) -> Block:
    """Nothing may come between an instruction and its label."""
    if not parts:
        return block
    labels = int(bool(block) and isinstance(block[0], Label))
    return [*block[:labels], Earning(at.origin, parts), *block[labels:]]


def _symbols_in(term: Term) -> set[Term]:
    terms = postorder([term])
    return {t for t in terms if t.op is op.SYMBOL} | {t.when for t in terms if t.when}
