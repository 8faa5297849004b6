"""A state: one table of a proof between two steps, in a form that is equal for equal tables."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from cardwright.language.vocabulary.machine import Watched
from cardwright.language.vocabulary.values import Value
from cardwright.prove.diagrams.backend import Condition
from cardwright.prove.state.card_tokens import Tokens
from cardwright.prove.state.pools import Pool


class Registers(NamedTuple):
    """Everything but the cards."""

    slots: tuple[int, ...] = ()  # of the variables that may still be read
    values: tuple[Value, ...] = ()
    shapes: Value = None  # keeps apart values that Python takes for equal, such as 1 and a truth
    stack: tuple[Value, ...] = ()  # what loops and calls come back to, top first
    watched: Watched = ()  # the outcomes of the choices named by `--by`, or a measured value
    marks: int = 0  # how many cards the variables are following


class Tosses(NamedTuple):
    """The table stands for those settings of the first `used` variables that meet the condition."""

    condition: Condition
    used: int


class State(NamedTuple):
    piles: tuple[tuple[int, ...], ...]  # of tokens
    registers: Registers
    pools: tuple[Pool, ...] = ()
    tosses: Tosses | None = None

    def broken(self, tokens: Tokens) -> Iterator[str]:
        """The invariants that do not hold."""
        cards = list(chain(*self.piles))
        hidden = list(filter(None, [tokens.hidden[card] for card in cards]))
        marks = [mark for card in cards for mark in tokens.marks[card]]
        if len(set(marks)) < len(marks) or max(marks, default=-1) >= self.registers.marks:
            yield "each mark is on one card, and they are numbered from 0"
        if any(c.pool >= len(self.pools) or c.mask & ~self.pools[c.pool].full for c in hidden):
            yield "a hidden card may be only what its pool holds"
        for number, pool in enumerate(self.pools):
            masks = [core.mask for core in hidden if core.pool == number]
            if max(len(masks), len(pool.seen)) > sum(pool.counts):
                yield "a pool has a card for each of its places"
            if any(masks.count(m) > pool.seen.count(m) for m in {*masks} - {pool.full}):
                yield "a pool knows what was seen of each of its places"
        if not self.tosses and any(map(tokens.is_symbolic, cards)):
            yield "a card depends on tosses only while there is a condition on them"


def shape(value: Value) -> Value:
    """The types in a value."""
    return tuple(map(shape, value)) if type(value) is tuple else type(value)
