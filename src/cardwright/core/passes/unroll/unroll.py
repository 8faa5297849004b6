"""The pass itself, with its second try and its tidying."""

from collections import defaultdict
from contextlib import suppress
from typing import TypeGuard

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.builder import Rule
from cardwright.core.instructions import Block, Instruction
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.factor import Factor
from cardwright.core.passes.tabulate import Tabulator
from cardwright.core.passes.tally import Tally
from cardwright.core.passes.unroll.evaluator import Lessons, OutOfFuel
from cardwright.core.passes.unroll.loops import Unroller
from cardwright.core.passes.unroll.pivots import Pivot, pivotal_look
from cardwright.core.terms import Term


def unroll(compilation: Compilation) -> None:
    """A first try shows what is better taken case by case, or carried. Then it tries again."""
    core, builder, on = compilation.core, compilation.builder, compilation.settings.on
    own_slots, lessons = len(core.types), Lessons()
    block, unroller = _tried(compilation, lessons)
    choices = unroller.values.in_the_way if on("split") else ()
    pivots = _pivots(unroller, block) if on("pivot") else {}
    for better in (Lessons(choices, pivots), Lessons(choices)):
        if better.choices or better.pivots:
            with suppress(OutOfFuel):
                (block, unroller), lessons = _tried(compilation, better), better
                break
        if not pivots:
            break
    totals = unroller.values.totals.worth_carrying(block) if on("carry") else []
    if totals:
        with suppress(OutOfFuel):
            block, _ = _tried(compilation, lessons._replace(totals=totals))
    builder.rules = []
    compilation.fired("unroll")
    core.block = _without_unread(block, _slots_read(block, own_slots))


def _tried(compilation: Compilation, lessons: Lessons) -> tuple[Block, Unroller]:
    unroller = Unroller(compilation, lessons)
    rules: dict[str, Rule] = {
        "tabulate": Tabulator(compilation, waits=True),
        "factor": Factor(compilation),
        "tally": Tally(compilation),
        "carry": unroller.values.carried,
    }
    builder = compilation.builder
    builder.rules = [rule for name, rule in rules.items() if compilation.settings.on(name)]
    builder.forget()
    return unroller.routine(), unroller


def _pivots(unroller: Unroller, block: Block) -> dict[Instruction, Pivot]:
    """At most one, whose card is first given a place by an instruction that is met only once."""
    look = pivotal_look(unroller.compilation, block)
    for instruction, layouts in unroller.left_by.items() if look else ():
        for layout in layouts:
            place = look and layout.addresses.get(look.args[0])
            if look and isinstance(place, tuple):
                return {instruction: Pivot(place, look.data)} if len(layouts) == 1 else {}
    return {}


def _slots_read(block: Block, own_slots: int) -> set[int]:
    """Those that anything but an unread temporary reads."""
    waiting, values = list[Term](), defaultdict[int, list[Term]](list)
    for instruction in ins.walk(block):
        if _may_go(instruction) and instruction.slot >= own_slots:
            values[instruction.slot].append(instruction.value)
        else:
            waiting += instruction.terms()
    read, met = set(range(own_slots)), set[Term]()
    while waiting:
        term = waiting.pop()
        if term not in met:
            met.add(term)
            waiting += term.args
            if term.op in (op.VAR, op.TEMP):
                read.add(term.slot)
                waiting += values.pop(term.slot, ())
    return read


def _without_unread(block: Block, read: set[int]) -> Block:
    return [
        instruction.with_blocks(lambda inner: _without_unread(inner, read))
        for instruction in block
        if not _may_go(instruction) or instruction.slot in read
    ]


def _may_go(instruction: ins.Instruction) -> TypeGuard[ins.Let]:
    return isinstance(instruction, ins.Let) and instruction.value.total
