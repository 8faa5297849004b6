"""One Gronky card."""

from functools import total_ordering

from cardwright.arguments import whole
from cardwright.cards.deck import deck_named
from cardwright.errors import ImpossibleError

_FACES = deck_named("gronky").cards


@total_ordering
class Card:
    """A card known by its id. It prints as "Baker of Slugs" and compares by id."""

    def __init__(self, id: int) -> None:
        self._id = whole(id, "a card's id")
        if not 0 <= self._id < len(_FACES):
            raise ImpossibleError(f"there is no card {id}: ids run from 0 to {len(_FACES) - 1}")

    def getTitle(self) -> str:
        """The title, such as "Baker"."""
        return str(_FACES[self._id].rank)

    def getGang(self) -> str:
        """The gang, such as "Slugs"."""
        return str(_FACES[self._id].suit)

    def getID(self) -> int:
        """The id, from 0 to 101."""
        return self._id

    def __str__(self) -> str:
        return str(_FACES[self._id])

    def __repr__(self) -> str:
        return f"Card({self._id})"

    def __eq__(self, other: object) -> bool:
        return self._id == other._id if isinstance(other, Card) else NotImplemented

    def __lt__(self, other: "Card") -> bool:
        return self._id < other._id if isinstance(other, Card) else NotImplemented

    def __hash__(self) -> int:
        return self._id
