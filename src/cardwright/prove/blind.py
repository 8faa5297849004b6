"""A quick way through lines that look at no card: run them once on positions, and reuse that."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import NamedTuple

from cardwright.handling.moves import TooFew
from cardwright.language import tree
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


class Outcome(NamedTuple):
    guesses: tuple[int, ...]
    variables: tuple[Value, ...]
    piles: list[Getter]


class Plan(NamedTuple):
    """What a line does to piles of certain sizes. Its outcomes are equally likely."""

    outcomes: list[Outcome]
    ways: int  # how many of the ways a card can lie are used; 0 if no card moves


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
    line = op.statement
    if not isinstance(line, tree.Move | tree.Choose) or not op.exits[None].leaves_cards_alone():
        return False
    if tree.is_free_choice(line):
        site = setting.compiled.site(line)
        if site.kind not in ("any", "choose") or site in setting.watched:
            return False
    return all(map(_is_plain_number, line.expressions()))


def _is_plain_number(node: tree.Expression) -> bool:
    if isinstance(node, tree.Each) or node.kind not in ("number", "list of number"):
        return False
    if tree.is_operation(node, "size"):
        return isinstance(node.operands[0], tree.Name) and node.operands[0].pile is not None
    return all(map(_is_plain_number, node.parts()))


class BlindLine:
    """The plans of one line."""

    def __init__(self, op: Op, setting: Setting) -> None:
        self._op, self._setting, self._plans = op, setting, Memo()
        # Tables that differ by one choice come together, and share their piles.
        self._piles: object = None
        self._sizes: tuple[int, ...] = ()
        self._lying: dict[int, tuple[int, ...]] = {}

    def plan(self, state: State) -> Plan | None:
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

    def lying_every_way(self, state: State, ways: int) -> tuple[int, ...]:
        """The cards of the table that was last given to `plan`."""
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
        options, ways = set(), 0
        while total * len(outcomes) < _LARGEST_PLAN:
            positions = iter(range(0, total * _WAYS, _WAYS))
            table.piles = [[next(positions) for _ in range(size)] for size in sizes]
            table.vars, table.current, table.options = list(variables), variables[CURRENT], 1
            try:
                self._op.run(table)  # type: ignore[arg-type]
            except (Stop, TooFew):
                return None
            self._op.exits[None].clear(table.vars)
            if isinstance(self._op.statement, tree.Move):
                ways = max([ways, 1, *(card % _WAYS + 1 for pile in table.piles for card in pile)])
            indexes = [[c // _WAYS + c % _WAYS * total for c in pile] for pile in table.piles]
            getters = list(map(_getter, indexes))
            outcomes.append(Outcome(tuple(table.guesses.wheels), tuple(table.vars), getters))
            options.add(table.options)
            if not table.guesses.advance():
                return Plan(outcomes, ways) if options == {len(outcomes)} else None
        return None


def _getter(indexes: list[int]) -> Getter:
    first = indexes[0] if indexes else 0
    if indexes == list(range(first, first + len(indexes))):
        return itemgetter(slice(first, first + len(indexes)))
    return itemgetter(*indexes)
