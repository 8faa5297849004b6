"""Loops whose number of rounds is not known beforehand: a fixed point over the states.

There are finitely many states at a loop's head, so it is enough to go round until no new one turns
up. Any number of `cut 1` on three cards reaches three states, and the fourth round adds none. A
`while` that meets its states again is mapped as a graph: a state with no way out is a failure, and
a cycle that can be left makes it an absorbing Markov chain. How often a run meets each state, on
average, is then the solution of `visits = start + visits * moves`.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import islice
from math import inf
from typing import NamedTuple

from cardwright.core import instructions as ins
from cardwright.language import tree
from cardwright.prove.equations import components, leading_to, solved
from cardwright.prove.explore.covering import Cover
from cardwright.prove.explore.explorer import Explorer
from cardwright.prove.explore.frontier import Frontier, Guessed, Weight, joined
from cardwright.prove.explore.walker import Point
from cardwright.prove.state.state import State

AGAIN, ENOUGH = (1,), (0,)  # the guesses that stand for a spectator's word after each round

MANY_ROUNDS = 60  # more than it takes to go through a deck
_PATIENCE = 4  # times that the average table may come again, while new ones still turn up

Moves = dict[State, dict[State, Fraction]]


class Rounds(NamedTuple):
    """Of a loop that kept reaching new tables."""

    loop: tree.Statement | None
    number: int
    tables: Frontier  # some from each round


class Chain(NamedTuple):
    """The tables at the head of a `while`."""

    moves: Moves  # where one round leads, and with what chance
    leaving: set[State]  # those from which it may leave, by any way at all
    heads: Frontier  # with a trail to each
    left: Frontier  # the tables after the loop, unweighted


class LoopExplorer(Explorer):
    """The whole exact method."""

    most_solved = inf  # states in one cycle; with more, it finds only what can happen
    expects_cycles = False  # so a loop is mapped as soon as any table comes again
    longest = Rounds(None, 0, Frontier())

    def repeat_any(self, loop: ins.Star, frontier: Frontier, point: Point) -> Frontier:
        """Go round until no new table turns up."""
        self.findings.unbounded = self.findings.unweighed = True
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
        done, frontier = self._rounds(loop, frontier, point, None)
        if not frontier:
            return done
        findings, weights = self.findings, dict(self.findings.weights)
        with self._every_state_apart():
            chain = self.map_loop(loop, frontier, point)
            free = leading_to(chain.leaving, chain.moves)
            trapped, longest = chain.moves.keys() - free, _largest_cycle(free, chain.moves)
            findings.unbounded |= longest > 0
            if longest and (findings.unweighed or longest > self.most_solved):
                findings.unweighed = True
                self.finish("failed", _among(chain.heads, trapped), endless=True)
                return joined([done, chain.left])
            findings.weights = weights
            if longest or self.expects_cycles:
                return joined([done, self._absorbed(loop, frontier, point, chain, trapped)])
            return joined([done, self._rounds(loop, frontier, point, trapped)[0]])

    def map_loop(self, loop: ins.While, frontier: Frontier, point: Point) -> Chain:
        moves, leaving, done = Moves(), set[State](), []
        heads = frontier.unweighted()
        waiting = deque((state, frontier.steps, 1) for state in frontier.states)
        while waiting:
            state, heads.steps, rounds = waiting.popleft()
            self._went_round(loop, rounds, heads)
            endings = self.findings.endings
            left, after = self.while_round(
                loop, Frontier.of(state, heads.states[state].trail, heads.steps), point
            )
            moves[state] = {each: after.totals(each)[0] for each in after.states}
            if left or self.findings.endings != endings:
                leaving.add(state)
                done.append(left.unweighted())
            for state, weight in after.unweighted().states.items():
                if heads.states.setdefault(state, weight) is weight:
                    waiting.append((state, after.steps, rounds + 1))
            self.largest = max(self.largest, heads, key=len)
            self.check_size(len(heads))
        return Chain(moves, leaving, heads, joined(done))

    def _absorbed(
        self, loop: ins.While, start: Frontier, point: Point, chain: Chain, trapped: set[State]
    ) -> Frontier:
        """All the rounds at once: one round, with each table weighted by how often it is met."""
        arrivals: Moves = {state: {} for state in chain.moves if state not in trapped}
        for state in arrivals:
            for each, chance in chain.moves[state].items():
                if each not in trapped:
                    arrivals[each][state] = chance
        self.at = loop.origin
        at_first = {state: start.totals(state)[0] for state in start.states}
        visits = solved(at_first, arrivals, self.context.budget)
        left, after = self.while_round(loop, chain.heads.weighted(visits), point)
        for arriving in (start, after):
            self.finish("failed", _among(arriving, trapped), endless=True)
        return left

    def _rounds(
        self, loop: ins.While, frontier: Frontier, point: Point, trapped: set[State] | None
    ) -> tuple[Frontier, Frontier]:
        """Go round with exact weights. Until traps are known, stop if old tables keep coming.

        Gives the tables that have left, and those that have not.
        """
        done, seen, last, stale = [], set[int](), set[int](), 0
        one_of_each_round = Frontier()
        while frontier:
            if trapped is None:
                now = set(map(hash, frontier.states))
                stale += len(now & seen)
                patience = 0 if self.expects_cycles else 1 if now <= seen else _PATIENCE
                if stale > patience * len(seen) or now == last:
                    break
                new = (pair for pair in frontier.states.items() if hash(pair[0]) not in seen)
                one_of_each_round.states.update(islice(new, 1))
                seen |= now
                last = now
                self._went_round(loop, len(one_of_each_round), one_of_each_round)
            else:
                self.finish("failed", _among(frontier, trapped), endless=True)
                frontier = frontier.part([s for s in frontier.states if s not in trapped])
            left, frontier = self.while_round(loop, frontier, point)
            if left:
                done.append(left)
            if len(done) > 100:
                done = [joined(done)]
        return joined(done), frontier

    def _went_round(self, loop: ins.While, rounds: int, tables: Frontier) -> None:
        if rounds > self.longest.number:
            self.longest = Rounds(loop.origin, rounds, tables)

    @contextmanager
    def _every_state_apart(self) -> Iterator[None]:
        """Joined conditions could hide tosses that are trapped among others that are not."""
        joining, self.joining = self.joining, False
        yield
        self.joining = joining


def _among(frontier: Frontier, states: set[State]) -> Frontier:
    return frontier.part([state for state in frontier.states if state in states])


def _largest_cycle(states: set[State], moves: Moves) -> int:
    """The most of these states that all lead to each other, or 0 if none comes round."""
    groups = components(states, lambda state: moves[state].keys() & states)
    return max((len(g) for g in groups if len(g) > 1 or g[0] in moves[g[0]]), default=0)
