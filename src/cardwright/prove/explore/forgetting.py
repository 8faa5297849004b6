"""Canonical states: after each step, forget what no later one can tell apart, so that states merge.

The invariant: two tables with the same state have the same future, in every way that is still read.
Dead variables go, unread cards are blanked, a face becomes the first of its class, a pile whose
order is never read is sorted, and marks and pools are numbered in order of use. If only the top
card's colour is still read, AH 2H 2S and 2H 2S AH both become "AH, blank, blank".
"""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import chain, compress
from operator import or_

from cardwright.cards.card import Card
from cardwright.core.effects import WHOLE, Needs
from cardwright.language.vocabulary.machine import Cards, Spot, Watched
from cardwright.language.vocabulary.values import Value
from cardwright.prove.state import pools
from cardwright.prove.state.card_tokens import BLANK, DOWN, Hidden, Mark, Tokens, Woven, tokens_in
from cardwright.prove.state.context import Context
from cardwright.prove.state.loaded import LoadedState
from cardwright.prove.state.pools import Pool
from cardwright.prove.state.state import Registers, State, shape
from cardwright.prove.state.symbolic import SymbolicMachine
from cardwright.prove.state.symmetry import Symmetry
from cardwright.prove.state.trace import Lineage
from cardwright.prove.state.weaves import Weave


class Changes(dict[int, int]):
    """What becomes of each token, worked out when first asked."""

    def __init__(self, tokens: Tokens, change: Callable[[int], int]) -> None:
        self._tokens, self._change = tokens, change
        self._weaves: dict[Weave, Weave] = {}

    def __missing__(self, token: int) -> int:
        changed, core = token, self._tokens.core[token]
        if isinstance(core, Woven):
            if core.weave not in self._weaves:
                self._weaves[core.weave] = core.weave.mapped(self.__getitem__)
            changed = self._tokens.with_core(token, Woven(self._weaves[core.weave], core.at))
        self[int(token)] = changed = self._change(int(changed))
        return changed


