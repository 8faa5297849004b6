"""Renew: a shuffle of all the cards owes nothing to what came before it.

    claim poker(hand[1..5]) != "pair"; shuffle    is proved as if a new pack were shuffled

A pile that holds every card holds just those that the routine started with. So it can be laid out
afresh, and nothing that was seen of it need be remembered until then. That is sound unless the
cards differ from new ones: some line reads how they lie, or a variable follows one of them.
"""

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.effects import Effects
from cardwright.core.instructions import Block, Instruction
from cardwright.core.passes.compilation import Compilation


def renew(compilation: Compilation) -> None:
    core = compilation.core
    if not core.pack.cards or core.pack.added:
        return
    shuffles = [each for each in ins.walk(core.block) if _shuffles(each, len(core.pack.cards))]
    later = set(shuffles[1:] if shuffles and shuffles[0] in core.block else shuffles)
    if not later or not _cards_are_as_new(compilation):
        return

    def within(block: Block) -> Block:
        found = Block()
        for each in block:
            if each in later:
                assert isinstance(each, ins.Move)
                compilation.fired("renew")
                found.append(ins.Renew(each.origin, each.pile.data))
            found.append(each.with_blocks(within))
        return found

    core.block = within(core.block)


def _shuffles(move: Instruction, cards: int) -> bool:
    if not isinstance(move, ins.Move) or move.verb.choice != "shuffle":
        return False
    return move.pile.op is op.CONST and move.pooled == cards


def _cards_are_as_new(compilation: Compilation) -> bool:
    core = compilation.core
    needs = Effects(core).within(core.block)
    follows = any(
        slot >= len(core.types) or core.types[slot].may_hold_cards for slot in needs.slots
    )
    goes_through = any(
        isinstance(each, ins.For) and each.items.type.may_hold_cards
        for each in ins.walk(core.block)
    )
    return not (needs.facing or follows or goes_through)
