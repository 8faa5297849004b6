"""Pieces of SVG. None uses an id or a style sheet, so any number can share a page."""

import re
from html import escape
from unicodedata import east_asian_width

INK, RED, BLUE, GOLD, PAPER = "#1c1e26", "#c4202f", "#1f4585", "#e3ac35", "#fffefa"

_FONT = "'Helvetica Neue',Helvetica,Arial,'Liberation Sans',sans-serif"
_NOT_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def as_text(words: object) -> str:
    """Words that stay words in SVG and HTML."""
    return escape(_NOT_XML.sub("\ufffd", str(words)))


def picture(body: str, width: float, height: float, name: str, scale: float, unit: str = "") -> str:
    """A whole SVG document."""
    size = f'width="{width * scale:g}{unit}" height="{height * scale:g}{unit}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" {size} '
        f'font-family="{_FONT}" role="img"><title>{as_text(name)}</title>{body}</svg>'
    )


def placed(body: str, x: float, y: float, scale: float = 1, turn: int = 0) -> str:
    """Move the origin to a point, then scale and turn about it."""
    changes = ""
    if scale != 1:
        changes += f" scale({scale:.4g})"
    if turn:
        changes += f" rotate({turn})"
    return f'<g transform="translate({x:.5g} {y:.5g}){changes}">{body}</g>'


def path(outline: str, fill: str, stroke: str = "none", width: float = 1.5) -> str:
    line = ""
    if stroke != "none":
        line = f' stroke="{stroke}" stroke-width="{width:g}" stroke-linejoin="round"'
    return f'<path d="{outline}" fill="{fill}"{line}/>'


def disc(x: float, y: float, radius: float) -> str:
    """The outline of a circle."""
    arc = f"a{radius:g} {radius:g} 0 1 1"
    return f"M{x - radius:g} {y:g}{arc} {2 * radius:g} 0{arc} {-2 * radius:g} 0z"


def ems(words: str) -> float:
    """About how wide bold words are. No font can be measured here."""
    return sum(
        1 if east_asian_width(c) in "WF" or c in "MW" else
        0.32 if c in " iljtfrI.,:;'" else
        0.74 if c.isupper() else 0.59
        for c in words
    )  # fmt: skip


def text(
    words: str,
    x: float,
    y: float,
    size: float,
    room: float,
    fill: str = INK,
    anchor: str = "middle",
    bold: bool = True,
) -> str:
    """One line, narrowed and then made smaller until it fits its room."""
    size = min(size, room / (0.72 * ems(words) or 1))
    more = ""
    if size * ems(words) > room:
        more += f' textLength="{room:.4g}" lengthAdjust="spacingAndGlyphs"'
    if bold:
        more += ' font-weight="700"'
    return (
        f'<text x="{x:.5g}" y="{y:.5g}" font-size="{size:.3g}" fill="{fill}" '
        f'text-anchor="{anchor}"{more}>{as_text(words)}</text>'
    )
