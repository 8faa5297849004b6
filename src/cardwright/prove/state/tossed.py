"""Reading cards that depend on a diagram's variables: weighted model counting.

Each drop of a riffle and each free flip is a fair variable, and a state holds a condition on them
as a binary decision diagram. The invariant: a state's chance is its weight times the share of
settings that meet its condition. A look works out the condition for each answer, and guesses one.

After `flip any` on three cards, their facings are the variables x, y and z. `up(hand[1]) or
up(hand[2])` gives two states and not eight: one under "x or y", with the share 3/4, and one under
its negation.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import cast

from cardwright.cards.card import Card
from cardwright.core.stepper import Run
from cardwright.core.terms import Term
from cardwright.language.vocabulary.machine import Machine, Summary
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.stops import Stop
from cardwright.language.vocabulary.values import Value
from cardwright.prove.diagrams.backend import Condition
from cardwright.prove.diagrams.conditions import Cases, add_case
from cardwright.prove.state.card_tokens import COIN, DOWN, UP, Mark, Place, Query, Woven, coin
from cardwright.prove.state.loaded import LoadedState, NotSymbolic
from cardwright.prove.state.state import Tosses, shape
from cardwright.prove.state.weaves import Weave
from cardwright.support.guesses import Guesses

_JOINS: dict[str, Callable[[int, int], int]] = {
    "count": operator.add,
    "sum": operator.add,
    "min": min,
    "max": max,
}
_QUICK: dict[str, Callable[[list[Value]], Value]] = {
    "distinct": lambda seen: len({*seen}) == len(seen)
}
_OPEN = object()  # stands for any card that must be taken out of its weave to be read


class NoSuchCase(Exception):
    """These tosses could only happen with packets of other sizes."""


class Tossed:
    """The tossed and woven cards of one table, which splits on them as little as it can.

    A whole condition, or a whole count, is first worked out for all tosses at once. The table
    then splits only on its value.
    """

    def __init__(self, machine: LoadedState) -> None:
        self.machine, self.context, self.tokens = machine, machine.context, machine.tokens

    def split(self, cases: Cases) -> Value:
        """Follow one of the cases that are still possible."""
        assert self.machine.tosses
        condition, used = self.machine.tosses
        narrowed = [(value, condition & when) for value, when in cases.items()]
        possible = [(value, both) for value, both in narrowed if both.satisfiable()]
        if not possible:
            raise NoSuchCase
        value, condition = possible[self.machine.guesses.guess(len(possible))]
        self.machine.tosses = Tosses(condition, used)
        if isinstance(value, type):
            raise value("")  # a kind of Stop; the performer words it later
        return value

    def look_closer(self, place: Place, query: Query) -> Value:
        """None if the card has had to be taken out of its weave, and must be looked at again."""
        token = self.machine.token(place)
        found = self.split(self._answers(token, query))
        if found is not _OPEN:
            return found
        self.machine.not_while_weighing()
        core = self.tokens.core[token]
        assert isinstance(core, Woven)
        self.machine.put(place, self.tokens.opened(token, self.split(core.weave.cases(core.at))))
        return None

    def plain_cases(self, token: int) -> Cases:
        """Each token that a card may be once every toss is known."""
        tokens, diagrams, cases = self.tokens, self.context.diagrams, Cases()
        core = tokens.core[token]
        unwoven = {token: diagrams.always}
        if isinstance(core, Woven):
            unwoven = {}
            for inner, condition in core.weave.cases(core.at).items():
                add_case(unwoven, tokens.opened(token, inner), condition)
        for each, condition in unwoven.items():
            facing = tokens.facing[each]
            if facing < COIN:
                add_case(cases, each, condition)
            else:
                add_case(
                    cases,
                    tokens.with_facing(each, UP),
                    condition & diagrams.variable(*coin(facing)),
                )
                add_case(
                    cases,
                    tokens.with_facing(each, DOWN),
                    condition & ~diagrams.variable(*coin(facing)),
                )
        return cases

    def _answers(self, token: int, query: Query) -> Cases:
        known = self.context.cache.get((token, query))
        if known is not None:
            return Cases(known)
        tokens, cases = self.tokens, Cases()
        core, facing = tokens.core[token], tokens.facing[token]
        if query is None and facing >= COIN:
            up = self.context.diagrams.variable(*coin(facing))
            cases = {False: ~up, True: up}
        elif isinstance(core, Woven):
            for inner, condition in core.weave.cases(core.at).items():
                each = tokens.opened(token, inner)
                for found, when in self._inner_answers(each, query):
                    add_case(cases, found, condition & when)
            if len({type(found) for found in cases if found is not _OPEN}) > 1:
                cases = {_OPEN: self.context.diagrams.always}
        self.context.cache.keep((token, query), cases)
        return cases

    def _inner_answers(self, token: int, query: Query) -> Iterable[tuple[Value, Condition]]:
        if query is None and self.tokens.facing[token] >= COIN:
            return self._answers(token, query).items()
        try:
            # A blank stands in for a card that has left the weave, so its case cannot arise.
            blank = not isinstance(query, Mark) and self.tokens.core[token] is None
            found = None if blank else self.tokens.answer(token, query)
        except Stop:
            found = None
        return [(_OPEN if found is None else found, self.context.diagrams.always)]

    def weigh(self, node: Term, evaluate: Run) -> Value:
        """The value of a whole expression."""
        assert self.machine.tosses
        condition = self.machine.tosses.condition
        cases = self._remembered((node, condition), node, lambda: self._cases(evaluate, condition))
        return evaluate(self.machine) if cases is None else self.split(cases)

    def surveyed(
        self, summary: Summary, cards: Sequence[Value], view: Projection | None
    ) -> Cases | None:
        def work() -> Cases:
            looks = (partial(_look, card=card, view=view) for card in cards)
            return self._as_a_bag(summary, cards, view) or self._summary(summary.name, looks)

        return self._remembered((summary.name, tuple(cards), view), None, work)

    def _as_a_bag(
        self, summary: Summary, cards: Sequence[Value], view: Projection | None
    ) -> Cases | None:
        """Cards that a riffle left side by side, whose order is not asked about."""
        tokens = self.tokens
        cores = [tokens.core[self.machine.token(card)] for card in cards if type(card) is Place]
        woven = sorted(core.at for core in cores if type(core) is Woven)
        if view is None or len(woven) < len(cards) or woven != [*range(woven[0], woven[-1] + 1)]:
            return None
        (weave, *others) = {core.weave for core in cores if type(core) is Woven}
        faces = [[tokens.core[token] for token in packet] for packet in weave.packets]
        short = woven[0] and len(woven) < 5 * self.context.tuning.least_grouped - 4
        if others or short or set(map(type, chain(*faces))) != {Card}:
            return None
        try:
            one, other = (
                [view[face] for face in packet] for packet in cast(list[list[Card]], faces)
            )
        except Stop:
            return None
        if len(set(map(type, one + other))) > 1:
            return None
        fold = _QUICK.get(summary.name) or partial(summary.fold, self.machine)
        cases: Cases = weave.bags(woven[0], woven[-1] + 1, lambda a, b: fold(one[a] + other[b]))
        return cases

    def located(self, mark: Mark, suspects: list[Place]) -> Place | None:
        """Place a riffled card with one split, if all the places it may be in are of one weave."""
        cores = [self.tokens.core[self.machine.token(place)] for place in suspects]
        woven = {
            core: place for core, place in zip(cores, suspects, strict=True) if type(core) is Woven
        }
        weaves = {core.weave for core in woven}
        if len(woven) < max(2, len(cores)) or len(weaves) > 1:
            return None
        (weave,) = weaves
        places = weave.places and weave.places.get(mark.number)
        if not places:
            return None
        place: Place = self.split(
            {woven[Woven(weave, at)]: c for at, c in places.items() if (weave, at) in woven}
        )
        return place

    def positions(self, card: Value) -> Cases | None:
        """Where in its pile a followed card may be, without going through the places in turn."""
        if type(card) is not Mark:
            return None
        key = ("weaves", *map(tuple, self.machine.piles))
        weaves = self.context.cache.get(key)
        if weaves is None:
            weaves = self.context.cache.keep(key, defaultdict(dict))
            for cards in self.machine.piles:
                for position, token in enumerate(cards, 1):
                    core = self.tokens.core[token]
                    if type(core) is Woven:
                        weaves[core.weave][core.at] = position
        for weave, lying in weaves.items():
            places = weave.places and weave.places.get(card.number)
            if places and places.keys() <= lying.keys() and self._holds(weave, card, places):
                cases = Cases()
                for at, condition in places.items():
                    add_case(cases, lying[at], condition)
                return cases
        return None

    def _holds(self, weave: Weave, mark: Mark, cases: Cases) -> bool:
        """A card may have been left out of a later riffle, for some settings of an earlier one."""
        if any(mark.number in self.tokens.marks[token] for token in chain(*weave.packets)):
            return True
        assert self.machine.tosses
        uncovered = ~self.context.diagrams.either(cases.values())
        return not (self.machine.tosses.condition & uncovered).satisfiable()

    def compared(self, order: Callable[[int, int], Value], one: Value, other: Value) -> bool | None:
        """The positions of two riffled cards, by one pass down the pile."""
        left, right = self.positions(one), self.positions(other)
        if left is None or right is None:
            return None
        diagrams = self.context.diagrams
        if order(1, 0):
            left, right, order = right, left, operator.le if order(0, 0) else operator.lt
        holds = above = diagrams.never
        waiting = sorted(left, reverse=True)
        for position in sorted(right):
            self.context.budget.check()
            while waiting and order(waiting[-1], position):
                above |= left[waiting.pop()]
            holds |= above & right[position]
        return bool(self.split({True: holds, False: ~holds}))

    def turn_coins_up(self) -> None:
        """Make each tossed card lie face up when its variable is true, so that tables merge."""
        machine, tokens = self.machine, self.tokens
        on_table = set(chain(*machine.piles))
        turned = {token for token in on_table if tokens.facing[token] > COIN and token & 1}
        if not turned or any(type(tokens.core[token]) is Woven for token in on_table):
            return
        assert machine.tosses
        machine.negated = tuple(coin(tokens.facing[token])[0] for token in turned)
        condition = self.context.diagrams.negated(machine.tosses.condition, machine.negated)
        machine.tosses = Tosses(condition, machine.tosses.used)
        machine.rewrite(lambda token: token ^ (token in turned))
        machine.trace.negated(machine.negated)

    def summarised(
        self, each: Term, items: Sequence[Value], body: Callable[..., Value]
    ) -> Cases | None:
        bodies = (lambda t, item=item: body(t, item) for item in items)
        key = (each, items, shape(items))
        return self._remembered(key, each, lambda: self._summary(each.data.name, bodies))

    def _remembered(
        self, what: object, node: Term | None, work: Callable[[], Cases]
    ) -> Cases | None:
        """The same cards give the same cases, whatever else differs between two tables."""
        effects = self.context.effects
        slots = effects.of(node).slots if node else effects.slot_of.values()
        read = tuple([self.machine.vars.get(slot) for slot in slots])
        key = (what, tuple(map(tuple, self.machine.piles)), self.machine.pools, read, shape(read))
        if key not in self.context.cache:
            try:
                self.context.cache.keep(key, work())
            except NotSymbolic:
                self.context.cache.keep(key, None)
        cases: Cases | None = self.context.cache[key]
        return cases

    def _cases(self, evaluate: Run, condition: Condition) -> Cases:
        """Each value of an expression, or each way it stops the run, and when."""
        assert self.machine.tosses
        outer = (
            self.machine.guesses,
            self.machine.tosses,
            self.machine.weighing,
            self.machine.fuel,
        )
        self.machine.guesses, self.machine.weighing = Guesses(), True
        cases, types = Cases(), set()
        try:
            while True:
                self.context.budget.check()
                self.machine.tosses, self.machine.fuel = Tosses(condition, outer[1].used), outer[3]
                self.machine.lose_track()
                try:
                    value = evaluate(self.machine)
                    types.add(type(value))
                    add_case(cases, value, self.machine.tosses.condition)
                except Stop as stop:
                    add_case(cases, type(stop), self.machine.tosses.condition)
                except NoSuchCase:
                    pass
                if not self.machine.guesses.advance():
                    break
        finally:
            self.machine.guesses, self.machine.tosses, self.machine.weighing, self.machine.fuel = (
                outer
            )
            self.machine.lose_track()
        if len(types) > 1 or not all(issubclass(each, int | str) for each in types):
            raise NotSymbolic
        return cases

    def _summary(self, name: str, bodies: Iterable[Run]) -> Cases:
        if name not in ("all", "some", "distinct", *_JOINS):
            raise NotSymbolic
        diagrams = self.context.diagrams
        going, stops, items = diagrams.always, Cases(), []
        for body in bodies:
            cases = self._cases(body, diagrams.always)
            for stop in [value for value in cases if isinstance(value, type)]:
                when = cases.pop(stop)
                add_case(stops, stop, going & when)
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
            raise NotSymbolic
        if name == "distinct":
            total = diagrams.all_different(items)
        else:
            numbers = [{int(value): when for value, when in cases.items()} for cases in items]
            total = diagrams.combined(numbers, _JOINS[name])
        return {**{value: when & going for value, when in total.items()}, **stops}


def _look(machine: Machine, card: Value, view: Projection | None) -> Value:
    return machine.is_up(card) if view is None else machine.see(card, view)
