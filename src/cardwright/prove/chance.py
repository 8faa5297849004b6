"""Shuffles, riffles and free flips, on a table that stands for many."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import comb, factorial

from cardwright.budget import TooLarge
from cardwright.handling import moves
from cardwright.prove.diagrams import VARIABLES, Cases, add_case
from cardwright.prove.needs import MANY_CHOICES
from cardwright.prove.pools import Pool
from cardwright.prove.symbolic import SymbolicTable
from cardwright.prove.tokens import COIN, DOWN, INNER, Hidden, Slot, Woven
from cardwright.prove.weaves import Packet, interleavings, listing_cost
from cardwright.running.table import Cards, Site

# For each pool that tidying keeps: its old number, and where each of its old kinds went.
Lineage = list[tuple[int, list[int]]]


class ProofTable(SymbolicTable):
    """The whole table of a proof. The last few methods are where the tracer listens."""

    def shuffle(self, site: Site, cards: Cards) -> Cards:
        self.orders *= factorial(len(cards))
        if len(set(cards)) > 1:
            if self._tosses_can_stay(cards):
                return self.shuffle_under_tosses(cards)
            if any(map(self.tokens.is_symbolic, cards)):
                self.piles[self.current] = self.untossed(
                    cards, self.split(self._collections(cards))
                )
        return self._pooled()

    def shuffle_under_tosses(self, cards: Cards) -> Cards:
        """Shuffle the cards, and leave each tossed facing in its place."""
        self.piles[self.current] = self.refaced(cards, [DOWN] * len(cards))
        return self.refaced(self._pooled(), [self.tokens.facing[token] for token in cards])

    def riffle(self, site: Site, cards: Cards, other: Cards | None) -> Cards:
        size = len(cards) + len(other or ())
        if other is None:
            self.options <<= size
            cards, other = moves.take(cards, self.guesses.guess(size + 1))
        else:
            self.options *= comb(size, len(other))
        packets = tuple(cards), tuple(other)
        if self._few(listing_cost(*packets)):
            outcomes = interleavings(*packets)
            drops, ways = outcomes[self.guesses.guess(len(outcomes))]
            self.ways *= ways
            return self.dropped(cards, other, drops)
        first = self._toss(size)
        assert self.tosses
        exactly = self.setting.diagrams.among(first, size, 1, 1 << len(other))
        self.tosses = (self.tosses[0] & exactly, self.tosses[1])
        self.ways <<= size  # the share of the tosses that this leaves is counted later
        return self.woven(packets, first)

    def flip_any(self, site: Site, cards: Cards) -> Cards:
        size = len(cards)
        if self.after.facing and self._few(2**size):
            self.options <<= size
            return self.tossed(cards, [self.guesses.guess(2) for _ in cards])
        self.orders <<= size
        if not self.after.facing:
            return self.tossed(cards, [DOWN] * size)
        first = self._toss(size)
        return self.tossed(cards, [COIN + 2 * (first + n) for n in range(size)])

    def drop_tosses(self) -> None:
        """Before `flip any`, old tosses in the pile no longer matter."""
        cards = self.piles[self.current]
        self.piles[self.current] = self.refaced(cards, [DOWN] * len(cards))

    def count_tosses(self) -> None:
        """Once no card depends on the tosses, only the chance of their condition matters."""
        assert self.tosses
        share = self.setting.diagrams.share(self.tosses[0])
        self.ways *= share.numerator
        self.out_of *= share.denominator
        self.tosses = None

    def rewrite(self, change: Callable[[int], int]) -> None:
        self.piles = [self.carry(cards, tuple(map(change, cards))) for cards in self.piles]

    def _few(self, outcomes: int) -> bool:
        tuning = self.setting.tuning
        multiplied = self.unbounded or self.after.choices >= MANY_CHOICES
        return outcomes <= max(1, tuning.listable if multiplied else tuning.few)

    def _toss(self, count: int) -> int:
        condition, used = self.tosses or (self.setting.diagrams.always, 0)
        if used + count > VARIABLES:
            raise TooLarge(f"more than {VARIABLES:,} cards are riffled or flipped at once")
        self.tosses = (condition, used + count)
        return used

    def _tosses_can_stay(self, cards: Cards) -> bool:
        """Tosses that are interchangeable are as good after a shuffle as before it."""
        facings = [self.tokens.facing[token] for token in cards]
        if not self.tosses or not self.after.views or min(facings) < COIN:
            return False
        if any(type(self.tokens.core[token]) is Woven for token in cards):
            return False
        return self.setting.diagrams.treats_alike(self.tosses[0], facings)

    def _collections(self, cards: Cards) -> Cases:
        """Which cards the pile may hold, in any order."""
        assert self.tosses
        key = ("collections", tuple(cards), self.tosses[0])
        if key not in self.setting.memo:
            total: Cases = {(): self.tosses[0]}
            for cases in map(self.plain_cases, cards):
                before, total = total, {}
                for held, when in before.items():
                    self.setting.budget.check()
                    for token, condition in cases.items():
                        if (both := when & condition).satisfiable():
                            add_case(total, tuple(sorted((*held, token))), both)
            self.setting.memo.keep(key, total)
        return Cases(self.setting.memo[key])

    def _pooled(self) -> Cards:
        # A pool that is shuffled again whole is as good as new, whatever was seen of it.
        for number in reversed(range(len(self.pools))):
            self._dissolve(number)
        if self.unbounded and len(self.pools) >= self.setting.tuning.deepest_pools:
            for slot in self.cards(self.current):
                assert isinstance(slot, Slot)
                while isinstance(self.tokens.core[self.piles[slot.pile][slot.index]], Hidden):
                    self.open_up(slot)
        cards = self.piles[self.current]
        counts = Counter(map(int, cards))
        if len(counts) < 2:
            return cards
        pool = Pool(tuple(counts), tuple(counts.values()))
        hidden = self.tokens.make(Hidden(len(self.pools), pool.full), self._common_facing(counts))
        self.pools += (pool,)
        return self.mixed(cards, hidden)

    def _common_facing(self, cards: Iterable[int]) -> int:
        facings = {self.tokens.facing[token] for token in cards}
        return min(*facings, INNER) if len(facings) == 1 else INNER

    def _dissolve(self, number: int) -> None:
        tokens, pool, cards = self.tokens, self.pools[number], self.piles[self.current]
        cores = [tokens.core[token] for token in cards]
        inside = [n for n, c in enumerate(cores) if isinstance(c, Hidden) and c.pool == number]
        outsides = {(tokens.facing[cards[n]], tokens.marks[cards[n]]) for n in inside}
        if len(inside) == sum(pool.counts) and len(outsides) == 1:
            kinds = [kind for kind, count in enumerate(pool.counts) for _ in range(count)]
            self.piles[self.current] = self.dissolved(
                cards, number, dict(zip(inside, kinds, strict=True))
            )

    def refaced(self, cards: Cards, facings: list[int]) -> Cards:
        return self.carry(cards, list(map(self.tokens.with_facing, cards, facings)))

    def carry(self, cards: Cards, changed: Cards) -> Cards:
        """The same cards in the same places, with new tokens."""
        return changed

    def note_lineage(self, lineage: Lineage) -> None:
        pass

    def tossed(self, cards: Cards, facings: list[int]) -> Cards:
        return self.refaced(cards, facings)

    def untossed(self, cards: Cards, collection: Packet) -> Cards:
        return collection

    def dissolved(self, cards: Cards, number: int, kinds: dict[int, int]) -> Cards:
        inner = self.pools[number].kinds
        return [
            self.tokens.opened(t, inner[kinds[n]]) if n in kinds else t for n, t in enumerate(cards)
        ]

    def mixed(self, cards: Cards, hidden: int) -> Cards:
        return [hidden] * len(cards)

    def dropped(self, cards: Cards, other: Cards, drops: Packet) -> Cards:
        return moves.riffle(cards, other, drops)

    def woven(self, packets: tuple[Packet, Packet], first: int) -> Cards:
        tokens, size = self.tokens, sum(map(len, packets))
        one, other = (tuple(map(int, packet)) for packet in packets)
        kinds = {*one, *other}
        plain = not any(
            tokens.marks[t] or tokens.is_undecided(t) or tokens.is_symbolic(t) for t in kinds
        )
        weave = self.setting.loom.weave(first, size, one, other, share=plain)
        facing = self._common_facing(kinds)
        return [tokens.make(Woven(weave, at), facing) for at in range(size)]
