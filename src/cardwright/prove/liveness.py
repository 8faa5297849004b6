"""Liveness: what the rest of a routine can still read. Everything else may be forgotten.

It is the usual backward analysis, extended from variables to cards. What is needed before an
instruction is what is needed after it, less what it sets, plus what the effect analysis says that
it reads. A move carries the needed places back to where their cards came from. So with three cards,

    cut 1; claim red(hand[1])

needs the colour of the first card after the cut, and so that of the second before it. The other
two cards are blanked, and tables that differ only in them become one.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import partial
from itertools import product

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.effects import (
    WHOLE,
    Effects,
    Needs,
    laid_on_top,
    of_piles,
    piles_changed,
    sources_and_targets,
    turns_cards,
)
from cardwright.core.instructions import Block, Core, Instruction, Origins
from cardwright.language.vocabulary.functions import NOTHING
from cardwright.language.vocabulary.machine import Site, Spot
from cardwright.support.budget import Budget

MANY_CHOICES = 3

Live = list[tuple[Instruction, Needs]]  # each with what is needed after it


class Liveness:
    """The outcome of a choice at any of the `watched` sites is looked at."""

    def __init__(self, core: Core, watched: Collection[Site], budget: Budget) -> None:
        self._core, self._watched, self._budget = core, watched, budget
        self.effects = Effects(core)
        self._before: dict[tuple[Instruction, Needs], Needs] = {}
        self._heads: dict[tuple[Instruction, Needs], Needs] = {}
        self._own: dict[Instruction, Needs] = {}
        self._everything: Needs | None = None

    def live(self, block: Block, after: Needs) -> Live:
        """The instructions that matter."""
        found = []
        for instruction in reversed(block):
            if not self._is_dead(instruction, after):
                found.append((instruction, after))
                after = self.before(instruction, after)
        return found[::-1]

    def pruned(self, block: Block, after: Needs) -> Block:
        """A block with no loop, less all that does not matter at any depth."""
        return [
            instruction.with_blocks(partial(self.pruned, after=needs))
            for instruction, needs in self.live(block, after)
        ]

    def block(self, block: Block, after: Needs) -> Needs:
        for instruction in reversed(block):
            after = self.before(instruction, after)
        return after

    def before(self, instruction: Instruction, after: Needs) -> Needs:
        if self._is_dead(instruction, after):
            return after
        needs = self._before.get((instruction, after))
        if needs is None:
            self._budget.check()
            needs = self._through(instruction, after)
            if ins.sites_of(instruction) and needs.choices < MANY_CHOICES:
                needs = needs._replace(choices=needs.choices + 1)
            if not isinstance(instruction, ins.While):
                needs |= self.own(instruction)
            self._before[instruction, after] = needs
        return needs

    def own(self, instruction: Instruction) -> Needs:
        if instruction not in self._own:
            needs = self.effects.own(instruction)
            is_watched = any(site in self._watched for site in ins.sites_of(instruction))
            chooses = isinstance(instruction, ins.Choose)
            if chooses and is_watched and instruction.terms()[0].type.may_hold_cards:
                needs |= Needs(views=frozenset([self._core.views.whole]))
            self._own[instruction] = needs
        return self._own[instruction]

    def head(self, loop: ins.For | ins.While | ins.Star, after: Needs) -> Needs:
        """What is needed each time a loop comes round."""
        if (loop, after) not in self._heads:
            head, wider = None, Needs() if isinstance(loop, ins.While) else after
            while wider != head:
                head = wider
                if isinstance(loop, ins.While):
                    wider = head | self.block(loop.head, self.test(loop, head, after))
                else:
                    wider = head | self.block(loop.body, head).without(loop.sets())
            self._heads[loop, after] = wider
        return self._heads[loop, after]

    def test(self, loop: ins.While, head: Needs, after: Needs) -> Needs:
        """What is needed just before a loop's condition is tested."""
        return after | self.own(loop) | self.block(loop.body, head)

    def _is_dead(self, instruction: Instruction, after: Needs) -> bool:
        match instruction:
            case ins.Let(_, slot, value):
                return value.total and slot not in after.slots
            case ins.Permute() | ins.Cull():
                turns = after.facing and turns_cards(instruction)
                return not turns and after.sized.isdisjoint(piles_changed(instruction))
            case ins.FlipWhere():
                return not after.facing
            case ins.Branch(_, condition, yes, no):
                return condition.total and all(self._is_dead(each, after) for each in no + yes)
        return False

    def _through(self, instruction: Instruction, after: Needs) -> Needs:
        match instruction:
            case ins.Move():
                return self._move(instruction, after)
            case ins.Permute(origins=origins, orderless=orderless):
                piles = frozenset(origins)
                needs = Needs(sized=piles, ordered=frozenset() if orderless else piles)
                needs |= after.ordering(piles)
                return _traced(needs, [origins]) if after.reads(piles) else needs
            case ins.Cull(source=source):  # the target's places count from its top
                return after.ordering(piles_changed(instruction)) | of_piles([source])
            case ins.Renew():
                return Needs(after.slots, sized=after.sized, choices=after.choices)
            case ins.Branch(_, _, yes, no):
                return self.block(yes, after) | self.block(no, after)
            case ins.For() | ins.While() | ins.Star():
                return self.head(instruction, after)
            case ins.Call(procedure=procedure):
                if procedure.recursive:
                    return self._all_that_is_read()
                inside = self.block(procedure.body, after.without(procedure.slots))
                return inside.without(procedure.slots) | Needs(after.slots & {*procedure.slots})
        return after.without(instruction.sets())

    def _all_that_is_read(self) -> Needs:
        if self._everything is None:
            needs = of_piles(range(len(self._core.piles)))._replace(choices=MANY_CHOICES)
            for instruction in ins.walk(self._core.block):
                needs |= self.own(instruction)
            self._everything = needs
        return self._everything

    def _move(self, move: ins.Move, after: Needs) -> Needs:
        """A pile's cards are needed if they may end up in a pile that is read."""
        sources, targets = sources_and_targets(move)
        laid = laid_on_top(move)
        after = after.ordering((sources | targets).difference(laid))
        is_read = after.reads(sources | targets)
        if laid and not move.ways:
            after = after._replace(places=_lifted(after.places, laid))
        after = after._replace(tops=_lifted(after.tops, laid))
        if move.verb.reads != NOTHING and not move.orderless:
            return after | of_piles(sources | targets)
        needs = after | Needs(sized=sources)
        if move.verb.choice == "shuffle":
            if move.pile.op is op.CONST:
                needs = needs._replace(ordered=needs.ordered - sources)
        elif not move.orderless:
            needs |= Needs(ordered=sources)
        if not is_read:
            return needs
        if move.ways:
            return _traced(needs, move.ways)
        # Cards that join a pile push the others away from its top or its bottom.
        nearer = set[int]()
        for pile, index in after.places:
            if pile in targets and index != WHOLE and (index < 0 or pile not in laid):
                nearer.update(range(index) if index >= 0 else range(index, 0))
        pushed = frozenset(product(targets & after.sized, nearer))
        return needs | of_piles(sources, bag=True) | Needs(places=pushed)


def _lifted(places: frozenset[Spot], laid: Counter[int]) -> frozenset[Spot]:
    """The same places, before so many cards were laid on each pile."""
    return frozenset(
        [
            (pile, index - laid[pile] if 0 <= index < WHOLE else index)
            for pile, index in places
            if not 0 <= index < laid[pile]
        ]
    )


def _traced(needs: Needs, ways: list[Origins]) -> Needs:
    """With each place carried back to wherever its card may have been."""
    places = set[Spot]().union(*[traced_back(needs.places, way) for way in ways])
    sizes = Counter([pile for cards in ways[0].values() for pile, _ in cards])
    read = Counter([pile for pile, _ in places])
    full = {pile for pile in sizes if read[pile] == sizes[pile]}
    return needs._replace(
        places=frozenset([(pile, WHOLE if pile in full else index) for pile, index in places])
    )


def traced_back(places: Iterable[Spot], origins: Origins) -> set[Spot]:
    """Where the cards in these places lay before one outcome of a move."""
    before = set[Spot]()
    for pile, index in places:
        cards = origins.get(pile)
        if cards is None:
            before.add((pile, index))
        elif index == WHOLE:
            before.update(cards)
        elif -len(cards) <= index < len(cards):
            before.add(cards[index])
    return before
