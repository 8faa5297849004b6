"""The stepper: the one thing that runs the core. It turns terms and blocks into Python functions.

The source that it writes is made only of the operators' own templates and of names such as `c3`.
Every number, text and card is handed in under such a name, so no text of a user's becomes code,
and pieces of the same shape are compiled once. For `let n = value(hand[1]) + 1` it writes:

    v[c0] = c1(t.see(t.at_position(c2, c3, c4), c5) + c6)

What is nested too deeply for Python's compiler becomes a function of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Any, NamedTuple, NoReturn

from cardwright import limits
from cardwright.core import choosing, moving
from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.instructions import Block, Core, Instruction
from cardwright.core.terms import Operator, Term
from cardwright.handling.moves import TooFew
from cardwright.language import tree
from cardwright.language.types import CARD, NUMBER, TRUTH
from cardwright.language.vocabulary.choices import Rounds
from cardwright.language.vocabulary.machine import MEASURED
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.stops import (
    FALSE_ASSUMPTION,
    FALSE_CLAIM,
    Dropped,
    Endless,
    FalseClaim,
    Stop,
    too_few,
    too_many_calls,
)
from cardwright.language.vocabulary.values import Value, exactly, faces
from cardwright.support.budget import UNLIMITED, Budget

Run = Callable[[Any], Value]  # given a machine

_DEEPEST_TERM, _DEEPEST_BLOCK, _WIDEST = 16, 12, 40
_QUICK = 8  # instructions
_FREE_STEPS = 3  # in an arm of a branch, which are not worth the time to count


class Dialect(NamedTuple):
    """What may be taken for granted about the machine, or must be done for it."""

    direct: bool = False  # its cards are real, and nobody needs to hear of each look
    symbolic: bool = False  # it stands for many runs, and is given one small step at a time
    weighs: bool = False  # it can work out a whole condition at once, as a diagram


class Stepper:
    """Compiles the pieces of one routine, for one kind of machine.

    `special` may give another way to run an instruction, as it must for a blank.
    """

    def __init__(
        self,
        core: Core,
        dialect: Dialect,
        budget: Budget = UNLIMITED,
        special: Callable[[Instruction], Run | None] = lambda instruction: None,
    ) -> None:
        self.core, self.dialect, self.budget, self.special = core, dialect, budget, special
        self._bodies: dict[ins.Procedure | ins.Function, Run | None] = {}

    def block(self, block: Block, result: Term | None = None, counted: bool = True) -> Run:
        source = _Source(self)
        if counted:
            source.charge(block, None, 0)
        source.block(block, 0)
        if result:
            source.line(f"return {source.whole(result)}", None, 0)
        return source.compiled(blames=not self.dialect.symbolic)

    def term(self, term: Term, whole: bool = True) -> Run:
        source = _Source(self)
        source.line(f"return {source.whole(term) if whole else source.term(term, 0)}", None, 0)
        return source.compiled(blames=False)

    def call(self, callee: ins.Procedure | ins.Function) -> Callable[..., Value]:
        """A function of the machine and the arguments."""
        slots, bodies = callee.slots, self._bodies
        cost = callee.cost if isinstance(callee, ins.Function) else 0
        if callee not in bodies:
            bodies[callee] = None
            if isinstance(callee, ins.Function):
                bodies[callee] = self.term(callee.body, whole=False)
            else:
                bodies[callee] = self.block(callee.body)

        def call(t: Any, *arguments: Value) -> Value:
            if t.depth >= limits.CALLS:
                raise too_many_calls()
            if cost:
                t.spend(cost)
            variables, outer, body = t.vars, t.values_of(slots), bodies[callee]
            assert body is not None
            for slot, value in zip(slots, arguments, strict=False):
                variables[slot] = value
            t.depth += 1
            try:
                found = body(t)
            finally:
                t.depth -= 1
            for slot, value in zip(slots, outer, strict=True):
                variables[slot] = value
            return found

        return call


@cache
def operation(row: Operator, operands: int) -> Callable[..., Value]:
    """An operator as a function of a machine, its data, its span and its operands' values."""
    names = [f"x{number}" for number in range(operands)]
    code = row.code.format(*names, all=", ".join(names), f="f", data="data", span="span")
    function: Callable[..., Value] = eval(
        f"lambda t, data, span, {', '.join(names)}: {code}", {"f": row.function}
    )
    return function


