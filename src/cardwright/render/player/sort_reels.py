"""Reels that explain a sort or a search. Positions count from 0."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cardwright.cards.card import Card
from cardwright.handling.sorting import Probe, Search, Sorting, SortStep
from cardwright.render.player.reels import Json, Reel
from cardwright.render.svg.faces import spoken
from cardwright.render.wording.searches import answer_line, counts_line, counts_of

METHODS = {
    "selection": "Find the lowest of the unsorted cards, and swap it to the front of them.",
    "insertion": "Take the next card, and slide it back past each higher card before it.",
    "bubble": "Swap neighbours that are out of order. Each pass carries the highest to the end.",
    "merge": "Sort each half. Then merge them, by taking the lower of their first cards.",
}
_FROM_ZERO = {"countFrom": 0}


class Zone(NamedTuple):
    """A stretch of the hand that means something to a sort."""

    label: str
    first: int
    end: int


class _Stage(NamedTuple):
    """How a sort stands after one step."""

    zones: list[Zone]
    tags: dict[str, int]  # a label, and the position of its card


def sort_reel(sorting: Sorting, keys: Sequence[Json] = ()) -> Json:
    """Each of the `keys` has the `part` of a card that it compares, and a `word` for it."""
    cards, steps = list(sorting.start), sorting.steps
    reel, before = Reel(cards), tuple(range(len(cards)))
    rank = {number: place for place, number in enumerate(steps[-1].order)} if steps else {}
    reel.add("The hand as dealt", _row(before), note=METHODS[str(sorting.algorithm)])
    stages = _STAGES[str(sorting.algorithm)](steps, len(cards))
    for step, (zones, tags) in zip(steps, stages, strict=True):
        pair = [before[step.left], before[step.right]]
        one, other = (spoken(cards[number]) for number in pair)
        why = ""
        if step.action == "swap":
            text = f"Swap {one} and {other}"
        elif step.action == "move":
            text = f"Slip {other} in before {one}"
        elif cards[pair[0]] == cards[pair[1]]:
            text = f"Compare: {one} and {other} are equal"
        else:
            low, high = (cards[number] for number in sorted(pair, key=rank.__getitem__))
            text = f"Compare: {spoken(low)} is lower than {spoken(high)}"
            why = _why_lower(low, high, keys)
        named = [(label, [step.order[position]]) for label, position in tags.items()]
        note = f"{why}So far: {counts_of(step.comparisons, step.moves)}."
        reel.add(text, _row(step.order), note=note, marked=pair, zones=zones, tags=named)
        before = step.order
    cleared = [(label, ()) for label in ("lowest so far", "sliding")]
    whole = [Zone("sorted", 0, len(cards))]
    reel.add("Sorted", {}, note=counts_line(sorting), tone="good", zones=whole, tags=cleared)
    return reel.as_json() | _FROM_ZERO


def _why_lower(low: Card, high: Card, keys: Sequence[Json]) -> str:
    opening = "By"
    for key in keys:
        first, second = getattr(low, key["part"]), getattr(high, key["part"])
        if first not in key["names"] or second not in key["names"]:  # a joker, or a trump
            break
        if first != second:
            return f"{opening} {key['word']}: {first} before {second}. "
        opening = f"The same {key['word']}, so by"
    return ""


def _selection(steps: Sequence[SortStep], size: int) -> Iterator[_Stage]:
    done, reached = 0, 0
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        if step.action == "swap":
            yield _Stage([Zone("sorted", 0, done + 1)], {"lowest so far": step.left})
            continue
        done += step.right <= reached
        reached = step.right
        # The next step starts from the lowest, unless a new pass begins: then it lay in place.
        if following and following.action == "swap":
            lowest = following.right
        else:
            lowest = following.left if following and following.right > reached else done
        yield _Stage([Zone("sorted", 0, done)], {"lowest so far": lowest})


def _insertion(steps: Sequence[SortStep], size: int) -> Iterator[_Stage]:
    reached = 0
    for step in steps:
        reached = max(reached, step.right)
        sliding = step.left if step.action == "swap" else step.right
        yield _Stage(
            [Zone("in order, but for the sliding card", 0, reached + 1)], {"sliding": sliding}
        )


def _bubble(steps: Sequence[SortStep], size: int) -> Iterator[_Stage]:
    end = size + 1
    for step in steps:
        end -= step.action == "compare" and step.left == 0
        yield _Stage([Zone("sorted", end, size)], {})


def _merge(steps: Sequence[SortStep], size: int) -> Iterator[_Stage]:
    def stage() -> _Stage:
        ends = [("merged", start, first), ("left half", first, second), ("right half", second, end)]
        return _Stage([Zone(*each) for each in ends], {})

    done = 0
    for start, end in _merges(0, size):
        first, second = start, (start + end) // 2
        while first < second < end:
            yield stage()
            first, done = first + 1, done + 1
            if done < len(steps) and steps[done].action == "move":
                second, done = second + 1, done + 1
                yield stage()


def _merges(first: int, end: int) -> Iterator[tuple[int, int]]:
    if end - first > 1:
        yield from _merges(first, (first + end) // 2)
        yield from _merges((first + end) // 2, end)
        yield first, end


_STAGES = {"selection": _selection, "insertion": _insertion, "bubble": _bubble, "merge": _merge}


def search_reel(search: Search) -> Json:
    reel, size = Reel(search.cards), len(search.cards)
    wanted = f"Look for {spoken(search.card)} in the sorted hand"
    method = "Look at the middle card, and rule out the half that cannot hold it."
    reel.add(wanted, _row(range(size)), note=method)
    for number, probe in enumerate(search.probes, 1):
        out = [*range(probe.low), *range(probe.high + 1, size)]
        text, note = f"Probe {number}: {spoken(probe.card)}", probe_sentence(search, probe)
        reel.add(text, {}, note=note, marked=[probe.middle], dimmed=out, dwell=3)
    found = [search.position] if search.found else []
    others = [n for n in range(size) if n != search.position]
    tone = "good" if found else "bad"
    reel.add(answer_line(search), {}, marked=found, dimmed=others, tone=tone)
    return reel.as_json() | _FROM_ZERO


def probe_sentence(search: Search, probe: Probe) -> str:
    low, middle, high, card, result = probe
    outcome = "Found." if result == "found" else f"{spoken(search.card)} is {result}."
    where = f"Only {low} is left:" if low == high else f"The middle of {low} to {high} is {middle}:"
    return f"{where} {spoken(card)}. {outcome}"


def _row(order: Iterable[int]) -> dict[str, list[int]]:
    return {"hand": [2 * number + 1 for number in order]}
