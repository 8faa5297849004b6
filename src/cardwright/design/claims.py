"""Claims, compiled so that a failure blames only the decisions behind the part that is false.

A stack that fails at its third card then need not be tried with every order of the rest.
"""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.stepper import Run, Stepper
from cardwright.core.terms import Term
from cardwright.design.trial import Postponed, Sighting, Trial
from cardwright.language.vocabulary import values
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.stops import FALSE_CLAIM, FalseClaim
from cardwright.language.vocabulary.values import CARD, LIST, Value, exactly, faces
from cardwright.perform.concrete import Real

Test = Callable[[Trial], bool]
Items = Callable[[Trial], Sequence[Callable[[], Value]]]  # each is worked out when it is called


class Unseen(NamedTuple):
    """A secret that is looked at only if another run saw the same things."""

    card: Value
    view: Projection


class Piecemeal:
    """Looks at no more cards than it takes to find a claim false."""

    def __init__(self, stepper: Stepper) -> None:
        self._whole = stepper.term

    def judging(self, instruction: ins.Instruction) -> Run | None:
        """None for anything but a claim."""
        if isinstance(instruction, ins.Determines):
            test = self._determines(instruction)
        elif isinstance(instruction, ins.Assert):
            test = self._test(instruction.condition)
        else:
            return None

        def claim(t: Trial) -> None:
            if not _all(t, [partial(test, t)]):
                raise FalseClaim(FALSE_CLAIM)

        return claim

    def _test(self, term: Term) -> Test:
        row, args = term.op, term.args
        if row is op.AND:
            tests = list(map(self._test, args))
            return lambda t: _all(t, [partial(test, t) for test in tests])
        if _is_each(term, "all"):
            each = self._each(term, self._test(args[1]))
            return lambda t: _all(t, each(t))
        if _is_each(term, "distinct"):
            each = self._each(term, self._whole(args[1]))
            return lambda t: _distinct(t, each(t))
        if row is op.NOT and _is_each(args[0], "some"):
            each = self._each(args[0], self._whole(args[0].args[1]))
            return lambda t: _counts(t, each(t), 0)
        if row is op.SAME and _is_each(args[0], "count"):
            each, wanted = self._each(args[0], self._whole(args[0].args[1])), self._whole(args[1])
            return lambda t: _counts(t, each(t), wanted(t))
        if row is op.EQUAL and all(side.type.is_list for side in args):
            left, right = map(self._items, args)
            return lambda t: _equal(t, left(t), right(t))
        return self._whole(term)

    def _items(self, term: Term) -> Items:
        inner = term.args[0] if term.op is op.NESTED else term
        if inner.op is op.MAP:
            return self._each(inner, self._whole(inner.args[1]))
        if inner.op is op.LIST:
            parts = list(map(self._whole, inner.args))
            return lambda t: [partial(part, t) for part in parts]
        whole = self._whole(term)
        return lambda t: [partial(_itself, item) for item in whole(t)]

    def _each(self, binder: Term, body: Callable[[Trial], Value]) -> Items:
        items, slot = self._whole(binder.args[0]), binder.slot

        def one(t: Trial, item: Value) -> Value:
            t.vars[slot] = item
            return body(t)

        def each(t: Trial) -> list[Callable[[], Value]]:
            found = items(t)
            t.spend(len(found))
            return [partial(one, t, item) for item in found]

        return each

    def _secret(self, term: Term) -> Run:
        if term.op is op.LIST:
            parts = list(map(self._secret, term.args))
            return lambda t: tuple([part(t) for part in parts])
        if term.op is op.LOOK:
            card = self._whole(term.args[0])
            return lambda t: Unseen(card(t), term.data)
        return self._whole(term)

    def _determines(self, instruction: ins.Determines) -> Test:
        claim, hidden = instruction.origin, self._secret(instruction.secret)
        parts = list(map(self._whole, instruction.seen))

        def test(t: Trial) -> bool:
            seen, secret = _key(t, tuple([part(t) for part in parts])), hidden(t)
            first = t.sighted.setdefault((claim, seen), Sighting(secret, t.reasons, t))
            t.rival = first.trial
            if _same(t, first.secret, secret):
                t.rival = None
                return True
            t.reasons |= first.reasons
            return False

        return test


def _is_each(term: Term, name: str) -> bool:
    return term.op is op.EACH and term.data.name == name


def _itself(value: Value) -> Value:
    return value


def _all(t: Trial, tests: Sequence[Callable[[], Value]]) -> bool:
    before = t.reasons
    for test in tests:
        try:
            if not test():
                return False
        except Postponed:
            pass
        t.reasons = before  # had it gone otherwise, the run would fail anyway
    return True


def _counts(t: Trial, tests: Sequence[Callable[[], Value]], wanted: int) -> bool:
    """Too many that are true, or too many that are false, is the fault of those alone."""
    before = t.reasons
    room, reasons = [len(tests) - wanted, wanted], [before, before]
    if min(room) < 0:
        return False
    for test in tests:
        with suppress(Postponed):
            truth = test()
            room[truth] -= 1
            reasons[truth] |= t.reasons
            if room[truth] < 0:
                t.reasons = reasons[truth]
                return False
        t.reasons = before
    return True


def _equal(
    t: Trial, left: Sequence[Callable[[], Value]], right: Sequence[Callable[[], Value]]
) -> bool:
    def alike(one: Callable[[], Value], other: Callable[[], Value]) -> bool:
        return values.equal(t, one(), other())

    pairs = zip(left, right, strict=False)
    return _all(t, [partial(alike, *pair) for pair in pairs]) and len(left) == len(right)


def _distinct(t: Trial, items: Sequence[Callable[[], Value]]) -> bool:
    before, met = t.reasons, dict[Hashable, int]()
    for item in items:
        try:
            key = _key(t, item())
        except Postponed:
            t.reasons = before
            continue
        if key in met:
            t.reasons |= met[key]
            return False
        met[key], t.reasons = t.reasons, before
    return True


def _key(t: Trial, value: Value) -> Hashable:
    """Equal keys mean equal values. A card of a stack with no twins stands for its face."""
    if isinstance(value, LIST):
        return tuple([_key(t, each) for each in value])
    if t.stack and type(value) is Real and not t.pack.has_duplicates:
        return Real, value.index
    return exactly(faces(t, value))


def _same(t: Trial, one: Value, other: Value) -> bool:
    if isinstance(one, Unseen):
        if one.card is other.card:
            return True
        held = type(one.card) is type(other.card) is Real
        if held and t.stack and not t.pack.added and t.stack.faces.tells_all_apart(one.view):
            return False
        one, other = t.see(*one), t.see(*other)
    if isinstance(one, LIST) and isinstance(other, LIST):
        pairs = zip(one, other, strict=False)
        return len(one) == len(other) and all(_same(t, *pair) for pair in pairs)
    if isinstance(one, CARD) and isinstance(other, CARD):
        return t.same_face(one, other)
    return exactly(one) == exactly(other)
