"""A kept list remembers its cards and not their facing.

After `let was = hand; flip any`, `seen(was)` could mean how they lay or how they lie. It is a
mistake if any card may have turned since the list was kept.
"""

from typing import NamedTuple

from cardwright.errors import Message, quoted
from cardwright.language import tree, types
from cardwright.language.checking.flow import Facts, Flow, Place
from cardwright.language.checking.names import Names
from cardwright.language.source import Mistake, Source
from cardwright.language.vocabulary.functions import FUNCTIONS
from cardwright.language.vocabulary.verbs import VERBS
from cardwright.support.budget import Budget


class Kept(NamedTuple):
    """A variable that holds a kept list, or a card that was read from a stale one."""

    slot: int | None
    source: tree.Expression
    stale: bool = False
    # Cards picked out by a filter or by name are asked about as they lie now, like a single card.
    picked_out: bool = False


Stale = dict[int | None, Kept]


class KeptFacing(Flow):
    def __init__(self, source: Source, names: Names, budget: Budget) -> None:
        super().__init__(names, budget)
        self._source = source

    def step(self, statement: tree.Statement, facts: Facts, place: Place) -> Facts:
        kept = [fact for fact in facts if isinstance(fact, Kept)]
        stale = {each.slot: each for each in kept if each.stale}
        for expression in statement.expressions():
            self._check(expression, stale)
        if isinstance(statement, tree.Move) and (statement.face_up or VERBS[statement.word].turns):
            return frozenset(each._replace(stale=True) for each in kept)
        for variable, value in tree.bindings(statement):
            kept = [each for each in kept if each.slot != variable.slot]
            origin = _origin(value, stale)
            if origin:
                kept.append(origin._replace(slot=variable.slot))
            elif self._keeps_a_list(statement, variable, value):
                kept.append(Kept(variable.slot, value, picked_out=_picks_out(value)))
        return frozenset(kept)

    def _keeps_a_list(
        self, statement: tree.Statement, variable: tree.Name, value: tree.Expression
    ) -> bool:
        whole = isinstance(statement, tree.Let | tree.Call)
        kept = value.type if whole else value.type.item
        is_a_pile = not isinstance(statement, tree.Let) and self.names.piles_meant(variable)
        return kept.is_list and kept.innermost == types.CARD and not is_a_pile

    def _check(self, node: tree.Expression, stale: Stale, compared: bool = False) -> None:
        """`compared` is for a side of `==` whose other side asks about facing too."""
        if not stale:
            return
        row = FUNCTIONS.get(node.name) if isinstance(node, tree.Operation) else None
        if row and row.reads.facing:
            (cards,) = node.parts()
            origin = _origin(cards, stale)
            if origin and (compared or row.name == "seen" or not origin.picked_out):
                self._complain(node, row.name, origin)
        inner = _inside(node, stale)
        for part in node.parts():
            self._check(part, inner, compared or _compares_facings(node))

    def _complain(self, node: tree.Expression, function: str, origin: Kept) -> None:
        cards = self._source.text(origin.source.span)
        word, _, way = function.partition(" ")
        if word in ("up", "down"):
            facing = f"[{word}(card) for card in {cards}]"
        else:
            facing = f"count({cards}, {way})" if way else f"seen({cards})"
        template = (
            "the cards kept on line {line} may have turned since, and their facing is not kept"
        )
        problem = Message("facing-not-kept", template, line=origin.source.span.line)
        hint = (
            f"for how they lay then, keep {quoted(facing)} there with `let`; "
            "for how they lie now, ask the pile that holds them, or pick them out with a filter"
        )
        self.mistakes.add(Mistake.at(node.span, problem, hint))


def _compares_facings(node: tree.Expression) -> bool:
    def asks(side: tree.Expression) -> bool:
        names = (part.name for part in tree.within([side]) if isinstance(part, tree.Operation))
        return any(name in FUNCTIONS and FUNCTIONS[name].reads.facing for name in names)

    return tree.is_operation(node, "==", "!=") and all(map(asks, node.operands))


def _inside(node: tree.Expression, stale: Stale) -> Stale:
    """With the variables that an expression sets for its own body."""
    pairs: list[tuple[tree.Name, tree.Expression]] = []
    if isinstance(node, tree.Each):
        pairs = [(node.variable, node.items)]
    elif isinstance(node, tree.Use):
        pairs = list(zip(node.parameters, node.arguments, strict=False))
    origins = {variable.slot: _origin(value, stale) for variable, value in pairs}
    return stale | {slot: origin for slot, origin in origins.items() if origin}


def _origin(node: tree.Expression, stale: Stale) -> Kept | None:
    """The stale list that an expression's cards come from, if any do."""
    if not stale or not node.type.may_hold_cards:
        return None
    match node:
        case tree.Name():
            return stale.get(node.slot)
        case tree.Each(name="filter"):
            return _origin(node.items, stale)
        case tree.Each(body=body) | tree.Use(body=tree.Expression() as body):
            return _origin(body, _inside(node, stale))
        case tree.Operation(name="above" | "below"):
            return None
    return next(filter(None, (_origin(part, stale) for part in node.parts())), None)


def _picks_out(node: tree.Expression) -> bool:
    if tree.is_operation(node, "list"):
        return all(
            isinstance(item, tree.Name) and item.type == types.CARD for item in node.operands
        )
    return any(isinstance(n, tree.Each) and n.name == "filter" for n in tree.within([node]))
