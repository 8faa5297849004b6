"""Fusing: run several instructions as one step, where tables could not merge between them anyway.

An instruction is quiet if it has just one outcome on any table: it makes no choice and looks at no
card. A step is at most one instruction that is not quiet, with the quiet ones around it.
"""

from cardwright.core import instructions as ins
from cardwright.core.effects import WHOLE
from cardwright.core.instructions import Block, Instruction
from cardwright.core.terms import Term
from cardwright.language.vocabulary.functions import NOTHING
from cardwright.language.vocabulary.machine import Spot
from cardwright.prove.liveness import Live
from cardwright.prove.state.context import Context

_LONGEST_STEP, _LARGEST_BRANCH = 100, 24
_PLAIN = ins.Let | ins.Permute | ins.Assert | ins.Assume | ins.Branch


class Fuser:
    def __init__(self, context: Context) -> None:
        self._context, self._effects = context, context.effects
        self._quiet: dict[Instruction, bool] = {}

    def steps(self, live: Live, loop: ins.While | None = None) -> list[Live]:
        """A step may end with the test of a branch, or of the loop whose head this is."""
        steps: list[Live] = []
        for entry in live:
            may_join = self._context.tuning.on("fusing") and len(steps) > 0
            may_join = may_join and (entry[0] is loop or not isinstance(entry[0], ins.While))
            if may_join and self._joins(steps[-1], entry[0]):
                self._context.tuning.fired["fusing"] += 1
                steps[-1].append(entry)
            else:
                steps.append([entry])
        return steps

    def runs_whole(self, instruction: Instruction) -> bool:
        """Whether a step can run it from end to end, without the tables parting ways."""
        if isinstance(instruction, ins.Branch):
            if not self._context.tuning.on("fusing"):
                return False
            for number, inner in enumerate(ins.walk(instruction.yes + instruction.no)):
                if number == _LARGEST_BRANCH or not self._is_quiet_itself(inner):
                    return False
            return not self._context.tosses or self._looks_at_nothing(instruction.condition)
        return not (instruction.blocks() or isinstance(instruction, ins.Call))

    def is_quiet(self, instruction: Instruction) -> bool:
        return self._is_quiet_itself(instruction) and self.runs_whole(instruction)

    def may_test_early(self, last: Block, head: Block) -> bool:
        """Whether a loop's last step may go on into its head, which ends with the loop itself.

        Such a head only works out the test, so a run that goes on may do that again.
        """
        *lets, loop = head
        if not self._context.tuning.on("fusing") or self._context.tosses:
            return False
        if not all(map(self._is_a_quiet_let, lets)) or not self._looks_at_nothing(loop.terms()[0]):
            return False
        plain = all(isinstance(each, _PLAIN | ins.Move) for each in ins.walk(last))
        whole = self.runs_whole(last[-1]) and not any(map(_stands_alone, last))
        return plain and whole and not all(map(self.is_blind, last))

    def is_blind(self, instruction: Instruction) -> bool:
        """Whether it moves cards or chooses a number, and looks at no card and mixes none."""
        if isinstance(instruction, ins.Choose):
            plain = len(instruction.slots) == 1 and instruction.where is None
            if not plain or instruction.sites[0] in self._context.watched:
                return False
        elif not self.is_quiet(instruction):
            return False
        for each in ins.walk([instruction]):
            if isinstance(each, ins.Assert | ins.Assume):
                return False
            for term in each.terms():
                if term.type.may_hold_cards or not self._looks_at_nothing(term):
                    return False
        return True

    def _joins(self, step: Live, instruction: Instruction) -> bool:
        last = step[-1][0]
        if len(step) >= _LONGEST_STEP or not self.runs_whole(last) or _stands_alone(last):
            return False
        only_lets = all(self._is_a_quiet_let(each) for each, _ in step)
        if not self.runs_whole(instruction):
            is_a_test = isinstance(instruction, ins.Branch | ins.While)
            if not is_a_test or self._can_be_planned(step):
                return False
            return only_lets or self._looks_at_nothing(instruction.terms()[0])
        if self._can_be_planned(step):  # keep to what can be planned once
            return self.is_blind(instruction) and self.is_quiet(instruction)
        if self.is_quiet(instruction):
            return True
        # Nothing is gained by stopping between two looks at one card.
        cards = {self._looked_at(each) for each, _ in step if not self._is_a_quiet_let(each)}
        if len(cards) == 1 and None not in cards and self._looked_at(instruction) in cards:
            return True
        return only_lets and not _stands_alone(instruction)

    def _is_a_quiet_let(self, instruction: Instruction) -> bool:
        return isinstance(instruction, ins.Let) and self.is_quiet(instruction)

    def _looked_at(self, instruction: Instruction) -> Spot | None:
        """The place, if it sets a variable from just one card in a fixed place."""
        if isinstance(instruction, ins.Let):
            needs = self._effects.of(instruction.value)
            if len(needs.places) == 1 and needs.slots.isdisjoint(self._context.card_slots):
                (place,) = needs.places
                return None if place[1] == WHOLE else place
        return None

    def _can_be_planned(self, step: Live) -> bool:
        instructions = [instruction for instruction, _ in step]
        chooses = any(isinstance(each, ins.Choose) for each in instructions)
        moves = any(isinstance(each, ins.Move | ins.Permute | ins.Branch) for each in instructions)
        return chooses and moves and all(map(self.is_blind, instructions))

    def _is_quiet_itself(self, instruction: Instruction) -> bool:
        """Leaving its blocks aside."""
        if instruction not in self._quiet:
            if isinstance(instruction, ins.Move):
                plain = not _stands_alone(instruction) and instruction.verb.reads == NOTHING
            else:
                plain = isinstance(instruction, _PLAIN)
            self._quiet[instruction] = plain and all(
                map(self._looks_at_nothing, instruction.terms())
            )
        return self._quiet[instruction]

    def _looks_at_nothing(self, term: Term) -> bool:
        return not term.args or self._effects.is_blind(term)


def _stands_alone(instruction: Instruction) -> bool:
    """How these are done depends on what is needed just after them."""
    if isinstance(instruction, ins.Move):
        return instruction.line.site is not None or instruction.verb.slots in (["L"], ["W"])
    return isinstance(instruction, ins.Start | ins.Determines)
