"""Diagrams in plain Python, for wherever OxiDD is not, or has no room."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from cardwright.prove.diagrams.backend import VARIABLES
from cardwright.support.budget import Budget

_MOST_NODES = 3_000_000
_MOST_REMEMBERED = 2_000_000


class Node:
    """Reduced and shared, so two equal conditions are one object."""

    __slots__ = ("high", "inverse", "level", "low", "maker")
    high: Node
    low: Node
    inverse: Node

    def __init__(self, maker: PythonBackend, level: int) -> None:
        self.maker, self.level = maker, level

    def __and__(self, other: Node) -> Node:
        return self.maker.both(self, other)

    def __or__(self, other: Node) -> Node:
        return self.maker.both(self.inverse, other.inverse).inverse

    def __invert__(self) -> Node:
        return self.inverse

    def ite(self, then: Node, otherwise: Node) -> Node:
        return self & then | self.inverse & otherwise

    def satisfiable(self) -> bool:
        return self is not self.maker.never

    def node_level(self) -> int | None:
        return self.level if self.level < VARIABLES else None

    def cofactors(self) -> tuple[Node, Node] | None:
        return (self.high, self.low) if self.level < VARIABLES else None


class PythonBackend:
    """Each node is made with its inverse, so that `and` is the only operation needed."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self.always: Any = Node(self, VARIABLES)
        self.never = Node(self, VARIABLES)
        self.always.inverse, self.never.inverse = self.never, self.always
        self._nodes: dict[tuple[int, Node, Node], Node] = {}
        self._both: dict[tuple[Node, Node], Node] = {}
        self._counts = {self.always: 1 << VARIABLES, self.never: 0}

    def variable(self, level: int) -> Any:
        return self._node(level, self.always, self.never)

    def both(self, one: Node, other: Node) -> Node:
        if one.level > other.level:
            one, other = other, one
        if one is other or other is self.always:
            return one
        if other is self.never or one is other.inverse:
            return self.never
        found = self._both.get((one, other))
        if found is None:
            high, low = (other.high, other.low) if one.level == other.level else (other, other)
            found = self._node(one.level, self.both(one.high, high), self.both(one.low, low))
            self._both[one, other] = found
            if not len(self._both) % 4096:
                self._keep_to_limits()
        return found

    def count(self, condition: Any) -> int:
        if condition not in self._counts:
            self._budget.check()
            self._counts[condition] = self.count(condition.high) + self.count(condition.low) >> 1
        return self._counts[condition]

    def substituted(self, condition: Any, levels: Mapping[int, Any]) -> Any:
        deepest, done = max(levels, default=-1), dict[Node, Node]()

        def changed(node: Node) -> Node:
            if node.level <= deepest and node not in done:
                test: Node = levels.get(node.level) or self.variable(node.level)
                done[node] = test.ite(changed(node.high), changed(node.low))
            return done.get(node, node)

        return changed(condition)

    def _node(self, level: int, high: Node, low: Node) -> Node:
        if high is low:
            return high
        node = self._nodes.get((level, high, low))
        if node is None:
            node = self._nodes[level, high, low] = Node(self, level)
            inverse = self._nodes[level, high.inverse, low.inverse] = Node(self, level)
            node.high, node.low, node.inverse = high, low, inverse
            inverse.high, inverse.low, inverse.inverse = high.inverse, low.inverse, node
        return node

    def _keep_to_limits(self) -> None:
        self._budget.check()
        if len(self._nodes) > _MOST_NODES:
            raise MemoryError
        if len(self._both) >= _MOST_REMEMBERED:
            self._both.clear()
