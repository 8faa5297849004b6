"""Reading cards that depend on a diagram's variables."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NoReturn

from cardwright.language import tree
from cardwright.prove.diagrams import Cases, Condition, add_case
from cardwright.prove.lazy import LazyTable
from cardwright.prove.setting import shape
from cardwright.prove.tokens import COIN, DOWN, UP, Probe, Slot, Woven
from cardwright.running.expressions import Evaluate
from cardwright.running.guesses import Guesses
from cardwright.running.stops import Stop
from cardwright.running.table import Table
from cardwright.running.values import Value
from cardwright.running.views import View

_JOINS: dict[str, Callable[[int, int], int]] = {
    "count": operator.add,
    "sum": operator.add,
    "min": min,
    "max": max,
}
_OPEN = object()  # stands for any card that must be taken out of its weave to be read


class _NotSymbolic(Exception):
    """The value depends on more than the diagram's variables."""


class _NoSuchCase(Exception):
    """These tosses could only happen with packets of other sizes."""


class SymbolicTable(LazyTable):
    """Splits on the diagram's variables as little as it can.

    A whole condition, or a whole count, is first worked out for all tosses at once. The table
    then splits only on its value.
    """

    _surveying = False

    def split(self, cases: Cases) -> Value:
        """Follow one of the cases that are still possible."""
        assert self.tosses
        condition, used = self.tosses
        possible = [(v, both) for v, c in cases.items() if (both := condition & c).satisfiable()]
        if not possible:
            raise _NoSuchCase
        value, condition = possible[self.guesses.guess(len(possible))]
        self.tosses = (condition, used)
        if isinstance(value, type):
            raise value("")  # a kind of Stop; the performer words it later
        return value

    def decide(self, chances: Sequence[tuple[int, int]]) -> int:
        self._only_outside_a_survey()  # a survey's guesses carry no weights
        return super().decide(chances)

    def lost_card(self) -> NoReturn:
        # A summary is worked out for all tosses, even those that the table has ruled out.
        if self._surveying:
            raise _NoSuchCase
        super().lost_card()

    def look_closer(self, slot: Slot, probe: Probe) -> Value:
        tokens, token = self.tokens, self.piles[slot.pile][slot.index]
        if (probe is None and tokens.facing[token] >= COIN) or type(tokens.core[token]) is Woven:
            found = self.split(self._answers(token, probe))
            if found is not _OPEN:
                return found
            self._only_outside_a_survey()
            self.unweave(slot)
            return self.probe(slot, probe)
        self._only_outside_a_survey()
        return super().look_closer(slot, probe)

    def unweave(self, slot: Slot) -> None:
        token = self.piles[slot.pile][slot.index]
        core = self.tokens.core[token]
        assert isinstance(core, Woven)
        self.put(slot, self.tokens.opened(token, self.split(core.weave.cases(core.at))))

    def plain_cases(self, token: int) -> Cases:
        """Each token that a card may be once every toss is known."""
        tokens, diagrams, cases = self.tokens, self.setting.diagrams, Cases()
        core = tokens.core[token]
        unwoven = {token: diagrams.always}
        if isinstance(core, Woven):
            unwoven = {}
            for inner, condition in core.weave.cases(core.at).items():
                add_case(unwoven, tokens.opened(token, inner), condition)
        for each, condition in unwoven.items():
            if (facing := tokens.facing[each]) < COIN:
                add_case(cases, each, condition)
            else:
                add_case(cases, tokens.with_facing(each, UP), condition & diagrams.coin(facing))
                add_case(cases, tokens.with_facing(each, DOWN), condition & ~diagrams.coin(facing))
        return cases

    def _answers(self, token: int, probe: Probe) -> Cases:
        if (known := self.setting.memo.get((token, probe))) is not None:
            return Cases(known)
        tokens, cases = self.tokens, Cases()
        core, facing = tokens.core[token], tokens.facing[token]
        if probe is None and facing >= COIN:
            cases = {False: ~(up := self.setting.diagrams.coin(facing)), True: up}
        elif isinstance(core, Woven):
            for inner, condition in core.weave.cases(core.at).items():
                each = tokens.opened(token, inner)
                for found, when in self._inner_answers(each, probe):
                    add_case(cases, found, condition & when)
            if len({type(found) for found in cases if found is not _OPEN}) > 1:
                cases = {_OPEN: self.setting.diagrams.always}
        self.setting.memo.keep((token, probe), cases)
        return cases

    def _inner_answers(self, token: int, probe: Probe) -> Iterable[tuple[Value, Condition]]:
        if probe is None and self.tokens.facing[token] >= COIN:
            return self._answers(token, probe).items()
        try:
            # A blank stands in for a card that has left the weave, so its case cannot arise.
            blank = isinstance(probe, View) and self.tokens.core[token] is None
            found = None if blank else self.tokens.answer(token, probe)
        except Stop:
            found = None
        return [(_OPEN if found is None else found, self.setting.diagrams.always)]

    def _only_outside_a_survey(self) -> None:
        if self._surveying:
            raise _NotSymbolic

    def weigh(self, node: tree.Expression, evaluate: Evaluate) -> Value:
        """The value of a whole expression."""
        assert self.tosses
        condition = self.tosses[0]
        cases = self._remembered((node, condition), node, lambda: self._cases(evaluate, condition))
        return evaluate(self) if cases is None else self.split(cases)

    def survey(self, name: str, cards: Sequence[Value], view: View | None) -> Value:
        if not self.tosses or not cards:
            return super().survey(name, cards, view)
        looks = [partial(_look, card=card, view=view) for card in cards]
        key = (name, tuple(cards), view)
        cases = self._remembered(key, None, lambda: self._summary(name, looks))
        if cases is not None:
            return self.split(cases)
        self._only_outside_a_survey()
        return super().survey(name, cards, view)

    def summarise(
        self, each: tree.Each, items: Sequence[Value], body: Callable[[Table, Value], Value]
    ) -> Value:
        if not self.tosses or not items:
            return super().summarise(each, items, body)
        self.setting.alls[each] = True
        bodies = (lambda t, item=item: body(t, item) for item in items)
        key = (each, items, shape(items))
        cases = self._remembered(key, each, lambda: self._summary(each.name, bodies))
        return super().summarise(each, items, body) if cases is None else self.split(cases)

    def _remembered(
        self, what: object, node: tree.Expression | None, work: Callable[[], Cases]
    ) -> Cases | None:
        """The same cards give the same cases, whatever else differs between two tables."""
        slots = (
            sorted(self.setting.reader.of(node).slots)
            if node
            else self.setting.reader.slot_of.values()
        )
        read = tuple([self.vars[slot] for slot in slots])
        key = (what, tuple(map(tuple, self.piles)), self.pools, read, shape(read))
        if key not in self.setting.memo:
            try:
                self.setting.memo.keep(key, work())
            except _NotSymbolic:
                self.setting.memo.keep(key, None)
        cases: Cases | None = self.setting.memo[key]
        return cases

    def _cases(self, evaluate: Evaluate, condition: Condition) -> Cases:
        """Each value of an expression, or each way it stops the run, and when."""
        assert self.tosses
        outer = (self.guesses, self.tosses, self._surveying, self.fuel)
        self.guesses, self._surveying = Guesses(), True
        cases, types = Cases(), set()
        try:
            while True:
                self.setting.budget.check()
                self.tosses, self.fuel = (condition, outer[1][1]), outer[3]
                self.lose_track()
                try:
                    value = evaluate(self)
                    types.add(type(value))
                    add_case(cases, value, self.tosses[0])
                except Stop as stop:
                    add_case(cases, type(stop), self.tosses[0])
                except _NoSuchCase:
                    pass
                if not self.guesses.advance():
                    break
        finally:
            self.guesses, self.tosses, self._surveying, self.fuel = outer
            self.lose_track()
        if len(types) > 1 or not all(issubclass(each, int | str) for each in types):
            raise _NotSymbolic
        return cases

    def _summary(self, name: str, bodies: Iterable[Evaluate]) -> Cases:
        diagrams = self.setting.diagrams
        going, stops, items = diagrams.always, Cases(), []
        for body in bodies:
            cases = self._cases(body, diagrams.always)
            for stop in [value for value in cases if isinstance(value, type)]:
                add_case(stops, stop, going & (when := cases.pop(stop)))
                going &= ~when
            if name in ("all", "some"):
                going &= cases.get(name == "all", diagrams.never)
            items.append(cases)
            if not going.satisfiable():
                break
        if name in ("all", "some"):
            ended = ~(going | diagrams.either(stops.values()))
            return {name == "all": going, name != "all": ended, **stops}
        if len({type(value) for cases in items for value in cases}) > 1:
            raise _NotSymbolic
        if name == "distinct":
            total = diagrams.all_different(items)
        else:
            numbers = [{int(value): when for value, when in cases.items()} for cases in items]
            total = diagrams.combined(numbers, _JOINS[name])
        return {**{value: when & going for value, when in total.items()}, **stops}


def _look(table: Table, card: Value, view: View | None) -> Value:
    return table.is_up(card) if view is None else table.see(card, view)
