"""Clamp: a loop's counter stops once no line can tell that it has gone on.

    let n = n + 1 ... claim n <= 10    becomes    let n = min(n + 1, 11) ... claim n <= 10

So a loop that only luck ends has finitely many states. A counter's *family* is all the slots that
are set to sums of it. If those are only compared with bounded numbers, and only ever move one way,
then all values past the bound behave alike. If only a remainder is asked for, only that is kept.
A measure in the loop reads the whole counter, but only once, so the clamp waits until it has.
"""

from collections import defaultdict
from dataclasses import replace
from math import lcm

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.instructions import Block, Instruction
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.linear import Parts, add, bounds_of, is_a_slot, parts_of, slots_in
from cardwright.core.passes.symbols import Label
from cardwright.core.passes.tally import Step, step
from cardwright.core.terms import Term, Unknown
from cardwright.language.types import NUMBER, TRUTH

_COMPARISONS = (*op.ORDERINGS.values(), op.SAME)
_FAR = 10**6

Readers = dict[int, list[tuple[Instruction, Term]]]  # by slot


def clamp(compilation: Compilation) -> None:
    core, builder = compilation.core, compilation.builder
    counting = _unbounded_sums(core.block)
    if not counting:
        return
    readers: Readers = defaultdict(list)
    for instruction in ins.walk(core.block):
        compilation.budget.check()
        for term in instruction.terms():
            for slot in slots_in(term):
                readers[slot].append((instruction, term))
    changed: dict[Instruction, Block] = {}
    opening = Block()
    records = [each for each in ins.walk(core.block) if isinstance(each, ins.Record)]
    late = any(not record.first for record in records)
    flag = builder.var(core.slot(TRUTH), TRUTH)  # the measure has been met
    families: dict[int, _Family] = {}
    for let in counting:
        family = families.get(let.slot) or _Family(compilation, let.slot, readers)
        if family.slots.isdisjoint(slots_in(let.value)):
            continue
        families.update(dict.fromkeys(family.slots, family))
        clamping, waits = family.clamping(family.measured), False
        if not clamping and late:
            clamping, waits = family.clamping([]), True
        if not clamping:
            continue
        compilation.fired("clamp")
        changed[let], is_due = [], builder.true
        if waits:
            is_due = builder.temp(TRUTH, Unknown())
            changed[let] = [ins.Let(let.origin, is_due.slot, flag)]
            opening = [ins.Let(let.origin, flag.slot, builder.false)]
            changed |= {r: [r, ins.Let(r.origin, flag.slot, builder.true)] for r in records}
        value = builder.make(op.STEP, is_due, let.value, type=NUMBER, data=clamping)
        changed[let].append(replace(let, value=value))

    def within(block: Block) -> Block:
        return [new for each in block for new in changed.get(each) or [each.with_blocks(within)]]

    labels = int(isinstance(core.block[0], Label))
    core.block = within(core.block)
    core.block[labels:labels] = opening


def _unbounded_sums(block: Block) -> list[ins.Let]:
    found = []
    for instruction in block:
        if isinstance(instruction, ins.Branch):
            found += _unbounded_sums(instruction.yes + instruction.no)
        elif instruction.blocks():
            for each in ins.walk([instruction]):
                if isinstance(each, ins.Let) and each.value.type == NUMBER and not each.value.total:
                    found.append(each)
    return found


class _Family:
    def __init__(self, compilation: Compilation, slot: int, readers: Readers) -> None:
        self._builder, self.slots = compilation.builder, {slot}
        sums: dict[Instruction, Parts] = {}
        self.measured: list[Term] = []
        self._others: list[Term] = []
        waiting = [slot]
        while waiting:
            for instruction, term in readers[waiting.pop()]:
                compilation.budget.check()
                is_a_sum = isinstance(instruction, ins.Let) and term.type == NUMBER
                parts = parts_of(self._builder, term) if is_a_sum else {}
                if any(map(self._is_a_member, parts)):
                    sums[instruction] = parts
                    waiting += set(instruction.sets()) - self.slots
                    self.slots.update(instruction.sets())
                elif isinstance(instruction, ins.Record):
                    self.measured.append(term)
                elif instruction not in sums:
                    self._others.append(term)
        self._sums = list(sums.values())

    def clamping(self, measured: list[Term]) -> Step | None:
        """None if some line may tell every value from every other."""
        self._bound, self._modulus = 0, 1  # of what is asked of them; no bound if 0
        self._ways = {1, -1}  # in which they may go on without being told apart
        asked = self._others + measured
        for parts in self._sums:
            factors, rest = self._parted(parts)
            low, high = bounds_of(rest)
            self._ways &= {way for way, holds in [(1, low >= 0), (-1, high <= 0)] if holds}
            if factors != [1]:
                self._ways.clear()
            asked += rest
        if not self._reads_little(asked):
            return None
        if not self._bound:
            return step(_remainder, self._modulus)
        return step(_clamped, max(self._ways), self._bound, self._modulus) if self._ways else None

    def _reads_little(self, waiting: list[Term]) -> bool:
        met = set[Term]()
        while waiting:
            term = waiting.pop()
            if self._is_a_member(term):
                return False
            if term not in met:
                met.add(term)
                waiting += self._still_to_check(term)
        return True

    def _still_to_check(self, term: Term) -> list[Term]:
        """Its operands, less any members that it only compares, bounds or takes a remainder of."""
        row, args = term.op, list(term.args)
        if row is op.REMAINDER and args[1].op is op.CONST and args[1].data:
            factors, rest = self._parted(parts_of(self._builder, args[0]))
            if factors:
                self._modulus = lcm(self._modulus, args[1].data)
                return list(rest)
        elif (row in _COMPARISONS or row is op.IN) and args[0].type == NUMBER:
            difference = parts_of(self._builder, args[0])
            other = {args[1]: 1} if row is op.IN else parts_of(self._builder, args[1])
            add(difference, other, -1)
            factors, rest = self._parted(difference)
            bound = 1 + max(map(abs, bounds_of(rest)))
            if len(factors) == 1 and bound < _FAR:
                self._bound = max(self._bound, bound)
                return list(rest)
        elif row in (op.MIN, op.MAX):
            for one, ceiling in (args, args[::-1]):
                factors, rest = self._parted(difference := parts_of(self._builder, one))
                add(difference, {ceiling: 1}, -1)
                bound = 1 + max(map(abs, bounds_of(self._parted(difference)[1])))
                if len(factors) == 1 and bound < _FAR:  # past it, the ceiling is the answer
                    self._bound = max(self._bound, bound)
                    self._ways &= {1 if (factors[0] > 0) == (row is op.MIN) else -1}
                    return [*rest, ceiling]
        return args

    def _parted(self, parts: Parts) -> tuple[list[int], Parts]:
        """The factors of the members, and the other parts."""
        rest = {part: factor for part, factor in parts.items() if not self._is_a_member(part)}
        return [factor for part, factor in parts.items() if part not in rest], rest

    def _is_a_member(self, term: Term) -> bool:
        return is_a_slot(term) and term.slot in self.slots


def _remainder(modulus: int, is_due: bool, number: int) -> int:
    return number % modulus if is_due else number


def _clamped(way: int, bound: int, modulus: int, is_due: bool, number: int) -> int:
    past = way * number - bound
    return number if past < 0 or not is_due else way * (bound + past % modulus)
