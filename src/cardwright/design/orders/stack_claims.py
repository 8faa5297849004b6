"""Which of a routine's claims a stack must keep, when other cards replace the routine's own."""

from dataclasses import replace

from cardwright.language import tree
from cardwright.language.checking.suiting import unsuited
from cardwright.language.pack import Pack, written_cards
from cardwright.language.program import Program


def with_claims_for(pack: Pack, program: Program) -> Program:
    """The routine less each claim that the wanted cards and their order take the place of."""
    kept = []
    for statement in program.block:
        replaced = isinstance(statement, tree.Claim) and (
            _writes_out_the_order(statement) or _is_about_other_cards(statement, pack)
        )
        if not replaced:
            kept.append(statement)
    return replace(program, block=kept)


def _writes_out_the_order(claim: tree.Claim) -> bool:
    """As `claim shown == AS..KS` does."""
    if not tree.is_operation(claim.condition, "=="):
        return False
    names = [node for node in tree.within([claim.condition]) if isinstance(node, tree.Name)]
    if len(names) != 1:
        return False
    return names[0].pile in (tree.STARTING, tree.SHOWN) and names[0] in claim.condition.operands


def _is_about_other_cards(claim: tree.Claim, pack: Pack) -> bool:
    named = [card for node in tree.within([claim.condition]) for card in written_cards(node) or ()]
    if named and not any(card in pack.copies for card in named):
        return True
    return any(unsuited(pack, [claim], claims=True))
