"""A quick way through lines that look at no card: run them once on positions, and reuse that."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from operator import itemgetter
from typing import Any, NamedTuple

from cardwright.handling.moves import TooFew
from cardwright.prove.batch import Trail, Turning
from cardwright.prove.pools import Pool
from cardwright.prove.setting import CURRENT, Memo, Setting, State
from cardwright.prove.tokens import DOWN, UP
from cardwright.prove.walker import Op
from cardwright.running.guesses import Guesses
from cardwright.running.stops import Stop
from cardwright.running.table import Cards, Site, Table
from cardwright.running.values import Value

# A position stands for its card as it lies (0), turned (1), set face up (2) or set face down (3).
_WAYS = 4
_LARGEST_PLAN = 20_000


Getter = Callable[[tuple[int, ...]], tuple[int, ...]]
Shape = tuple[int, tuple[int, ...], tuple[Value, ...], tuple[Pool, ...]]
Weighted = dict[tuple[int, ...], list[Any]]  # as in a batch, but keyed by the cards alone
Lead = tuple[tuple[int, ...], Getter, Weighted]  # an outcome's guesses, and where it goes


class Outcome(NamedTuple):
    guesses: tuple[int, ...]
    variables: tuple[Value, ...]
    sizes: tuple[int, ...]
    cards: Getter  # those of all the piles, in a row


@dataclass(frozen=True, eq=False)
class Plan:
    """What a line does to piles of certain sizes. Its outcomes are equally likely."""

    outcomes: list[Outcome]
    ways: int  # how many of the ways a card can lie are used


class _Positions(Table):
    tosses = None

    def __init__(self, facing_matters: bool) -> None:
        self.guesses, self._facing_matters = Guesses(), facing_matters
        self.options = 1

    def over(self, cards: Cards) -> Cards:
        return [card ^ 1 for card in cards] if self._facing_matters else cards

    def face_up(self, cards: Cards) -> Cards:
        return [card & ~3 | 2 for card in cards] if self._facing_matters else cards

    def pick(self, site: Site, options: Sequence[Value]) -> int:
        self.options *= len(options)
        return self.guesses.guess(len(options))


def is_blind(op: Op, setting: Setting) -> bool:
    return setting.is_blind(op.statement) and op.exits[None].leaves_cards_alone()


class BlindLine:
    """The plans of one line, and the tables that they have led to."""

    def __init__(self, op: Op, setting: Setting) -> None:
        self._op, self._setting, self._plans = op, setting, Memo()
        # Tables that differ by one choice come together, and share their piles.
        self._piles: object = None
        self._sizes: tuple[int, ...] = ()
        self._lying: dict[int, tuple[int, ...]] = {}
        # Tables of one shape differ only in their cards, which are quicker to compare alone.
        self._shapes: dict[Shape, Weighted] = {}
        self.size = 0
        self._leads: dict[tuple[Plan, tuple[Pool, ...]], list[Lead]] = {}

    def take(self, state: State, chance: int, runs: int, trail: Trail) -> bool:
        """Do the line in every way, unless there is no plan for this table."""
        if not (plan := self._plan(state)):
            return False
        if (leads := self._leads.get((plan, state[2]))) is None:
            leads = self._leads[plan, state[2]] = self._leads_of(plan, state[2])
        cards = self._lying_every_way(state, plan.ways)
        runs *= len(leads)
        for guesses, getter, tables in leads:
            if known := tables.get(order := getter(cards)):
                known[0] += chance
                known[1] += runs
            else:
                self.size += 1
                tables[order] = [chance, runs, Turning(trail, guesses) if guesses else trail]
        return True

    def results(self) -> Iterator[tuple[int, State, list[Any]]]:
        """Each table since the last call, after the number of outcomes that its line had."""
        shapes, self._shapes, self._leads, self.size = self._shapes, {}, {}, 0
        for (outcomes, sizes, variables, pools), tables in shapes.items():
            spans = [
                slice(end - size, end) for size, end in zip(sizes, accumulate(sizes), strict=True)
            ]
            into_piles = itemgetter(*spans)
            for order, entry in tables.items():
                yield outcomes, (into_piles(order), variables, pools, None), entry

    def _leads_of(self, plan: Plan, pools: tuple[Pool, ...]) -> list[Lead]:
        ways = len(plan.outcomes)
        return [
            (guesses, getter, self._shapes.setdefault((ways, sizes, variables, pools), {}))
            for guesses, variables, sizes, getter in plan.outcomes
        ]

    def _plan(self, state: State) -> Plan | None:
        """None if some outcome is not a plain rearrangement, or no plan is worth making yet."""
        if state[0] is not self._piles:
            self._piles, self._sizes, self._lying = state[0], tuple(map(len, state[0])), {}
        key = (self._sizes, state[1])
        plan: Plan | bool | None = self._plans.get(key)
        if plan is None:  # many tables have variables all their own, so wait for a second
            self._plans.keep(key, True)
        elif plan is True:
            plan = self._plans[key] = self._work_out(*key) or False
        return plan if isinstance(plan, Plan) else None

    def _lying_every_way(self, state: State, ways: int) -> tuple[int, ...]:
        """The cards of the table that was last given to `_plan`."""
        if ways not in self._lying:
            cards: tuple[int, ...] = sum(state[0], ())
            turned = [token ^ 1 for token in cards] if ways > 1 else []
            for facing in (UP, DOWN)[: max(0, ways - 2)]:
                turned += [self._setting.tokens.with_facing(token, facing) for token in cards]
            self._lying[ways] = cards + tuple(turned)
        return self._lying[ways]

    def _work_out(self, sizes: tuple[int, ...], variables: tuple[Value, ...]) -> Plan | None:
        table, total = _Positions(self._op.after.facing), sum(sizes)
        outcomes: list[Outcome] = []
        options, ways = set(), 1
        while total * len(outcomes) < _LARGEST_PLAN:
            positions = iter(range(0, total * _WAYS, _WAYS))
            table.piles = [[next(positions) for _ in range(size)] for size in sizes]
            table.vars, table.current, table.options = list(variables), variables[CURRENT], 1
            try:
                self._op.run(table)  # type: ignore[arg-type]
            except (Stop, TooFew):
                return None
            self._op.exits[None].clear(table.vars)
            cards = list(chain(*table.piles))
            ways = max([ways, *(card % _WAYS + 1 for card in cards)])
            getter = _getter([card // _WAYS + card % _WAYS * total for card in cards])
            after = tuple(map(len, table.piles))
            outcomes.append(Outcome(tuple(table.guesses.wheels), tuple(table.vars), after, getter))
            options.add(table.options)
            if not table.guesses.advance():
                return Plan(outcomes, ways) if options == {len(outcomes)} else None
        return None


def _getter(indexes: list[int]) -> Getter:
    first = indexes[0] if indexes else 0
    if indexes == list(range(first, first + len(indexes))):
        return itemgetter(slice(first, first + len(indexes)))
    return itemgetter(*indexes)
