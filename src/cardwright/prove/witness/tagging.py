"""Remember which card is which along one run of a proof's table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cardwright.handling import moves
from cardwright.language.vocabulary.choices import Options
from cardwright.language.vocabulary.machine import Cards, Outcomes
from cardwright.language.vocabulary.values import Value
from cardwright.perform.concrete import ConcreteMachine
from cardwright.prove.diagrams.backend import Condition
from cardwright.prove.diagrams.conditions import Cases
from cardwright.prove.state.card_tokens import COIN, coin
from cardwright.prove.state.context import Context
from cardwright.prove.state.trace import Group, Lineage, Path, Trace
from cardwright.prove.witness.history import Draw, History, paired

Deferred = Callable[
    [ConcreteMachine, Any], Value
]  # asked for once the run is over, as real cards make the choice


class Tagged(int):
    """A token that knows its number in the history, and is otherwise just that token."""

    tag: int


def _tagged(tokens: Cards, tags: Sequence[int]) -> list[Tagged]:
    cards = list(map(Tagged, tokens))
    for card, tag in zip(cards, tags, strict=True):
        card.tag = tag
    return cards


def _tags(cards: Cards) -> list[int]:
    return [card.tag for card in cards]


@dataclass
class Stretch:
    """A stretch of the run in which the diagram's variables keep their meaning."""

    condition: Condition | None = None
    later: Stretch | None = None  # after a shuffle that moved tosses about
    move_back: Callable[[list[bool]], list[bool]] = list


