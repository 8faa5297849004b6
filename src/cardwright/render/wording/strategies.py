"""A crib as a player wants it: a threshold or a grid. What either says is true of every row."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from cardwright.errors import listed
from cardwright.render.wording.parts import Part, spoken

FEW_ANSWERS = 6
_FEWEST_FOR_A_RULE, _FEW_CASES = 4, 4
_MOST_DOWN, _MOST_ACROSS = 24, 13  # in a larger grid, neighbours that agree are joined

_BLANKS = "No run gets to a blank cell."
_RANGES = "A cell holds for every case in its range that a run gets to."
# A crib that was written by hand may lack a row that some run needs.
_IF_WRITTEN = {
    _BLANKS: "The routine has no answer for a blank cell.",
    _RANGES: "A cell holds for every case in its range that the routine has an answer for.",
}

Rows = Sequence[tuple[tuple[Any, ...], str]]  # what is known, in order, and the answer


class _Cell(NamedTuple):
    """Each side is the values that it stands for."""

    down: tuple[Any, ...]
    across: tuple[Any, ...]


def strategy(
    title: str, name: str, knowing: Sequence[str], rows: Rows, word: Callable[[Any], str] = spoken
) -> list[Part]:
    """Nothing, if the rows are best listed. `word` is for what is known."""
    kinds = [{type(known[n]) for known, _ in rows} for n in range(len(knowing))]
    numbers = [n for n, kind in enumerate(kinds) if kind == {int}]
    rows = [
        (tuple(v if n in numbers else word(v) for n, v in enumerate(known)), answer)
        for known, answer in rows
    ]
    if len({known for known, _ in rows}) < len(rows):  # two values have one word
        return []
    for n in numbers if len(rows) >= _FEWEST_FOR_A_RULE else ():
        if rule := _threshold(name, [(known[n], answer) for known, answer in rows]):
            others = [text for other, text in enumerate(knowing) if other != n]
            notes = (f"It does not depend on {listed(others, 'or')}.",) if others else ()
            by = f"{title}, by {knowing[n]}"
            return [Part(by, lines=tuple(rule), notes=notes)]
    if len(knowing) == 2:
        return _grid(title, name, knowing, rows)
    if len(knowing) == 3 and len(numbers) >= 2:
        n = min(range(3), key=lambda n: len(_values(rows, n)))
        others = [*knowing[:n], *knowing[n + 1 :]]
        if len(_values(rows, n)) <= _FEW_CASES:
            grids = [
                _grid(f"{title}, where {knowing[n]} is {case}", name, others, part)
                for case, part in _cases(rows, n)
            ]
            return [grid for (grid,) in grids] if all(grids) else []
    return []


def as_written_out(part: Part) -> Part:
    """For the crib of a `look up`, and not of a design."""
    return part._replace(notes=tuple(_IF_WRITTEN.get(note, note) for note in part.notes))


def grid_of(title: str, names: Sequence[str], rows: Rows, empty: str = "") -> Part:
    """With a row and a column for each value."""
    cells = {_Cell((a,), (b,)): answer for (a, b), answer in rows}
    return _laid_out(title, names, cells, empty)


def _threshold(name: str, rows: list[tuple[int, str]]) -> list[str]:
    """A sentence for each side of it, if the answer changes just once as the number rises."""
    pairs = sorted(set(rows))
    runs = [(answer, [n for n, _ in run]) for answer, run in groupby(pairs, lambda pair: pair[1])]
    if len(runs) != 2 or runs[0][1][-1] == runs[1][1][0]:
        return []
    (low, below), (high, above) = runs
    if not all(answer[:1].islower() and answer not in ("true", "false") for answer in (low, high)):
        low, high = f"{name} = {low}", f"{name} = {high}"
    return [f"{low} at {below[-1]} or less", f"{high} at {above[0]} or more"]


def _values(rows: Rows, n: int) -> list[Any]:
    return _in_order([known[n] for known, _ in rows])


def _in_order(values: list[Any]) -> list[Any]:
    """Numbers ascend, and false is before true. The rest stay as they came."""
    found = list(dict.fromkeys(values))
    ordered = all(type(value) is int for value in found) or set(found) == {"false", "true"}
    return sorted(found) if ordered else found


def _cases(rows: Rows, n: int) -> Iterator[tuple[Any, Rows]]:
    """The rows for each value of one thing known, without it."""
    for case in _values(rows, n):
        yield case, [(k[:n] + k[n + 1 :], answer) for k, answer in rows if k[n] == case]


def _grid(title: str, name: str, names: Sequence[str], rows: Rows) -> list[Part]:
    down, across = (len(_values(rows, side)) for side in (0, 1))
    if down * across > (4 if len(rows) <= _MOST_DOWN else 8) * len(rows):
        return []
    cells = {_Cell((a,), (b,)): answer for (a, b), answer in rows}
    answers = sorted({answer for _, answer in rows})
    few = len(answers) <= FEW_ANSWERS
    if few and (down > _MOST_DOWN or across > _MOST_ACROSS):
        ways = [_joined(_turned(_joined(each))) for each in (cells, _turned(cells))]
        cells = min(_turned(ways[0]), ways[1], key=len)
        down, across = (len({cell[side] for cell in cells}) for side in (0, 1))
    if across > max(down, _MOST_ACROSS) or down <= 2 < _FEW_CASES < across:
        names, cells = names[::-1], _turned(cells)
        rows = [(known[::-1], answer) for known, answer in rows]
    part = _laid_out(title, names, cells, "")
    notes = [_BLANKS] if any("" in row[1:] for row in part.rows) else []
    if len(cells) < len(rows):
        notes.insert(0, _RANGES)
    tones = {answer: f"tone{n}" for n, answer in enumerate(answers) if n and few}
    tints = tuple(("", *(tones.get(cell, "") for cell in row[1:])) for row in part.rows)
    return [part._replace(lines=_rules(name, names, rows), tints=tints, notes=tuple(notes))]


def _rules(name: str, names: Sequence[str], rows: Rows) -> tuple[str, ...]:
    """The thresholds down a narrow grid, if each of its columns is one."""
    if len(_values(rows, 1)) > _FEW_CASES or len(_values(rows, 0)) <= _FEW_CASES:
        return ()
    if not all(type(known[0]) is int for known, _ in rows):
        return ()
    rules = []
    for case, part in _cases(rows, 1):
        rule = _threshold(name, [(known[0], answer) for known, answer in part])
        if not rule:
            return ()
        rules.append(f"where {names[1]} is {case}: {', '.join(rule)}")
    return tuple(rules)


def _joined(cells: dict[_Cell, str]) -> dict[_Cell, str]:
    """Neighbouring numbers down the side become a range, as long as no column tells them apart."""
    if not all(type(cell.down[0]) is int for cell in cells):
        return cells
    blocks: list[tuple[list[int], dict[tuple[Any, ...], str]]] = []
    for down, group in groupby(sorted(cells, key=lambda cell: cell.down), lambda cell: cell.down):
        row = {cell.across: cells[cell] for cell in group}
        if not blocks or any(blocks[-1][1].get(key, word) != word for key, word in row.items()):
            blocks.append(([], {}))
        blocks[-1][0].extend(down)
        blocks[-1][1].update(row)
    return {_Cell(tuple(down), key): word for down, row in blocks for key, word in row.items()}


def _turned(cells: dict[_Cell, str]) -> dict[_Cell, str]:
    return {_Cell(across, down): answer for (down, across), answer in cells.items()}


def _laid_out(title: str, names: Sequence[str], cells: dict[_Cell, str], empty: str) -> Part:
    sides = ({cell[side][0]: cell[side] for cell in cells} for side in (0, 1))
    down, across = ([side[first] for first in _in_order(list(side))] for side in sides)
    rows = tuple((_range(a), *(cells.get(_Cell(a, b), empty) for b in across)) for a in down)
    title = f"{title}, with {names[0]} down and {names[1]} across"
    return Part(title, headings=(names[0], *map(_range, across)), rows=rows, grid=True)


def _range(values: tuple[Any, ...]) -> str:
    return f"{values[0]}..{values[-1]}" if values[1:] else str(values[0])
