"""Cull: shuffled cards are sorted one class at a time.

    sort by value    becomes    move the aces to a spare pile, then the twos, ..., and put it back

Both leave the cards in the same order. Between two classes, the prover can forget every card that
has come to a place that nothing reads, so it never holds one table for each hand.
"""

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.instructions import Block, Instruction
from cardwright.core.passes.compilation import Compilation

SPARE = "the sorted cards"


def cull(compilation: Compilation) -> None:
    def changed(block: Block) -> Block:
        found = Block()
        for instruction in block:
            found += _by_class(instruction, compilation) or [instruction.with_blocks(changed)]
        return found

    compilation.core.block = changed(compilation.core.block)


def _by_class(move: Instruction, compilation: Compilation) -> Block | None:
    if not isinstance(move, ins.Move) or not move.verb.sorts_by or move.pile.op is not op.CONST:
        return None
    core, pile = compilation.core, move.pile.data
    keys = compilation.completed(core.views.named[move.verb.sorts_by])
    if keys is None or move.pooled < compilation.settings.least_grouped:
        return None
    if SPARE not in core.piles:
        core.piles.append(SPARE)
    spare, found = core.piles.index(SPARE), Block()
    for key in sorted(set(keys.values()), reverse=move.line.way == "descending"):
        view = compilation.view([keys[face] == key for face in compilation.faces])
        found.append(ins.Cull(move.origin, pile, view, spare))
    back = {pile: tuple([(spare, index) for index in range(move.pooled)]), spare: ()}
    compilation.fired("cull")
    return [*found, ins.Permute(move.origin, back)]
