"""Go on after a branch, whichever way it went."""

from functools import reduce

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.builder import Builder
from cardwright.core.passes.symbols import Label, is_pooled
from cardwright.core.passes.unroll.environment import Environment, Plan
from cardwright.core.terms import Term, Unknown
from cardwright.language import tree
from cardwright.language.types import Base, Type


def holding(
    builder: Builder, values: list[Term], causes: frozenset[object], name: str = ""
) -> Term:
    """A new temporary that may hold any of these."""
    set_ones = [value for value in values if value.type.base is not Base.NOTHING] or values
    bounds = min([value.low for value in set_ones]), max([value.high for value in set_ones])
    pooled, unset = any(value.pooled for value in values), any(value.unset for value in values)
    type = reduce(Type.join, [value.type for value in values])
    return builder.temp(type, Unknown(bounds, pooled, unset, causes), name)


def flips_of_either(
    builder: Builder, test: Term, yes: Environment, no: Environment
) -> dict[Term, Term] | None:
    """If two arms did nothing but set variables and flip the card that was tested, the flips."""
    if yes.block or no.block or not (yes.reached and no.reached):
        return None
    if (yes.piles, yes.raised) != (no.piles, no.raised):
        return None
    flips = {}
    for card in {**yes.flips, **no.flips}:
        sides = [arm.flips.get(card, builder.false) for arm in (yes, no)]
        flip = sides[0] if sides[0] is sides[1] else builder.conditional(test, *sides)
        is_own = flip.op is op.LOOK and flip.total and flip.args[0] is card
        if flip is builder.true or is_own:
            flips[card] = flip
        elif flip is not builder.false:
            return None
    return flips


def join(
    builder: Builder,
    env: Environment,
    ends: list[Environment],
    origin: tree.Statement,
    causes: frozenset[object],
) -> None:
    """`env` is as it was before the branch, which is the last thing in its block."""
    live = [end for end in ends if end.reached]
    if not live:
        env.reached = False
        return
    _join_values(builder, env, live, origin, causes)
    first = live[0]
    env.within = {c: p for c, p in env.within.items() if all(e.within.get(c) == p for e in live)}
    env.recorded = first.recorded if len({end.recorded for end in live}) == 1 else None
    env.unbounded = any(end.unbounded for end in live)

    waiting = env.layout, first.piles, first.raised, first.flips
    if all((end.layout, end.piles, end.raised, end.flips) == waiting for end in live):
        env.piles, env.raised, env.flips = first.piles, first.raised, first.flips
        env.block.append(Label(origin, env.layout))
        return
    for end in live:
        end.catch_up(origin)
    plans: dict[int, Plan] = {}
    for pile, before in enumerate(env.piles):
        if any(end.piles[pile] != before for end in live):
            plans[pile] = _common(env, [end.piles[pile] for end in live])
            causes = causes.union(*[heap.data.causes for end in live for heap in end.heaps([pile])])
    pooled = [pile for pile in plans if any(is_pooled(end.piles[pile]) for end in live)]
    if any(end.era is not env.era for end in live):
        env.era = object()
    env.rename(origin, plans, pooled, causes)


def _join_values(
    builder: Builder,
    env: Environment,
    live: list[Environment],
    origin: tree.Statement,
    causes: frozenset[object],
) -> None:
    unset = builder.const(None)
    for slot in sorted(set[int]().union(*[end.values for end in live])):
        values = [end.values.get(slot, unset) for end in live]
        first = values[0]
        lasts = first.op is op.CONST or first is env.values.get(slot)
        if not (lasts and all(value is first for value in values)):
            first = holding(builder, values, causes, builder.core.names[slot])
            for end, value in zip(live, values, strict=True):
                end.block.append(ins.Let(origin, first.slot, value))
        env.values[slot] = first


def _common(env: Environment, piles: list[tuple[Term, ...] | Term]) -> Plan:
    known = [cards for cards in piles if not isinstance(cards, Term)]
    if len(known) < len(piles) or len(set(map(len, known))) > 1:
        return None
    older = env.layout.addresses
    return [
        cards[0] if cards[0] in older and len(set(cards)) == 1 else None
        for cards in zip(*known, strict=True)
    ]
