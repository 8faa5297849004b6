"""Runs that can be made again under any plan, and all the runs of one plan."""

from collections import defaultdict, deque
from collections.abc import Iterable
from random import Random
from typing import Any

from cardwright.language.vocabulary.choices import Options, Rounds, Weighted
from cardwright.language.vocabulary.machine import Machine, Outcomes, Site
from cardwright.perform.choosers.chooser import Chooser, Plainest
from cardwright.perform.concrete import ConcreteMachine
from cardwright.support.guesses import Guesses


class Unlistable(Exception):
    """There are too many runs to go through one by one."""


class CounterexampleRun(Chooser):
    """Makes the choices of one run again, line by line.

    Another plan may offer other choices. It then takes some outcome that is offered, and always
    the same one, so under every plan it gives a real run.
    """

    def __init__(self, machine: ConcreteMachine, seed: int, fine: bool = False) -> None:
        self.fine = fine  # its run looks at all that the lines read
        self.failures = 0
        self.footprint: int | None = None  # the places of a stack that it looks at
        self.choices, self._seed = len(machine.made), seed
        self._wishes: dict[int, list[Any]] = defaultdict(list)
        self._met: dict[int, int] = {}
        for site, outcomes, outcome in machine.made:
            listed = isinstance(outcomes, Options)
            self._wishes[site.line].append(
                outcome if listed else outcomes.recorded(machine, outcome)
            )

    def afresh(self) -> "CounterexampleRun":
        self._met = {}
        return self

    def choose(self, table: Machine, site: Site, outcomes: Outcomes) -> Any:
        self._met[site.line] = turn = self._met.get(site.line, -1) + 1
        wishes, listed = self._wishes[site.line], isinstance(outcomes, Options)
        if turn < len(wishes):
            if not listed:
                outcome = outcomes.read(table, wishes[turn])
                if outcome is not None:
                    return outcome
            elif type(wishes[turn]) is int and isinstance(outcomes, Options):
                return wishes[turn] % len(outcomes.options)
        if self._seed or turn:
            outcome = outcomes.drawn(Random(hash((self._seed, site.line, turn))))
        else:  # the first run of all is the plainest, and meets the cards in their natural order
            outcome = outcomes.guessed(lambda ways: 0)
        if turn == len(wishes):
            wishes.append(outcome if listed else outcomes.recorded(table, outcome))
        return outcome


class InOrder(Chooser):
    """Takes these outcomes one after another, and then leaves it to chance."""

    def __init__(self, outcomes: Iterable[Any]) -> None:
        super().__init__(Random(0))
        self._left = deque(outcomes)

    def choose(self, table: Machine, site: Site, outcomes: Outcomes) -> Any:
        return self._left.popleft() if self._left else outcomes.drawn(self.random)


class Leaning(Chooser):
    """Half the time it leans one way, and so makes rare runs: few cards flipped, a lumpy riffle."""

    def choose(self, table: Machine, site: Site, outcomes: Outcomes) -> Any:
        random = self.random
        if isinstance(outcomes, Rounds | Options) or random.random() < 0.5:
            return outcomes.drawn(random)
        lean = random.uniform(-0.05, 1.05)

        def guess(ways: int) -> int:
            half = ways // 2
            if not half or random.random() < lean:
                return random.randrange(half, ways)
            return random.randrange(half)

        return outcomes.guessed(guess)


class Lister(Chooser):
    """Takes each outcome in turn, in every run that begins with some given guesses.

    The chance of the present run is `share` in `ways`.
    """

    def __init__(self, most: int, begun: tuple[int, ...] = ()) -> None:
        super().__init__(Plainest.random)
        self._most, self._begun, self._guesses = most, begun, Guesses()
        self._turned, self._runs = 0, 1
        self.share = self.ways = self._listed = 1

    def choose(self, table: Machine, site: Site, outcomes: Outcomes) -> Any:
        count = len(outcomes.weights) if isinstance(outcomes, Weighted) else outcomes.count()
        self._listed *= count
        if self._listed > self._most:
            raise Unlistable
        if isinstance(outcomes, Weighted):
            return self.weighted(outcomes.weights)
        self.ways *= count
        return outcomes.guessed(self._guess)

    def weighted(self, weights: list[int]) -> int:
        """The index of one of these, with a chance in proportion to it."""
        index = self._guess(len(weights))
        self.share *= weights[index]
        self.ways *= sum(weights)
        return index

    def _guess(self, ways: int) -> int:
        if ways == 1:
            return 0
        self._turned += 1
        given = self._turned <= len(self._begun)
        return self._begun[self._turned - 1] if given else self._guesses.guess(ways)

    def guesses(self) -> tuple[int, ...]:
        return (*self._begun, *self._guesses.wheels)

    def advance(self) -> bool:
        self._turned, self._runs = 0, self._runs + 1
        self.share = self.ways = self._listed = 1
        more = self._guesses.advance()
        if more and self._runs > self._most:
            raise Unlistable
        return more
