"""A machine whose cards are decided by guesses, and only as the routine looks or shows."""

from collections.abc import Sequence

from cardwright.cards.card import Card
from cardwright.design.stack import Faces, Stack, members
from cardwright.language.vocabulary.machine import Cards
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.stops import Stop
from cardwright.language.vocabulary.values import Value
from cardwright.perform.choosers.chooser import Chooser
from cardwright.perform.concrete import ConcreteMachine, Real
from cardwright.perform.script import Script
from cardwright.support.guesses import Guesses


class DeadEnd(Stop):
    """The guesses made so far cannot lead to the wanted order."""


class GuessedStack:
    """What one sequence of guesses says of the stack. Every run from that stack shares it."""

    def __init__(self, wanted: Faces, guesses: Guesses) -> None:
        self._faces, self._guesses = wanted, guesses
        self._stack = Stack(wanted, range(len(wanted.cards)))
        self._spare = (1 << len(wanted.cards)) - 1  # the cards that have no one place yet
        self._settled: dict[int, Card] = {}
        self.guessed = False

    def see(self, place: int, view: Projection, first: Value = None) -> Value:
        """Guess what a look at this card finds, trying `first` before the rest."""
        if place in self._settled:
            return view[self._settled[place]]
        looks = self._stack.looks(place, view, self._spare)
        if first is not None:
            looks.sort(key=lambda cards: view[self._one_of(cards)] != first)
        cards = looks[self._guesses.guess(len(looks))]
        face, self.guessed = self._one_of(cards), self.guessed or len(looks) > 1
        if cards & ~self._faces.copies[face] == 0:
            self.settle(place, face)
        elif len(looks) > 1:
            self._narrow(place, cards)
        return view[face]

    def settle(self, place: int, face: Card) -> None:
        """Like cards are interchangeable, so the first that is spare is taken."""
        if place not in self._settled:
            cards = self._faces.copies[face] & self._spare & self._stack.possible(place)
            self._narrow(place, cards & -cards)
            self._spare ^= cards & -cards
            self._settled[place] = face
        elif self._settled[place] != face:
            raise DeadEnd("")

    def completions(self) -> list[list[Card]]:
        """Whole starts that fit what is known: two, if there are two."""
        stack, free, faces = self._stack, self.free(), self._faces.cards
        first = list(stack.cards())
        for place, card in zip(free, sorted([stack.laid[each] for each in free]), strict=True):
            first[place] = faces[card]
        for place, face in enumerate(stack.cards()):
            others = stack.possible(place) & self._spare & ~self._faces.copies[face]
            if others and stack.narrow(place, others, 0) is None:
                stack.widen(place)
                return [first, list(stack.cards())]
        return [first]

    def free(self) -> list[int]:
        """The places of the cards that were never shown, nor told apart by any look."""
        return [place for place, history in enumerate(self._stack.history) if len(history) == 1]

    def _one_of(self, cards: int) -> Card:
        return self._faces.cards[next(members(cards))]

    def _narrow(self, place: int, cards: int) -> None:
        if not cards or self._stack.narrow(place, cards, 0) is not None:
            raise DeadEnd("")


class StackingMachine(ConcreteMachine):
    """One run. With `may_be_dropped`, a card out of turn is borne until the run counts."""

    def __init__(
        self,
        script: Script,
        chooser: Chooser,
        wanted: Sequence[Card],
        blanks: GuessedStack,
        may_be_dropped: bool,
    ) -> None:
        super().__init__(script.core, script.reals, chooser)
        self._wanted, self._blanks, self._may_be_dropped = wanted, blanks, may_be_dropped
        self._astray = False
        self.shown = 0

    def see(self, card: Value, view: Projection) -> Value:
        self.budget.check()
        if isinstance(card, Real):
            return self._blanks.see(card.index, view)
        return view[card]

    def reveal(self, cards: Cards) -> Cards:
        for card in cards:
            if not self._may_be_dropped:
                self._require(card)
            elif self._astray or self.shown == len(self._wanted):
                self._astray = True
            else:
                is_next = self.views.whole.matching(self._wanted[self.shown])
                self._astray = not self._blanks.see(card.index, is_next, first=True)
                self.shown += 1
        return self.face_up(cards)

    def finish(self, hand: Cards) -> None:
        """The run counts. If it has revealed nothing, these cards must be the ones wanted."""
        if self._astray:
            raise DeadEnd("")
        for card in () if self.shown else hand:
            self._require(card)

    def _require(self, card: Real) -> None:
        if self.shown == len(self._wanted):
            raise DeadEnd("")
        self._blanks.settle(card.index, self._wanted[self.shown])
        self.shown += 1
