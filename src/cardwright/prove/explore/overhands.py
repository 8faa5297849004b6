"""An overhand shuffle of a whole frontier whose cards are mostly alike.

Where a card lands depends only on its own packet, so the ways to part the others are counted.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cache

from cardwright.core.effects import WHOLE, Needs
from cardwright.errors import Message
from cardwright.prove.explore.frontier import Frontier, Weight
from cardwright.prove.state.context import Context
from cardwright.prove.state.state import State
from cardwright.support.budget import Budget, TooLarge

Placed = tuple[tuple[int, int], ...]  # the index and the token of each unusual card
Totals = list[int]  # a chance and runs; then an example: its table, and a bit for each parted gap
Results = dict[Placed, Totals]
Start = tuple[State, Weight, list[int] | None]  # with the only guesses to try, or None for all

_MOST_WORK = 50_000_000


def starts(frontier: Frontier, pile: int, after: Needs, context: Context) -> list[Start]:
    """Each example has the weight of all the tables and outcomes that it stands for."""
    states, found = list(frontier.states.items()), list[Start]()
    groups: dict[Hashable, Results] = defaultdict(dict)
    sizes: dict[Hashable, int] = {}

    @cache
    def backward(size: int, read: Placed) -> list[Totals]:
        return list(overhands(size, {read: [1, 1, 0, 0]}, context.budget))

    for number, (state, weight) in enumerate(states):
        context.budget.check()
        cards, ends = state.piles[pile], {at for p, at in after.places if p == pile}
        ((common, _),) = Counter(cards).most_common(1) or [(0, 0)]
        size, odd = len(cards), tuple([(n, t) for n, t in enumerate(cards) if t != common])
        # Running the packets back undoes it, so the few places that are read may be followed.
        back = WHOLE not in ends and not state.registers.marks and len(ends) < len(odd)
        if back:
            read = {at if at >= 0 else size + at for at in ends}
            odd = tuple([(n, n) for n in range(size) if n in read])
        if size ** min(len(odd), 30) > context.tuning.listable:
            found.append((state, weight, None))
        elif back:
            for ways, _, _, gaps in backward(size, odd):
                context.budget.check()
                share = Weight(weight.chance * ways, weight.runs * ways, weight.trail)
                found.append((state, share, _guesses(size, gaps)[::-1]))
            if len(found) > context.tuning.most_states:
                raise TooLarge(Message("too-many-tables", "there are too many different tables"))
        else:
            rest = state._replace(piles=(*state.piles[:pile], (), *state.piles[pile + 1 :]))
            key = rest, common, size
            sizes[key] = size
            groups[key][odd] = [weight.chance, weight.runs, number, 0]
    for group, sources in groups.items():
        size = sizes[group]
        each = min(size ** max(map(len, sources)), 1 << size)
        if min(len(sources), size * size) * each > _MOST_WORK:
            raise TooLarge(Message("too-many-tables", "there are too many different tables"))
        for chance, runs, number, gaps in overhands(size, sources, context.budget):
            context.budget.check()
            state, weight = states[number]
            found.append((state, Weight(chance, runs, weight.trail), _guesses(size, gaps)))
    return found


def overhands(size: int, sources: Results, budget: Budget) -> Iterator[Totals]:
    """Goes down all the piles at once. Those with the same cards still ahead share the work."""
    parted = [defaultdict[Placed, Results](dict) for _ in range(size + 1)]
    reaching = [defaultdict[Placed, Results](dict) for _ in range(size + 1)]  # to the next card
    parted[0].update({ahead: {(): totals} for ahead, totals in sources.items()})
    done: Results = {}

    def add(into: Results, own: Placed, gap: int, ways: int, earlier: Results) -> None:
        budget.check()
        for landed, (chance, runs, number, gaps) in earlier.items():
            key = own + landed
            known = into.get(key)
            if known:
                known[0] += chance * ways
                known[1] += runs * ways
            else:
                into[key] = [chance * ways, runs * ways, number, gaps | 1 << gap]

    for at in range(size + 1):
        for ahead, results in parted[at].items():
            if not ahead:
                add(done, (), size, _partings(size - at), results)
            for start in range(at, ahead[0][0] + 1) if ahead else ():
                add(reaching[start][ahead], (), start, _partings(start - at), results)
        for ahead, results in reaching[at].items():
            for end in range(ahead[0][0] + 1, size + 1):
                own = tuple([(size - end + n - at, token) for n, token in ahead if n < end])
                add(parted[end][ahead[len(own) :]], own, end, 1, results)
        parted[at].clear()
        reaching[at].clear()
    return iter(done.values())


def _partings(cards: int) -> int:
    return 1 << max(0, cards - 1)


def _guesses(size: int, gaps: int) -> list[int]:
    return [gaps >> gap & 1 for gap in range(1, size)]