class Tagging(Trace):
    """`outcomes` has one function for each free choice."""

    listens = True

    def __init__(self, context: Context) -> None:
        self.outcomes: list[Deferred] = []
        self._context, self._history = context, History()
        self._stretch, self._draws = Stretch(), list[Draw]()

    def begun(self, new: Cards) -> Cards:
        return _tagged(new, self._history.start(len(new)))

    def renewed(self, new: Cards) -> Cards:
        return _tagged(new, range(len(new)))

    def carried(self, cards: Cards, new: Cards) -> Cards:
        return _tagged(new, _tags(cards))

    def chose(self, outcome: Any) -> None:
        self.outcomes.append(lambda *_: outcome)

    def picked(self, card: int) -> None:
        def index(machine: ConcreteMachine, among: Options) -> int:
            return [each.index for each in among.options].index(
                self._history.index_of(_tags([card])[0])
            )

        self.outcomes.append(index)

    # Pools

    def shuffled(self, cards: Cards) -> None:
        def order(machine: ConcreteMachine, _: Outcomes) -> list[int]:
            now = {card.index: n for n, card in enumerate(machine.piles[machine.current])}
            return [now[self._history.index_of(card.tag)] for card in cards]

        self.outcomes.append(order)

    def pooled(self, cards: Cards, new: Cards, kinds: tuple[int, ...]) -> Cards:
        draw, old = Draw(self._history, list(map(kinds.index, cards))), _tags(cards)
        draw.tags = self._history.mixed(len(old), lambda tags: (old[draw.cards[t]] for t in tags))
        self._draws.append(draw)
        return _tagged(new, draw.tags)

    def dissolved(self, cards: Cards, new: Cards, pool: int, kinds: dict[int, int]) -> Cards:
        draw, tags = self._draws[pool], _tags(cards)
        present = {first: kind for kind, firsts in enumerate(draw.members) for first in firsts}
        old = [tags[index] for index in kinds]

        def kind_at(tag: int) -> int:
            return present[draw.kinds[draw.cards[self._history.back_to(tag, draw.tags)]]]

        mixed = self._history.mixed(
            len(old), lambda _: paired(kinds.values(), [(kind_at(tag), tag) for tag in old])
        )
        for index, tag in zip(kinds, mixed, strict=True):
            tags[index] = tag
        return _tagged(new, tags)

    def narrowed(self, card: int, path: Path) -> None:
        (tag,) = _tags([card])
        for number, mask in path:
            self._draws[number].wants.append([(tag, self._draws[number].allowed(mask))].copy)

    def tallied(self, cards: Cards, groups: list[Group]) -> None:
        draw = Draw(self._history, [n for n, group in enumerate(groups) for _ in range(group[1])])
        draw.tags = _tags(cards)

        def want(kind: int, allowed: set[int]) -> Callable[[], list[tuple[int, set[int]]]]:
            return lambda: [(p, allowed) for p, n in draw.cards.items() if draw.kinds[n] == kind]

        for kind, (*_, path) in enumerate(groups):
            for number, mask in path:
                self._draws[number].wants.append(want(kind, self._draws[number].allowed(mask)))
        self._draws.append(draw)

    def regrouped(self, lineage: Lineage) -> None:
        for number, moved in lineage:
            self._draws[number].regroup(moved)
        self._draws = [self._draws[number] for number, _ in lineage]

    # Tosses

    def narrow_tosses(self, condition: Condition) -> None:
        now = self._stretch
        now.condition = condition if now.condition is None else now.condition & condition

    def counted(self, condition: Condition) -> None:
        self.narrow_tosses(condition)
        self._stretch = Stretch()

    def negated(self, variables: tuple[int, ...]) -> None:
        earlier = self._stretch
        assert earlier.condition is not None
        earlier.move_back = lambda tosses: [t != (n in variables) for n, t in enumerate(tosses)]
        earlier.later = self._stretch = Stretch(
            self._context.diagrams.negated(earlier.condition, variables)
        )

    def _tosses_in(self, stretch: Stretch) -> list[bool]:
        if stretch.later:
            return stretch.move_back(self._tosses_in(stretch.later))
        assert stretch.condition is not None
        return self._context.diagrams.example(stretch.condition)

    def flipped(self, facings: list[int]) -> None:
        stretch = self._stretch

        def lies_up(facing: int) -> bool:
            if facing < COIN:
                return bool(facing)
            variable, negated = coin(facing)
            return self._tosses_in(stretch)[variable] != negated

        def indexes(machine: ConcreteMachine, _: Outcomes) -> list[int]:
            cards = enumerate(zip(machine.piles[machine.current], facings, strict=True))
            return [n for n, (card, facing) in cards if lies_up(facing) != machine.is_up(card)]

        self.outcomes.append(indexes)

    def shuffled_under_tosses(self, cards: Cards, shuffled: Cards) -> None:
        facing = self._context.tokens.facing
        coin_at = {card.tag: coin(facing[card]) for card in cards}

        def move_back(tosses: list[bool]) -> list[bool]:
            """Each card was tossed to lie as the place it comes to says."""
            earlier = list(tosses)
            for card in shuffled:
                now, negated = coin(facing[card])
                then, also = coin_at[self._history.back_to(card.tag, coin_at)]
                earlier[then] = tosses[now] != (negated != also)
            return earlier

        self._stretch.move_back = move_back
        self._stretch.later = self._stretch = Stretch()

    def untossed(self, cards: Cards, new: Cards, cases: Callable[[int], Cases]) -> Cards:
        stretch, holds = self._stretch, self._context.diagrams.holds

        def origins(_: range) -> list[int]:
            tosses = self._tosses_in(stretch)
            offered = [(case, card.tag) for card in cards for case in cases(card).items()]
            return paired(new, [(t, tag) for (t, when), tag in offered if holds(when, tosses)])

        return _tagged(new, self._history.mixed(len(cards), origins))

    def woven(self, one: Cards, other: Cards, new: Cards, first: int) -> Cards:
        stretch, packets = self._stretch, (_tags(one), _tags(other))

        def drops() -> list[int]:
            return list(map(int, self._tosses_in(stretch)[first : first + len(new)]))

        self.outcomes.append(lambda *_: drops())
        return _tagged(
            new, self._history.mixed(len(new), lambda _: moves.riffle(*packets, drops()))
        )
