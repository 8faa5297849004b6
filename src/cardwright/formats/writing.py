"""Write a list of cards as text, JSON, CSV or StackView, so that it reads back unchanged."""

import csv
import io
import json
import os
import re
import warnings
from collections.abc import Sequence
from itertools import chain
from typing import Literal

from cardwright import limits
from cardwright.cards.card import Laid, face_of, in_a_line, pasteable
from cardwright.cards.deck import Deck
from cardwright.errors import AmbiguousError, CardwrightError, UnreadableError
from cardwright.formats.asked import Asked
from cardwright.formats.stackview import stackview_text, unfit_for_stackview

Form = Literal["text", "json", "csv", "svf"]
FORMS: tuple[Form, ...] = ("text", "json", "csv", "svf")
_CHECKED_IN_FULL = 1000  # cards; to read a long list back takes far longer than to write it
_FORMULA = re.compile(r"(?!-[0-9.]+$)[-=+@]")


def form_of(path: str | os.PathLike[str]) -> Form:
    """The form that a file's name asks for."""
    ending = os.path.splitext(path)[1].lower()
    return next((form for form in FORMS if ending == f".{form}"), "text")


def written_as(cards: Sequence[Laid], form: str, deck: Deck | None) -> str:
    """The text of the file."""
    if form not in FORMS:
        template = "there is no form {given:quoted}; write {known:or}"
        raise UnreadableError("no-such-form", template, given=str(form), known=list(FORMS))
    names, sample = _names_and_sample(cards)
    if not _reads_back(sample, form, deck):
        template = "written as {form}, these cards would not read back the same"
        hint = "" if form == "json" else "try JSON"
        raise AmbiguousError("would-not-read-back", template, hint=hint, form=form)
    if form == "svf" and (problem := unfit_for_stackview(cards)):
        warnings.warn(problem, stacklevel=3)
    return names_written_as(names, form)


def _names_and_sample(cards: Sequence[Laid]) -> tuple[list[str], list[Laid]]:
    """The sample has the first cards, which settle the form, and one of each later kind."""
    names: list[str] = []
    kinds: dict[Laid | None, Laid] = {}
    for first in range(0, len(cards), _CHECKED_IN_FULL):
        some = cards[first : first + _CHECKED_IN_FULL]
        distinct = dict(zip(map(id, some), some, strict=True))  # a long list repeats its objects
        written = {key: pasteable(*laid) for key, laid in distinct.items()}
        names += map(written.__getitem__, map(id, some))
        for laid in distinct.values() if first else ():
            kinds[None if _is_a_whole_number(laid) else laid] = laid
    return names, [*cards[:_CHECKED_IN_FULL], *kinds.values()]


def _is_a_whole_number(laid: Laid) -> bool:
    """These are all of one kind."""
    face = face_of(laid.card)
    return face.kind == "number" and type(face.value) is int and laid.up


def _reads_back(cards: Sequence[Laid], form: str, deck: Deck | None) -> bool:
    from cardwright.formats.forms import read_any_form  # slow to load, and often unneeded

    text = names_written_as([pasteable(*laid) for laid in cards], form)
    try:
        asked = Asked(deck, limits.CARDS_IN_A_PILE, file=f"cards.{form}")
        return read_any_form(text, asked).spelt_out() == list(cards)
    except CardwrightError:
        return False


def names_written_as(names: list[str], form: str) -> str:
    """The text of the file, for cards that are known to read back from these names."""
    if form == "text":
        return in_a_line(names) + "\n"
    if form == "json":
        return json.dumps(names, ensure_ascii=False) + "\n"
    if form == "svf":
        return stackview_text(names)
    # A spreadsheet works out what begins like a formula, and needs a mark to read UTF-8.
    cells = ("'" + name if _FORMULA.match(name) else name for name in names)
    rows = chain([("position", "card")], enumerate(cells, 1))
    table = io.StringIO()
    csv.writer(table).writerows(rows)
    text = table.getvalue()
    return text if text.isascii() else "\ufeff" + text
