"""One Gronky deck."""

from cardwright.errors import ImpossibleError
from cardwright.gronky.card import Card
from cardwright.gronky.gronkyutil import GANG, TITLE
from cardwright.handling.moves import shuffle
from cardwright.support.chance import Seed, seeded


class Deck:
    """All 102 cards, shuffled. A seed gives the same shuffles every time."""

    def __init__(self, seed: Seed = None) -> None:
        self._random = seeded(seed)
        self.shuffle()

    def shuffle(self) -> None:
        """Bring back every card, and shuffle."""
        self._ids = shuffle(range(len(TITLE) * len(GANG)), self._random)

    def draw(self) -> Card:
        """Remove the top card and return it."""
        if not self._ids:
            raise ImpossibleError("deck-is-empty", "cannot draw a card: the deck is empty")
        return Card(self._ids.pop(0))

    def __len__(self) -> int:
        return len(self._ids)
