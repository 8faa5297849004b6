"""A shortest sequence of moves, searched for from both ends."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import repeat
from operator import itemgetter
from typing import Any, Literal

from cardwright import limits
from cardwright.cards.card import Card
from cardwright.cards.deck import AnyDeck
from cardwright.design.orders.allowed import Order, allowed_moves
from cardwright.design.orders.groups import can_make
from cardwright.design.orders.pairs import start_and_target
from cardwright.errors import (
    AmbiguousError,
    ImpossibleError,
    UnreadableError,
    WrongTypeError,
    counted,
)
from cardwright.handling.pile import Cards, Pile, card_for, pile_within
from cardwright.support.arguments import seconds, whole
from cardwright.support.budget import Budget, Progress, TooLarge

FAROS = "faro in; faro out"

Verdict = Literal["found", "impossible", "too-deep", "undecided"]
Neighbours = Callable[[Any], Iterable[Hashable]]  # what each move makes of a state

_BYTE = 256
_SMALL_SEARCH = 50_000


@dataclass(frozen=True)
class Route:
    """`moves` are routine lines. Without them, no sequence of `depth` moves or fewer will do."""

    verdict: Verdict
    moves: tuple[str, ...] | None
    depth: int
    reason: str = ""

    def as_json(self) -> dict[str, Any]:
        """What `find --json` prints."""
        moves = None if self.moves is None else list(self.moves)
        return vars(self) | {"moves": moves, "reason": self.reason or None}


def find(
    start: Cards,
    target: Cards | None = None,
    *,
    card: str | int | Card | None = None,
    position: int | None = None,
    moves: str | Iterable[str] = FAROS,
    depth: int | None = None,
    time_limit: float = limits.SECONDS,
    deck: AnyDeck | None = None,
    progress: Progress | None = None,
) -> Route:
    """The fewest moves to a target order, or that bring a card to a position (the top is 1)."""
    budget = Budget(seconds(time_limit), progress)
    if depth is not None and whole(depth, "the depth") < 0:
        raise UnreadableError(
            "bad-depth", "a depth is a number of moves from 0, not {depth}", depth=depth
        )
    moves = _as_a_routine(moves)
    if target is not None and card is None and position is None:
        hand, goal = start_and_target(start, target, deck)
        allowed = allowed_moves(moves, len(hand))
        search = _for_an_order(list(hand), list(goal), list(allowed), budget)
    elif target is None and card is not None and position is not None:
        hand = pile_within(start, deck, limits.CARDS_IN_A_ROUTINE)
        allowed = allowed_moves(moves, len(hand))
        search = _for_a_card(hand, card_for(hand, card), position, list(allowed), budget)
    else:
        raise AmbiguousError("target-or-card", "give either a target, or a card and a position")
    try:
        path = search.run(depth)
    except (TooLarge, MemoryError) as large:
        return Route("undecided", None, search.depth, str(large) or "memory ran out")
    if isinstance(path, str):
        return Route(path, None, search.depth)
    lines = list(allowed.values())
    return Route("found", tuple(lines[move] for move in path), len(path))


def _as_a_routine(moves: object) -> str:
    lines = list(moves) if isinstance(moves, Iterable) and not isinstance(moves, str) else [moves]
    for line in lines:
        if not isinstance(line, str):
            raise WrongTypeError(
                "move-is-not-text",
                "a move is text, such as `faro in`, not {given:quoted}",
                given=repr(line),
            )
    return "\n".join(map(str, lines))


class _End:
    """All that lies within so many moves of one end, each state with its distance."""

    def __init__(self, states: Iterable[Hashable], onward: Neighbours, back: Neighbours) -> None:
        self.onward, self.back = onward, back
        self.distance = dict.fromkeys(states, 0)
        self.edge, self.depth = list(self.distance), 0

    def way_home(self, state: Hashable) -> list[int]:
        moves = []
        for distance in reversed(range(self.distance[state])):
            steps = enumerate(self.back(state))
            move, state = next(s for s in steps if self.distance.get(s[1]) == distance)
            moves.append(move)
        return moves


class _Search:
    """Widens whichever end has the shorter edge."""

    def __init__(
        self, start: _End, goal: _End, budget: Budget, hopeless: Callable[[], bool] = bool
    ) -> None:
        self._ends, self._budget, self._hopeless = (start, goal), budget, hopeless
        budget.doing = lambda: f"none within {counted(self.depth, 'move')}; {self._size:,} orders"

    @property
    def depth(self) -> int:
        return sum(end.depth for end in self._ends)

    @property
    def _size(self) -> int:
        return sum(len(end.distance) for end in self._ends)

    def run(self, most: int | None) -> list[int] | Literal["impossible", "too-deep"]:
        start, goal = self._ends
        met = next((state for state in start.edge if state in goal.distance), None)
        asked = False
        while met is None:
            near, far = sorted(self._ends, key=lambda end: len(end.edge))
            if not asked and (self._size > _SMALL_SEARCH or self.depth == most):
                asked = True
                if self._hopeless():
                    return "impossible"
            if not near.edge:
                return "impossible"
            if self.depth == most:
                return "too-deep"
            met = self._widen(near, far)
        return start.way_home(met)[::-1] + goal.way_home(met)

    def _widen(self, near: _End, far: _End) -> Hashable | None:
        known, other, depth, edge = near.distance, far.distance, near.depth + 1, []
        for done, state in enumerate(near.edge):
            if not done % 32:
                self._budget.check()
            for each in near.onward(state):
                if each not in known:
                    known[each] = depth
                    if each in other:
                        return each
                    edge.append(each)
        near.edge, near.depth = edge, depth
        return None


def _for_an_order(
    start: list[Card], goal: list[Card], moves: list[Order], budget: Budget
) -> _Search:
    number = {card: n for n, card in enumerate(dict.fromkeys(start))}
    as_state = bytes if len(start) <= _BYTE else tuple
    first, last = (as_state([number[card] for card in cards]) for cards in (start, goal))
    onward, back = _on_orders(moves, len(start)), _on_orders(list(map(_undone, moves)), len(start))

    def hopeless() -> bool:
        if len(number) == len(start) <= _BYTE:
            with suppress(TooLarge):
                return not can_make(moves, last, Budget(budget.left() / 4).check)
        return False

    return _Search(_End([first], onward, back), _End([last], back, onward), budget, hopeless)


def _on_orders(moves: Sequence[Order], size: int) -> Neighbours:
    if size > _BYTE:
        getters = [itemgetter(*move) for move in moves]
        return lambda state: [getter(state) for getter in getters]
    as_bytes = list(map(bytes, moves))
    return lambda state: map(bytes.translate, as_bytes, repeat(state.ljust(_BYTE)))


def _for_a_card(
    hand: Pile, card: Card, position: int, moves: list[Order], budget: Budget
) -> _Search:
    places = [index for index, each in enumerate(hand) if each == card]
    if not places:
        raise ImpossibleError(
            "not-in-the-start", "there is no {card:quoted} in the start", card=card
        )
    position = whole(position, "the position")
    if not 1 <= abs(position) <= len(hand):
        raise ImpossibleError(
            "no-such-place",
            "there is no position {position}: count from 1 to {size:,}, or back from -1",
            position=position,
            size=len(hand),
        )
    undone = list(map(_undone, moves))

    def onward(index: int) -> list[int]:
        return [move[index] for move in undone]

    def back(index: int) -> list[int]:
        return [move[index] for move in moves]

    goal = (position - (position > 0)) % len(hand)
    return _Search(_End(places, onward, back), _End([goal], back, onward), budget)


def _undone(move: Order) -> Order:
    return tuple(sorted(range(len(move)), key=move.__getitem__))
