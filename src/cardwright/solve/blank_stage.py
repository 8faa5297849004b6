"""A stage whose cards begin blank, and are settled only as the routine looks or shows."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cardwright.cards.card import Card
from cardwright.handling.matching import matching
from cardwright.running.choices import Chooser
from cardwright.running.guesses import Guesses
from cardwright.running.performer import Performer
from cardwright.running.stage import Real, Stage
from cardwright.running.stops import Stop
from cardwright.running.table import Cards
from cardwright.running.values import Value
from cardwright.running.views import View

Faces = frozenset[Card]


class DeadEnd(Stop):
    """The guesses made so far cannot lead to the wanted order."""


class BlankStage(Stage):
    """`known` holds the settled faces by start index, and `narrowed` the faces still possible."""

    def __init__(
        self, performer: Performer, chooser: Chooser, wanted: Sequence[Card], guesses: Guesses
    ) -> None:
        super().__init__(performer.compiled, performer.reals, chooser)
        self._wanted, self._guesses = wanted, guesses
        self.spare = dict(self.pack.copies)  # in the order wanted, so the first guess is the next
        self.known: dict[int, Card] = {}
        self.narrowed: dict[int, Faces] = {}
        self.shown = 0
        self.guessed = False

    def see(self, card: Value, view: View) -> Value:
        if not isinstance(card, Real):
            return view[card]
        if card.index in self.known:
            return view[self.known[card.index]]
        possible = self.narrowed.get(card.index)
        groups: dict[Value, list[Card]] = {}
        for face in self.spare:
            if possible is None or face in possible:
                groups.setdefault(view[face], []).append(face)
        if not groups:
            raise DeadEnd("")
        self.guessed |= len(groups) > 1
        seen, group = list(groups.items())[self._guesses.guess(len(groups))]
        if len(group) == 1:
            self._settle(card.index, group[0])
        elif len(groups) > 1:
            self.narrowed[card.index] = frozenset(group)
            self._check_enough(self.narrowed[card.index])
        return seen

    def reveal(self, cards: Cards) -> Cards:
        self.require(cards)
        return self.face_up(cards)

    def require(self, cards: Cards) -> None:
        """These cards must be the next ones wanted."""
        for card in cards:
            if self.shown == len(self._wanted):
                raise DeadEnd("")
            face = self._wanted[self.shown]
            if card.index not in self.known:
                self._settle(card.index, face)
            elif self.known[card.index] != face:
                raise DeadEnd("")
            self.shown += 1

    def completions(self) -> Iterator[list[Card]]:
        """Whole starts that fit what is known: at least two, if there are two."""
        if (first := self._completion(self.narrowed)) is None:
            return
        yield first
        free = self.free()
        if other := next((i for i in free if first[i] != first[free[0]]), None):
            swapped = list(first)
            swapped[free[0]], swapped[other] = first[other], first[free[0]]
            yield swapped
        for index, possible in self.narrowed.items():
            if second := self._completion({**self.narrowed, index: possible - {first[index]}}):
                yield second

    def free(self) -> list[int]:
        """The indexes of the cards that were never shown, nor told apart by any look."""
        taken = self.known.keys() | self.narrowed.keys()
        return [index for index in range(len(self._wanted)) if index not in taken]

    def _settle(self, index: int, face: Card) -> None:
        if face not in self.spare or face not in self.narrowed.pop(index, (face,)):
            raise DeadEnd("")
        self.known[index] = face
        self.spare[face] -= 1
        if not self.spare[face]:
            del self.spare[face]

    def _check_enough(self, faces: Faces) -> None:
        needing = sum(possible <= faces for possible in self.narrowed.values())
        if needing > sum(self.spare[face] for face in faces):
            raise DeadEnd("")

    def _completion(self, narrowed: dict[int, Faces]) -> list[Card] | None:
        spare = list(Counter(self.spare).elements())
        fitting = {
            i: [n for n, face in enumerate(spare) if face in fits] for i, fits in narrowed.items()
        }
        if (places := matching(fitting)) is None:
            return None
        start = {**self.known, **{index: spare[place] for index, place in places.items()}}
        used = set(places.values())
        rest = (face for place, face in enumerate(spare) if place not in used)
        return [start.get(index) or next(rest) for index in range(len(self._wanted))]