class Forgetting:
    """Turns the table that one step leaves into a state."""

    def __init__(
        self,
        context: Context,
        before: Needs,
        after: Needs,
        sets: set[int],
        moved: set[int],
        fresh: bool,
    ) -> None:
        self._context, self._tokens, self._after = context, context.tokens, after
        self._slots = tuple(sorted(after.slots))
        self._card_slots = [slot for slot in self._slots if slot in context.card_slots]
        self._vague = [slot for slot in self._slots if slot in context.vague_slots]
        changing = (before.slots - after.slots) | sets
        self._marks_change = fresh or not context.card_slots.isdisjoint(changing)
        self._equivalence = context.equivalence(after.views | after.likes)
        earlier, self._moves = context.equivalence(before.views | before.likes), bool(moved)
        seen = earlier is not self._equivalence and not self._equivalence.is_as_fine_as(earlier)
        self._coarser = fresh or seen or before.facing != after.facing
        self._symmetries = list(context.symmetries(after.views, after.likes).values())
        read: dict[int, list[int]] = {pile: [] for pile in range(len(context.core.piles))}
        for pile, index in after.places:
            read[pile].append(index)
        self._all_blanked = [
            (pile, indexes if pile in after.sized else None)
            for pile, indexes in read.items()
            if WHOLE not in indexes
        ]
        self._unneeded = [pile for pile, kept in self._all_blanked if kept is None]
        changed = (
            moved | (before.sized - after.sized) | {p for p, _ in before.places - after.places}
        )
        self._blanked = [rule for rule in self._all_blanked if rule[0] in changed]
        # With no move, it is enough to blank the places that were read for the last time.
        self._done_with: list[Spot] | None = list(before.places - after.places)
        if (
            moved
            or before.sized != after.sized
            or any(index == WHOLE or index < 0 for _, index in before.places)
        ):
            self._done_with = None
        self._bags = [
            (pile, after.depth(pile))
            for pile, indexes in read.items()
            if WHOLE in indexes and pile not in after.ordered and context.tuning.on("bags")
        ]
        self._forgetting: dict[tuple[int, ...], Changes] = {}
        self._masking: dict[int, Changes] = {}

    def leaves_cards_alone(self) -> bool:
        """Whether `registers` is all that a plain move needs."""
        return self.only_blanks() and not self._blanked

    def keeps_no_pile(self) -> bool:
        return not (self._after.sized or self._after.places)

    def only_blanks(self) -> bool:
        return not (self._coarser or self._marks_change or self._bags)

    def registers(
        self, variables: dict[int, Value], stack: tuple[Value, ...], watched: Watched, marks: int
    ) -> Registers:
        shapes = None
        if self._vague or (stack and self._context.vague_slots):
            shapes = shape((stack, *map(variables.get, self._vague)))
        values = tuple(map(variables.get, self._slots))
        return Registers(self._slots, values, shapes, stack, watched, marks)

    def blanked(self, piles: list[Cards]) -> list[Cards]:
        """With None for each card that is never read, where no variable follows any."""
        piles = list(piles)
        for pile, kept in self._blanked:
            piles[pile] = (
                () if kept is None else _keeping(piles[pile], kept, [None] * len(piles[pile]))
            )
        return piles

    def __call__(self, machine: SymbolicMachine, before: State) -> State:
        kept, blanked = None, self._blanked
        if machine.marks and self._marks_change:
            kept = self._renumber_marks(machine)
        if kept is not None or self._coarser:
            if not machine.marks:  # spare the work on piles that are about to go
                for pile in self._unneeded:
                    machine.piles[pile] = ()
            self._forget(machine, kept)
            blanked = self._all_blanked
        if blanked is self._blanked and self._done_with is not None and not machine.marks:
            for pile, index in self._done_with:
                if index < len(machine.piles[pile]):
                    machine.put(machine.at(pile, index), BLANK)
        elif blanked:
            self._blank(machine, blanked)
        if blanked or machine.pools is not before.pools:
            renaming = self._symmetries if not machine.tosses else []
            if machine.pools and (
                not renaming or len(machine.pools) > 1 or blanked is self._all_blanked
            ):
                self._simplify_pools(machine)
            for symmetry in renaming:
                self._rename_classes(machine, symmetry)
        for pile, depth in self._bags if not machine.tosses else ():
            cards = machine.piles[pile]
            machine.piles[pile] = [*cards[:depth], *sorted(cards[depth:])]
        if machine.tosses and not any(map(self._tokens.is_symbolic, chain(*machine.piles))):
            machine.count_tosses()
        elif machine.tosses and self._moves:
            machine.tossed.turn_coins_up()
        registers = self.registers(machine.vars, machine.stack, machine.watched, machine.marks)
        return State(tuple(map(tuple, machine.piles)), registers, machine.pools, machine.tosses)

    def _renumber_marks(self, machine: LoadedState) -> tuple[int, ...] | None:
        """Number the marks in order of use. Gives their old numbers, unless nothing changed."""
        held = list(map(machine.vars.get, self._card_slots))
        kept = tuple(dict.fromkeys(_marks_in([*held, machine.stack])))
        if kept == tuple(range(machine.marks)):
            return None
        new = {old: self._context.mark(number) for number, old in enumerate(kept)}
        machine.vars.update(zip(self._card_slots, _renumbered(tuple(held), new), strict=True))
        machine.stack, machine.marks = _renumbered(machine.stack, new), len(kept)
        return kept

    def _forget(self, machine: LoadedState, kept: tuple[int, ...] | None) -> None:
        key = (-1,) if kept is None else kept
        if key not in self._forgetting:
            if len(self._forgetting) > 1000:
                self._forgetting.clear()
            self._forgetting[key] = Changes(self._tokens, self._forgetter(kept))
        self._change(machine, self._forgetting[key].__getitem__)

    def _rename_classes(self, machine: LoadedState, symmetry: Symmetry) -> None:
        names = symmetry.renaming(machine.piles, machine.pools)
        if names:
            key = (symmetry, names)
            changes = self._context.cache.get(key)
            if changes is None:
                changes = Changes(self._tokens, partial(symmetry.renamed, dict(names)))
                self._context.cache.keep(key, changes)
            self._change(machine, changes.__getitem__)
        self._simplify_pools(machine)

    @staticmethod
    def _change(machine: LoadedState, change: Callable[[int], int]) -> None:
        machine.rewrite(change)
        machine.pools = tuple(
            [Pool(tuple(map(change, p.kinds)), p.counts, p.seen) for p in machine.pools]
        )

    def _forgetter(self, kept: tuple[int, ...] | None) -> Callable[[int], int]:
        tokens, new = self._tokens, {old: number for number, old in enumerate(kept or ())}

        def forget(token: int) -> int:
            core, marks = tokens.core[token], tokens.marks[token]
            if kept is not None:
                marks = tuple(sorted(new[mark] for mark in marks if mark in new))
            core = self._equivalence[core] if isinstance(core, Card) else core
            return tokens.make(core, tokens.facing[token] if self._after.facing else DOWN, marks)

        return forget

    def _blank(self, machine: LoadedState, rules: list[tuple[int, list[int] | None]]) -> None:
        """Blank the cards that are never read, but none that a variable may be following."""
        tokens, marks = self._tokens, machine.marks
        followed: set[int] = set()
        if marks:
            on_table = set(chain(*machine.piles))
            followed = {token for token in on_table if tokens.marks[token]}
            if sum(len(tokens.marks[token]) for token in followed) < marks:
                followed |= set(filter(tokens.is_undecided, on_table))
        for pile, kept in rules:
            cards = machine.piles[pile]
            if not cards:
                continue
            if kept is None:
                machine.piles[pile] = [t for t in cards if t in followed] if followed else ()
                continue
            left = [BLANK] * len(cards)
            if followed:
                left = [token if token in followed else BLANK for token in cards]
            machine.piles[pile] = machine.trace.carried(cards, _keeping(cards, kept, left))

    def _simplify_pools(self, machine: LoadedState) -> None:
        on_table = tokens_in(machine.piles)
        hidden = self._tokens.hidden.__getitem__
        used = frozenset(
            _hidden_in(self._tokens, set(on_table)) if machine.tosses else map(hidden, on_table)
        )
        cache, key = self._context.cache, (machine.pools, used)
        pools, changes, lineage = cache.get(key) or cache.keep(key, self._plainest(*key))
        if changes is not None:
            machine.rewrite(changes.__getitem__)
            machine.trace.regrouped(lineage)
        machine.pools = pools

    def _with_mask(self, mask: int) -> Changes:
        """For a table with one pool, of which nothing has been seen."""
        tokens = self._tokens

        def change(token: int) -> int:
            return tokens.with_core(token, Hidden(0, mask)) if tokens.hidden[token] else token

        if mask not in self._masking:
            self._masking[mask] = Changes(tokens, change)
        return self._masking[mask]

    def _plainest(
        self, old: tuple[Pool, ...], used: frozenset[Hidden | None]
    ) -> tuple[tuple[Pool, ...], Changes | None, Lineage]:
        """With no changes if the pools are plainest already."""
        tokens, cores = self._tokens, set(filter(None, used))
        if len(old) == 1 and not old[0].seen and cores == {Hidden(0, old[0].full)}:
            pool, moved = pools.in_order(old[0])
            if len(pool.kinds) > 1:
                changes = None if pool == old[0] else self._with_mask(pool.full)
                return (pool,), changes, [(0, moved)]
        needed: dict[int, Pool] = {}
        for number in reversed(range(len(old))):
            mask = reduce(or_, (core.mask for core in cores if core.pool == number), 0)
            if mask:
                kinds, counts, _ = needed[number] = pools.within_reach(old[number], mask)
                cores.update(_hidden_in(tokens, set(compress(kinds, counts))))
        new: list[Pool] = []
        lineage: Lineage = []
        fates: dict[int, tuple[int, Pool, list[int], dict[int, int]]] = {}

        def change(token: int) -> int:
            core = tokens.core[token]
            if not isinstance(core, Hidden):
                return token
            number, pool, moved, decided = fates[core.pool]
            if core.mask in decided:
                return tokens.opened(token, decided[core.mask])
            mask = pools.remapped(core.mask, moved)
            if not mask:  # a weave still lists a card that has left it
                return BLANK
            if pools.is_one_kind(mask):
                return tokens.opened(token, pool.kinds[mask.bit_length() - 1])
            return tokens.with_core(token, Hidden(number, mask))

        changes = Changes(tokens, change)
        for number in sorted(needed):
            kinds, counts, seen = needed[number]
            kinds = tuple(changes[t] if n else BLANK for t, n in zip(kinds, counts, strict=True))
            pool, moved, decided = pools.simplified(Pool(kinds, counts, seen))
            fates[number] = (len(new), pool, moved, decided)
            if len(pool.kinds) > 1:
                new.append(pool)
                lineage.append((number, moved))
        same = tuple(new) == old and all(moved == sorted(moved) for _, moved in lineage)
        return tuple(new), None if same else changes, lineage


def _keeping(cards: Cards, indexes: list[int], blanks: list[Value]) -> list[Value]:
    """The blanks, with the cards put back at these indexes."""
    for index in indexes:
        if -len(cards) <= index < len(cards):
            blanks[index] = cards[index]
    return blanks


def _hidden_in(tokens: Tokens, cards: set[int]) -> Iterator[Hidden]:
    weaves = set()
    while cards:
        core = tokens.core[cards.pop()]
        if isinstance(core, Hidden):
            yield core
        elif isinstance(core, Woven) and core.weave not in weaves:
            weaves.add(core.weave)
            cards.update(*core.weave.packets)


def _marks_in(values: Cards) -> Iterator[int]:
    for value in values:
        if type(value) is Mark:
            yield value.number
        elif type(value) is tuple:
            yield from _marks_in(value)


def _renumbered(value: Value, new: dict[int, Mark]) -> Value:
    if type(value) is tuple:
        return tuple([_renumbered(each, new) for each in value])
    return new[value.number] if type(value) is Mark else value
