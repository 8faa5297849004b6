"""Follow one trail again, and turn it into choices that real cards can repeat."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Sequence

from cardwright import limits
from cardwright.handling.moves import TooFew
from cardwright.language import tree
from cardwright.prove.batch import Batch, Meeting, Trail, Turning
from cardwright.prove.diagrams import Condition
from cardwright.prove.loops import AGAIN
from cardwright.prove.needs import Needs
from cardwright.prove.traced import TracedTable
from cardwright.prove.walker import Op, Place, Walker
from cardwright.running.choices import Plainest
from cardwright.running.guesses import Guesses
from cardwright.running.stage import Stage
from cardwright.running.stops import Stop
from cardwright.running.table import Site, Table
from cardwright.running.values import Value


class _TrailEnds(Exception):
    """No later choice matters."""


class _Told(Guesses):
    """Takes the guesses of the next turning, when a step first needs one."""

    def __init__(self, turnings: deque[Turning | Meeting]) -> None:
        super().__init__()
        self._turnings, self.taken = turnings, False

    def guess(self, ways: int) -> int:
        if ways > 1:
            self.take()
        return super().guess(ways)

    def take(self) -> None:
        if not self.taken:
            turning = self._turnings.popleft()
            assert isinstance(turning, Turning)
            self.wheels, self.taken = list(turning.guesses), True


class Tracer(Walker):
    """Walks the routine with a single table, using the very steps that the explorer used."""

    def __init__(self, explorer: Walker, trail: Trail) -> None:
        super().__init__(explorer.setting, explorer.ops)
        self._turnings = _unwound(trail)
        self._table = TracedTable(self.setting)

    def outcomes(self) -> list[Value]:
        try:
            start = Batch({self.setting.empty_table(): []})
            self.block(self.setting.program.block, start, Place(Needs()))
        except (_TrailEnds, Stop, TooFew):
            pass
        if self._table.tosses:
            self._table.count_tosses()
        return [outcome() for outcome in self._table.outcomes]

    def apply(self, op: Op, batch: Batch) -> dict[Hashable, Batch]:
        if not self._turnings:
            raise _TrailEnds
        (state,), table = batch.tables, self._table
        table.before, table.after, table.unbounded = op.before, op.after, op.unbounded
        table.load(state)
        table.fuel = limits.STEPS
        table.guesses = told = _Told(self._turnings)
        way = op.run(table)
        if table.tosses:
            told.take()
            table.narrow_tosses(table.tosses[0])
        state = op.exits[way](table, state)
        while self._turnings and isinstance(meeting := self._turnings[0], Meeting):
            assert table.tosses
            state = (*state[:3], (meeting.condition, table.tosses[1]))
            self._turnings.popleft()
        return {way: Batch({state: []})}

    def repeat_any(self, loop: tree.RepeatAny, batch: Batch, place: Place) -> Batch:
        inside = place._replace(after=self.reader.head(loop, place.after, place.current))
        rounds = 0
        self._table.outcomes.append(lambda: rounds)
        while self._turnings and self._turnings.popleft()[1] == AGAIN:
            rounds += 1
            batch = self.one_round(loop, batch, inside)
        return self.leave(loop, batch, place, inside)

    def repeat_while(self, loop: tree.While, batch: Batch, place: Place) -> Batch:
        while True:
            left, batch = self.while_round(loop, batch, place)
            if left:
                return left


def _unwound(trail: Trail) -> deque[Turning | Meeting]:
    """The trail from its start. At a meeting, take a way whose tosses suit what came after."""
    turnings: deque[Turning | Meeting] = deque()
    required: Condition | None = None
    while trail is not None:
        turnings.appendleft(trail)
        if isinstance(trail, Meeting):
            condition, earlier = next(
                way for way in trail.ways if required is None or (required & way[0]).satisfiable()
            )
            trail = Turning(earlier, (), condition)
        if trail.condition is not None:
            required = (
                trail.condition if trail.counted or required is None else required & trail.condition
            )
        trail = trail.earlier
    return turnings


class Traced(Plainest):
    """Makes a tracer's choices on a real stage, and the plainest ones after those."""

    stage: Stage

    def __init__(self, outcomes: list[Value]) -> None:
        self.left = deque(outcomes)

    def pick(self, table: Table, site: Site, options: Sequence[Value]) -> int:
        return int(self.left.popleft()) if self.left else 0

    def rounds(self, site: Site) -> int:
        return int(self.left.popleft()) if self.left else 0

    def drops(self, site: Site, one: int, other: int | None) -> list[int]:
        return list(self.left.popleft()) if self.left else super().drops(site, one, other)

    def order(self, site: Site, size: int) -> list[int]:
        if not self.left:
            return super().order(site, size)
        now = {card.index: n for n, card in enumerate(self.stage.piles[self.stage.current])}
        return [now[index] for index in self.left.popleft()]

    def flips(self, site: Site, size: int) -> list[int]:
        cards, wanted = (
            self.stage.piles[self.stage.current],
            self.left.popleft() if self.left else [],
        )
        return [n for n, up in enumerate(wanted) if up != (cards[n] in self.stage.lying_up)]
