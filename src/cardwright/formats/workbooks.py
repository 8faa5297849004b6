"""A workbook's first sheet, as CSV text."""

import csv
import io
import warnings
from collections.abc import Iterator

from cardwright import limits
from cardwright.errors import CardwrightError, UnreadableError

_ROWS_IN_A_SHEET = 2**20


def first_sheet(data: bytes, name: str, limit: int) -> str:
    """`limit` is for the bytes that the workbook unpacks to, and for the text."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and other parts not read
            rows = list(_rows(data, name, limit))
    except (CardwrightError, MemoryError):
        raise
    except Exception:  # the library has no one kind of error for a damaged file
        raise UnreadableError(
            "bad-workbook",
            "{file} is not an .xlsx workbook, or is damaged",
            hint="save the sheet as .xlsx or CSV",
            file=name,
        ) from None
    width = max(map(len, rows), default=0)
    limits.check(width * len(rows), limits.CELLS_IN_A_TABLE, "cells in a table")
    text = io.StringIO()
    padded = (row + [""] * (width - len(row)) if row else row for row in rows)
    csv.writer(text, lineterminator="\n").writerows(padded)
    return text.getvalue()


def _rows(data: bytes, name: str, limit: int) -> Iterator[list[str]]:
    from zipfile import ZipFile

    # No part is ever unpacked past the size that the archive gives for it.
    unpacked = sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist())
    limits.check(unpacked, limit, f"bytes in {name} once it is unpacked")

    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    sheet = next(each for each in book.worksheets if each.sheet_state == "visible")
    sheet.reset_dimensions()  # some programs state the size wrongly
    size = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        row = ["" if value is None else str(value) for value in values]
        size += len(row) + sum(map(len, row))  # many cells may share one long text
        limits.check(size, limit, f"bytes in {name} once it is unpacked")
        limits.check(number, _ROWS_IN_A_SHEET, "rows in a sheet")
        while row and not row[-1]:
            row.pop()
        yield row
