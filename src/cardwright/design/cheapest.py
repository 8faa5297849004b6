"""The plan with the fewest moves, by searches under a rising limit."""

from collections.abc import Callable, Sequence
from math import inf

from cardwright.design.assignment import Cell, Filling, Question, Rows
from cardwright.design.portfolio import turns
from cardwright.design.problem import Problem
from cardwright.design.search import Refuted, Run, Search


def cheapest(
    problem: Problem,
    runs: Sequence[Run],
    accept: Callable[[Search], bool | None] = lambda search: True,
    fixed: Rows | None = None,
    asked: dict[Cell, Question] | None = None,
    fewest: int = 0,
) -> Filling | None:
    """A plan with the fewest moves. `accept` gives None when it has added to the runs."""
    best: Filling | None = None
    low, stride, work, version = fewest, 1, 0, problem.menus.version
    refuted = Refuted()

    def fresh() -> Search:
        search = Search(problem, runs, fixed, limit)
        search.refuted, search.asked = refuted, {} if asked is None else asked
        return search

    while best is None or low < best.moves:
        limit = best.moves - 1 if best else low + stride - 1
        search, found = _attempt(problem, fresh, accept)
        if found:
            best = search.filling()
        if version != problem.menus.version:  # what was ruled out no longer is
            low, stride, version = fewest, 1, problem.menus.version
            refuted.clear()
        elif not found:
            if search.next_limit == inf:
                break
            low = int(search.next_limit)
            if not fixed:
                problem.fewest_moves = max(
                    problem.fewest_moves, min(low, best.moves if best else low)
                )
            # Where each further move adds little work, take longer strides.
            stride = stride * 2 if search.work < 2 * work else max(1, stride // 2)
            work = search.work
    return best


def _attempt(
    problem: Problem, fresh: Callable[[], Search], accept: Callable[[Search], bool | None]
) -> tuple[Search, bool]:
    """The search that settled it, and whether it stands at an accepted plan."""
    for search, patience in turns(problem, fresh):
        while found := search.advance(patience):
            verdict = accept(search)
            if verdict:
                return search, True
            if verdict is not None:
                search.reject()
        if found is not None:
            break
    return search, False
