"""Go through the instructions in order, and put the steps that each needs before it."""

from dataclasses import replace

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.effects import piles_changed, turns_cards
from cardwright.core.instructions import Block, Instruction
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.schedule.steps import Draft, Steps, Where
from cardwright.core.passes.schedule.timeline import Timeline, addressed
from cardwright.core.passes.symbols import Label
from cardwright.core.terms import Term


def schedule(compilation: Compilation) -> None:
    """A routine that was not unrolled has no symbols, and is left as it is."""
    core = compilation.core
    first = next(iter(core.block), None)
    if isinstance(first, Label):
        scheduler = _Scheduler(compilation, Timeline(first.layout))
        scheduler.run(core.block)
        core.block = scheduler.line.block()


class _Scheduler(Steps):
    def __init__(self, compilation: Compilation, timeline: Timeline) -> None:
        super().__init__(compilation, timeline)
        self._set: list[int] = []  # the temporaries that the instructions so far have set
        self._just_set: list[int] = []  # by the blocks that the next label follows or begins

    def run(self, block: Block) -> None:
        for instruction in block:
            self.origin = instruction.origin
            is_a_claim = isinstance(instruction, ins.Assert | ins.Determines)
            if is_a_claim and not all(term.total for term in instruction.terms()):
                # A run has reached the claim, even if it then fails in an earlier step of it.
                self.line.put(ins.Assert(self.origin, self.builder.true), self.line.end)
            match instruction:
                case Label(_, layout):
                    self.line.lay(layout)
                    point = self.line.following(self.line.end)
                    self.set_at.update(dict.fromkeys(self._just_set, point))
                    self._just_set = []
                case ins.Assert() | ins.Assume():
                    self._judge(instruction)
                case ins.FlipWhere(origin, look):
                    look = addressed(self.builder, look, self.line.end.layout)
                    self.line.put(ins.FlipWhere(origin, look), self.line.end)
                case ins.Branch() | ins.For() | ins.While() | ins.Star():
                    self._compound(instruction)
                case _:
                    self._simple(instruction)

    def _judge(self, judgement: ins.Assert | ins.Assume) -> None:
        def test(draft: Draft) -> None:
            draft = self.ready(draft, self.line.end)
            made = replace(judgement, condition=self.here(draft))
            self.note_looks(draft.term, self.line.put(made, self.line.end))

        self.in_turn(self.conjuncts(judgement.condition), test)

    def _operands(self, instruction: Instruction) -> list[Draft]:
        where, drafts = Where.STRICT, []
        if isinstance(instruction, ins.Record) and not instruction.first:
            where = Where.GUARDED
        for term in instruction.terms():
            is_bound = isinstance(instruction, ins.Choose) and term is instruction.where
            draft = self.draft(term, self.line.end, Where.BOUND if is_bound else where)
            drafts.append(self.ready(draft, self.line.end))
            where = where if term.total else Where.PLAIN
        return drafts

    def _simple(self, instruction: Instruction) -> None:
        drafts = self._operands(instruction)
        operands = iter([self.here(draft) for draft in drafts])
        made = instruction.with_terms(lambda _: next(operands))
        if piles_changed(made) or turns_cards(made) or isinstance(made, ins.Call):
            before = self.line.leave()
            if isinstance(made, ins.Move) and made.line.site:
                self.line.mixes.append(before)
        point = self.line.put(made, self.line.end)
        self.set_at.update(dict.fromkeys(made.sets(), point))
        self._set += made.sets()
        if isinstance(made, ins.Let):
            self.note_looks(drafts[0].term, point)

    def _compound(self, whole: ins.Branch | ins.For | ins.While | ins.Star) -> None:
        made = replace(whole)
        if isinstance(made, ins.Branch):
            made.condition = self._condition(made.condition)
        elif isinstance(made, ins.For):
            made.items = self.here(self._operands(made)[0])
        outer = self.line
        outer.leave()
        outer.put(made, outer.end)
        first = len(self._set)

        self.line = outer.inner()
        if isinstance(made, ins.Branch):
            made.yes = self._arm(made.yes, outer)
            made.no = self._arm(made.no, outer)
        elif isinstance(made, ins.While):
            self.run(made.head)
            self.origin = made.origin
            made.condition, head = self._condition(made.condition), self.line
            made.body = self._arm(made.body, head)
            made.head = head.block()
        else:
            self._just_set = made.sets()
            self.run(made.body)
            made.body = self.line.block()
        if any(term.pooled for block in whole.blocks() for term in ins.roots(block)):
            outer.last_look = outer.following(outer.end)
        self.line, self._just_set = outer, self._set[first:]

    def _condition(self, condition: Term) -> Term:
        draft = self.draft(condition, self.line.end, Where.STRICT)
        if self.is_pooled(condition) and condition.total and condition.op is not op.CONST:
            draft = self.named(draft, condition)
        return self.here(draft)

    def _arm(self, block: Block, outer: Timeline) -> Block:
        self.line, self._just_set = outer.inner(), []
        self.line.stay()
        self.run(block)
        return self.line.block()
