"""A proof's verdict, with its odds, its counterexample and its crib."""

from collections.abc import Iterator, Sequence

from cardwright.errors import counted, printable
from cardwright.prove.proof import Crib, Proof, Share
from cardwright.render.text.runs import legend, performance_lines
from cardwright.render.text.screen import Screen
from cardwright.render.text.terminal_wording import for_the_terminal
from cardwright.render.wording.proof_grids import outcomes_across, share_cell
from cardwright.render.wording.verdicts import (
    chance_of,
    choice_called,
    crib_rows,
    first_estimate,
    safe_set,
    summary,
)
from cardwright.support.budget import Budget

_COLOURS = {"proved": "green", "refuted": "red", "undecided": "yellow"}
_MOST_STEPS = _MOST_CELLS = 10_000


def proof_lines(proof: Proof, by: Sequence[str], screen: Screen, budget: Budget) -> Iterator[str]:
    """The counterexample comes first, so that the verdict is what stays on the screen."""
    if proof.counterexample:
        yield screen.paint("A counterexample", "bold")
        yield legend(screen)
        yield from performance_lines(proof.counterexample.performance, screen, _MOST_STEPS, budget)
        yield ""
    for crib in proof.cribs:
        yield from _crib_lines(crib, screen)
    if proof.grid:
        yield from _grid_lines(proof.grid, choice_called(by[0]), choice_called(by[1]), screen)
    elif proof.by is not None:
        yield from _by_lines(proof.by, choice_called(by[0]), screen)
    sentences = map(for_the_terminal, summary(proof, screen.terminal))
    yield from screen.verdict(proof.verdict, _COLOURS[proof.verdict], sentences)


def estimate_lines(proof: Proof, screen: Screen) -> Iterator[str]:
    return (screen.wrapped(for_the_terminal(sentence)) for sentence in first_estimate(proof))


def _by_lines(shares: dict[str, Share], name: str, screen: Screen) -> Iterator[str]:
    width = max(map(len, [name, *shares]))
    yield screen.paint(f"{name:<{width}}  verdict    chance that it works", "bold")
    for outcome, share in shares.items():
        word = screen.paint(share.verdict, _COLOURS[share.verdict]) + " " * (9 - len(share.verdict))
        yield f"{outcome:<{width}}  {word}  {chance_of(share, screen.terminal)}".rstrip()
    yield screen.wrapped(safe_set(shares, name))
    yield ""


def _grid_lines(
    grid: dict[str, dict[str, Share]], down: str, across: str, screen: Screen
) -> Iterator[str]:
    """A grid too wide for the screen goes on below."""
    columns = outcomes_across(grid)
    if len(grid) * len(columns) > _MOST_CELLS:
        yield f"The grid has {len(grid):,} rows and {len(columns):,} columns, which --json lists.\n"
        return
    corner = f"{down} \\ {across}"
    margin = max(len(printable(label)) for label in [corner, *grid])
    cells = {(a, b): share_cell(share) for a, row in grid.items() for b, share in row.items()}
    width = 2 + max(map(len, [*map(printable, columns), *cells.values()]))
    fit = max(1, (screen.width - margin) // width)
    yield screen.wrapped(f"The chance that it works, with {down} down and {across} across:")
    for part in (columns[first : first + fit] for first in range(0, len(columns), fit)):
        heads = (printable(b).rjust(width) for b in part)
        yield screen.paint(corner.ljust(margin) + "".join(heads), "bold")
        for a, row in grid.items():
            yield printable(a).ljust(margin) + "".join(
                screen.paint(cells[a, b].rjust(width), _COLOURS[row[b].verdict])
                if b in row
                else "-".rjust(width)
                for b in part
            )
        yield ""
    if any(cell.startswith("~") for cell in cells.values()):
        yield screen.wrapped("~ marks an estimate, which is no proof; --json has its interval.")
    if len(cells) < len(grid) * len(columns):
        yield "- marks a pair that was not met."
    safe = sum(share.verdict == "proved" for row in grid.values() for share in row.values())
    yield f"Proved safe: {safe:,} of {counted(len(cells), 'pair')}.\n"


def _crib_lines(crib: Crib, screen: Screen) -> Iterator[str]:
    rows = crib_rows(crib)
    width = max(len(seen) for seen, _ in rows)
    yield screen.paint(f"The crib for line {crib.line}: what you see, and what it tells", "bold")
    for seen, secret in rows:
        yield f"  {seen:<{width}}  ->  {secret}"
    if len(crib.rows) > len(rows):
        yield f"  and {len(crib.rows) - len(rows):,} more rows, which --json lists"
    yield ""
