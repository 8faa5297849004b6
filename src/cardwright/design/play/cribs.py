"""The best crib for a game: branch and bound, with the player who sees everything as the bound.

A crib must act alike in all the nodes that know the same, and backward induction need not. So its
answer is only a bound. It suggests a crib, in which each row takes the action that loses least. If
that crib is worth the bound, none is better. If not, the row that loses most is tried each way.

Rows that no run shares are searched apart.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from fractions import Fraction

from cardwright.design.assignment import Cell, Rows
from cardwright.design.parts import overlapping
from cardwright.design.play.game import Node
from cardwright.design.play.values import EndlessGain, Rules, Values, Worth
from cardwright.prove.equations import components, leading_to, solved
from cardwright.support.budget import Budget

_UNREACHED, _FORBIDDEN = 1e-30, 1e30  # a weight and a loss; floats only steer the search

Losses = dict[Cell, dict[Hashable, float]]


class CribSearch:
    """`rows` is the best so far."""

    def __init__(self, first: Node, rules: Rules, budget: Budget) -> None:
        self._first, self._rules, self.budget = first, rules, budget
        self.rows: dict[Cell, Hashable] = {}
        self.ruled_out, self._unserved = 0, 1  # groups of rows with no crib that is allowed, so far
        nodes = [node for group in components([first], _following) for node in group]
        self._outcomes: dict[Cell, dict[Hashable, None]] = defaultdict(dict)
        for node in nodes:
            if node.cell:
                self._outcomes[node.cell] |= dict.fromkeys(node.actions)
        graph = {node: _following(node) for node in nodes}
        self._open = leading_to([node for node in nodes if node.cell], graph)
        settled = [node for node in nodes if node not in self._open]
        self._known = Values(settled, {}, {}, rules, budget).worth

    def search(self) -> None:
        groups = list(self._apart())
        searches, self._unserved = list(map(self._improving, groups)), len(groups)
        for each in searches:  # so that every row has some outcome, if time runs out
            next(each, None)
        for each in searches:
            for _ in each:
                self.ruled_out += 1

    def worth(self) -> Worth:
        if self._unserved:
            return None
        return self._values({self._first: Fraction(1)}, self.rows).of(self._first)

    def reached(self) -> Rows:
        """The rows that some run meets."""
        nodes = self._values({self._first: Fraction(1)}, self.rows).worth
        return {node.cell: self.rows[node.cell] for node in nodes if node.cell}

    def _values(self, starts: Mapping[Node, Fraction], rows: Rows) -> Values:
        return Values(starts, rows, self._known, self._rules, self.budget)

    def _apart(self) -> Iterator[dict[Node, Fraction]]:
        """The first decisions, each with its chance, in groups that lead to no row in common."""

        def onward(node: Node) -> list[Node]:
            return [each for each in _following(node) if each in self._open]

        def by_chance(node: Node) -> list[Node]:
            return [] if node.cell else onward(node)

        if self._first not in self._open:
            return
        early = [node for group in components([self._first], by_chance) for node in group]
        arrivals: dict[Node, dict[Node, Fraction]] = {node: {} for node in early}
        for node in early:
            for each in by_chance(node):
                arrivals[each][node] = node.actions[None].nexts[each]
        chances = solved({self._first: Fraction(1)}, arrivals, self.budget)
        firsts = [node for node in early if node.cell]
        later = [node for group in components(firsts, onward) for node in group]
        for group in overlapping(later, lambda node: {node, node.cell or node, *onward(node)}):
            yield {node: chances[node] for node in group if node.cell and node in chances}

    def _improving(self, starts: Mapping[Node, Fraction]) -> Iterator[None]:
        """It pauses after each crib that it tries."""
        best: Worth = None
        outcomes = self._outcomes
        waiting: list[tuple[Rows, Fraction | None]] = [({}, None)]  # each with any known bound
        while waiting:
            fixed, bound = waiting.pop()
            if bound is not None and not _exceeds(bound, best):
                continue
            try:
                seeing = self._values(starts, fixed)
            except EndlessGain as endless:
                waiting += [({**fixed, endless.cell: o}, None) for o in outcomes[endless.cell]]
                continue
            bound = seeing.mean(starts)
            if not _exceeds(bound, best):
                continue
            losses = _losses(seeing, _reach(starts, seeing), outcomes, fixed)
            rows = {cell: min(each, key=each.__getitem__) for cell, each in losses.items()}
            keeping = self._values(starts, {**rows, **fixed})
            worth = keeping.mean(starts)
            if _exceeds(worth, best):
                self._unserved -= best is None
                best = worth
                self.rows |= {**rows, **fixed}
            yield
            if _exceeds(bound, best):
                lost = _losses(seeing, _reach(starts, keeping, rows), outcomes, fixed)
                cell = max(lost, key=lambda cell: lost[cell][rows[cell]])
                worst_first = sorted(losses[cell], key=losses[cell].__getitem__)[::-1]
                waiting += [({**fixed, cell: outcome}, bound) for outcome in worst_first]


def _following(node: Node) -> list[Node]:
    return [each for action in node.actions.values() for each in action.nexts]


def _exceeds(worth: Worth, other: Worth) -> bool:
    return worth is not None and (other is None or worth > other)


def _reach(
    starts: Mapping[Node, Fraction], values: Values, rows: Rows | None = None
) -> dict[Node, float]:
    """Roughly how often each node is met, under these rows or else under the values' policy."""
    reach = {node: float(starts.get(node, _UNREACHED)) for node in values.worth}
    for node in reversed(values.worth):
        outcome = values.policy.get(node)
        if rows and node.cell and node.cell in rows:
            outcome = rows[node.cell]
        for each, chance in node.actions[outcome].nexts.items() if outcome in node.actions else ():
            if each in reach:
                reach[each] += reach[node] * float(chance)
    return reach


def _losses(
    seeing: Values,
    reach: Mapping[Node, float],
    outcomes: Mapping[Cell, Mapping[Hashable, None]],
    fixed: Rows,
) -> Losses:
    """What each outcome of each open row would lose, against seeing everything."""
    losses: Losses = {}
    for node, weight in reach.items():
        if node.cell is None or node.cell in fixed or not outcomes[node.cell]:
            continue
        lost = losses.setdefault(node.cell, dict.fromkeys(outcomes[node.cell], 0.0))
        most = seeing.worth[node]
        for outcome in lost if most is not None else ():
            worth = seeing.options[node].get(outcome)
            loss = _FORBIDDEN if worth is None or most is None else float(most - worth)
            # Of equal actions, one that only goes round may never collect what it is worth.
            lost[outcome] += weight * (loss or _UNREACHED * (outcome != seeing.policy[node]))
    return losses
