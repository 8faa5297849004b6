"""After each line, forget what no later line can tell apart, so that equal tables merge."""

from collections.abc import Callable, Iterator
from itertools import chain

from cardwright.cards.card import Card
from cardwright.prove import pools
from cardwright.prove.chance import Lineage, ProofTable
from cardwright.prove.needs import WHOLE, Needs
from cardwright.prove.pools import Pool
from cardwright.prove.setting import CURRENT, KINDS, MARKS, STACK, Setting, State, shape
from cardwright.prove.tokens import BLANK, DOWN, Hidden, Mark, Tokens, Woven
from cardwright.running.stops import Stop
from cardwright.running.table import Cards
from cardwright.running.values import Value
from cardwright.running.views import View


class Changes(dict[int, int]):
    """What becomes of each token, worked out when first asked."""

    def __init__(self, tokens: Tokens, change: Callable[[int], int]) -> None:
        self._tokens, self._change = tokens, change

    def __missing__(self, token: int) -> int:
        changed, core = token, self._tokens.core[token]
        if isinstance(core, Woven):
            changed = self._tokens.with_core(
                token, Woven(core.weave.mapped(self.__getitem__), core.at)
            )
        self[int(token)] = changed = self._change(int(changed))
        return changed


class Likenesses(dict[Card, Card]):
    """For each face, the one that stands for all those that these views cannot tell from it."""

    def __init__(self, views: frozenset[View]) -> None:
        self._views = list(views)
        self._first: dict[Value, Card] = {}

    def __missing__(self, face: Card) -> Card:
        try:
            seen = tuple((found := view[face], type(found)) for view in self._views)
        except Stop:
            return face
        self[face] = self._first.setdefault(seen, face)
        return self[face]


