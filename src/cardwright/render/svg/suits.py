"""The outline and the colour of each suit. An outline fills 100 units about the origin."""

from math import cos, pi, sin
from typing import NamedTuple

from cardwright.cards.spec import DeckSpec
from cardwright.cards.words import fold
from cardwright.render.svg.shapes import INK, RED, disc, path, placed

_STEM = "M3 8C3 30 8 43 19 50H-19C-8 43-3 30-3 8z"
FRENCH = {
    "♠": "M0-50C12-28 43-12 43 12C43 35 12 41 0 17C-12 41-43 35-43 12C-43-12-12-28 0-50z" + _STEM,
    "♥": "M0 48C-12 25-45 4-45-22C-45-52-7-55 0-24C7-55 45-52 45-22C45 4 12 25 0 48z",
    "♦": "M0-52Q17-23 40 0Q17 23 0 52Q-17 23-40 0Q-17-23 0-52z",
    "♣": disc(0, -27, 22) + disc(-25, 10, 22) + disc(25, 10, 22) + disc(0, 0, 12) + _STEM,
}
_SYMBOLS = {"spades": "♠", "hearts": "♥", "diamonds": "♦", "clubs": "♣"}
_SYMBOLS |= dict(zip("♤♡♢♧", "♠♥♦♣", strict=True))


def star(points: int, inner: float, outer: float = 52, way: int = 1) -> str:
    """With `way` -1, it cuts a hole in another outline."""
    radii = [(way * n * pi / points, inner if n % 2 else outer) for n in range(2 * points)]
    return "M" + "L".join(f"{r * sin(a):.1f} {-r * cos(a):.1f}" for a, r in radii) + "z"


_COIN = disc(0, 0, 45) + star(5, 14, 37, -1)
_NAMED = {
    "wands": "M-5 50L-8-42Q0-58 8-42L5 50zM6-8Q8-32 32-34Q30-10 6-8zM-6 16Q-30 14-32-10Q-8-8-6 16z",
    "cups": "M-36-44H36Q36 4 6 12V32Q10 40 26 42V48H-26V42Q-10 40-6 32V12Q-36 4-36-44z",
    "swords": "M0-54L10-38V18H27V28H5V40H-5V28H-27V18H-10V-38z" + disc(0, 45, 8),
    "pentacles": _COIN,
    "coins": _COIN,
}
_EMBLEMS = [
    "M0-48L46 42L0 22L-46 42z",
    disc(0, 0, 42),
    "M22-43A47 47 0 1 0 42 26A40 40 0 0 1 22-43z",
    star(5, 23),
    "M-38-38H38V38H-38z",
    "M-15-45H15V-15H45V15H15V45H-15V15H-45V-15H-15z",
    star(3, 46, 46),
    star(8, 28),
]
COLOURS = ["#1f5aa6", "#b4500a", "#1d7343", "#7a3aa0", "#0b7180", "#b0245e", "#5d5a17"]
_COLOUR_NAMES = {"red": RED, "black": INK, "green": COLOURS[2], "blue": COLOURS[0]}


class Suit(NamedTuple):
    outline: str
    colour: str
    french: bool = False  # one of the usual four, which needs no name beside it

    def pip(self, x: float, y: float, size: float, turn: int = 0) -> str:
        return placed(path(self.outline, self.colour), x, y, size / 100, turn)


def colour_of(name: str | None, otherwise: str) -> str:
    return _COLOUR_NAMES.get(name or "", otherwise)


def suit_of(design: DeckSpec, suit: int) -> Suit:
    """A deck's own suits get a shape and a colour each, and no two neighbours share either."""
    name, colour = fold(design.suits[suit]), design.colours[suit] if design.colours else None
    symbol = design.symbols[suit][0] if design.symbols else name
    symbol = _SYMBOLS.get(symbol, symbol)
    if symbol in FRENCH:
        return Suit(FRENCH[symbol], colour_of(colour, RED if symbol in "♥♦" else INK), True)
    outline = _NAMED.get(name, _EMBLEMS[suit % len(_EMBLEMS)])
    return Suit(outline, colour_of(colour, COLOURS[suit % len(COLOURS)]))
