"""Whether some moves can ever make a given rearrangement: the Schreier-Sims method.

A permutation is 256 bytes, and `p.translate(q)` is p followed by q.
"""

from collections.abc import Callable, Iterable, Sequence

_SAME = bytes(range(256))


def can_make(
    moves: Iterable[Sequence[int]], wanted: Sequence[int], check: Callable[[], None]
) -> bool:
    """`check` is called now and then, and may raise to give up."""
    size, goal = len(wanted), _padded(wanted)
    # Level k holds what fixes the points before k: its makers, and a way back from each place
    # that it can send k to.
    makers: list[list[bytes]] = [[] for _ in range(size)]
    ways = [{k: (_SAME, _SAME)} for k in range(size)]

    def is_known(p: bytes, first: int) -> bool:
        for k in range(first, size):
            if p[k] != k:
                way = ways[k].get(p[k])
                if way is None:
                    return False
                p = p.translate(way[1])
        return True

    waiting = [(True, 0, _padded(move)) for move in moves]
    while waiting:
        is_maker, k, p = waiting.pop()
        if is_maker:
            check()
            if not is_known(p, k):
                makers[k].append(p)
                waiting += [(False, k, there.translate(p)) for there, _ in ways[k].values()]
        elif p[k] in ways[k]:
            waiting.append((True, k + 1, p.translate(ways[k][p[k]][1])))
        else:
            ways[k][p[k]] = (p, bytes.maketrans(p, _SAME))
            if is_known(goal, 0):
                return True
            waiting += [(False, k, p.translate(maker)) for maker in makers[k]]
    return is_known(goal, 0)


def _padded(order: Sequence[int]) -> bytes:
    return bytes(order) + _SAME[len(order) :]
