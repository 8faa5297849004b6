"""Everything that is built in."""

from typing import Literal, NamedTuple

from cardwright import tricks
from cardwright.cards.deck import deck_named, deck_names, stacks
from cardwright.errors import counted


class BuiltIn(NamedTuple):
    """A routine, deck or stack that is known by name."""

    kind: Literal["routine", "deck", "stack"]
    name: str
    title: str
    why: str | None = None
    credit: str | None = None


def built_ins() -> list[BuiltIn]:
    """The routines, then the decks, then the stacks."""
    routines = map(tricks.trick, tricks.names())
    return [
        *(BuiltIn("routine", t.name, t.title, t.why, t.credit) for t in routines),
        *(BuiltIn("deck", n, counted(len(deck_named(n).cards), "card")) for n in deck_names()),
        *(BuiltIn("stack", name, stack["about"]) for name, stack in stacks().items()),
    ]