class Tidy:
    """Turns the table that one step leaves into a state."""

    def __init__(
        self,
        setting: Setting,
        before: Needs,
        after: Needs,
        sets: set[int],
        moved: set[int],
        fresh: bool,
    ) -> None:
        self._setting, self._tokens, self._after = setting, setting.tokens, after
        self._dead = list((before.slots | sets) - after.slots)
        self._marks_change = fresh or not setting.card_slots.isdisjoint([*self._dead, *sets])
        self._coarser = fresh or (before.views, before.facing) != (after.views, after.facing)
        self._all_blanked = [
            (pile, *after.depth(pile), pile in after.sized)
            for pile in range(len(setting.program.names.piles))
            if after.depth(pile)[0] < WHOLE
        ]
        self._unneeded = [pile for pile, _, _, sized in self._all_blanked if not sized]
        changed = (
            moved | (before.sized - after.sized) | {p for p, _ in before.depths - after.depths}
        )
        self._blanked = [rule for rule in self._all_blanked if rule[0] in changed]
        self._likenesses = setting.likenesses.setdefault(after.views, Likenesses(after.views))
        self._forgetting: dict[tuple[int, ...], Changes] = {}

    def leaves_cards_alone(self) -> bool:
        """Whether `clear` is all the tidying that a plain move needs."""
        return not (self._coarser or self._marks_change or self._blanked)

    def clear(self, variables: list[Value]) -> None:
        for slot in self._dead:
            variables[slot] = None
        if vague := self._setting.vague_slots:
            variables[KINDS] = shape((variables[STACK], *[variables[slot] for slot in vague]))

    def __call__(self, table: ProofTable, before: State) -> State:
        variables = table.vars
        variables[CURRENT] = table.current
        self.clear(variables)
        kept, blanked = None, self._blanked
        if variables[MARKS] and self._marks_change:
            kept = self._renumber_marks(variables)
        if kept is not None or self._coarser:
            if not variables[MARKS]:  # spare the work on piles that are about to go
                for pile in self._unneeded:
                    table.piles[pile] = ()
            self._forget(table, kept)
            blanked = self._all_blanked
        if blanked:
            self._blank(table, blanked)
        if table.pools and (blanked or table.pools is not before[2]):
            self._simplify_pools(table)
        if table.tosses and not any(map(self._tokens.is_symbolic, chain(*table.piles))):
            table.count_tosses()
        return tuple(map(tuple, table.piles)), tuple(variables), table.pools, table.tosses

    def _renumber_marks(self, variables: list[Value]) -> tuple[int, ...] | None:
        """Number the marks in order of use. Gives their old numbers, unless nothing changed."""
        slots = [*self._setting.card_slots, STACK]
        kept = tuple(dict.fromkeys(_marks_in([variables[slot] for slot in slots])))
        if kept == tuple(range(variables[MARKS])):
            return None
        new = {old: self._setting.mark(number) for number, old in enumerate(kept)}
        for slot in slots:
            variables[slot] = _renumbered(variables[slot], new)
        variables[MARKS] = len(kept)
        return kept

    def _forget(self, table: ProofTable, kept: tuple[int, ...] | None) -> None:
        key = (-1,) if kept is None else kept
        if key not in self._forgetting:
            if len(self._forgetting) > 1000:
                self._forgetting.clear()
            self._forgetting[key] = Changes(self._tokens, self._forgetter(kept))
        change = self._forgetting[key].__getitem__
        table.rewrite(change)
        table.pools = tuple(
            [Pool(tuple(map(change, p.kinds)), p.counts, p.seen) for p in table.pools]
        )

    def _forgetter(self, kept: tuple[int, ...] | None) -> Callable[[int], int]:
        tokens, new = self._tokens, {old: number for number, old in enumerate(kept or ())}

        def forget(token: int) -> int:
            core, marks = tokens.core[token], tokens.marks[token]
            if kept is not None:
                marks = tuple(sorted(new[mark] for mark in marks if mark in new))
            core = self._likenesses[core] if isinstance(core, Card) else core
            return tokens.make(core, tokens.facing[token] if self._after.facing else DOWN, marks)

        return forget

    def _blank(self, table: ProofTable, blanked: list[tuple[int, int, int, bool]]) -> None:
        """Blank the cards that are never read, but none that a variable may be following."""
        tokens, followed = self._tokens, set[int]()
        if marks := table.vars[MARKS]:
            on_table = set(chain(*table.piles))
            followed = {token for token in on_table if tokens.marks[token]}
            if sum(len(tokens.marks[token]) for token in followed) < marks:
                followed |= set(filter(tokens.is_undecided, on_table))
        for pile, top, bottom, sized in blanked:
            cards = table.piles[pile]
            if not sized:
                table.piles[pile] = [t for t in cards if t in followed] if followed else ()
            elif (end := len(cards) - bottom) > top:
                middle = [BLANK] * (end - top)
                if followed:
                    middle = [token if token in followed else BLANK for token in cards[top:end]]
                table.piles[pile] = table.carry(cards, [*cards[:top], *middle, *cards[end:]])

    def _simplify_pools(self, table: ProofTable) -> None:
        used = frozenset(_pools_in(self._tokens, set(chain(*table.piles))))
        if len(table.pools) == len(used) == 1 and _is_plainest(table.pools[0]):
            return
        key = ("pools", table.pools, used)
        known = self._setting.memo.get(key) or self._setting.memo.keep(
            key, self._plainest(table.pools, used)
        )
        table.pools, changes, lineage = known
        table.rewrite(changes.__getitem__)
        table.note_lineage(lineage)

    def _plainest(
        self, old: tuple[Pool, ...], used: frozenset[int]
    ) -> tuple[tuple[Pool, ...], Changes, Lineage]:
        tokens, needed = self._tokens, set(used)
        for number in reversed(range(len(old))):
            if number in needed:
                left = {t for t, n in zip(old[number].kinds, old[number].counts, strict=True) if n}
                needed.update(_pools_in(tokens, left))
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
            kinds, counts, seen = old[number]
            kinds = tuple(changes[t] if n else BLANK for t, n in zip(kinds, counts, strict=True))
            pool, moved, decided = pools.simplified(Pool(kinds, counts, seen))
            fates[number] = (len(new), pool, moved, decided)
            if len(pool.kinds) > 1:
                new.append(pool)
                lineage.append((number, moved))
        return tuple(new), changes, lineage


def _is_plainest(pool: Pool) -> bool:
    kinds, counts, seen = pool
    return not seen and len(kinds) > 1 and all(counts) and list(kinds) == sorted(set(kinds))


def _pools_in(tokens: Tokens, cards: set[int]) -> Iterator[int]:
    weaves = set()
    while cards:
        core = tokens.core[cards.pop()]
        if isinstance(core, Hidden):
            yield core.pool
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
