"""Cards that are moved to the pile that they came from: `deal 5 to hand` deals no hand."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from cardwright.errors import Message
from cardwright.language import tree
from cardwright.language.checking.names import Names
from cardwright.language.source import Mistake, Source
from cardwright.language.vocabulary.verbs import VERBS
from cardwright.support.budget import Budget

_MOST_CONTEXTS = 20_000
_ORDERLESS = ("count", "size", "shape", "poker", "beats", "in", "options")


class _Context(NamedTuple):
    """Piles go by keys that are equal only if the piles are sure to be the same."""

    current: Hashable
    stands_for: frozenset[tuple[int | None, Hashable]] = frozenset()  # by slot
    looped: frozenset[int | None] = frozenset()  # those of the slots that a `for` sets


def _taken_whole(block: tree.Block) -> Iterator[str]:
    """The piles that a claim or a measure counts or searches, whatever their order."""
    for statement in tree.statements(block):
        if isinstance(statement, tree.Judgement | tree.Measure):
            for node in tree.within(statement.expressions()):
                if isinstance(node, tree.Operation) and node.name.split()[0] in _ORDERLESS:
                    yield from (each.name for each in node.operands if isinstance(each, tree.Name))


class SamePile:
    def __init__(self, source: Source, names: Names, budget: Budget) -> None:
        self._source, self._names, self._budget = source, names, budget
        self._met: set[tuple[tree.Statement, _Context]] = set()

    def mistakes(self, block: tree.Block) -> set[Mistake]:
        self._taken_whole = set(_taken_whole(block))
        return set(self._block(block, _Context(self._names.piles[tree.STARTING])))

    def _block(self, block: tree.Block, context: _Context) -> Iterator[Mistake]:
        for statement in block:
            if (statement, context) not in self._met and len(self._met) < _MOST_CONTEXTS:
                self._budget.check()
                self._met.add((statement, context))
                yield from self._statement(statement, context)

    def _statement(self, statement: tree.Statement, context: _Context) -> Iterator[Mistake]:
        match statement:
            case tree.Move():
                yield from self._move(statement, context)
            case tree.With():
                inner = context._replace(current=self._key(statement.pile, context))
                yield from self._block(statement.body, inner)
            case tree.Call(define=tree.Define() as define):
                given = zip(define.parameters, statement.arguments, strict=True)
                known = frozenset((each.slot, self._key(pile, context)) for each, pile in given)
                yield from self._block(define.body, _Context(context.current, known))
            case tree.For(variable=variable) if tree.offered_piles(statement.items):
                for pile in statement.items.parts():
                    known = context.stands_for | {(variable.slot, self._key(pile, context))}
                    inner = _Context(context.current, known, context.looped | {variable.slot})
                    yield from self._block(statement.body, inner)
            case tree.If():  # a test may pass over the round in which the two are the same
                known = frozenset(p for p in context.stands_for if p[0] not in context.looped)
                inner = _Context(object() if context.looped else context.current, known)
                for block in statement.blocks():
                    yield from self._block(block, inner)
            case tree.Define():
                pass
            case _:
                for block in statement.blocks():
                    yield from self._block(block, context)

    def _key(self, pile: tree.Expression, context: _Context) -> Hashable:
        if isinstance(pile, tree.InRow):
            number = tree.written_number(pile.index)
            return pile if number is None else (pile.name, number)
        if not isinstance(pile, tree.Name):
            return pile
        return (
            pile.name if pile.slot is None else dict(context.stands_for).get(pile.slot, pile.slot)
        )

    def _move(self, move: tree.Move, context: _Context) -> Iterator[Mistake]:
        keys, carries = [self._key(pile, context) for pile in move.piles], VERBS[move.word].carries
        if carries == ("first", "second") and keys[0] == keys[1]:
            problem = Message("pile-on-itself", "this puts a pile on itself")
            yield Mistake.at(move.span, problem, "name two different piles")
        # Pulling a card to the top of its own pile is sound, unless the pile is then taken for it.
        to_the_top = move.word.startswith("pull") and context.current not in self._taken_whole
        if carries == ("current", "named") and context.current in keys and not to_the_top:
            yield self._back_to_its_own(move, move.piles[keys.index(context.current)])

    def _back_to_its_own(self, move: tree.Move, pile: tree.PileRef) -> Mistake:
        other = "mine"
        while other in self._names.piles or other in self._names.variables:
            other += "_"
        line, start, end = move.span
        text, name = self._source.lines[line - 1], self._source.text(pile.span)
        corrected = text[start : pile.span.start] + other + text[pile.span.end : end]
        template = "these cards would go to the pile that they came from, {pile:quoted}"
        problem = Message("back-to-its-own-pile", template, pile=name)
        hint = (
            f"write `{corrected}`, and ask about `{other}`; "
            f"to lay them back on top, follow that with `put {other} on {name}`"
        )
        return Mistake.at(pile.span, problem, hint)
