"""Carry a frontier of tables through a routine's blocks, one small step at a time.

The stepper compiles each step. All that is done here is to part the frontier where a step ends in
a test, and to join the parts again afterwards.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import reduce
from itertools import zip_longest
from operator import or_
from typing import Any, NamedTuple

from cardwright import limits
from cardwright.core import instructions as ins
from cardwright.core.effects import Needs, piles_changed
from cardwright.core.instructions import Block, Instruction
from cardwright.core.stepper import Run
from cardwright.core.terms import Term
from cardwright.language.vocabulary.stops import too_many_calls
from cardwright.prove.explore.forgetting import Forgetting
from cardwright.prove.explore.frontier import Frontier, joined
from cardwright.prove.explore.fusing import Fuser
from cardwright.prove.liveness import Live
from cardwright.prove.state.context import Context
from cardwright.prove.state.symbolic import SymbolicMachine

Sift = Callable[[Instruction, Frontier], Frontier]
Steps = list[tuple[Block, Needs, Needs]]
Code = tuple[Block, Term | None]  # some lines, and any test that follows them


class Point(NamedTuple):
    """Where an instruction stands: what is needed after it, and whether it is in an open loop."""

    after: Needs
    unbounded: bool = False


@dataclass(eq=False)
class Transition:
    """One step. `run` returns the exit that a table leaves by, and each exit has its own needs."""

    instruction: Instruction  # the one in it that may have several outcomes, or else the first
    run: Run
    before: Needs
    exits: dict[Hashable, Forgetting]
    after: Needs
    unbounded: bool
    counts: bool  # it only counts off a round of a loop, so the variables alone decide it
    blind: bool  # it looks at no card and mixes none
    code: Code | None  # what `run` was compiled from


class Walker:
    """A subclass applies the steps, and runs the loops whose number of rounds is open."""

    def __init__(self, context: Context, steps: dict[Hashable, Transition] | None = None) -> None:
        self.context, self.liveness, self._stepper = context, context.liveness, context.stepper
        self.steps = {} if steps is None else steps
        self._calls, self._fuser = 0, Fuser(context)
        self._fused: dict[Hashable, Steps] = {}

    def apply(self, step: Transition, frontier: Frontier) -> dict[Hashable, Frontier]:
        raise NotImplementedError

    def repeat_any(self, loop: ins.Star, frontier: Frontier, point: Point) -> Frontier:
        raise NotImplementedError

    def repeat_while(self, loop: ins.While, frontier: Frontier, point: Point) -> Frontier:
        raise NotImplementedError

    def block(
        self, block: Block, frontier: Frontier, point: Point, sift: Sift | None = None
    ) -> Frontier:
        """With `sift`, each step is given only the tables that it lets through."""
        if not frontier or not block:
            return frontier
        return self._in_turn(self._steps_of(block, point.after), frontier, point, sift)

    def _steps_of(self, block: Block, after: Needs) -> Steps:
        if (id(block), after) not in self._fused:
            self._fused[id(block), after] = self._in_steps(self.liveness.live(block, after))
        return self._fused[id(block), after]

    def _in_turn(
        self, steps: Steps, frontier: Frontier, point: Point, sift: Sift | None = None
    ) -> Frontier:
        for lines, before, after in steps:
            if sift:
                frontier = sift(self._main(lines), frontier)
            if not frontier:
                break
            frontier.steps += self.context.core.step_cost
            frontier = self._lines(lines, frontier, before, point._replace(after=after))
        return frontier

    def _in_steps(self, live: Live) -> Steps:
        """The instructions of each step, with what is needed before it and after it."""
        return [
            ([instruction for instruction, _ in step], self.liveness.before(*step[0]), step[-1][1])
            for step in self._fuser.steps(live)
        ]

    def _main(self, lines: Block) -> Instruction:
        return next((line for line in lines if not self._fuser.is_quiet(line)), lines[0])

    def _lines(self, lines: Block, frontier: Frontier, before: Needs, point: Point) -> Frontier:
        last = lines[-1]
        match last:
            case ins.Branch() if not self._fuser.runs_whole(last):
                needs = [self.liveness.block(arm, point.after) for arm in (last.no, last.yes)]
                no, yes = self._test(lines[:-1], last, frontier, point, before, *needs)
                return joined([self.block(last.yes, yes, point), self.block(last.no, no, point)])
            case ins.For():
                return self._counted(last, frontier, point, before)
            case ins.Star():
                return self.repeat_any(last, frontier, point._replace(unbounded=True))
            case ins.While():
                return self.repeat_while(last, frontier, point._replace(unbounded=True))
            case ins.Call():
                return self._call(last, frontier, point, before)
            case ins.Move() if last.verb.choice == "flip" and last.line.site:
                frontier = self._without_tosses(last, frontier, point, before)

        def make() -> Code:
            return self.liveness.pruned(lines, point.after), None

        return self.step(last, "do", make, frontier, point, before, lines=lines)[0]

    def step(
        self,
        instruction: Instruction,
        role: str,
        make: Callable[[], Run | Code],
        frontier: Frontier,
        point: Point,
        before: Needs,
        *exits: Needs,
        lines: Block | None = None,
    ) -> list[Frontier]:
        """Apply one step, and give the frontier at each exit. With no exits there is one, None.

        `lines` are the instructions that it runs whole, if there are any.
        """
        key = (instruction, role, point, before, exits, *(lines or ()))
        if key not in self.steps:
            afters: dict[Hashable, Needs] = dict(enumerate(exits)) or {None: point.after}
            inside = list(ins.walk(lines or []))
            sets = {slot for each in (instruction, *inside) for slot in each.sets()}
            if isinstance(instruction, ins.Call):
                sets.update(instruction.procedure.slots)
            moved = set[int]().union(*map(piles_changed, inside))
            fresh = ins.makes_cards(instruction)
            made = make()
            run, code = (made, None) if callable(made) else (self._stepper.block(*made), made)
            self.steps[key] = Transition(
                self._main([*lines, instruction]) if lines else instruction,
                run,
                before,
                {
                    way: Forgetting(self.context, before, after, sets, moved, fresh)
                    for way, after in afters.items()
                },
                reduce(or_, afters.values()),
                point.unbounded,
                role == "next",
                role == "do" and all(map(self._fuser.is_blind, lines or [])),
                code,
            )
        step = self.steps[key]
        results = self.apply(step, frontier) if frontier else {}
        return [results.get(way) or Frontier() for way in step.exits]

    def _test(
        self,
        lines: Block,
        test: ins.Branch | ins.While,
        frontier: Frontier,
        point: Point,
        before: Needs,
        *exits: Needs,
    ) -> list[Frontier]:
        """Run the lines. Gives the states where the condition is then false, and the others."""

        def make() -> Code:
            tested = exits[0] | exits[1] | self.liveness.own(test)
            return self.liveness.pruned(lines, tested), test.condition

        return self.step(test, "test", make, frontier, point, before, *exits, lines=lines)

    def _without_tosses(
        self, flip: ins.Move, frontier: Frontier, point: Point, before: Needs
    ) -> Frontier:
        def make() -> Run:
            pile = self._stepper.term(flip.pile)
            return lambda t: t.drop_tosses(pile(t))

        if not flip.pile.total or (flip.line.site and flip.line.site.moot):
            return frontier
        return self.step(flip, "drop", make, frontier, point._replace(after=before), before)[0]

    # Loops

    def one_round(
        self, loop: ins.Star, frontier: Frontier, inside: Point, sift: Sift | None = None
    ) -> Frontier:
        needs = self.liveness.block(loop.body, inside.after)
        if needs != inside.after:
            start = inside._replace(after=needs)
            (frontier,) = self.step(loop, "again", _nothing, frontier, start, inside.after)
        frontier.steps += 1
        return self.block(loop.body, frontier, inside, sift)

    def leave(self, loop: ins.Star, frontier: Frontier, point: Point, inside: Point) -> Frontier:
        return self.step(loop, "enough", _nothing, frontier, point, inside.after)[0]

    def while_round(
        self, loop: ins.While, frontier: Frontier, point: Point
    ) -> tuple[Frontier, Frontier]:
        """The tables that leave the loop before one more round or just after it, and the others."""
        liveness, head = self.liveness, self.liveness.head(loop, point.after)
        inside, tested = point._replace(after=head), liveness.test(loop, head, point.after)
        steps = self._fused.get((loop, point.after))
        if steps is None:
            live = [*liveness.live(loop.head, tested), (loop, point.after)]
            fused = self._fuser.steps(live, loop)
            befores = [head, *[step[-1][1] for step in fused[:-1]]]
            steps = self._fused[loop, point.after] = [
                ([instruction for instruction, _ in step], before, step[-1][1])
                for step, before in zip(fused, befores, strict=True)
            ]
        for lines, before, after in steps[:-1]:
            frontier = self._lines(lines, frontier, before, point._replace(after=after))
        lines, before, _ = steps[-1]
        frontier.steps += 1
        exits = point.after, liveness.block(loop.body, head)
        left, staying = self._test(lines[:-1], loop, frontier, inside, before, *exits)
        body = self._steps_of(loop.body, head)
        if len(steps) > 1 or not body or not self._fuser.may_test_early(body[-1][0], lines):
            return left, self._in_turn(body, staying, inside)
        # The next round's test is tried at once, so that a run that ends leaves no large state.
        staying, (last, before, _) = self._in_turn(body[:-1], staying, inside), body[-1]
        staying.steps += self.context.core.step_cost
        early = [*last, *lines[:-1]]
        done, staying = self._test(early, loop, staying, inside, before, point.after, head)
        return joined([left, done]), staying

    def _counted(self, loop: ins.For, frontier: Frontier, point: Point, before: Needs) -> Frontier:
        """The rounds still to come are kept on the stack, as a range or a list."""
        head, slot = self.liveness.head(loop, point.after), loop.slot
        inside = point._replace(after=head)

        def begin() -> Run:
            items = self._stepper.term(loop.items)
            return lambda t: _push(t, t.keep(items(t)))

        def advance(t: SymbolicMachine) -> bool:
            items = _pop(t)
            if items:
                _push(t, items[1:])
                if slot is not None:
                    t.vars[slot] = items[0]
            return bool(items)

        (frontier,) = self.step(loop, "begin", begin, frontier, inside, before)
        exits, done = (point.after, self.liveness.block(loop.body, head)), []
        while frontier:
            finished, frontier = self.step(
                loop, "next", lambda: advance, frontier, inside, head, *exits
            )
            if finished:
                done.append(finished)
            frontier = self.block(loop.body, frontier, inside)
        return joined(done)

    def _call(self, call: ins.Call, frontier: Frontier, point: Point, before: Needs) -> Frontier:
        procedure = call.procedure
        outer = [slot for slot in procedure.slots if slot in point.after.slots]
        if self._calls == limits.CALLS:
            return self.step(call, "too deep", lambda: _too_deep, frontier, point, before)[0]

        def enter() -> Run:
            arguments = list(map(self._stepper.term, call.arguments))

            def run(t: SymbolicMachine) -> None:
                _push(t, tuple([t.vars[slot] for slot in outer]))
                given = [t.keep(argument(t)) for argument in arguments]
                t.vars.update(zip_longest(procedure.slots, given))

            return run

        def leave(t: SymbolicMachine) -> None:
            t.vars.update(zip(outer, _pop(t), strict=True))

        inside = point._replace(after=point.after.without(procedure.slots))
        needs = self.liveness.block(procedure.body, inside.after)
        role = f"enter, saving {outer}"  # steps are cached by role, and these differ by caller
        (frontier,) = self.step(call, role, enter, frontier, point._replace(after=needs), before)
        self._calls += 1
        frontier = self.block(procedure.body, frontier, inside)
        self._calls -= 1
        return self.step(call, "leave", lambda: leave, frontier, point, inside.after)[0]


def _nothing() -> Run:
    return lambda t: None


def _too_deep(machine: SymbolicMachine) -> None:
    raise too_many_calls()


def _push(machine: SymbolicMachine, value: object) -> None:
    machine.stack = (value, *machine.stack)


def _pop(machine: SymbolicMachine) -> Any:
    top, machine.stack = machine.stack[0], machine.stack[1:]
    return top
