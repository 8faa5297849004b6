"""Give each place a card of its own from those that may lie there."""

from collections import deque
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

P = TypeVar("P", bound=Hashable)


def matching(fitting: Mapping[P, Sequence[int]]) -> dict[P, int] | None:
    """A different number for each place, earlier ones preferred, or None if there is no way."""
    held: dict[P, int] = {}
    holder: dict[int, P] = {}
    for place in fitting:
        # Search outward for a free number, through places that could give theirs up.
        asked_by: dict[int, P] = {}
        waiting, free = deque([place]), None
        while waiting and free is None:
            asker = waiting.popleft()
            for number in fitting[asker]:
                if number not in asked_by:
                    asked_by[number] = asker
                    if number not in holder:
                        free = number
                        break
                    waiting.append(holder[number])
        if free is None:
            return None
        while asked_by[free] != place:
            taker = asked_by[free]
            holder[free] = taker
            free, held[taker] = held[taker], free
        holder[free], held[place] = place, free
    return held
