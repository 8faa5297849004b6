"""Shuffles, riffles, overhands and free flips, on a table that stands for many."""

from functools import lru_cache
from itertools import chain
from math import comb, factorial

from cardwright.errors import Message
from cardwright.handling import moves
from cardwright.language.vocabulary.choices import Drops
from cardwright.language.vocabulary.machine import Cards
from cardwright.prove.diagrams.backend import VARIABLES
from cardwright.prove.diagrams.conditions import Cases, add_case
from cardwright.prove.liveness import MANY_CHOICES
from cardwright.prove.state.card_tokens import COIN, DOWN, Woven, coin
from cardwright.prove.state.listed_riffles import Packet, Runs, drops_of, listing_cost, riffles
from cardwright.prove.state.loaded import LoadedState
from cardwright.prove.state.shuffled import Shuffled
from cardwright.prove.state.state import Tosses
from cardwright.prove.state.tossed import Tossed
from cardwright.support.budget import TooLarge


class Mixing:
    """Each method is quicker than listing the outcomes, and gives the same weights."""

    def __init__(self, machine: LoadedState, shuffled: Shuffled, tossed: Tossed) -> None:
        self.machine, self.context, self.tokens = machine, machine.context, machine.tokens
        self._shuffled, self._tossed = shuffled, tossed
        self._riffles = lru_cache(256)(self._list_riffles)

    def shuffle(self, cards: Cards) -> Cards:
        machine = self.machine
        machine.orders *= factorial(len(cards))
        if len(set(cards)) > 1 and self._tosses_can_stay(cards):
            machine.piles[machine.current] = machine.refaced(cards, [DOWN] * len(cards))
            mixed = machine.refaced(self._shuffled.pooled(), [self.tokens.facing[t] for t in cards])
            machine.trace.shuffled_under_tosses(cards, mixed)
        else:
            if len(set(cards)) > 1 and any(map(self.tokens.is_symbolic, cards)):
                held = self._tossed.split(self._collections(cards))
                machine.piles[machine.current] = machine.trace.untossed(
                    cards, held, self._tossed.plain_cases
                )
            mixed = self._shuffled.pooled()
        machine.trace.shuffled(mixed)
        return mixed

    def riffle(self, cards: Cards, other: Cards | None) -> Cards:
        machine, size = self.machine, len(cards) + len(other or ())
        if other is None:
            machine.options <<= size
            if self._few(listing_cost(*_cut(cards, size // 2))):
                return self._listed(cards, None)
            cards, other = moves.take(cards, machine.guesses.guess(size + 1))
        else:
            machine.options *= comb(size, len(other))
        packets = _cut([*cards, *other], len(cards))
        if self._few(listing_cost(*packets)):
            return self._listed(cards, other)
        first = self._toss(size)
        assert machine.tosses
        exactly = self.context.diagrams.among(first, size, 1, 1 << len(other))
        machine.tosses = Tosses(machine.tosses.condition & exactly, machine.tosses.used)
        machine.ways <<= size  # the share of the tosses that this leaves is counted later
        tokens, kinds = self.tokens, {*packets[0], *packets[1]}
        plain = not any(
            tokens.marks[t] or tokens.is_undecided(t) or tokens.is_symbolic(t) for t in kinds
        )
        weave = self.context.weaves.weave(first, size, *packets, share=plain)
        facing = machine.common_facing(kinds)
        woven = [tokens.make(Woven(weave, at), facing) for at in range(size)]
        return machine.trace.woven(cards, other, woven, first)

    def _listed(self, cards: Cards, other: Cards | None) -> Cards:
        machine = self.machine
        outcomes = self._riffles(
            tuple(map(int, chain(cards, other or ()))), None if other is None else len(other)
        )
        runs, ways = outcomes[machine.guesses.guess(len(outcomes))]
        machine.ways *= ways
        drops = drops_of(runs)
        machine.trace.chose(drops)
        return Drops(cards, other).applied(machine, drops)

    def _list_riffles(self, cards: Packet, second: int | None) -> list[tuple[Runs, int]]:
        cuts = range(len(cards) + 1) if second is None else [len(cards) - second]
        return riffles((_cut(cards, n) for n in cuts), self.context.budget)

    def flip_any(self, cards: Cards) -> Cards:
        machine, size = self.machine, len(cards)
        if not machine.after.facing:
            machine.orders <<= size
            facings = [DOWN] * size
        elif self._few(2**size):
            machine.options <<= size
            facings = [machine.guesses.guess(2) for _ in cards]
        else:
            machine.orders <<= size
            first = self._toss(size)
            facings = [COIN + 2 * (first + n) for n in range(size)]
        machine.trace.flipped(facings)
        return machine.refaced(cards, facings)

    def _few(self, outcomes: int) -> bool:
        tuning = self.context.tuning
        multiplied = self.machine.unbounded or self.machine.after.choices >= MANY_CHOICES
        return outcomes <= max(1, tuning.listable if multiplied else tuning.few)

    def _toss(self, count: int) -> int:
        condition, used = self.machine.tosses or (self.context.diagrams.always, 0)
        if used + count > VARIABLES:
            raise TooLarge(
                Message(
                    "too-many-variables",
                    "more than {limit:,} cards are riffled or flipped at once",
                    limit=VARIABLES,
                )
            )
        self.machine.tosses = Tosses(condition, used + count)
        return used

    def _tosses_can_stay(self, cards: Cards) -> bool:
        """Tosses that are interchangeable are as good after a shuffle as before it."""
        facings = [self.tokens.facing[token] for token in cards]
        if (
            not self.machine.tosses
            or not (self.machine.after.views or self.machine.after.likes)
            or min(facings) < COIN
        ):
            return False
        if any(type(self.tokens.core[token]) is Woven for token in cards):
            return False
        return self.context.diagrams.treats_alike(self.machine.tosses.condition, map(coin, facings))

    def _collections(self, cards: Cards) -> Cases:
        """Which cards the pile may hold, in any order."""
        assert self.machine.tosses
        key = ("collections", tuple(cards), self.machine.tosses.condition)
        if key not in self.context.cache:
            total: Cases = {(): self.machine.tosses.condition}
            for cases in map(self._tossed.plain_cases, cards):
                before, total = total, {}
                for held, when in before.items():
                    for token, condition in cases.items():
                        self.context.budget.check()
                        both = when & condition
                        if both.satisfiable():
                            add_case(total, tuple(sorted((*held, token))), both)
            self.context.cache.keep(key, total)
        return Cases(self.context.cache[key])


def _cut(cards: Cards, n: int) -> tuple[Packet, Packet]:
    return tuple(map(int, cards[:n])), tuple(map(int, cards[n:]))
