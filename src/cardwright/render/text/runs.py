"""A performance, step by step."""

from collections.abc import Iterator
from itertools import chain, groupby, repeat
from textwrap import wrap

from cardwright.errors import LimitError, printable
from cardwright.perform.performance import (
    MOST_STEPS_LISTED,
    Layout,
    Performance,
    Step,
    layout_of,
    steps_within,
)
from cardwright.render.text.screen import Cell, Screen
from cardwright.render.wording.steps import step_note, step_text
from cardwright.support.budget import UNLIMITED, Budget

_MARGIN = " " * 6


def performance_lines(
    performance: Performance,
    screen: Screen,
    most: int = MOST_STEPS_LISTED,
    budget: Budget = UNLIMITED,
) -> Iterator[str]:
    """Every step with the piles that it changed the table to, then how the run ended."""
    if performance.earlier:
        yield screen.paint("First run", "bold")
        yield from _step_lines(performance.earlier, screen, most, budget)
        yield screen.paint("\nSecond run", "bold")
    yield from _step_lines(performance, screen, most, budget)
    yield ""
    if performance.ending is None:
        yield screen.paint("The run is complete, and nothing failed.", "green")
    else:
        dropped = "This run is dropped: it is not one that the routine allows."
        yield screen.paint(
            *((dropped, "yellow") if performance.holds is None else ("The run fails.", "red"))
        )
        yield screen.plain(str(performance.ending))


def legend(screen: Screen) -> str:
    """How to read the piles."""
    down = "~ marks a face-down card" if screen.fancy else "lower case or ~ marks a face-down card"
    return screen.paint(f"Piles are listed top first; {down}.", "dim")


def _step_lines(
    performance: Performance, screen: Screen, most: int, budget: Budget
) -> Iterator[str]:
    try:
        steps = steps_within(performance, most, budget)
    except LimitError as error:
        yield f"The steps are left out ({error}). At the end:"
        yield from _pile_lines(layout_of(performance), {}, None, screen)
        return
    before: Layout = {}
    for step in steps:
        yield from _heading_lines(step, screen)
        layout = layout_of(step)
        if any(cards is not before.get(name, ()) for name, cards in layout.items()):
            yield from _pile_lines(layout, before, step.followed, screen)
        before = layout


def _heading_lines(step: Step, screen: Screen) -> Iterator[str]:
    number = screen.paint(f"{step.line or '':>4}", "dim")
    if step.said:
        lines = wrap(
            screen.plain(f"“{printable(step.said)}”"),
            screen.width - len(_MARGIN),
            break_on_hyphens=False,
        )
        for margin, line in zip(chain([number + "  "], repeat(_MARGIN)), lines, strict=False):
            yield margin + screen.paint(line, "cyan")
        return
    text = screen.plain(step_text(step))
    heading = f"{number}  {screen.paint(text, 'bold')}"
    note = step_note(step)
    if not note:
        yield heading
    elif len(_MARGIN + text + note) + 4 <= screen.width:
        yield f"{heading} {screen.paint('-> ' + note, 'yellow')}"
    else:
        yield heading
        for line in wrap(
            note, screen.width, initial_indent=_MARGIN + "-> ", subsequent_indent=_MARGIN + "   "
        ):
            yield screen.paint(line, "yellow")


def _pile_lines(
    layout: Layout, before: Layout, followed: tuple[str, int] | None, screen: Screen
) -> Iterator[str]:
    width = max(map(len, layout))
    listed = [name for name, cards in layout.items() if cards or name == "hand" or before.get(name)]
    for _, names in groupby(listed, lambda name: name.partition("[")[0]):  # a row, or one pile
        piles = {
            f"{_MARGIN}  {name:<{width}}  ": [
                screen.card(laid, (name, n) == followed) for n, laid in enumerate(layout[name], 1)
            ]
            for name in names
        }
        yield from screen.grid(piles) or (
            screen.row(label, cells or [Cell("(empty)", ("dim",))])
            for label, cells in piles.items()
        )
