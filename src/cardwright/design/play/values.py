"""What each node is worth to a player who sees the whole state, but keeps to some rows of a crib.

It is backward induction. Where nodes lead round to each other, it is Howard's policy iteration:
solve the equations of one policy, move each node to any better action, and repeat until none is.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from cardwright.design.assignment import Cell, Rows
from cardwright.design.play.game import Lottery, Node
from cardwright.prove.equations import components, leading_to, solved
from cardwright.support.budget import Budget

Worth = Fraction | None  # None, for what is not allowed


class EndlessGain(Exception):
    """There is no bound while this row is open: it is on a circle that gains each time round."""

    def __init__(self, cell: Cell) -> None:
        self.cell = cell


class Rules(NamedTuple):
    payoff: Callable[[Lottery], Worth]  # apart from the nodes that it leads to
    must_end: bool  # or else a run that never ends is worth 0, and no payoff is less


class Values:
    """`worth` has each node after all that it leads to, but for cycles. `known` are not redone."""

    def __init__(
        self,
        starts: Iterable[Node],
        rows: Rows,
        known: Mapping[Node, Worth],
        rules: Rules,
        budget: Budget,
    ) -> None:
        self._rows, self._known, self._rules, self._budget = rows, known, rules, budget
        self.worth: dict[Node, Worth] = {}
        self.policy: dict[Node, Hashable] = {}
        self.options: dict[Node, dict[Hashable, Worth]] = {}  # what each action is worth
        for group in components([n for n in starts if n not in known], self._following):
            budget.check()
            if len(group) > 1 or group[0] in self._following(group[0]):
                self._circle(group)
            else:
                self._last_first(group[0])

    def of(self, node: Node) -> Worth:
        return self.worth[node] if node in self.worth else self._known[node]

    def mean(self, chances: Mapping[Node, Fraction], payoff: Worth = Fraction(0)) -> Worth:
        if payoff is None:
            return None
        for node, chance in chances.items():
            worth = self.of(node)
            if worth is None:
                return None
            if worth:
                payoff += chance * worth
        return payoff

    def _actions(self, node: Node) -> Mapping[Hashable, Lottery]:
        if node.cell is None or node.cell not in self._rows:
            return node.actions
        outcome = self._rows[node.cell]
        return {outcome: node.actions[outcome]} if outcome in node.actions else {}

    def _following(self, node: Node) -> list[Node]:
        actions = self._actions(node).values()
        return [each for action in actions for each in action.nexts if each not in self._known]

    def _weighed(self, node: Node) -> dict[Hashable, Fraction]:
        """The actions that are allowed."""
        self.options[node] = found = {
            outcome: self.mean(action.nexts, self._rules.payoff(action))
            for outcome, action in self._actions(node).items()
        }
        return {outcome: worth for outcome, worth in found.items() if worth is not None}

    def _last_first(self, node: Node) -> None:
        weighed = self._weighed(node)
        self.worth[node] = max(weighed.values(), default=None)
        if weighed:
            self.policy[node] = max(weighed, key=weighed.__getitem__)

    def _circle(self, group: list[Node]) -> None:
        policy, is_better = self._first_policy(group), True
        while is_better:
            self._evaluate(policy)
            is_better = False
            for node in policy:
                self._budget.check()
                weighed = self._weighed(node)
                best = max(weighed, key=weighed.__getitem__)
                if weighed[best] > weighed[policy[node]]:
                    policy[node], is_better = best, True
        self.policy |= policy

    def _first_policy(self, group: list[Node]) -> dict[Node, Hashable]:
        """For each node that can keep to what is allowed. The others are given no worth."""
        self.worth |= dict.fromkeys(group, Fraction(0))
        alive = group
        while True:
            self._budget.check()
            allowed = {node: self._weighed(node) for node in alive}
            if self._rules.must_end:
                policy = _ways_out(allowed)
            else:
                policy = {node: next(iter(each)) for node, each in allowed.items() if each}
            if len(policy) == len(alive):
                return policy
            self.worth |= {node: None for node in alive if node not in policy}
            alive = [node for node in alive if node in policy]

    def _evaluate(self, policy: dict[Node, Hashable]) -> None:
        actions = {node: node.actions[outcome] for node, outcome in policy.items()}
        leaving = [node for node, action in actions.items() if _leaves(action, policy)]
        free = leading_to(leaving, {node: action.nexts for node, action in actions.items()})
        if self._rules.must_end and len(free) < len(policy):
            cells = [node.cell for node in policy if node not in free]
            raise EndlessGain(next(cell for cell in cells if cell and cell not in self._rows))
        self.worth |= dict.fromkeys(policy, Fraction(0))
        payoffs, rows = {}, {}
        for node, action in actions.items():
            if node in free:
                payoffs[node] = self.mean(action.nexts, self._rules.payoff(action)) or Fraction(0)
                rows[node] = {each: c for each, c in action.nexts.items() if each in free}
        self.worth |= solved(payoffs, rows, self._budget)


def _leaves(action: Lottery, group: Mapping[Node, object]) -> bool:
    return action.ends or any(each not in group for each in action.nexts)


def _ways_out(allowed: Mapping[Node, Iterable[Hashable]]) -> dict[Node, Hashable]:
    """For each node that has one, an action that may bring it nearer to leaving these."""
    arrivals: dict[Node, list[tuple[Node, Hashable]]] = {node: [] for node in allowed}
    waiting, policy = [], dict[Node, Hashable]()
    for node, outcomes in allowed.items():
        for outcome in outcomes:
            if _leaves(node.actions[outcome], allowed):
                waiting.append((node, outcome))
            for each in node.actions[outcome].nexts.keys() & arrivals.keys():
                arrivals[each].append((node, outcome))
    for node, outcome in waiting:
        if node not in policy:
            policy[node] = outcome
            waiting += arrivals[node]
    return policy
