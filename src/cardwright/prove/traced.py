"""A proof's table that also remembers which card is which, along one run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cardwright.cards.card import Card
from cardwright.handling import moves
from cardwright.prove.chance import Lineage, ProofTable
from cardwright.prove.diagrams import Condition
from cardwright.prove.history import Draw, History, paired
from cardwright.prove.lazy import Group, Path
from cardwright.prove.setting import Setting
from cardwright.prove.tokens import COIN, Slot
from cardwright.prove.weaves import Packet
from cardwright.running.table import Cards, Site
from cardwright.running.values import Value


class Tagged(int):
    """A token that knows its place in the history, and is otherwise just that token."""

    place: int


def _tagged(tokens: Cards, places: Sequence[int]) -> list[Tagged]:
    cards = list(map(Tagged, tokens))
    for card, place in zip(cards, places, strict=True):
        card.place = place
    return cards


def _places(cards: Cards) -> list[int]:
    return [card.place for card in cards]


@dataclass
class Era:
    """A stretch of the run in which the diagram's variables keep their meaning."""

    condition: Condition | None = None
    later: Era | None = None  # after a shuffle that moved tosses about
    move_back: Callable[[list[bool]], list[bool]] = list


class TracedTable(ProofTable):
    """`outcomes` has one function for each free choice, to be called once the run is over.

    A shuffle's gives the starting index of each card, and a flip's says which lie face up.
    """

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.outcomes: list[Callable[[], Value]] = []
        self.era = Era()
        self._history = History()
        self._draws: list[Draw] = []

    def narrow_tosses(self, condition: Condition) -> None:
        era = self.era
        era.condition = condition if era.condition is None else era.condition & condition

    def count_tosses(self) -> None:
        assert self.tosses
        self.narrow_tosses(self.tosses[0])
        self.era = Era()
        super().count_tosses()

    def _tosses_in(self, era: Era) -> list[bool]:
        if era.later:
            return era.move_back(self._tosses_in(era.later))
        assert era.condition is not None
        return self.setting.diagrams.example(era.condition)

    def carry(self, cards: Cards, changed: Cards) -> Cards:
        return _tagged(changed, _places(cards))

    def put(self, slot: Slot, token: int) -> None:
        super().put(slot, self.carry([self.piles[slot.pile][slot.index]], [token])[0])

    def begin(self, faces: Sequence[Card], face_up: bool) -> Cards:
        return _tagged(super().begin(faces, face_up), self._history.start(len(faces)))

    def over(self, cards: Cards) -> Cards:
        return self.carry(cards, super().over(cards))

    def face_up(self, cards: Cards) -> Cards:
        return self.carry(cards, super().face_up(cards))

    def pick(self, site: Site, options: Sequence[Value]) -> int:
        index = super().pick(site, options)
        self.outcomes.append(lambda: index)
        return index

    # Pools

    def shuffle(self, site: Site, cards: Cards) -> Cards:
        places = _places(cards := super().shuffle(site, cards))
        self.outcomes.append(lambda: list(map(self._history.back_to, places)))
        return cards

    def mixed(self, cards: Cards, hidden: int) -> Cards:
        draw, old = (
            Draw(self._history, list(map(self.pools[-1].kinds.index, cards))),
            _places(cards),
        )
        draw.places = self._history.mixed(len(old), lambda new: (old[draw.cards[p]] for p in new))
        self._draws.append(draw)
        return _tagged([hidden] * len(old), draw.places)

    def dissolved(self, cards: Cards, number: int, kinds: dict[int, int]) -> Cards:
        draw, places = self._draws[number], _places(cards)
        present = {first: kind for kind, firsts in enumerate(draw.members) for first in firsts}
        old = [places[index] for index in kinds]

        def kind_at(place: int) -> int:
            return present[draw.kinds[draw.cards[self._history.back_to(place, draw.places)]]]

        new = self._history.mixed(
            len(old), lambda _: paired(kinds.values(), [(kind_at(p), p) for p in old])
        )
        for index, place in zip(kinds, new, strict=True):
            places[index] = place
        return _tagged(super().dissolved(cards, number, kinds), places)

    def note_path(self, slot: Slot, path: Path) -> None:
        place = self.piles[slot.pile][slot.index].place
        for number, mask in path:
            self._draws[number].wants.append([(place, self._draws[number].allowed(mask))].copy)

    def note_tally(self, slots: list[Slot], groups: list[Group]) -> None:
        draw = Draw(self._history, [n for n, group in enumerate(groups) for _ in range(group[1])])
        draw.places = [self.piles[slot.pile][slot.index].place for slot in slots]

        def want(kind: int, allowed: set[int]) -> Callable[[], list[tuple[int, set[int]]]]:
            return lambda: [(p, allowed) for p, n in draw.cards.items() if draw.kinds[n] == kind]

        for kind, (*_, path) in enumerate(groups):
            for number, mask in path:
                self._draws[number].wants.append(want(kind, self._draws[number].allowed(mask)))
        self._draws.append(draw)

    def note_lineage(self, lineage: Lineage) -> None:
        for number, moved in lineage:
            self._draws[number].regroup(moved)
        self._draws = [self._draws[number] for number, _ in lineage]

    # Tosses

    def tossed(self, cards: Cards, facings: list[int]) -> Cards:
        era = self.era
        self.outcomes.append(lambda: [self._lies_up(facing, era) for facing in facings])
        return super().tossed(cards, facings)

    def _lies_up(self, facing: int, era: Era) -> bool:
        if facing < COIN:
            return bool(facing)
        return self._tosses_in(era)[(facing - COIN) >> 1] != bool(facing & 1)

    def shuffle_under_tosses(self, cards: Cards) -> Cards:
        facing_at = {card.place: self.tokens.facing[card] for card in cards}
        shuffled = super().shuffle_under_tosses(cards)

        def move_back(tosses: list[bool]) -> list[bool]:
            """Each card was tossed to lie as the place it comes to says."""
            earlier = list(tosses)
            for card in shuffled:
                now, then = (
                    self.tokens.facing[card],
                    facing_at[self._history.back_to(card.place, facing_at)],
                )
                earlier[(then - COIN) >> 1] = tosses[(now - COIN) >> 1] != bool((now ^ then) & 1)
            return earlier

        self.era.move_back = move_back
        self.era.later = self.era = Era()
        return shuffled

    def untossed(self, cards: Cards, collection: Packet) -> Cards:
        era, diagrams = self.era, self.setting.diagrams

        def origins(_: range) -> list[int]:
            tosses = self._tosses_in(era)
            cases = [
                (case, card.place) for card in cards for case in self.plain_cases(card).items()
            ]
            return paired(
                collection,
                [(t, place) for (t, when), place in cases if diagrams.holds(when, tosses)],
            )

        return _tagged(collection, self._history.mixed(len(cards), origins))

    def dropped(self, cards: Cards, other: Cards, drops: Packet) -> Cards:
        self.outcomes.append(lambda: list(drops))
        return super().dropped(cards, other, drops)

    def woven(self, packets: tuple[Packet, Packet], first: int) -> Cards:
        era, cards = self.era, super().woven(packets, first)

        def drops() -> list[int]:
            return list(map(int, self._tosses_in(era)[first : first + len(cards)]))

        self.outcomes.append(drops)
        one, other = map(_places, packets)
        return _tagged(
            cards, self._history.mixed(len(cards), lambda _: moves.riffle(one, other, drops()))
        )
