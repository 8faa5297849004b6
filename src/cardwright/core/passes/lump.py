"""Lump: the last look of a run need only decide its own answer, and not the cards that give it.

    deal 5 to board; claim beats([AD, AC] + board, [KH, KS] + board)    has two outcomes

If all that follows reads only numbers and the sizes of piles, then runs with the same answer have
the same future. So one state can stand for them all, with their weights added up. This marks such a
look. It is done for a showdown, whose answers `poker_census.py` can count. Later looks that
cannot fail are taken before it, if no card moves in between.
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
            line = block[index]
            if isinstance(line, ins.Let) and line.value.op is op.SHOWDOWN:
                early, late = self._parted(line, block[index + 1 :])
                if not all(map(self._is_blind, late)):
                    break
                return [*block[:index], *early, self._as_the_last(line), *late]
            if isinstance(line, ins.Branch) and not self._is_blind(line):
                if not all(map(self._is_blind, block[index + 1 :])):
                    break
                return [*block[:index], line.with_blocks(self.marked), *block[index + 1 :]]
        return block

    def _parted(self, showdown: ins.Let, after: Block) -> tuple[Block, Block]:
        """The lines that can as well come before it, and the others."""
        early, late = Block(), Block()
        sets, reads = {showdown.slot}, set(self._effects.own(showdown).slots)
        for index, line in enumerate(after):
            if not isinstance(line, ins.Let | ins.Assert | ins.Assume | ins.Record):
                return early, late + after[index:]
            slots = self._effects.own(line).slots
            is_free = sets.isdisjoint(slots) and (sets | reads).isdisjoint(line.sets())
            if isinstance(line, ins.Let) and line.value.total and is_free:
                early.append(line)
            else:
                late.append(line)
                sets.update(line.sets())
                reads.update(slots)
        return early, late

    def _is_blind(self, instruction: Instruction) -> bool:
        return self._effects.sees_no_card(self._effects.within([instruction]))

    def _as_the_last(self, showdown: ins.Let) -> ins.Let:
        self._compilation.fired("lump")
        look, data = showdown.value, copy(showdown.value.data)
        data.is_last = True
        return replace(showdown, value=Term(look.op, look.args, look.type, data).standing_for(look))
