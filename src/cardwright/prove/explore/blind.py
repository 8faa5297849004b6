"""Oblivious steps: one that looks at no card is a permutation, so it is worked out only once.

What it does depends only on the sizes of the piles and on the variables. So it is run on positions
for each of those, and every state with the same ones is rearranged to match. On three cards,
`cut any` is the three orders 123, 231 and 312, whatever the cards are.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from cardwright.core.moving import Getter, getter
from cardwright.core.positions import Positions
from cardwright.handling.moves import TooFew
from cardwright.language.vocabulary.stops import Stop
from cardwright.prove.explore.frontier import Guessed, Weight, Weights
from cardwright.prove.explore.walker import Transition
from cardwright.prove.state.card_tokens import BLANK, DOWN, UP
from cardwright.prove.state.context import Cache, Context
from cardwright.prove.state.pools import Pool
from cardwright.prove.state.state import Registers, State

_LARGEST_PLAN = 20_000


Shape = tuple[int, tuple[int, ...], Registers, tuple[Pool, ...]]
Lead = tuple[tuple[int, ...], Getter, Weights]  # an outcome's guesses, and where it goes


class Result(NamedTuple):
    guesses: tuple[int, ...]
    registers: Registers
    sizes: tuple[int, ...]
    cards: Getter  # those of all the piles, in a row


@dataclass(frozen=True, eq=False)
class Plan:
    """What a line does to piles of certain sizes. Its outcomes are equally likely."""

    outcomes: list[Result]
    ways: int  # how many of these a card may be: as it lay, turned, set face up, set face down


def is_blind(step: Transition) -> bool:
    return step.blind and step.exits[None].only_blanks()


class BlindLine:
    """The plans of one line, and the tables that they have led to."""

    def __init__(self, step: Transition, context: Context) -> None:
        self._step, self._context, self._plans = step, context, Cache()
        self._blanks = not step.exits[None].leaves_cards_alone()
        # Tables that differ by one choice come together, and share their piles.
        self._piles: object = None
        self._sizes: tuple[int, ...] = ()
        self._lying: dict[int, tuple[int, ...]] = {}
        # Tables of one shape differ only in their cards, which are quicker to compare alone.
        self._shapes: dict[Shape, Weights] = {}
        self.size = 0
        self._leads: dict[tuple[Plan, tuple[Pool, ...]], list[Lead]] = {}

    def take(self, state: State, weight: Weight) -> bool:
        """Do the line in every way, unless there is no plan for this table."""
        # Blanking must spare the cards that are followed, and may leave a pool unused.
        if self._blanks and (state.pools or state.registers.marks):
            return False
        plan = self._plan(state)
        if not plan:
            return False
        leads = self._leads.get((plan, state.pools))
        if leads is None:
            leads = self._leads[plan, state.pools] = self._leads_of(plan, state.pools)
        cards = self._lying_every_way(state, plan.ways)
        chance, runs, trail = weight.chance, weight.runs * len(leads), weight.trail
        for guesses, get, states in leads:
            order = get(cards)
            known = states.get(order)
            if known:
                known.chance += chance
                known.runs += runs
            else:
                self.size += 1
                states[order] = Weight(chance, runs, Guessed(trail, guesses) if guesses else trail)
        return True

    def results(self) -> Iterator[tuple[int, State, Weight]]:
        """Each table since the last call, after the number of outcomes that its line had."""
        shapes, self._shapes, self._leads, self.size = self._shapes, {}, {}, 0
        for (outcomes, sizes, registers, pools), states in shapes.items():
            spans = [
                slice(end - size, end) for size, end in zip(sizes, accumulate(sizes), strict=True)
            ]
            into_piles = itemgetter(*spans)
            for order, weight in states.items():
                yield outcomes, State(into_piles(order), registers, pools), weight

    def _leads_of(self, plan: Plan, pools: tuple[Pool, ...]) -> list[Lead]:
        ways = len(plan.outcomes)
        return [
            (guesses, get, self._shapes.setdefault((ways, sizes, registers, pools), {}))
            for guesses, registers, sizes, get in plan.outcomes
        ]

    def _plan(self, state: State) -> Plan | None:
        """None if some outcome is not a plain rearrangement, or no plan is worth making yet."""
        if state.piles is not self._piles:
            self._piles, self._sizes, self._lying = state.piles, tuple(map(len, state.piles)), {}
        key = (self._sizes, state.registers)
        plan: Plan | bool | None = self._plans.get(key)
        if plan is None:  # many tables have variables all their own, so wait for a second
            self._plans.keep(key, True)
        elif plan is True:
            plan = self._plans[key] = self._work_out(*key) or False
        return plan if isinstance(plan, Plan) else None

    def _lying_every_way(self, state: State, ways: int) -> tuple[int, ...]:
        """The cards of the table that was last given to `_plan`."""
        if ways not in self._lying:
            cards: tuple[int, ...] = sum(state.piles, ())
            turned = [token ^ 1 for token in cards] if ways > 1 else []
            for facing in (UP, DOWN)[: max(0, ways - 2)]:
                turned += [self._context.tokens.with_facing(token, facing) for token in cards]
            self._lying[ways] = (*cards, *turned, BLANK)
        return self._lying[ways]

    def _work_out(self, sizes: tuple[int, ...], registers: Registers) -> Plan | None:
        machine, total, exit = Positions(self._context.core), sum(sizes), self._step.exits[None]
        starts = list(accumulate(sizes, initial=0))
        outcomes: list[Result] = []
        options, ways = set(), 1
        while total * len(outcomes) < _LARGEST_PLAN:
            machine.lay(dict(enumerate(sizes)))
            machine.vars = dict(zip(registers.slots, registers.values, strict=True))
            try:
                self._step.run(machine)
            except (Stop, TooFew):
                return None
            piles = exit.blanked(machine.piles) if self._blanks else machine.piles
            indexes = []
            for card in [card for cards in piles for card in cards]:
                if card is None:
                    indexes.append(-1)
                    continue
                way = (2 if card in machine.raised else 0) + (1 if card in machine.turned else 0)
                way = way if self._step.before.facing else 0
                ways = max(ways, way + 1)
                indexes.append(way * total + starts[card.spot[0]] + card.spot[1])
            after = exit.registers(
                machine.vars, registers.stack, registers.watched, registers.marks
            )
            guesses = tuple(machine.guesses.wheels)
            outcomes.append(Result(guesses, after, tuple(map(len, piles)), getter(indexes)))
            options.add(machine.options)
            if not machine.guesses.advance():
                self._context.tuning.fired["blind"] += 1
                return Plan(outcomes, ways) if options == {len(outcomes)} else None
        return None
