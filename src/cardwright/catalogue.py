"""Everything that is built in."""

from typing import Literal, NamedTuple

from cardwright import tricks
from cardwright.cards.deck import deck_named, deck_names, layout, stacks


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
    decks = map(deck_named, deck_names())
    return [
        *(BuiltIn("routine", t.name, t.title, t.why, t.credit) for t in routines),
        *(BuiltIn("deck", d.name, f"{layout(d).design.about} ({len(d.cards)})") for d in decks),
        *(BuiltIn("stack", name, stack["about"]) for name, stack in stacks().items()),
    ]
