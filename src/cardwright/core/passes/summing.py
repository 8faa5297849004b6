"""Two ways to add up what a run earns, where the plain table of a measure is out of reach.

`Mean` uses the linearity of expectation. At each earning a run *forks*: it goes on as it was, and
a copy goes on with its weight multiplied by one part. A copy earns nothing more. So the weight of
all the copies that end well is the mean, times the chance of ending well. Only a copy looks at the
cards of its part, so a sum over a whole deck costs no more than its parts do one by one.

`Capped` adds the parts to one total, which stops at a cap. If a loop only ever adds to it, each
value below the cap keeps its exact chance, and there are finitely many states.
"""

from collections.abc import Callable, Iterator
from functools import partial
from math import gcd

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.instructions import Block, Instruction
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.earnings import Earning, NoSum, with_earnings
from cardwright.core.passes.linear import Parts, bounds_of, summed
from cardwright.core.passes.symbols import Label
from cardwright.core.terms import Unknown
from cardwright.language.types import NUMBER

Loops = tuple[Instruction, ...]  # those around an instruction

_FAR = 10**6


class Mean:
    """A pass. With `only_by_luck`, some part is earned in an open loop, and measured after it."""

    def __init__(self, only_by_luck: bool = False) -> None:
        self._only_by_luck = only_by_luck

    def __call__(self, compilation: Compilation) -> None:
        self._builder, block = compilation.builder, with_earnings(compilation)
        if self._only_by_luck:
            is_worth_it = any(_may_be_open(loop) for _, loops in _earnings(block) for loop in loops)
            inside = ins.walk([each for each in ins.walk(block) if _may_be_open(each)])
            is_worth_it &= not any(isinstance(each, ins.Record) for each in inside)
        else:
            is_worth_it = self._most_parts(block) > 1
        if not is_worth_it:
            raise NoSum
        compilation.core.block = _lowered(block, self._forking)

    def _most_parts(self, block: Block) -> int:
        """That one run may earn, with a loop taken to go round twice."""
        most = 0
        for each in block:
            if isinstance(each, Earning):
                most += max(1, len(each.parts.keys() - {self._builder.one}))
            elif each.blocks():
                rounds = 1 if isinstance(each, ins.Branch) else 2
                most += rounds * max(map(self._most_parts, each.blocks()))
        return most

    def _forking(self, instruction: Instruction, label: Label, loops: Loops) -> Block:
        if not isinstance(instruction, Earning):
            return [instruction]
        builder, origin, parts = self._builder, instruction.origin, [*instruction.parts.items()]
        which = builder.temp(NUMBER, Unknown((0, len(parts))))

        def among(first: int, last: int) -> Block:
            if first == last:
                return [ins.Earn(origin, *parts[first - 1])] if first else []
            middle = (first + last) // 2 if first else 0
            test = builder.make(op.AT_MOST, which, builder.const(middle))
            return [ins.Branch(origin, test, among(first, middle), among(middle + 1, last)), label]

        return [ins.Fork(origin, which.slot, len(parts)), *among(0, len(parts))]


class Capped:
    """A pass, with room for so many rows. The measure times `way` is `offset` plus the total.

    From `limit` on, that stands for any more.
    """

    offset = cap = limit = 0

    def __init__(self, rows: int, way: int) -> None:
        self._rows, self.way = rows, way

    def __call__(self, compilation: Compilation) -> None:
        self._builder, block = compilation.builder, with_earnings(compilation)
        for each in block:
            if isinstance(each, Earning) and _is_before_the_measure(each, block):
                self.offset += each.parts.pop(self._builder.one, 0) * self.way
        factors = [n for parts, loops in _earnings(block) if loops for n in parts.values()]
        self.cap = self._rows * (gcd(*factors) or 1)
        self.limit = self.offset + self.cap
        for parts, loops in _earnings(block):
            least, _ = bounds_of(self._turned(parts))
            if least < (0 if loops else -_FAR):
                raise NoSum
            self.cap -= min(0, least)
        compilation.core.block = _lowered(block, self._adding)

    def _turned(self, parts: Parts) -> Parts:
        return {part: factor * self.way for part, factor in parts.items()}

    def _adding(self, instruction: Instruction, label: Label, loops: Loops) -> Block:
        if not isinstance(instruction, Earning):
            return [instruction]
        more = summed(self._builder, self._turned(instruction.parts))
        return [ins.Accrue(instruction.origin, more, self.cap if loops else None)]


def _is_before_the_measure(instruction: Instruction, block: Block) -> bool:
    earlier = ins.walk(block[: block.index(instruction)])
    return not any(isinstance(each, ins.Record) for each in earlier)


def _may_be_open(loop: Instruction) -> bool:
    return isinstance(loop, ins.While) and any(ins.sites_of(each) for each in ins.walk(loop.body))


def _earnings(block: Block, loops: Loops = ()) -> Iterator[tuple[Parts, Loops]]:
    for instruction in block:
        if isinstance(instruction, Earning):
            yield instruction.parts, loops
        for inner in instruction.blocks():
            yield from _earnings(inner, _inside(instruction, loops))


def _inside(instruction: Instruction, loops: Loops) -> Loops:
    return loops if isinstance(instruction, ins.Branch) else (*loops, instruction)


def _lowered(block: Block, lower: Callable[[Instruction, Label, Loops], Block]) -> Block:
    """`lower` is given each instruction with no block, and the last label on the way to it."""

    def within(block: Block, label: Label, loops: Loops) -> Block:
        found = Block()
        for each in block:
            label = each if isinstance(each, Label) else label
            if not any(each.blocks()):
                found += lower(each, label, loops)
                continue
            head = each.head if isinstance(each, ins.While) else []
            inner = next((line for line in head[::-1] if isinstance(line, Label)), label)
            change = partial(within, label=inner, loops=_inside(each, loops))
            found.append(each.with_blocks(change))
        return found

    assert isinstance(block[0], Label)
    return within(block, block[0], ())
