"""The titles and gangs of the Gronky deck, and the id of each card."""

from cardwright.cards.words import fold
from cardwright.errors import UnreadableError, did_you_mean

TITLE = [
    "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten",
    "Baker", "Jester", "Page", "Scribe", "Squire", "Armorer", "Marshal",
]  # fmt: skip
GANG = ["Jets", "Pollos", "Slugs", "Yokels", "Keiths", "Elbows"]


def convertCardToId(cardTitle: str, cardGang: str) -> int:
    """The id of the card with this title and gang: 44 for Baker of Slugs."""
    return _index(cardGang, GANG, "gang") * len(TITLE) + _index(cardTitle, TITLE, "title")


def _index(word: str, words: list[str], what: str) -> int:
    for index, known in enumerate(words):
        if fold(known) == fold(str(word)):
            return index
    template, hint = "there is no {part} called {name:quoted}", did_you_mean(str(word), words)
    raise UnreadableError("no-such-title-or-gang", template, hint=hint, part=what, name=str(word))
