"""A grid or a rule, laid out for paper."""

from cardwright.render.sheets.markup import paragraphs
from cardwright.render.svg.shapes import as_text, ems
from cardwright.render.wording.parts import Part, bands

_PAGE, _PADDING = 52, 0.8  # in ems


def part_html(part: Part) -> str:
    """Columns that do not fit go below, with the first column again."""
    columns = zip(part.headings, *part.rows, strict=True)
    widths = [max(map(ems, cells)) + _PADDING for cells in columns]
    tables = "".join(_table(part, band) for band in bands(widths, _PAGE))
    rules = "".join(f'<p class="rule">{as_text(line)}</p>' for line in part.lines)
    title = f"<h3>{as_text(part.title)}</h3>"
    return f'<div class="part">{title}{tables}{rules}{paragraphs(part.notes)}</div>'


def _table(part: Part, band: list[int]) -> str:
    head = "".join(f"<th>{as_text(part.headings[n])}</th>" for n in band)
    rows = []
    for number, row in enumerate(part.rows):
        tints = part.tints[number] if part.tints else [""] * len(row)
        cells = "".join(f'<td class="{tints[n]}">{as_text(row[n])}</td>' for n in band[1:])
        rows.append(f"<tr><th>{as_text(row[0])}</th>{cells}</tr>")
    kind = ' class="figures"' if part.figures else ""
    return f"<table{kind}><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
