"""What a caller asks of the reader, and how the reader asks back."""

from collections.abc import Sequence
from typing import NamedTuple

from cardwright.cards.deck import Deck
from cardwright.errors import AmbiguousError, Message, listed

HOW_TO_CHOOSE = Message("with-column", "with `column=`")  # each surface words it in its own way


class Asked(NamedTuple):
    deck: Deck | None
    limit: int
    column: str | None = None
    file: str | None = None  # where the text came from

    def file_ends(self, *endings: str) -> bool:
        return (self.file or "").lower().endswith(endings)


def choosing(column: str, purpose: str) -> Message:
    if column.isdecimal():
        choose = Message("give-column", "give `column={number}`", number=column)
    else:
        template = "choose {name:quoted} {how}"
        choose = Message("choose-column", template, name=column, how=HOW_TO_CHOOSE)
    return Message("choice", "{choose} to {purpose}", choose=choose, purpose=purpose)


def in_doubt(code: str, doubt: str, *choices: str) -> AmbiguousError:
    """Each choice says what to do for one reading."""
    template = "{doubt}; " + "; or ".join(f"{{way{n}}}" for n in range(len(choices)))
    ways = {f"way{n}": choice for n, choice in enumerate(choices)}
    return AmbiguousError(code, template, doubt=doubt, **ways)


def some_of(things: Sequence[object], most: int) -> str:
    """The first few, and how many more there are."""
    if len(things) <= most:
        return listed(things)
    return listed([*things[:most], f"{len(things) - most} more"])
