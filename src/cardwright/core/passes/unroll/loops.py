"""Loops and calls: written out where their length is known, and otherwise left to the run."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.effects import piles_changed, slots_set, turns_cards
from cardwright.core.instructions import Block, Instruction
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.factor import beyond
from cardwright.core.passes.monoids import NAME_OF
from cardwright.core.passes.symbols import Label, is_pooled
from cardwright.core.passes.unroll.environment import Environment, Plan
from cardwright.core.passes.unroll.evaluator import Assign, Evaluator, Guarded, Lessons
from cardwright.core.passes.unroll.joins import join
from cardwright.core.passes.unroll.lists import Entry, Stream
from cardwright.core.terms import Term, Unknown, postorder
from cardwright.language import tree
from cardwright.language.types import CARDS, NUMBER, TRUTH

Loop = ins.For | ins.While | ins.Star

_MOST_ROUNDS = 130  # of a `while`
_LARGE = 10**40  # no list is long enough for numbers below this to add up to the limit


@dataclass(eq=False, repr=False)
class _Tidy(Instruction):
    """Follows a loop over some cards that was written out, and that set these variables."""

    slots: list[int]


class Unroller(Evaluator):
    def __init__(self, compilation: Compilation, lessons: Lessons) -> None:
        super().__init__(compilation, lessons)
        self._sizes: dict[int, int] = {}

    def opened(self, instruction: Instruction, env: Environment) -> Block:
        match instruction:
            case ins.For():
                return self._for(instruction, env)
            case ins.Call():
                return self._call(instruction, env)
            case ins.While():
                if not self._written_out(instruction, env):
                    self._loop(instruction, env)
            case _Tidy(_, slots):
                for slot in env.values.keys() & slots:
                    env.values[slot] = self.values.lists.oldest_first(env.values[slot])
            case ins.Star():
                self._loop(instruction, env)
                env.unbounded = True
            case _:
                raise AssertionError(f"cannot unroll a {type(instruction).__name__}")
        return []

    def _fits(self, rounds: int, block: Block) -> bool:
        if id(block) not in self._sizes:
            sizes = [1 + sum(map(self.values.size_of, each.terms())) for each in ins.walk(block)]
            self._sizes[id(block)] = 1 + sum(sizes)
        return rounds * self._sizes[id(block)] <= self.values.fuel // 6

    # Written out

    def _for(self, loop: ins.For, env: Environment) -> Block:
        origin = loop.origin
        items = self.value(loop.items, origin, env)
        entries = self.values.lists.entries(items)
        if entries is None or not self._fits(len(entries), loop.body):
            if items.doomed:
                self.settled(items, origin, env)
            elif not self._as_summaries(loop, items, env):
                self._loop(replace(loop, items=items), env)
            return []
        rounds, moves = Block(), any(map(piles_changed, ins.walk(loop.body)))
        if moves and self._until_a_guard_fails(loop, entries, env):
            return []
        for guard, item in entries:
            body = loop.body
            if loop.slot is not None:
                body = [Assign(origin, loop.slot, item, moves), *body]
            rounds += body if guard is self.builder.true else [Guarded(origin, guard, body)]
        if items.type == CARDS and items.pooled:
            rounds.append(_Tidy(origin, sorted(slots_set(loop.body))))
        return rounds

    def _until_a_guard_fails(self, loop: ins.For, entries: list[Entry], env: Environment) -> bool:
        """A loop that is all one `if` is a `while`, since a round that is skipped changes nothing.

        The test must not read the loop's variable.
        """
        match loop.body:
            case [ins.Branch(origin, test, body, [])] if loop.slot not in test.free:
                if not entries or any(guard is not self.builder.true for guard, _ in entries):
                    return False
                if loop.slot in slots_set(body) or loop.items.type.may_hold_cards:
                    return False
                slots = [] if loop.slot is None else [loop.slot]
                openings: list[Block] = [
                    [Assign(loop.origin, slot, item, True) for slot in slots] for _, item in entries
                ]
                if self._written_out(ins.While(origin, [], test, body), env, openings):
                    self.run(openings[-1], env)
                    return True
        return False

    def _written_out(
        self, loop: ins.While, env: Environment, openings: list[Block] | None = None
    ) -> bool:
        """Round by round, if the sizes and the numbers are sure to end it, or the `openings` are.

        A test that depends on a card becomes a branch, with the later rounds in its first arm. The
        work is done on a trial environment, and thrown away if a round makes no progress.
        """
        origin, met, exits, tests = loop.origin, set[Hashable](), list[Environment](), list[Term]()
        read = [term.slot for term in postorder([loop.condition]) if term.op is op.VAR]
        trial = inside = env.child()
        since = len(self.values.totals.grown)
        while inside.reached and (openings is None or len(met) < len(openings)):
            test = self.value(loop.condition, origin, inside)
            if test.doomed:
                self.settled(test, origin, inside)
            if test is self.builder.false or test.doomed:
                break
            if test is not self.builder.true:
                if not inside.layout.state.pooled:  # only a shuffled card gains by being forgotten
                    return False
                before, inside, leaving = inside, inside.child(), inside.child()
                before.block.append(ins.Branch(origin, test, inside.block, leaving.block))
                self._given(test, inside)
                self._given(self.builder.negation(test), leaving)
                exits.append(leaving)
                tests.append(test)
            state = self._progress(inside, read) if openings is None else len(met)
            if state in met or len(met) == _MOST_ROUNDS or not self._fits(4, loop.body):
                return False
            self.run(openings[len(met)] if openings else [], inside)
            met.add(state)
            self.run(loop.body, inside)
        env.adopt(trial)
        self.values.totals.note_growth(since, tests)
        if exits:
            join(self.builder, env, [*exits, inside], origin, self.values.causes(*tests))
        return True

    def _given(self, test: Term, env: Environment) -> None:
        """Where a test is known to hold, so is any variable that it settles."""
        builder = self.builder
        for part in test.args if test.op is op.AND else ():
            self._given(part, env)
        if test.total:
            known = {test: builder.true, builder.negation(test): builder.false}
            if test.op is op.SAME and test.args[1].op is op.CONST:
                known[test.args[0]] = test.args[1]
            for slot, value in env.values.items():
                if value.op is op.IF and value.args[0] in known:
                    value = builder.rebuilt(value, [known[value.args[0]], *value.args[1:]])
                env.values[slot] = known.get(value, value)

    @staticmethod
    def _progress(env: Environment, read: list[int]) -> Hashable:
        sizes = [-1 if isinstance(cards, Term) else len(cards) for cards in env.piles]
        constants = [(slot, value) for slot, value in env.values.items() if value.op is op.CONST]
        bounds = [
            (env.values[slot].low, env.values[slot].high) for slot in read if slot in env.values
        ]
        return *sizes, *constants, *bounds

    def _call(self, call: ins.Call, env: Environment) -> Block:
        origin, procedure = call.origin, call.procedure
        arguments = [self.value(argument, origin, env) for argument in call.arguments]
        if procedure.recursive or not self._fits(1, procedure.body):
            self._leave_a_call(replace(call, arguments=arguments), env)
            return []
        given = zip(procedure.slots, arguments, strict=False)
        return [*[Assign(origin, slot, value) for slot, value in given], *procedure.body]

    # As summaries

    def _as_summaries(self, loop: ins.For, items: Term, env: Environment) -> bool:
        """A loop that only adds to totals, or the like, is a summary for each of them.

        One round is run with an unknown for each variable that it sets. If `n` comes out as
        `n + f(item)`, and `f` reads no such variable, the loop leaves `n + sum(f(item) ...)`.
        """
        inside = ins.Let | ins.Branch | ins.For | ins.Call
        if not items.total or not all(isinstance(each, inside) for each in ins.walk(loop.body)):
            return False
        if not self.compilation.settings.on("summarise"):
            return False
        builder, origin = self.builder, loop.origin
        env.catch_up(origin)
        stream = self.values.lists.unknown(items, builder.core.slot(items.type.item))
        trial, before = env.child(), dict[int, Term]()
        for slot in sorted(slots_set(loop.body) - {loop.slot}):
            old = env.values.get(slot) or builder.const(None)
            small = old.type == NUMBER and max(-old.low, old.high) < _LARGE
            known = Unknown((-(_LARGE**2), _LARGE**2) if small else Unknown.bounds, unset=old.unset)
            before[slot] = trial.values[slot] = builder.temp(builder.core.types[slot], known)
        if loop.slot is not None:
            trial.values[loop.slot] = stream.entries[0].item
        with self.values.looping_over(items, stream):
            self.run(loop.body, trial)
        if trial.block or not trial.reached:
            return False
        found = {}
        for slot, variable in before.items():
            old = env.values.get(slot) or builder.const(None)
            after = trial.values[slot]
            found[slot] = self._summary(stream, old, variable, after, set(before.values()))
        if not all(value and value.total for value in found.values()):
            return False
        env.values.update({slot: value for slot, value in found.items() if value})
        self.compilation.fired("summarise")
        return True

    def _summary(
        self, stream: Stream, old: Term, before: Term, after: Term, changing: set[Term]
    ) -> Term | None:
        """A variable at the end, given its value before the loop, and before and after a round."""
        builder, lists, (guard, _) = self.builder, self.values.lists, stream.entries[0]
        assert stream.source is not None

        def is_steady(term: Term) -> bool:
            return changing.isdisjoint(postorder([term]))

        def listed(guard: Term, item: Term) -> Term:
            kept = builder.make(op.FILTER, source, guard, slot=stream.slot)
            kept = source if guard is builder.true else kept
            return builder.make(op.MAP, kept, item, slot=stream.slot)

        source = stream.source
        if after is before:
            return old
        rows = {NUMBER: (op.ADD, op.MAX, op.MIN), TRUTH: (op.AND, op.OR)}.get(old.type, ())
        for row in () if old.unset else rows:
            added = beyond(builder, row, after, before)
            if added and is_steady(added):
                if max(-added.low, added.high) > (_LARGE if row is op.ADD else _LARGE**2):
                    return None
                total = lists.of_some(NAME_OF[row], stream, partial(_always, added))
                found = builder.make(row, old, total)
                if row in (op.MAX, op.MIN):
                    return builder.conditional(lists.has_an_item(stream), found, old)
                return found
        if after.op is op.IF and after.args[2] is before:
            guard, after = builder.make(op.AND, guard, after.args[0]), after.args[1]
        if not (is_steady(guard) and is_steady(after)) or source.length[1] > 10**5:
            return None
        if before.type == NUMBER and max(-after.low, after.high) > before.high:
            return None
        some = lists.has_an_item(stream._replace(entries=[Entry(guard, after)]))
        if stream.slot not in after.free:
            return builder.conditional(some, after, old)
        if after.unset:
            return None
        # It is set afresh in each round, and is most likely never read again.
        values = builder.make(op.JOIN, builder.listed([old]), listed(guard, after))
        last = builder.make(op.INDEX, values, builder.const(-1), data="")
        # Only a conditional is known to lack a value in some runs, so that reading it is checked.
        return builder.conditional(some, last, old) if old.unset else last

    # Left to the run

    def _loop(self, loop: Loop, env: Environment) -> None:
        """Whatever the loop changes is unknown in it and after it.

        Each pile is taken to keep its size. One that a round resizes is tried again as varying.
        """
        origin, core = loop.origin, self.builder.core
        env.catch_up(origin)
        carried = {}
        totals = self.values.totals.slots_of(chain(*map(piles_changed, ins.walk([loop]))))
        for slot in [*sorted(slots_set(loop.body)), *totals]:
            carried[slot] = core.slot(core.types[slot], core.names[slot])
        self._store(carried, origin, env)
        varying, since = set[int](), len(self.values.totals.grown)
        while True:
            made, end = self._one_round(loop, carried, varying, env)
            resized = {
                pile
                for pile, (before, after) in enumerate(zip(env.piles, end.piles, strict=True))
                if not isinstance(before, Term)
                and (isinstance(after, Term) or len(after) != len(before))
            }
            if not end.reached or resized <= varying:
                break
            varying |= resized
        env.block.append(made)
        self.values.totals.note_growth(since, ins.roots([made]))
        self._forget(loop, carried, varying, env)

    def _one_round(
        self, loop: Loop, carried: dict[int, int], varying: set[int], env: Environment
    ) -> tuple[Loop, Environment]:
        origin, inside = loop.origin, env.child()
        self._forget(loop, carried, varying, inside)
        self.values.looping += 1
        if isinstance(loop, ins.While):
            condition, head = self.value(loop.condition, origin, inside), inside.block
            inside = inside.child()
            made: Loop = ins.While(origin, head, condition, inside.block)
        elif isinstance(loop, ins.For) and loop.slot is not None:
            items, causes = loop.items, self.values.causes(loop.items)
            known = Unknown((items.low, items.high), items.pooled, causes=causes)
            item = self.builder.temp(items.type.item, known, self.builder.core.names[loop.slot])
            inside.values[loop.slot] = item
            made = ins.For(origin, item.slot, items, inside.block)
            if items.type == CARDS and items.pooled:
                self.values.in_the_way |= causes
        else:
            made = replace(loop, body=inside.block)
        if self.run(loop.body, inside).reached:
            inside.catch_up(origin)
            self._store(carried, origin, inside)
        self.values.looping -= 1
        return made, inside

    def _leave_a_call(self, call: ins.Call, env: Environment) -> None:
        """The procedure finds the routine's variables in their own slots, and leaves them there."""
        inside = list(ins.walk([call]))
        own = {
            slot for each in inside if isinstance(each, ins.Call) for slot in each.procedure.slots
        }
        read = frozenset[int]().union(*[term.free for term in ins.roots(call.procedure.body)])
        changed = {slot: slot for slot in sorted(slots_set([call]) - own)}
        env.catch_up(call.origin)
        self._store({slot: slot for slot in sorted(read - own)} | changed, call.origin, env)
        self.emit(call, env)
        self._forget(call, changed, range(len(env.piles)), env)
        self.values.totals.recount(env)

    def _store(self, slots: dict[int, int], origin: tree.Statement, env: Environment) -> None:
        for slot, kept_in in slots.items():
            env.block.append(
                ins.Let(origin, kept_in, env.values.get(slot) or self.builder.const(None))
            )

    def _forget(
        self, whole: Instruction, slots: dict[int, int], varying: Collection[int], env: Environment
    ) -> None:
        """Give new symbols to all that some code may change, and read its variables afresh."""
        inside, origin, core = list(ins.walk([whole])), whole.origin, self.builder.core
        touched = sorted(frozenset[int]().union(*map(piles_changed, inside)))
        shuffles = any(
            isinstance(each, ins.Move) and each.verb.choice == "shuffle" for each in inside
        )
        pooled = shuffles or any(is_pooled(env.piles[pile]) for pile in touched)
        causes = self.values.causes(*whole.terms()) if isinstance(whole, ins.For) else frozenset()
        if touched or any(map(turns_cards, inside)):
            plans: dict[int, Plan] = {}
            for pile in touched:
                cards = env.piles[pile]
                if pile in varying or isinstance(cards, Term):
                    plans[pile] = None
                else:
                    plans[pile] = [None] * len(cards)
            env.era = object()
            env.rename(origin, plans, touched if pooled else (), causes)
            env.within = {}
        else:
            env.block.append(Label(origin, env.layout))
        if env.recorded is False and any(isinstance(each, ins.Record) for each in inside):
            env.recorded = None
        for slot, kept_in in slots.items():
            unset = slot not in env.values or env.values[slot].unset
            known = Unknown(self.values.totals.bounds(slot), env.layout.state.pooled, unset, causes)
            env.values[slot] = value = self.builder.temp(core.types[slot], known, core.names[slot])
            env.block.append(ins.Let(origin, value.slot, self.builder.var(kept_in, value.type)))


def _always(value: Term, item: Term) -> Term:
    return value
