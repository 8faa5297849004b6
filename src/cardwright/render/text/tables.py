"""Columns of text, each under its heading, and the bars that go in them."""

from collections.abc import Iterator

from cardwright.render.text.screen import Screen

GAP = "  "

Columns = dict[str, list[str]]


def width_of(columns: Columns, heading: str) -> int:
    return max(map(len, [heading, *columns[heading]]))


def spare(columns: Columns, width: int) -> int:
    return width - sum(width_of(columns, heading) + len(GAP) for heading in columns) + len(GAP)


def bar(length: float, screen: Screen) -> str:
    if not screen.fancy:
        return "#" * round(length)
    full, eighths = divmod(round(length * 8), 8)
    return "█" * full + " ▏▎▍▌▋▊▉"[eighths].strip()


def laid_out(columns: Columns, screen: Screen) -> Iterator[str]:
    padded = []
    for heading, cells in columns.items():
        pad = str.ljust if heading in ("", "odds", "exactly") else str.rjust
        width = width_of(columns, heading)
        padded.append([pad(cell, width) for cell in [heading, *cells]])
    headings, *rows = (GAP.join(row).rstrip() for row in zip(*padded, strict=True))
    yield screen.paint(headings, "dim")
    yield from rows
