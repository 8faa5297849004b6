"""What there is to say about a sort or a search."""

from cardwright.errors import counted
from cardwright.handling.sorting import Probe, Search, Sorting


def counts_line(sorting: Sorting) -> str:
    counts = counts_of(sorting.comparisons or 0, sorting.moves or 0)
    return f"{str(sorting.algorithm).title()} sort: {counts}."


def counts_of(comparisons: int, moves: int) -> str:
    return f"{counted(comparisons, 'comparison')}, {counted(moves, 'move')}"


def probe_line(search: Search, probe: Probe) -> str:
    low, middle, high, card, result = probe
    outcome = "found" if result == "found" else f"{search.card} is {result}"
    return f"low {low}, high {high}: position {middle} is {card}; {outcome}"


def answer_line(search: Search) -> str:
    probes = counted(len(search.probes), "probe")
    if search.position is None:
        return f"{search.card} is not in the hand ({probes})."
    return f"{search.card} is at position {search.position} of the sorted hand, from 0 ({probes})."