class _Name:
    """Stands in a template, and becomes a constant only if the template uses it."""

    def __init__(self, source: _Source, value: object) -> None:
        self._source, self._value = source, value

    def __format__(self, spec: str) -> str:
        return self._source.constant(self._value)


class _ByCard(dict[Any, Value]):
    """What a view sees on each real card, which is quicker to look up than its face."""

    def __init__(self, view: Projection) -> None:
        self._view = view

    def __missing__(self, card: Any) -> Value:
        self[card] = seen = self._view[card.face]
        return seen


class _Source:
    """The text of one function, with its constants and the statement that each line is from."""

    def __init__(self, stepper: Stepper) -> None:
        self._stepper, self._dialect = stepper, stepper.dialect
        self._constants: list[object] = []
        self._lines: list[str] = []
        self._origins: list[tree.Statement | None] = []

    def constant(self, value: object) -> str:
        self._constants.append(value)
        return f"c{len(self._constants) - 1}"

    def line(self, text: str, origin: tree.Statement | None, depth: int) -> None:
        self._lines.append(" " * (3 + depth) + text)
        self._origins.append(origin)

    def compiled(self, blames: bool) -> Run:
        if blames:
            blame = self.constant(_Blame(self._origins, self._stepper.core.piles))
            opening, closing = "try:", f"  except STOPS as stop: {blame}(stop, t)\n"
        else:
            opening, closing = "if True:", ""
        names = ", ".join([f"c{number}" for number in range(len(self._constants))])
        body = "\n".join(self._lines) or "   pass"
        text = f"def make({names}):\n def run(t):\n  v = t.vars; p = t.piles\n  {opening}\n"
        run: Run = _maker(f"{text}{body}\n{closing} return run")(*self._constants)
        return run

    # Terms

    def whole(self, term: Term) -> str:
        """A term that is not part of a larger one."""
        code = self.term(term, 0)
        one_split = term.op in (op.EACH, op.FOLD, op.SURVEY) or not term.args
        if self._dialect.weighs and term.type in (NUMBER, TRUTH) and not one_split:
            return f"t.weigh({self.constant(term)}, lambda t: {code})"
        return code

    def term(self, term: Term, depth: int) -> str:
        row, stepper = term.op, self._stepper
        if depth > _DEEPEST_TERM and term.args:
            return f"{self.constant(stepper.term(term, whole=False))}(t)"
        if row is op.FOLD or (row is op.EACH and self._dialect.weighs):
            return self._summary(term, depth)

        args, template = list(term.args), self._template(term)
        if row.on_a_pile and args[row.holder].op is op.CARDS_OF:
            args[row.holder] = args[row.holder].args[0]
            template = (self._dialect.direct and row.direct_on_a_pile) or row.on_a_pile
            if self._dialect.direct and row is op.INDEX and _is_an_end(args[1]):
                template = f"(p[{{0}}] or {{f}}((), {{1}}, {{data}}))[{min(0, args[1].low)}]"
        if len(args) > _WIDEST:
            stepper.budget.check()
            runs = self.constant([stepper.term(arg, whole=False) for arg in args])
            codes = [f"*[run(t) for run in {runs}]"]
        else:
            codes = [self.term(arg, depth + 1) for arg in args]
        if row is op.CALL:
            return f"{self.constant(stepper.call(term.data))}(t, {', '.join(codes)})"
        return template.format(
            *codes,
            all=", ".join(codes),
            f=_Name(self, row.function),
            data=_Name(self, term.data),
            span=_Name(self, term.span),
            slot=_Name(self, term.slot),
        )

    def _template(self, term: Term) -> str:
        row = term.op
        if row.safe and not term.risky:
            return row.safe
        if self._dialect.direct:
            if row is op.LOOK and term.args[0].type == CARD:
                return f"{self.constant(_ByCard(term.data))}[{{0}}]"
            return row.direct or row.code
        return row.code

    def _summary(self, term: Term, depth: int) -> str:
        """Each item can be worked out by itself, so that diagrams can be made of them in turn."""
        if term.op is op.FOLD:
            members = [self._stepper.term(member, whole=False) for member in term.args]
            summary, items = term.data.summary, self.constant(range(len(members)))
            body = self.constant(lambda t, number: members[number](t))
        else:
            summary, items = term.data, f"t.counted({self.term(term.args[0], depth + 1)})"
            slot = self.constant(term.slot)
            body = f"lambda t, x: v.__setitem__({slot}, x) or {self.term(term.args[1], depth + 1)}"
        return f"t.summarise({self.constant(summary)}, {self.constant(term)}, {items}, {body})"

    def _kept(self, term: Term, code: str) -> str:
        if self._dialect.symbolic and term.type.may_hold_cards:
            return f"t.keep({code})"
        return code

    # Blocks

    def charge(
        self,
        block: Block,
        origin: tree.Statement | None,
        depth: int,
        free: int = 0,
        times: str = "",
    ) -> None:
        """Count the block's statements against the limit on the steps of a run."""
        steps = max(1, len({instruction.origin for instruction in block}))
        if steps > free and not self._dialect.symbolic:
            cost = self.constant(steps * self._stepper.core.step_cost)
            self.line(f"t.fuel -= {cost}{times}", origin, depth)
            self.line("if t.fuel < t.low_fuel: t.check_limits()", origin, depth)

    def block(self, block: Block, depth: int) -> None:
        self._stepper.budget.check()
        crowded = len(block) > _WIDEST or len(self._lines) > 10 * _WIDEST
        if block and (depth > _DEEPEST_BLOCK or (crowded and (depth or len(block) > _WIDEST))):
            parts = [block[n : n + _WIDEST] for n in range(0, len(block), _WIDEST)]
            runs = [self._stepper.block(part, counted=False) for part in parts]
            self.line(f"for run in {self.constant(runs)}: run(t)", None, depth)
            return
        for instruction in block:
            special = self._stepper.special(instruction)
            if special:
                self.line(f"{self.constant(special)}(t)", instruction.origin, depth)
            elif instruction.blocks():
                self._compound(instruction, depth)
            else:
                for text in self._simple(instruction):
                    self.line(text, instruction.origin, depth)
        if not block:
            self.line("pass", None, depth)

    def _simple(self, instruction: Instruction) -> Sequence[str]:
        name, whole, symbolic = self.constant, self.whole, self._dialect.symbolic
        moved = ["t.lose_track()"] if symbolic else []
        met = [f"t.met({name(instruction.origin)})"] if symbolic and _judges(instruction) else []
        match instruction:
            case ins.Let(_, slot, value):
                return [f"v[{name(slot)}] = {self._kept(value, whole(value))}"]
            case ins.Start(_, cards, face_up):
                return [f"p[{tree.STARTING}] = t.begin({whole(cards)}, {name(face_up)})"]
            case ins.Move(_, verb, line, pile, amounts, piles):
                given = f"{name(line)}, [{', '.join(map(whole, amounts))}], {whole(piles)}"
                return [f"t.current = {whole(pile)}", f"{name(verb.do)}(t, {given})", *moved]
            case ins.Permute():
                return [f"{name(moving.permuting(instruction))}(t)", *moved]
            case ins.Cull():
                return [f"{name(moving.cull)}(t, {name(instruction)})", *moved]
            case ins.FlipWhere(_, look):
                return [f"t.flip_if({whole(look.args[0])}, {name(look.data)})"]
            case ins.Choose():
                return self._choose(instruction)
            case ins.Assert(_, condition):
                return [*met, f"if not {whole(condition)}: raise FalseClaim(FALSE_CLAIM)"]
            case ins.Assume(_, condition):
                return [*met, f"if not {whole(condition)}: raise Dropped(FALSE_ASSUMPTION)"]
            case ins.Determines(origin, seen, secret):
                things = ", ".join(map(whole, seen))
                return [*met, f"t.sight({name(origin)}, ({things},), {whole(secret)})"]
            case ins.Record(_, value):
                return [f"t.watch(MEASURED, lambda: exactly(faces(t, {whole(value)})))"]
            case ins.Renew(_, pile):
                return [f"p[{name(pile)}] = t.renewed()"]
            case ins.Fork(_, slot, copies):
                return [f"v[{name(slot)}] = t.fork({name(copies)})"]
            case ins.Accrue(_, value, cap):
                return [f"t.accrue({whole(value)}, {name(cap)})"]
            case ins.Earn(_, value, factor):
                return [f"t.earn({whole(value)} * {name(factor)})"]
            case ins.Call(_, procedure, arguments):
                call = name(self._stepper.call(procedure))
                return [f"{call}(t, {', '.join(map(whole, arguments))})"]
            case ins.Show(origin, pile):
                return [f"t.current = {whole(pile)}", f"t.show({name(origin)})"]
        raise AssertionError(f"this machine cannot run a {type(instruction).__name__}")

    def _choose(self, choice: ins.Choose) -> list[str]:
        lines = [f"t.current = {self.whole(choice.pile)}"] if choice.pile else []
        if choice.where or len(choice.slots) > 1:
            run = choosing.choosing(choice, self._stepper.term, self._dialect.symbolic)
            return [*lines, f"{self.constant(run)}(t)"]
        pick, site = self.constant(choosing.pick), self.constant(choice.sites[0])
        option = self._kept(choice.options, f"options[{pick}(t, {site}, options)]")
        lines.append(f"options = {self.whole(choice.options)}")
        return [*lines, f"v[{self.constant(choice.slots[0])}] = {option}"]

    def _compound(self, instruction: Instruction, depth: int) -> None:
        origin = instruction.origin

        def line(text: str, deeper: int = 0) -> None:
            self.line(text, origin, depth + deeper)

        def inner(block: Block, free: int = 0) -> None:
            self.charge(block, origin, depth + 1, free)
            self.block(block, depth + 1)

        match instruction:
            case ins.Group(_, body):
                self.block(body, depth)
            case ins.Branch(_, condition, yes, no):
                line(f"if {self.whole(condition)}:")
                inner(yes, _FREE_STEPS)
                if no:
                    line("else:")
                    inner(no, _FREE_STEPS)
            case ins.For(_, slot, items, body):
                target = "_" if slot is None else f"v[{self.constant(slot)}]"
                if _is_quick(body):  # so it can be paid for when it is over
                    line(f"items = {self.whole(items)}")
                    line(f"for {target} in items:")
                    self.block(body, depth + 1)
                    self.charge(body, origin, depth, times=" * len(items)")
                else:
                    line(f"for {target} in {self.whole(items)}:")
                    inner(body)
            case ins.Star(_, site, shown, body):
                line(f"rounds = t.choose({self.constant(site)}, Rounds())")
                self.block(shown, depth)
                line("for _ in range(rounds):")
                inner(body)
            case ins.While(_, head, condition, body):
                # The same table twice, with no choice between, will come round for ever. Comparing
                # with the table of the last power of two finds that soon, and keeps only one.
                rounds, earlier = f"rounds{depth}", f"earlier{depth}"
                line(f"{rounds} = 0; {earlier} = None")
                line("while True:")
                line(f"if t.watch_loop: t.watch_loop(t, {self.constant(origin)})", 1)
                self.block(head, depth + 1)
                line(f"if not {self.whole(condition)}: break", 1)
                line(f"if {earlier} == (len(t.made), v, p, t.lying_up): raise Endless", 1)
                line(f"{rounds} += 1", 1)
                line(f"if not {rounds} & ({rounds} - 1): {earlier} = t.snapshot()", 1)
                inner(body)
            case _:
                raise AssertionError(f"this machine cannot run a {type(instruction).__name__}")


