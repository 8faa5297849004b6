"""Solve `x = c + A x` in fractions, where A holds the chances of an absorbing Markov chain.

The unknowns are taken one strongly connected component at a time, so a chain with no cycle costs
one pass. Within a component it is Gaussian elimination on sparse rows. Every state can leave the
chain, so no pivot is 0 and any order will do: the cheapest comes first (Markowitz's rule).
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from heapq import heapify, heappop, heappush
from typing import TypeVar

from cardwright.support.budget import Budget

Key = TypeVar("Key")


def solved(
    constants: Mapping[Key, Fraction], rows: Mapping[Key, Mapping[Key, Fraction]], budget: Budget
) -> dict[Key, Fraction]:
    """For each key of `rows`. A constant that is not given is 0."""
    known: dict[Key, Fraction] = {}
    for component in components(rows, rows.__getitem__):
        number = {key: n for n, key in enumerate(component)}
        sums, inner = [], []
        for key in component:
            budget.check()
            row = rows[key].items()
            outside = [share * known[other] for other, share in row if other not in number]
            sums.append(sum(outside, constants.get(key, Fraction(0))))
            inner.append({number[other]: share for other, share in row if other in number})
        known.update(zip(component, _eliminated(sums, inner, budget), strict=True))
    return known


def _eliminated(
    sums: list[Fraction], rows: list[dict[int, Fraction]], budget: Budget
) -> list[Fraction]:
    if rows == [{}]:
        return sums
    users: list[set[int]] = [set() for _ in rows]  # the rows that hold each unknown
    for number, row in enumerate(rows):
        for other in row:
            users[other].add(number)

    def cost(number: int) -> int:
        return len(rows[number]) * len(users[number])

    waiting, order = [(cost(number), number) for number in range(len(rows))], []
    heapify(waiting)
    while waiting:
        earlier_cost, pivot = heappop(waiting)
        if cost(pivot) > earlier_cost:
            heappush(waiting, (cost(pivot), pivot))
            continue
        order.append(pivot)
        leaves = 1 - rows[pivot].pop(pivot, 0)
        sums[pivot] /= leaves
        rows[pivot] = row = {other: share / leaves for other, share in rows[pivot].items()}
        for other in row:
            users[other].discard(pivot)
        for user in users[pivot] - {pivot}:
            budget.check()
            times = rows[user].pop(pivot)
            sums[user] += times * sums[pivot]
            for other, share in row.items():
                rows[user][other] = rows[user].get(other, 0) + times * share
                users[other].add(user)
    for pivot in reversed(order):
        budget.check()
        sums[pivot] += sum([share * sums[other] for other, share in rows[pivot].items()])
    return sums


def components(
    starts: Iterable[Key], following: Callable[[Key], Iterable[Key]]
) -> Iterator[list[Key]]:
    """Those that the starts lead to, each after all that it leads to. Tarjan's algorithm."""
    place: dict[Key, int] = {}  # in `unfinished`
    lowest: dict[Key, int] = {}  # the least place that each leads back to
    finished, unfinished = set[Key](), list[Key]()
    path: list[tuple[Key, Iterator[Key]]] = []

    def enter(key: Key) -> None:
        place[key] = lowest[key] = len(unfinished)
        unfinished.append(key)
        path.append((key, iter(following(key))))

    for start in starts:
        if start not in place:
            enter(start)
        while path:
            key, nexts = path[-1]
            for other in nexts:
                if other not in place:
                    enter(other)
                    break
                if other not in finished:
                    lowest[key] = min(lowest[key], place[other])
            else:
                path.pop()
                if lowest[key] < place[key]:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[key])
                    continue
                component = unfinished[place[key] :]
                del unfinished[place[key] :]
                finished.update(component)
                yield component


def leading_to(targets: Iterable[Key], graph: Mapping[Key, Iterable[Key]]) -> set[Key]:
    comes_from: dict[Key, list[Key]] = {}
    for key, nexts in graph.items():
        for each in nexts:
            comes_from.setdefault(each, []).append(key)
    found = set(targets)
    waiting = list(found)
    while waiting:
        new = set(comes_from.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found
