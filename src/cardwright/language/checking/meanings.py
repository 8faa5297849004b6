"""Some forms mean one thing for a number, and another for a card, a pile or a list."""

from typing import Literal

from cardwright.language import tree, types
from cardwright.language.checking.names import Names
from cardwright.language.vocabulary.functions import HOLDS, IS_A, PILE_NAME, POKER_PLACE
from cardwright.language.vocabulary.verbs import VERBS

ORDERINGS = ("<", "<=", ">", ">=")


def asks_for_a_word(wanted: types.Type, holder: types.Type) -> bool:
    """Whether an `in` is like `"land" in hand`."""
    return wanted.is_text and holder.is_list and holder.item.is_card


def meaning(move: tree.Move, names: Names) -> Literal["pile", "card", "word"] | None:
    """What a move is given in place of a number, going by the types that are known so far."""
    verb, given = VERBS[move.word], [amount.type for amount in move.amounts]
    if verb.whole and given == [types.CARDS]:
        (amount,) = move.amounts
        if isinstance(amount, tree.InRow) or names.piles_meant(amount):
            return "pile"
    if f"{move.word}-word" in VERBS and given[0].is_text:
        return "word"
    row = VERBS.get(f"{move.word}-card")
    if row:
        several = "..." in row.slots[0]
        if all((each.innermost if several else each).is_card for each in given):
            return "card"
    return None


def settle(block: tree.Block, names: Names) -> None:
    """Once the types are known, rewrite each such form as the one thing that it means."""
    for at, statement in enumerate(block):
        vars(statement).update(tree.with_parts(statement, _settled))
        for inner in statement.blocks():
            settle(inner, names)
        if not isinstance(statement, tree.Move):
            continue
        meant = meaning(statement, names)
        if meant in ("card", "word"):
            statement.verb += f"-{meant}"
        elif meant and isinstance(statement.amounts[0], tree.Name | tree.InRow):
            pile = statement.amounts[0]
            statement.amounts = [tree.Amount(pile.span, "all", type=types.NUMBER)]
            block[at] = tree.OnPile(statement.span, [statement], pile)


def _settled(node: tree.Expression) -> tree.Expression:
    vars(node).update(tree.with_parts(node, _settled))
    if tree.is_operation(node, "name") and node.operands[0].type == types.CARDS:
        node.name = PILE_NAME
    if tree.is_operation(node, "is") and node.operands[1].type.is_text:
        node.name = IS_A
    if tree.is_operation(node, "in") and asks_for_a_word(*(each.type for each in node.operands)):
        node.name, node.operands = HOLDS, node.operands[::-1]
    if tree.is_operation(node, *ORDERINGS) and any(e.type.is_text for e in node.operands):
        node.operands = [
            tree.Operation(side.span, POKER_PLACE, [side], type=types.NUMBER)
            for side in node.operands
        ]
    if isinstance(node, tree.Arithmetic) and node.type.is_list:
        return tree.Operation(node.span, "join", node.operands, type=node.type)
    return node
