"""Do a move on positions in place of cards, to learn where each card would go."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cardwright.cards.card import Card
from cardwright.core.instructions import Core, Origins
from cardwright.language.vocabulary.functions import undeclared
from cardwright.language.vocabulary.machine import Cards, Machine, Outcomes, Site, Spot
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.values import Held, Value
from cardwright.support.guesses import Guesses


class NotKnown(Exception):
    """What the move does depends on a card that is not known."""


class Position(Held):
    """Whichever card began in one place."""

    __slots__ = ("spot",)

    def __init__(self, spot: Spot) -> None:
        self.spot = spot


class Positions(Machine):
    """Each run follows one sequence of guesses. A card that is `raised` may be `turned` after."""

    def __init__(self, core: Core) -> None:
        self.pack, self.views, self._piles = core.pack, core.views, core.piles
        self.guesses = Guesses()
        self._made: dict[int, list[Position]] = {}

    def lay(self, sizes: Mapping[int, int], faces: Mapping[Spot, Card] | None = None) -> None:
        """Begin a run. Any pile that is not given is empty. With no `faces`, none may be read."""
        self.piles, self.vars, self._faces = [()] * len(self._piles), {}, faces
        for pile, size in sizes.items():
            made = self._made.setdefault(pile, [])
            made += [Position((pile, index)) for index in range(len(made), size)]
            self.piles[pile] = made[:size]
        self.raised: set[Position] = set()
        self.turned: set[Position] = set()
        self.picked: list[Value] = []
        self.mixed = False
        self.options = 1  # how many equally likely runs there are, if all are like this one
        self.fuel, self.low_fuel = Machine.fuel, Machine.low_fuel

    def values_of(self, slots: Iterable[int]) -> list[Value]:
        return [self.vars.get(slot) for slot in slots]

    def origins(self, piles: Sequence[int]) -> Origins:
        return {pile: tuple([card.spot for card in self.piles[pile]]) for pile in piles}

    def see(self, card: Value, view: Projection) -> Value:
        if isinstance(card, Card):
            return view[card]
        if self._faces is None:
            raise undeclared("a face")
        if card.spot not in self._faces:
            raise NotKnown
        return view[self._faces[card.spot]]

    def is_up(self, card: Value) -> bool:
        if self._faces is None:
            raise undeclared("a card's facing")
        raise NotKnown

    def over(self, cards: Cards) -> Cards:
        self.turned.symmetric_difference_update(cards)
        return cards

    def face_up(self, cards: Cards) -> Cards:
        self.raised.update(cards)
        self.turned.difference_update(cards)
        return cards

    def pick(self, site: Site, options: Sequence[Value]) -> int:
        self.options *= len(options)
        index = self.guesses.guess(len(options))
        self.picked.append(options[index])
        return index

    def choose(self, site: Site, outcomes: Outcomes) -> Any:
        self.options *= outcomes.count()
        return outcomes.guessed(self.guesses.guess)

    def mix(self, site: Site, outcomes: Outcomes) -> Cards:
        """Only the plainest outcome is taken."""
        self.mixed = True
        return outcomes.applied(self, outcomes.guessed(lambda ways: 0))

    def lose_track(self) -> None:
        """As a proof's machine does after a move, so that the same steps run on this one."""

    def weigh(self, term: object, evaluate: Any) -> Value:
        return evaluate(self)
