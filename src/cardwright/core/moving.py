"""Run the moves that passes make."""

from collections.abc import Callable, Sequence
from itertools import compress
from operator import itemgetter
from typing import Any

from cardwright.core.instructions import Cull, Permute
from cardwright.language.vocabulary.machine import Machine

Getter = Callable[[Sequence[Any]], tuple[Any, ...]]


def getter(indexes: Sequence[int]) -> Getter:
    """Gives the items at these indexes as a tuple, however many they are."""
    if len(indexes) < 2:
        return lambda items: tuple([items[index] for index in indexes])
    return itemgetter(*indexes)


def permuting(permute: Permute) -> Callable[[Machine], None]:
    """The piles are laid end to end, and each is then picked out of that row."""
    piles = sorted(permute.origins)
    spots = sorted(spot for origins in permute.origins.values() for spot in origins)
    index_of = {spot: index for index, spot in enumerate(spots)}
    getters = [getter([index_of[spot] for spot in permute.origins[pile]]) for pile in piles]
    raised = [index_of[spot] for spot in permute.raised]
    turned = [index_of[spot] for spot in permute.turned]

    def run(t: Machine) -> None:
        cards = [card for pile in piles for card in t.piles[pile]]
        for indexes, change in ((raised, t.face_up), (turned, t.over)):
            if indexes:
                for index, card in zip(indexes, change([cards[n] for n in indexes]), strict=True):
                    cards[index] = card
        for pile, get in zip(piles, getters, strict=True):
            t.piles[pile] = get(cards)

    return run


def cull(t: Machine, cull: Cull) -> None:
    t.current = cull.source
    t.about_to_part(cull.view)
    taken = [t.see(card, cull.view) for card in t.cards(cull.source)]
    cards = t.piles[cull.source]
    t.piles[cull.target] = [*t.piles[cull.target], *compress(cards, taken)]
    t.piles[cull.source] = [card for card, took in zip(cards, taken, strict=True) if not took]
