"""The machine of a real performance: known cards, and somebody to make the choices."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from cardwright.cards.card import Card
from cardwright.core.instructions import Core
from cardwright.errors import Message
from cardwright.language import tree
from cardwright.language.vocabulary.choices import Options, Weighted
from cardwright.language.vocabulary.machine import Cards, Machine, Outcomes, Site
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.stops import FalseClaim
from cardwright.language.vocabulary.values import Held, Value, exactly, faces, written
from cardwright.perform.choosers.chooser import Choice, Chooser, frozen
from cardwright.support.budget import UNLIMITED, Budget

Sightings = dict[tuple[tree.Statement, Value], Value]


class Real(Held):
    """One physical card, known by its index in the start. Added cards are numbered after."""

    __slots__ = ("face", "index")

    def __init__(self, face: Card, index: int) -> None:
        self.face, self.index = face, index


class Reals:
    """The physical cards of one routine. Its runs share them, since a Real never changes."""

    def __init__(self) -> None:
        self._made: dict[tuple[int, Card], Real] = {}
        self._latest: tuple[Sequence[Card], list[Real]] = ((), [])

    def of(self, faces: Sequence[Card], first: int) -> list[Real]:
        latest, cards = self._latest
        if first or faces is not latest:
            made, numbered = self._made, enumerate(faces, first)
            cards = [made.setdefault((n, face), Real(face, n)) for n, face in numbered]
            self._latest = self._latest if first else (faces, cards)
        return list(cards)


class ConcreteMachine(Machine):
    """One run's cards. `made` logs each choice; `choices` words the log."""

    last_sighting: tuple[Value, Value]
    watch_step: Callable[["ConcreteMachine", tree.Statement], None] | None = None
    watch_loop: Callable[["ConcreteMachine", tree.While], None] | None = None

    probed: set[Hashable]  # for a routine that has probes: those that have been reached

    def __init__(
        self, core: Core, reals: Reals, chooser: Chooser, budget: Budget = UNLIMITED
    ) -> None:
        self.piles = [()] * len(core.piles)
        self.vars = [None] * len(core.types)
        self.pack, self.views, self.chooser = core.pack, core.views, chooser
        self.lying_up: set[Real] = set()
        self.budget = budget
        self.made: list[tuple[Site, Outcomes, Any]] = []
        self.sightings: Sightings = {}
        self._reals = reals

    def choices(self, first: int = 0) -> tuple[Choice, ...]:
        return tuple(self._choice(*entry) for entry in self.made[first:])

    def _choice(self, site: Site, outcomes: Outcomes, outcome: Any) -> Choice:
        place = outcomes.place(self, outcome) if isinstance(outcomes, Options) else None
        return Choice(
            site.line, site.kind, frozen(outcomes.recorded(self, outcome)), site.name, place
        )

    def show(self, statement: tree.Statement) -> None:
        if self.watch_step:
            self.watch_step(self, statement)

    def probe(self, point: Hashable) -> None:
        self.probed.add(point)

    def snapshot(self) -> tuple[object, ...]:
        """All that the rest of the run depends on, with the number of choices so far."""
        return len(self.made), list(self.vars), list(self.piles), set(self.lying_up)

    def see(self, card: Value, view: Projection) -> Value:
        return view[card.face if type(card) is Real else card]

    def is_up(self, card: Value) -> bool:
        return self.physical(card) in self.lying_up

    def in_pile(self, card: Value, pile: int) -> bool:
        if type(card) is Real and not self.pack.has_duplicates:
            return card in self.piles[pile]
        return super().in_pile(card, pile)

    def duplicate_among(self, card: Held, cards: Sequence[Value]) -> Card | None:
        twins = self.pack.has_duplicates and any(self.same_face(card, each) for each in cards)
        return self.face(card) if twins else None

    def sight(self, claim: tree.Statement, seen: Value, secret: Value) -> None:
        self.last_sighting = seen, secret = faces(self, seen), faces(self, secret)
        before = self.sightings.setdefault((claim, exactly(seen)), secret)
        if exactly(before) != exactly(secret):
            raise FalseClaim(
                Message(
                    "does-not-determine",
                    "seeing {seen} does not tell {secret} from {other}",
                    seen=", ".join(map(written, seen)),
                    secret=written(secret),
                    other=written(before),
                )
            )

    def begin(self, faces: Sequence[Card], face_up: bool) -> Cards:
        cards = self._reals.of(faces, sum(map(len, self.piles)))
        return self.face_up(cards) if face_up else cards

    def over(self, cards: Cards) -> Cards:
        self.lying_up.symmetric_difference_update(cards)
        return cards

    def face_up(self, cards: Cards) -> Cards:
        self.lying_up.update(cards)
        return cards

    def pick(self, site: Site, options: Sequence[Value]) -> int:
        index: int = self.choose(site, Options(options))
        return index

    def pick_weighted(self, site: Site, options: Sequence[Value], weights: list[int]) -> int:
        index: int = self.choose(site, Weighted(options, weights))
        return index

    def choose(self, site: Site, outcomes: Outcomes) -> Any:
        outcome = self.chooser.choose(self, site, outcomes)
        self.made.append((site, outcomes, outcome))
        return outcome
