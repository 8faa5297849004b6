"""Apply each step to every table, in every way that it can go."""

import time
from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from cardwright import limits
from cardwright.budget import TooLarge
from cardwright.handling.moves import TooFew
from cardwright.language import tree
from cardwright.prove.batch import Batch, Trail, Turning, joined, with_conditions_joined
from cardwright.prove.blind import BlindLine, is_blind
from cardwright.prove.chance import ProofTable
from cardwright.prove.setting import WATCHED, Setting, State
from cardwright.prove.tally import Ending, Tally
from cardwright.prove.walker import Op, Walker
from cardwright.running.stops import Dropped, Failed, Stop, too_many_steps

Sorted = dict[tuple[Hashable, int], dict[Any, list[Any]]]  # by exit and denominator

_LOOK_EVERY = 64


class Faulty(Exception):
    """Some run shows a fault in the routine, or goes past a limit. The trail leads to it."""

    def __init__(self, trail: Trail) -> None:
        self.trail = trail


class Explorer(Walker):
    """Counts the tables that fail or are dropped, and passes on the rest."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.tally, self.table = Tally(), ProofTable(setting)
        self.joining = True
        self.work = 0
        self.at: tree.Statement | None = None
        self.widest: tuple[float, tree.Statement | None] = (0, None)
        self._blind: dict[Op, BlindLine | None] = {}
        self._size = self._entered = 0
        setting.budget.doing = lambda: (
            f"line {self.at.span.line if self.at else 1}: {self._size:,} tables"
        )

    def apply(self, op: Op, batch: Batch) -> dict[Hashable, Batch]:
        self.at = op.statement
        self._size = self._entered = len(batch)
        if batch.steps > limits.STEPS:
            raise TooLarge(too_many_steps().problem)
        self.tally.reached.add(op.statement)
        if self.setting.watched and tree.is_claim(op.statement):
            self.tally.judged.update(state[1][WATCHED] for state in batch.tables)
        found, spent = self._every_way(op, batch)
        parts = defaultdict(list)
        for (way, denominator), tables in found.items():
            parts[way].append(Batch(tables, batch.denominator * denominator, batch.steps + spent))
        results = {way: joined(batches).reduced() for way, batches in parts.items()}
        for ending in ("failed", "dropped"):
            if ending in results:
                self.tally.add(ending, results.pop(ending))
        # A shuffle may move tosses about, which the tracer cannot follow through a meeting.
        moved_about = {"flip", "shuffle"} <= self.setting.verbs and op.before.views
        if self.joining and not moved_about and self.setting.verbs & {"flip", "riffle"}:
            results = {way: with_conditions_joined(each) for way, each in results.items()}
        return results

    def culprit(self) -> tree.Statement | None:
        """The line that added the most tables."""
        return self.widest[1] if self.widest[0] > self._size - self._entered else self.at

    def finish(self, ending: Ending, batch: Batch, endless: bool = False) -> None:
        """Count tables whose runs are over."""
        table, found = self.table, Sorted()
        for state, (chance, runs, trail) in batch.tables.items():
            table.load(state)
            if table.tosses:
                table.count_tosses()
            entry = found.setdefault((ending, table.out_of), {}).setdefault(
                state[1][WATCHED], [0, 0, trail]
            )
            entry[0] += chance * table.ways
            entry[1] += runs * table.ways
        for (_, denominator), tables in found.items():
            self.tally.add(
                ending, Batch(tables, batch.denominator * denominator, batch.steps), endless
            )

    def _every_way(self, op: Op, batch: Batch) -> tuple[Sorted, int]:
        table, guesses, found = self.table, self.table.guesses, Sorted()
        table.before, table.after, table.unbounded = op.before, op.after, op.unbounded
        if op not in self._blind:
            self._blind[op] = BlindLine(op, self.setting) if is_blind(op, self.setting) else None
        blind, run, exits = self._blind[op], op.run, op.exits
        claim = op.statement if isinstance(op.statement, tree.Determines) else None
        began, least_fuel, work = time.monotonic(), limits.STEPS, self.work
        counted: dict[Hashable, tuple[Hashable, Hashable]] = {}
        for done, (state, (chance, runs, trail)) in enumerate(batch.tables.items()):
            if blind and not state[3] and blind.take(state, chance, runs, trail):
                if not (work := work + 1) % _LOOK_EVERY:
                    self._look(found, began, done / len(batch), blind.size)
                continue
            if op.counts and not state[3] and (same := counted.get(state[1])):
                entry = [chance, runs, trail]
                _add(found[same[0], 1], (state[0], same[1], state[2], None), entry)
                continue
            while True:
                if not (work := work + 1) % _LOOK_EVERY or table.fuel < limits.STEPS - 1000:
                    self._look(found, began, (done + guesses.share_done()) / len(batch))
                table.load(state)
                table.fuel = limits.STEPS
                way: Hashable
                key: Any
                try:
                    way = run(table)
                    tosses = table.tosses
                    key = exits[way](table, state)
                except Stop as stop:
                    way, tosses, key = self._stopped(stop, state, trail)
                except TooFew:
                    way, tosses, key = self._stopped(Failed(""), state, trail)
                least_fuel = min(least_fuel, table.fuel)
                tables = found.get(sort := (way, table.out_of * table.options))
                if tables is None:
                    tables = found[sort] = {}
                entry = [
                    chance * table.ways,
                    runs * table.ways * table.orders * table.options,
                    trail,
                ]
                if (_add(tables, key, entry) or claim) and (guesses.wheels or tosses):
                    entry[2] = Turning(
                        trail, tuple(guesses.wheels), tosses and tosses[0], not table.tosses
                    )
                if op.counts and not tosses and exits[way].leaves_cards_alone():
                    counted[state[1]] = way, key[1]
                if claim and way is None:
                    self.tally.sight(claim, table.vars[WATCHED], *table.sighting, entry[2])
                if not guesses.advance():
                    break
        for outcomes, state, entry in blind.results() if blind else ():
            _add(found.setdefault((None, outcomes), {}), state, entry)
        self.work = work
        self.widest = max(
            self.widest, (sum(map(len, found.values())) - len(batch), op.statement), key=_first
        )
        return found, limits.STEPS - least_fuel

    def _stopped(self, stop: Stop, state: State, trail: Trail) -> tuple[Ending, Any, str | None]:
        table, tosses = self.table, self.table.tosses
        if not isinstance(stop, Failed | Dropped):
            raise Faulty(Turning(trail, tuple(table.guesses.wheels), tosses and tosses[0]))
        if tosses:
            table.count_tosses()
        return "failed" if isinstance(stop, Failed) else "dropped", tosses, table.vars[WATCHED]

    def _look(self, found: Sorted, began: float, share_done: float, more: int = 0) -> None:
        """Keep to the limits, and give up early on a step that plainly cannot finish."""
        budget, size = self.setting.budget, more + sum(map(len, found.values()))
        self._size = max(self._size, size)
        budget.check()
        taken = time.monotonic() - began
        # The share done is a rough guide, so it must be out by a long way.
        hopeless = taken > 1.5 and taken > 10_000 * budget.left() * share_done
        self.check_size(size, hopeless)

    def check_size(self, size: int, hopeless: bool = False) -> None:
        if hopeless or size > self.setting.tuning.most_tables:
            raise TooLarge("there are too many different tables")


def _add(tables: dict[Any, list[Any]], state: Any, entry: list[Any]) -> bool:
    """Says whether the table is new."""
    if (known := tables.setdefault(state, entry)) is entry:
        return True
    known[0] += entry[0]
    known[1] += entry[1]
    return False


def _first(pair: tuple[float, Any]) -> float:
    return pair[0]
