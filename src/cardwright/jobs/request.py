"""What the page asks for. No field is ever taken as the name of a file."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from cardwright import limits
from cardwright.cards.deck import Deck, deck_named, deck_names
from cardwright.errors import UnreadableError
from cardwright.handling.pile import Cards
from cardwright.jobs.page_wording import ROUTINE
from cardwright.language.using import names_a_deck
from cardwright.routine import Routine, program_of
from cardwright.support.budget import Progress

Json = dict[str, Any]
Early = Callable[[Json], None]
T = TypeVar("T")

_KINDS: dict[type, str] = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
}


class Request:
    """A JSON object, whose fields are checked as they are asked for."""

    def __init__(self, body: str | bytes, progress: Progress, early: Early | None = None) -> None:
        try:
            self._fields = json.loads(body)
        except (ValueError, RecursionError):
            self._fields = None
        if not isinstance(self._fields, dict):
            raise UnreadableError("bad-request", "the request is not a JSON object")
        self.progress, self._early = progress, early

    def early(self, shown: Callable[[T], Json]) -> Callable[[T], None] | None:
        """What takes a first estimate, if the caller wants one."""
        tell = self._early
        return None if tell is None else lambda estimate: tell(shown(estimate))

    def get(self, key: str, kind: type[T]) -> T | None:
        value = self._fields.get(key)
        if value is None or type(value) is kind:
            return value
        template = "the request's {key:quoted} must be {kind}"
        raise UnreadableError("bad-request-field", template, key=key, kind=_KINDS[kind])

    def text(self, key: str) -> str:
        return self.get(key, str) or ""

    def deck(self) -> Deck | None:
        """The deck in `deck_text`, or the built-in one named in `deck`."""
        text = self.get("deck_text", str)
        if text is not None:
            limits.check(len(text), limits.WRITTEN_FILE_BYTES, "characters in the deck")
            return Deck.parse(text)
        name = self.text("deck")
        if name and name not in deck_names():
            template = "there is no built-in deck {name:quoted}"
            raise UnreadableError("no-such-built-in-deck", template, name=name)
        return deck_named(name) if name else None

    def deck_of_cards(self) -> Deck | None:
        """The one that a `routine` names in its text, or else the one that is given."""
        if names_a_deck(self.text("routine")):
            return program_of(self.routine(start=[])).deck
        return self.deck()

    def question(self) -> str | None:
        """An expression to measure, besides those in the routine."""
        return self.text("of").strip() or None

    def column(self) -> str | None:
        """Where the `cards` are, if they were pasted as a table."""
        return self.text("column").strip() or None

    def routine(self, start: Cards | None = None) -> Routine:
        return Routine.parse(self.text("routine"), name=ROUTINE, start=start, deck=self.deck())
