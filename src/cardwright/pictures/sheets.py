"""A numbered set-up sheet."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Literal

from cardwright import limits
from cardwright.cards.card import Laid
from cardwright.cards.deck import AnyDeck
from cardwright.errors import ImpossibleError, LimitError, UnreadableError, counted, quoted
from cardwright.pictures.faces import HEIGHT, WIDTH, front, spoken
from cardwright.pictures.svg import INK, RED, as_text, path, picture, placed, text
from cardwright.pile import Cards, as_laid, pile_within

ON_A_PAGE = 104
TITLE = "Set-up sheet"

# In millimetres: what A4 and Letter both have inside a printer's margins.
_WIDE, _TALL, _HEAD, _FOOT = 186, 250, 23, 19
_CELL = (WIDTH + 36, HEIGHT + 118)  # a card, with its number and the gap round it

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>@page {{ margin: 11mm }} body {{ margin: 0 }}
svg {{ display: block; margin: auto; max-width: 100%; height: auto; break-inside: avoid }}
@media screen {{ svg {{ margin: 11mm auto }} }}</style>
{pages}
</html>
"""


def sheet(
    cards: Cards,
    *,
    form: Literal["svg", "html"] = "svg",
    title: str | None = None,
    deck: AnyDeck | None = None,
) -> str:
    """The text of a file that shows how to set up these cards, top first."""
    if form not in ("svg", "html"):
        raise UnreadableError(f"a sheet is `svg` or `html`, not {quoted(form)}")
    laid, title = as_laid(pile_within(cards, deck, limits.CARDS_IN_A_ROUTINE)), title or TITLE
    if form == "svg" and len(laid) > ON_A_PAGE:
        raise LimitError(
            f"an SVG sheet is one page of at most {ON_A_PAGE} cards, not {len(laid):,}; "
            "an HTML sheet can have more pages"
        )
    pages = "\n".join(sheet_pages(laid, title))
    return pages + "\n" if form == "svg" else _PAGE.format(title=as_text(title), pages=pages)


def sheet_pages(cards: Sequence[Laid], title: str, note: str = "") -> list[str]:
    """Each page as an SVG document. The note goes at its foot."""
    if not cards:
        raise ImpossibleError("there are no cards to put on a sheet")
    mixed = len({up for _, up in cards}) > 1
    return [_page(cards, first, title, note, mixed) for first in range(0, len(cards), ON_A_PAGE)]


def _page(cards: Sequence[Laid], first: int, title: str, note: str, mixed: bool) -> str:
    size, most = len(cards), min(len(cards), ON_A_PAGE)
    columns = max(range(1, most + 1), key=lambda across: (_scale(most, across), across))
    scale = _scale(most, columns)
    ends = f"Number 1, {spoken(cards[0].card)}, is the TOP card of the face-down pile."
    facing = "Turn over the cards marked UP." if mixed else ""
    how = f"To build it, lay number {size} face down, put each lower number on it, and end with 1."
    parts = [
        path(f"M0 0H{_WIDE}V{_TALL}H0z", "#fff"),
        text(title, 0, 7, 7, _WIDE - 30, anchor="start"),
        text(counted(size, "card"), _WIDE, 7, 4, 28, anchor="end", bold=False),
        text(f"{ends} {facing}".strip(), 0, 15, 4.2, _WIDE, anchor="start", bold=False),
        path(f"M0 19H{_WIDE}", "none", INK, 0.3),
        text(how, 0, _TALL - 2, 3.4, _WIDE, anchor="start", bold=False) * (size > 1),
    ]
    for row, line in enumerate(reversed(wrap(note, 125, max_lines=3, placeholder=" ..."))):
        parts.append(text(line, 0, _TALL - 6.5 - 4 * row, 3.2, _WIDE, anchor="start", bold=False))
    left = (_WIDE - columns * _CELL[0] * scale) / 2
    for place, (card, up) in enumerate(cards[first : first + ON_A_PAGE]):
        number, (row, column) = first + place + 1, divmod(place, columns)
        notes = (
            ["TOP"] * (number == 1) + ["BOTTOM"] * (number == size > 1) + ["UP"] * (mixed and up)
        )
        words, colour = " ".join([str(number), *notes]), RED if notes else INK
        label = text(words, 0, -HEIGHT / 2 - 18, 62, WIDTH, colour)
        x, y = (column + 0.5) * _CELL[0], row * _CELL[1] + HEIGHT / 2 + 75
        parts.append(placed(label + front(card), left + x * scale, _HEAD + y * scale, scale))
    return picture("".join(parts), _WIDE, _TALL, title, 1, "mm")


def _scale(cards: int, columns: int) -> float:
    rows = -(-cards // columns)
    return min(_WIDE / columns / _CELL[0], (_TALL - _HEAD - _FOOT) / rows / _CELL[1], 0.16)
