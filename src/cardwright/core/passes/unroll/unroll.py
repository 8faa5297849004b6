"""The pass itself, with its second try and its tidying."""

from collections import defaultdict
from contextlib import suppress
from typing import TypeGuard

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.builder import Rule
from cardwright.core.instructions import Block
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.factor import Factor
from cardwright.core.passes.tabulate import Tabulator
from cardwright.core.passes.tally import Tally
from cardwright.core.passes.unroll.evaluator import OutOfFuel
from cardwright.core.passes.unroll.loops import Unroller
from cardwright.core.terms import Term


def unroll(compilation: Compilation) -> None:
    """If a choice kept it from knowing which cards are read, it tries again case by case."""
    core, builder, on = compilation.core, compilation.builder, compilation.settings.on
    rules: dict[str, Rule] = {
        "tabulate": Tabulator(compilation, waits=True),
        "factor": Factor(compilation),
        "tally": Tally(compilation),
    }
    builder.rules = [rule for name, rule in rules.items() if on(name)]
    builder.forget()
    own_slots, unroller = len(core.types), Unroller(compilation)
    block = unroller.routine()
    choices = unroller.values.in_the_way
    if choices and on("split"):
        with suppress(OutOfFuel):
            block = Unroller(compilation, choices).routine()
    builder.rules = []
    compilation.fired("unroll")
    core.block = _without_unread(block, _slots_read(block, own_slots))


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
