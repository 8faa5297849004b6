"""A part of a result, as the page takes it."""

from cardwright.jobs.page_wording import for_the_page
from cardwright.jobs.request import Json
from cardwright.render.wording.parts import Part
from cardwright.render.wording.words import card_word


def part_json(part: Part) -> Json:
    cards, notes = map(card_word, part.cards), map(for_the_page, part.notes)
    return part._asdict() | {"cards": list(cards), "notes": list(notes)}
