"""An `assume` that a blank can sway would let a design drop the runs in which it fails.

This is taint analysis. A fact names something that may depend on how the blanks are filled: a
variable's slot, the `Size` or the `Order` of a pile, or the faces of a stack.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from cardwright.errors import Message
from cardwright.language import tree, types
from cardwright.language.checking.flow import Facts, Flow, Place
from cardwright.language.pack import written_cards
from cardwright.language.source import Mistake
from cardwright.language.vocabulary.functions import EVERY_FUNCTION, NOTHING
from cardwright.language.vocabulary.verbs import VERBS, piles_in

_FACES = "faces"


@dataclass(frozen=True)
class Size:
    pile: int


@dataclass(frozen=True)
class Order:
    """Which cards a pile holds, where, and which way up."""

    pile: int


class Swaying(Flow):
    """A place is marked where a blank decides whether it is reached, or which pile is current."""

    def marks(self, statement: tree.Statement, facts: Facts) -> bool:
        return isinstance(statement, tree.DecideMoves) or self._reads(statement, facts)

    def step(self, statement: tree.Statement, facts: Facts, place: Place) -> Facts:
        swayed = place.marked or self._reads(statement, facts)
        match statement:
            case tree.Assume() if swayed:
                problem = Message(
                    "swayed-assume",
                    "a blank can sway this `assume`, so a design could drop the runs it loses",
                )
                hint = "to narrow a choice, end it with `where`; for what must hold, write `claim`"
                self.mistakes.add(Mistake.at(statement.span, problem, hint))
            case tree.DecideOrder():
                return facts | {_FACES}
            case tree.Start() if swayed:
                return facts | {Size(tree.STARTING), Order(tree.STARTING), _FACES}
            case tree.Move():
                return facts | self._moved(statement, facts, place, swayed)
        slots = {variable.slot for variable, _ in tree.bindings(statement)}
        if swayed or isinstance(statement, tree.DecideValue):
            return facts | slots
        return facts - slots

    def _moved(self, move: tree.Move, facts: Facts, place: Place, swayed: bool) -> Facts:
        verb = VERBS[move.word]
        named = [frozenset(self.names.piles_meant(name)) for name in move.piles]
        sources, targets = (piles_in(role, place.current, named) for role in verb.carries)
        if verb.reads.places:
            sources = targets = frozenset(range(len(self.names.piles)))
        piles = sources | targets
        swayed |= _FACES in facts and verb.reads != NOTHING
        if swayed or facts & set(map(Size, sources)):
            sizes = map(Size, piles) if move.piles or sources != targets else []
            return frozenset([*sizes, *map(Order, piles)])
        return frozenset(map(Order, piles) if facts & set(map(Order, sources)) else [])

    def _reads(self, statement: tree.Statement, facts: Facts) -> bool:
        """Whether the statement's own line reads anything that is swayed."""
        names: Iterable[tree.PileRef] = []
        if isinstance(statement, tree.Move | tree.With):
            names = statement.piles if isinstance(statement, tree.Move) else [statement.pile]
        if any(name.slot in facts for name in names):
            return True
        return any(self._is_swayed(each, facts) for each in statement.expressions())

    def _is_swayed(self, node: tree.Expression, facts: Facts, only_size: bool = False) -> bool:
        if isinstance(node, tree.Name | tree.InRow):
            read = Size if only_size else Order
            if node.slot in facts or facts & set(map(read, self.names.piles_meant(node))):
                return True
        row = EVERY_FUNCTION.get(node.name) if isinstance(node, tree.Operation) else None
        if row and (row.reads.places or row.reads.facing or row.reads.others):
            of_a_pile = row.takes == (types.CARDS,) and all(
                map(self.names.piles_meant, node.parts())
            )
            if not of_a_pile and any(isinstance(fact, Order) for fact in facts):
                return True
        if _FACES in facts and _looks_at_a_face(node):
            return True
        only_size = tree.is_operation(node, "size")
        return any(self._is_swayed(part, facts, only_size) for part in node.parts())


def _looks_at_a_face(node: tree.Expression) -> bool:
    if written_cards(node):
        return True
    if isinstance(node, tree.Operation) and node.name in EVERY_FUNCTION:
        return bool(EVERY_FUNCTION[node.name].reads.faces or EVERY_FUNCTION[node.name].reads.others)
    compares = tree.is_operation(node, "==", "!=", "in", "look up", "..") or (
        isinstance(node, tree.Each) and node.name == "distinct"
    )
    return compares and any(part.type.may_hold_cards for part in node.parts())
