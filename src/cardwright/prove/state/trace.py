"""Where a table tells what becomes of its cards. Only the search for a counterexample listens."""

from collections.abc import Callable
from typing import Any

from cardwright.language.vocabulary.machine import Cards
from cardwright.language.vocabulary.values import Value
from cardwright.prove.diagrams.backend import Condition
from cardwright.prove.diagrams.conditions import Cases

Path = tuple[tuple[int, int], ...]  # the (pool, mask) that some cards were narrowed to
Group = tuple[int, int, Value, Path]  # a token, how many cards have it, and what a query finds
Lineage = list[
    tuple[int, list[int]]
]  # for each pool kept: its old number, and where its kinds went


class Trace:
    """A method that is given `new` tokens for some `cards` returns those to put on the table."""

    listens = False

    def begun(self, new: Cards) -> Cards:
        return new

    def renewed(self, new: Cards) -> Cards:
        """All the cards, in the order that they were begun."""
        return new

    def carried(self, cards: Cards, new: Cards) -> Cards:
        """The same cards in the same places."""
        return new

    def chose(self, outcome: Any) -> None:
        pass

    def picked(self, card: int) -> None:
        """A card was chosen from among some whose order may have been forgotten."""

    def shuffled(self, cards: Cards) -> None:
        """A shuffle has ended with these cards."""

    def pooled(self, cards: Cards, new: Cards, kinds: tuple[int, ...]) -> Cards:
        return new

    def dissolved(self, cards: Cards, new: Cards, pool: int, kinds: dict[int, int]) -> Cards:
        """The cards at these indexes are taken to be these kinds, since a shuffle follows."""
        return new

    def narrowed(self, card: int, path: Path) -> None:
        pass

    def tallied(self, cards: Cards, groups: list[Group]) -> None:
        """These cards have become a pool of their own."""

    def regrouped(self, lineage: Lineage) -> None:
        pass

    def flipped(self, facings: list[int]) -> None:
        pass

    def woven(self, one: Cards, other: Cards, new: Cards, first: int) -> Cards:
        return new

    def untossed(self, cards: Cards, new: Cards, cases: Callable[[int], Cases]) -> Cards:
        """The cards are these in some order, however they were tossed."""
        return new

    def shuffled_under_tosses(self, cards: Cards, shuffled: Cards) -> None:
        """Each tossed facing has stayed in its place."""

    def negated(self, variables: tuple[int, ...]) -> None:
        """From now on, each of these means the opposite."""

    def counted(self, condition: Condition) -> None:
        """The diagram's variables are free to be used again."""
