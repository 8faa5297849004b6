"""Lump: the last look of a run need only decide its own answer, and not the cards that give it.

    deal 5 to board; claim beats([AD, AC] + board, [KH, KS] + board)    has two outcomes

If all that follows reads only numbers and the sizes of piles, then runs with the same answer have
the same future. So one state can stand for them all, with their weights added up. This marks such a
look. It is done for a showdown, whose answers `poker_census.py` can count.
"""

from copy import copy
from dataclasses import replace

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.effects import Effects
from cardwright.core.instructions import Block, Instruction
from cardwright.core.passes.compilation import Compilation
from cardwright.core.terms import Term


def lump(compilation: Compilation) -> None:
    if compilation.poker_questions:
        compilation.core.block = _Lumper(compilation).marked(compilation.core.block)


class _Lumper:
    def __init__(self, compilation: Compilation) -> None:
        self._compilation, self._effects = compilation, Effects(compilation.core)

    def marked(self, block: Block) -> Block:
        """Given a block after which nothing depends on a card."""
        for index in reversed(range(len(block))):
            last = block[index]
            if not self._is_blind(last):
                return [*block[:index], self._as_the_last(last), *block[index + 1 :]]
        return block

    def _is_blind(self, instruction: Instruction) -> bool:
        return self._effects.sees_no_card(self._effects.within([instruction]))

    def _as_the_last(self, last: Instruction) -> Instruction:
        if isinstance(last, ins.Branch):
            return last.with_blocks(self.marked)
        if not isinstance(last, ins.Let) or last.value.op is not op.SHOWDOWN:
            return last
        self._compilation.fired("lump")
        look, data = last.value, copy(last.value.data)
        data.is_last = True
        return replace(last, value=Term(look.op, look.args, look.type, data))
