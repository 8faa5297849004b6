"""Loops whose number of rounds is not known beforehand: a fixed point over the states.

There are finitely many states at a loop's head, so it is enough to go round until no new one turns
up. Any number of `cut 1` on three cards reaches three states, and the fourth round adds none. A
`while` that meets its states again is mapped as a graph: a state with no way out is a failure, and
a cycle that can be left means that the runs are unbounded.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager

from cardwright.core import instructions as ins
from cardwright.prove.explore.covering import Cover
from cardwright.prove.explore.explorer import Explorer
from cardwright.prove.explore.frontier import Frontier, Guessed, Weight, joined
from cardwright.prove.explore.walker import Point
from cardwright.prove.state.state import State

AGAIN, ENOUGH = (1,), (0,)  # the guesses that stand for a spectator's word after each round

Graph = dict[State, list[State]]


class LoopExplorer(Explorer):
    """The whole exact method."""

    def repeat_any(self, loop: ins.Star, frontier: Frontier, point: Point) -> Frontier:
        """Go round until no new table turns up."""
        self.findings.unbounded = True
        inside = point._replace(after=self.liveness.head(loop, point.after))
        reached, met = Frontier(), defaultdict[ins.Instruction, set[State]](set)
        first = next((each for each, _ in self.liveness.live(loop.body, inside.after)), None)
        cover, met_so_far = Cover(loop, self.context), len(frontier)

        def only_new(instruction: ins.Instruction, frontier: Frontier) -> Frontier:
            if instruction is first or not ins.sites_of(instruction):
                return frontier
            known = met[instruction]
            frontier = frontier.part([state for state in frontier.states if state not in known])
            known.update(frontier.states)
            return frontier

        while frontier:
            frontier = frontier.unweighted()
            for state, weight in frontier.states.items():
                reached.states[state] = Weight(1, 1, Guessed(weight.trail, ENOUGH))
                weight.trail = Guessed(weight.trail, AGAIN)
            reached.steps = frontier.steps
            frontier = self.one_round(loop, frontier, inside, only_new)
            frontier = frontier.part(
                [state for state in frontier.states if state not in reached.states]
            )
            met_so_far = met_so_far + len(frontier)
            if met_so_far > self.context.tuning.least_covered:
                frontier = cover.adding(reached, frontier)
            self.check_size(len(reached))
        return self.leave(loop, reached, point, inside)

    def repeat_while(self, loop: ins.While, frontier: Frontier, point: Point) -> Frontier:
        """Most loops simply end. If tables come round again, find out exactly why."""
        weights = dict(self.findings.weights)
        done = self._rounds(loop, frontier, point, None)
        if done is not None:
            return done
        with self._every_state_apart():
            self.findings.weights = dict(weights)
            graph, leaving, heads, done = self.map_loop(loop, frontier, point)
            trapped = graph.keys() - leading_to(leaving, graph)
            if _has_a_cycle(
                {s: [n for n in graph[s] if n not in trapped] for s in graph if s not in trapped}
            ):
                self.findings.unbounded = True  # only luck ends it
                self.finish("failed", heads.part([s for s in graph if s in trapped]), endless=True)
                return done
            self.findings.weights = weights
            done = self._rounds(loop, frontier, point, trapped)
        assert done is not None
        return done

    def map_loop(
        self, loop: ins.While, frontier: Frontier, point: Point
    ) -> tuple[Graph, set[State], Frontier, Frontier]:
        """Where each table at the loop's head leads, and which can leave by any way at all."""
        graph, leaving, done = Graph(), set[State](), []
        heads = frontier.unweighted()
        waiting = deque((state, frontier.steps) for state in frontier.states)
        while waiting:
            state, steps = waiting.popleft()
            endings = self.findings.endings
            left, after = self.while_round(
                loop, Frontier.of(state, heads.states[state].trail, steps), point
            )
            graph[state] = list(after.states)
            if left or self.findings.endings != endings:
                leaving.add(state)
                done.append(left.unweighted())
            for state, weight in after.unweighted().states.items():
                if heads.states.setdefault(state, weight) is weight:
                    waiting.append((state, after.steps))
            self.check_size(len(heads))
        return graph, leaving, heads, joined(done)

    def _rounds(
        self, loop: ins.While, frontier: Frontier, point: Point, trapped: set[State] | None
    ) -> Frontier | None:
        """Go round with exact weights. Until traps are known, stop if old tables keep coming."""
        done, seen, stale = [], set[int](), 0
        while frontier:
            if trapped is None:
                count = len(seen)
                seen.update(map(hash, frontier.states))
                if len(seen) == count:
                    stale += len(frontier)
                if stale > len(seen):
                    return None
            else:
                self.finish(
                    "failed",
                    frontier.part([s for s in frontier.states if s in trapped]),
                    endless=True,
                )
                frontier = frontier.part(
                    [state for state in frontier.states if state not in trapped]
                )
            left, frontier = self.while_round(loop, frontier, point)
            if left:
                done.append(left)
            if len(done) > 100:
                done = [joined(done)]
        return joined(done)

    @contextmanager
    def _every_state_apart(self) -> Iterator[None]:
        """Joined conditions could hide tosses that are trapped among others that are not."""
        joining, self.joining = self.joining, False
        yield
        self.joining = joining


def leading_to(targets: set[State], graph: Graph) -> set[State]:
    comes_from: Graph = {state: [] for state in graph}
    for state, nexts in graph.items():
        for each in nexts:
            comes_from[each].append(state)
    found, waiting = set(targets), list(targets)
    while waiting:
        new = [state for state in comes_from[waiting.pop()] if state not in found]
        found.update(new)
        waiting += new
    return found


def _has_a_cycle(graph: Graph) -> bool:
    arrivals = Counter(each for nexts in graph.values() for each in nexts)
    waiting, removed = [state for state in graph if not arrivals[state]], 0
    while waiting:
        removed += 1
        for each in graph[waiting.pop()]:
            arrivals[each] -= 1
            waiting += [] if arrivals[each] else [each]
    return removed < len(graph)
