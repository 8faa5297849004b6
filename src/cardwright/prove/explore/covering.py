"""Covering: after a blind loop without bound, a few tables can stand for all that it reaches.

Each claim after the loop reads a group of places. Traced back through any number of rounds, those
make a family of groups. A table that shows nothing new on any of them leads to no new failure.
After any number of cuts of three cards, `claim red(hand[1])` has the groups {1}, {2} and {3}; once
each place has been seen with each colour, no further table need be followed.
"""

from collections.abc import Hashable
from functools import cached_property

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.effects import WHOLE, Needs, evaluated
from cardwright.core.instructions import Block
from cardwright.core.terms import Term
from cardwright.language.vocabulary.machine import Spot
from cardwright.prove.explore.frontier import Frontier
from cardwright.prove.liveness import traced_back
from cardwright.prove.state.context import Context
from cardwright.prove.state.state import State

# What one claim depends on: places, and variables that have been worked out from places.
Group = tuple[frozenset[Spot], frozenset[int]]

_MOST_GROUPS = 3000


class _TooMuchRead(Exception):
    """Something other than a claim depends on the cards, or on places that are not fixed."""


class Cover:
    def __init__(self, loop: ins.Star, context: Context) -> None:
        self._loop, self._context = loop, context
        self._shown: set[Hashable] = set()
        self._from_cards: set[int] = set()  # the variables whose values depend on the cards

    def adding(self, reached: Frontier, frontier: Frontier) -> Frontier:
        """Those of the frontier that show something new. Drops any of `reached` that did not."""
        if not self._groups:
            return frontier
        if not self._shown:
            self._context.tuning.fired["covering"] += 1
            reached.states = {s: w for s, w in reached.states.items() if self._is_new(s)}
        return frontier.part(list(filter(self._is_new, frontier.states)))

    def _is_new(self, state: State) -> bool:
        self._context.budget.check()
        if state.pools or state.tosses or state.registers.marks:
            return True
        piles, known = state.piles, len(self._shown)
        rest = (state.registers, *map(len, piles))
        for number, group in enumerate(self._groups):
            self._shown.add((number, rest, *[piles[pile][index] for pile, index in group]))
        return len(self._shown) > known

    @cached_property
    def _groups(self) -> list[frozenset[Spot]]:
        context, loop = self._context, self._loop
        block, liveness = context.core.block, context.liveness
        if loop not in block or context.watched or not context.tuning.on("covering"):
            return []
        rest = block[block.index(loop) + 1 :]
        head = liveness.head(loop, liveness.block(rest, Needs()))
        for each in ins.walk([*loop.body, *rest]):
            if isinstance(each, ins.Let) and self._depends_on_cards(each.value):
                self._from_cards.add(each.slot)
        if self._from_cards & head.slots:
            return []
        try:
            family = new = self._before(rest, set(), Needs())
            while new := self._before(loop.body, new, head) - family:
                family = family | new
                if len(family) > _MOST_GROUPS:
                    return []
        except _TooMuchRead:
            return []
        return list({places for places, _ in family})

    def _depends_on_cards(self, term: Term) -> bool:
        effects = self._context.effects
        return not (effects.is_blind(term) and effects.of(term).slots.isdisjoint(self._from_cards))

    def _before(self, block: Block, groups: set[Group], after: Needs) -> set[Group]:
        """The groups that those after a block were before it, and those of its own claims."""
        for instruction, needs in reversed(self._context.liveness.live(block, after)):
            self._context.budget.check()
            is_blind = not any(map(self._depends_on_cards, instruction.terms()))
            match instruction:
                case ins.Assert(_, condition):
                    groups = groups | set(map(self._read_by, _conjuncts(condition)))
                case ins.Let(_, slot, value) if not is_blind and value.total:
                    places, slots = self._read_by(value)
                    reading = {group for group in groups if slot in group[1]}
                    widened = {(g | places, s - {slot} | slots) for g, s in reading}
                    groups = groups - reading | widened
                case ins.Move(ways=[_, *_] as ways) if is_blind:
                    groups = {
                        (frozenset(traced_back(g, way)), s) for g, s in groups for way in ways
                    }
                case ins.Permute(origins=way):
                    groups = {(frozenset(traced_back(g, way)), s) for g, s in groups}
                case ins.Branch(_, _, yes, no) if is_blind:
                    groups = self._before(yes, groups, needs) | self._before(no, groups, needs)
                case ins.Let() | ins.Choose() if is_blind:
                    pass
                case _:
                    raise _TooMuchRead
        return groups

    def _read_by(self, term: Term) -> Group:
        """The term may read only numbers, and the faces and facings of cards in fixed places."""
        needs = self._context.effects.of(term)
        parts = evaluated([term])
        anywhere = any(part.op.reads.places or part.op is op.IN_PILE for part in parts)
        whole = any(index == WHOLE or index < 0 for _, index in needs.places)
        unsure = any(part.op in (op.INDEX, op.SLICE) and not part.total for part in parts)
        if anywhere or whole or unsure or needs.slots & self._context.card_slots:
            raise _TooMuchRead
        return needs.places, needs.slots & self._from_cards


def _conjuncts(term: Term, negated: bool = False) -> list[Term]:
    """A claim that cannot fail in any other way holds just when each of these has its due value."""
    if term.op is op.NOT:
        return _conjuncts(term.args[0], not negated)
    row, summary = (op.OR, "some") if negated else (op.AND, "all")
    if term.total and (term.op is row or (term.op is op.FOLD and term.data.name == summary)):
        return [conjunct for part in term.args for conjunct in _conjuncts(part, negated)]
    return [term]
