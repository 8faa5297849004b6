"""One Gronky card."""

from typing import Any, Self

from cardwright.cards.card import Card as AnyCard
from cardwright.cards.deck import deck_named
from cardwright.errors import ImpossibleError
from cardwright.gronky.gronkyutil import GANG, TITLE
from cardwright.support.arguments import whole

_FACES = deck_named("gronky").cards


class Card(AnyCard):
    """A card known by its id. It prints as "Baker of Slugs" and compares by id.

    It is also the built-in Gronky deck's card of that id, so piles, sorts and searches take it.
    """

    def __init__(self, id: int) -> None:
        self._id = whole(id, "a card's id")
        if not 0 <= self._id < len(_FACES):
            template = "there is no card {id}: ids run from 0 to {last}"
            raise ImpossibleError("no-such-id", template, id=self._id, last=len(_FACES) - 1)
        same = _FACES[self._id]
        self._face, self._key, self._hash = same._face, same._key, same._hash

    def getTitle(self) -> str:
        """The title, such as "Baker"."""
        return TITLE[self._id % len(TITLE)]

    def getGang(self) -> str:
        """The gang, such as "Slugs"."""
        return GANG[self._id // len(TITLE)]

    def getID(self) -> int:
        """The id, from 0 to 101."""
        return self._id

    def __str__(self) -> str:
        return f"{self.getTitle()} of {self.getGang()}"

    def __repr__(self) -> str:
        return f"Card({self._id})"

    def __lt__(self, other: AnyCard) -> bool:
        return self._id < other._id if isinstance(other, Card) else super().__lt__(other)

    # Other cards are shared and frozen. This one is an ordinary object, which a program may
    # subclass, give attributes, copy and pickle.

    __setattr__ = object.__setattr__  # type: ignore[assignment]
    __delattr__ = object.__delattr__  # type: ignore[assignment]

    def __new__(cls, *_: Any, **__: Any) -> Self:
        return object.__new__(cls)

    __new__.__wrapped__ = __init__  # type: ignore[attr-defined]  # so that help() shows `id`

    def __reduce__(self) -> tuple[Any, ...]:
        return object.__new__, (type(self),), vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        Card.__init__(self, self._id)
