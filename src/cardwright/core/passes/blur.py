"""Blur: in a chain of comparisons, the cards that can only end it need not be told apart.

    while value(p[1]) <= value(p[2]): deal 1 to p

Once a five has been dealt, any card above a five ends the loop, whenever it comes. So the shuffled
cards above five may all be taken for sixes, and runs that differ only in which of them have been
dealt are one state.

A *chain* is a series of tests by one relation, each between the card that the test before brought
in and another, where a run that fails a test reads no card again. After each test, a face is
*spent* if it fails against the newest card and against all that could follow that. One spent face
can stand for another: either ends the chain at the same test, and nothing else will look at it.
"""

from collections.abc import Callable
from copy import copy
from typing import NamedTuple

from cardwright.cards.card import Card
from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.effects import Effects
from cardwright.core.instructions import Block, Instruction
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.pairs import Relation, Spent
from cardwright.core.terms import Term, postorder
from cardwright.language.vocabulary.projections import Projection


class _Link(NamedTuple):
    test: Term  # a comparison of two places
    holder: Instruction
    goes_on: bool | None = None  # what it gives in the runs that read more; None if not known


def blur(compilation: Compilation) -> None:
    core = compilation.core
    if not any(map(_is_a_link, postorder(ins.roots(core.block)))):
        return
    links = _Path(compilation).links(core.block)
    newer, chain = max([(side, _chain(links, side)) for side in (0, 1)], key=lambda c: len(c[1]))
    if len(chain) < max(2, compilation.settings.least_grouped):
        return
    relation = copy(chain[0].test.data)
    relation.spent = newer, _spent(compilation.faces, relation, newer, bool(chain[0].goes_on))
    if not any(relation.spent[1].values()):
        return
    compilation.fired("blur")
    tests = {link.holder: link.test for link in chain[:-1]}

    def changed(instruction: Instruction) -> Instruction:
        if instruction not in tests:
            return instruction.with_blocks(lambda block: list(map(changed, block)))
        test = tests[instruction]
        blurring = Term(test.op, test.args, test.type, relation)
        return instruction.with_terms(lambda term: _replaced(term, test, blurring))

    core.block = list(map(changed, core.block))


def _is_a_link(term: Term) -> bool:
    if term.op is not op.COMPARE or term.data.is_a_likeness:
        return False
    return all(card.op is op.AT for card in term.args)


def _replaced(term: Term, old: Term, new: Term) -> Term:
    """Given the old term, or its negation."""
    return new if term is old else term.with_args([_replaced(term.args[0], old, new)])


class _Path:
    """Follows the runs that go on reading cards, as long as those all take one path."""

    def __init__(self, compilation: Compilation) -> None:
        self._budget, self._effects = compilation.budget, Effects(compilation.core)
        self._blind: dict[Instruction, bool] = {}
        self._links: list[_Link] = []  # since the last line that read or moved a card otherwise
        self._truths: dict[int, bool] = {}  # of the slots that follow the last link, if it holds

    def links(self, block: Block) -> list[_Link]:
        """Those that end the routine. Given a block after which no card is read."""
        while block and self._is_blind(block[-1]):
            block = block[:-1]
        for line in block:
            self._budget.check()
            arms = [arm for arm in line.blocks() if not all(map(self._is_blind, arm))]
            if isinstance(line, ins.Branch) and line is block[-1] and len(arms) == 1:
                if self._effects.is_blind(line.condition):
                    self._require(line.condition, arms[0] is line.yes)
                else:
                    self._links = []
                return self.links(arms[0])
            self._follow(line)
        return self._links

    def _follow(self, line: Instruction) -> None:
        if not isinstance(line, ins.Let | ins.Assert | ins.Assume):
            self._links = []
            return
        (term,) = line.terms()
        inner, sense = _without_nots(term)
        if _is_a_link(inner):
            self._links.append(_Link(inner, line))
            self._truths = dict.fromkeys(line.sets(), sense)
            if not line.sets():
                self._links[-1] = _Link(inner, line, sense)
        elif not self._is_blind(line):
            self._links = []
        elif not isinstance(line, ins.Let):
            self._require(term, True)
        elif inner.op is op.TEMP and inner.slot in self._truths:
            self._truths[line.slot] = self._truths[inner.slot] == sense
        else:
            self._truths.pop(line.slot, None)

    def _require(self, condition: Term, truth: bool) -> None:
        inner, sense = _without_nots(condition)
        if self._links and inner.op is op.TEMP and inner.slot in self._truths:
            goes_on = (self._truths[inner.slot] == sense) == truth
            self._links[-1] = self._links[-1]._replace(goes_on=goes_on)

    def _is_blind(self, line: Instruction) -> bool:
        if line not in self._blind:
            inside = ins.walk([line]) if isinstance(line, ins.Call) else [line]
            own = all(self._effects.sees_no_card(self._effects.own(each)) for each in inside)
            self._blind[line] = own and all(all(map(self._is_blind, b)) for b in line.blocks())
        return self._blind[line]


def _without_nots(term: Term) -> tuple[Term, bool]:
    """What it negates, and whether it is the same as that."""
    if term.op is not op.NOT:
        return term, True
    inner, sense = _without_nots(term.args[0])
    return inner, not sense


def _chain(links: list[_Link], newer: int) -> list[_Link]:
    """The longest that these end with, if the newer card of each test is that operand."""
    chain = links[-1:]
    for link in reversed(links[:-1]):
        later = chain[0]
        is_joined = link.test.args[newer].data == later.test.args[1 - newer].data
        if len(chain) == 1:
            agrees = link.goes_on is not None and _ends_alike(link, later, newer)
        else:
            agrees = link.goes_on == later.goes_on and link.test.data is later.test.data
        if not (is_joined and agrees):
            break
        chain.insert(0, link)
    return chain


def _ends_alike(link: _Link, last: _Link, newer: int) -> bool:
    """The last test may be by another relation, if that is the same for all cards that fail."""
    rows, lasts = _rows(link.test.data, newer), _rows(last.test.data, newer)
    return all(
        len({lasts(old)[new] for new, found in rows(old).items() if found != link.goes_on}) <= 1
        for old in link.test.data.first
    )


def _rows(relation: Relation, newer: int) -> Callable[[Card], Projection]:
    """For a face of the older card, what each face of the newer one gives."""
    return (relation.reverse if newer == 0 else relation).against


def _spent(faces: list[Card], relation: Relation, newer: int, goes_on: bool) -> Spent:
    """For each face of the newest card, the spent faces, each with the one that stands for it."""
    after = _rows(relation, newer)
    nexts = {
        row: {face for face in faces if row[face] == goes_on} for row in set(map(after, faces))
    }
    found = {}
    for row, first in nexts.items():
        live, rows = set(first), {row}
        while new := set(map(after, live)) - rows:
            rows |= new
            live.update(*[nexts[each] for each in new])
        spent = [face for face in faces if face not in live]
        found[row] = dict.fromkeys(spent[1:], spent[0]) if spent else {}
    return {face: found[after(face)] for face in faces}