def _is_an_end(position: Term) -> bool:
    return position.op is op.CONST and position.data in (1, -1)


def _is_quick(block: Block) -> bool:
    """Whether it only sets a few variables."""
    inside = list(islice(ins.walk(block), _QUICK + 1))
    return len(inside) <= _QUICK and all(isinstance(each, ins.Let | ins.Branch) for each in inside)


def _judges(instruction: Instruction) -> bool:
    return isinstance(instruction, ins.Assert | ins.Assume | ins.Determines)


_NAMES = {
    "STOPS": (Stop, TooFew),
    "MEASURED": MEASURED,
    "FALSE_CLAIM": FALSE_CLAIM,
    "FALSE_ASSUMPTION": FALSE_ASSUMPTION,
    **{each.__name__: each for each in (FalseClaim, Dropped, Endless, Rounds, exactly, faces)},
}
_FIRST_LINE = 5  # of a function's own, after what `compiled` puts before them


@lru_cache(maxsize=4096)
def _maker(text: str) -> Callable[..., Run]:
    names: dict[str, Any] = dict(_NAMES)
    exec(text, names)
    make: Callable[..., Run] = names["make"]
    return make


class _Blame(NamedTuple):
    """Finds the statement that stopped a run, from the line of the function that it was on."""

    origins: list[tree.Statement | None]
    piles: list[str]

    def __call__(self, stop: Stop | TooFew, t: Any) -> NoReturn:
        assert stop.__traceback__ is not None
        origin = self.origins[stop.__traceback__.tb_lineno - _FIRST_LINE]
        if isinstance(stop, TooFew):
            stop = too_few(stop.asked, self.piles[t.current], stop.size)
        stop.statement = stop.statement or origin
        try:
            raise stop from None
        finally:
            del stop  # or it and this frame would keep each other, and the machine, alive
