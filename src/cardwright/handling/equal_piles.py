"""The blindfold trick: two piles with the same number of cards face up."""

from collections.abc import Iterable
from typing import NamedTuple

from cardwright.cards.card import Card
from cardwright.cards.deck import AnyDeck
from cardwright.handling.pile import Pile
from cardwright.support.chance import Seed, seeded


class Blindfold(NamedTuple):
    """The trick stage by stage. `flipped` and `rest` are the two piles it ends with."""

    start: Pile
    taken: Pile
    flipped: Pile
    rest: Pile


def blindfold(
    cards: str | Iterable[str | int | Card] | None = None,
    *,
    seed: Seed = None,
    deck: AnyDeck | None = None,
) -> Blindfold:
    """Take as many cards as lie face up, and flip them. With no cards, use a random pile."""
    start = _random_pile(seed, deck or "standard") if cards is None else Pile(cards, deck)
    taken, rest = start.split()
    return Blindfold(start, taken, taken.copy().flip(), rest)


def _random_pile(seed: Seed, deck: AnyDeck) -> Pile:
    """Few enough cards to read at a glance, with some facing each way."""
    random = seeded(seed)
    pile = Pile.full(deck).shuffle(random.getrandbits(64))[: random.randint(12, 18)]
    least = min(3, len(pile) // 2)
    return pile.flip(random.sample(range(len(pile)), random.randint(least, len(pile) - least)))
