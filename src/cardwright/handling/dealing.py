"""Stack any values for a dealing pattern, or deal them by it."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar, overload

from cardwright import limits
from cardwright.cards.order import ascending, is_array, word_for
from cardwright.cards.words import letters
from cardwright.errors import ImpossibleError, UnreadableError, WrongTypeError
from cardwright.formats.lists import read_list
from cardwright.handling import patterns
from cardwright.handling.patterns import Pattern, Skips, Word
from cardwright.support.arguments import whole

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

T = TypeVar("T")
Words = str | Iterable[str] | None

_LONG = 30_000  # from here NumPy repays the time it takes to import


class DealStep(NamedTuple):
    """One action of a deal. Positions are where the cards began, counted from 0."""

    action: Literal["show", "under"]
    position: int
    queue: tuple[int, ...]


@overload
def arrange(  # type: ignore[overload-overlap]
    cards: NDArray[Any], pattern: str | None = ..., *, as_given: bool = ..., words: Words = ...
) -> NDArray[Any]: ...
@overload
def arrange(
    cards: Iterable[T], pattern: str | None = ..., *, as_given: bool = ..., words: Words = ...
) -> list[T]: ...
def arrange(
    cards: Iterable[Any], pattern: str | None = None, *, as_given: bool = False, words: Words = None
) -> Any:
    """The start from which the pattern shows the cards ascending, or in the order given."""
    held = _held(cards)
    wanted = held if as_given else ascending(held)
    size = len(wanted)
    rule = _rule(pattern, words, size, lambda: wanted)
    start: Any = wanted.copy() if is_array(wanted) else [None] * size
    rounds = patterns.halvings(rule, size)
    if rounds is not None:
        placed = 0
        for shown in rounds:
            start[shown.start :: shown.step] = wanted[placed : placed + len(shown)]
            placed += len(shown)
    elif is_array(wanted):
        start[_long_order(rule, size)] = wanted
    else:
        for position, card in zip(_order(rule, size), wanted, strict=True):
            start[position] = card
    return start


@overload
def deal(  # type: ignore[overload-overlap]
    cards: NDArray[Any], pattern: str | None = ..., *, words: Words = ...
) -> NDArray[Any]: ...
@overload
def deal(cards: Iterable[T], pattern: str | None = ..., *, words: Words = ...) -> list[T]: ...
def deal(cards: Iterable[Any], pattern: str | None = None, *, words: Words = None) -> Any:
    """The cards in the order in which the pattern shows them."""
    start = _held(cards)
    rule = _rule(pattern, words, len(start), lambda: ascending(start))
    if is_array(start):
        return start[_long_order(rule, len(start))]
    return [start[position] for position in _order(rule, len(start))]


def deal_at(cards: Iterable[T], k: int, pattern: str | None = None, *, words: Words = None) -> T:
    """Only the k-th card shown: 1 is the first and -1 the last. A range is never listed."""
    start: Any = cards if isinstance(cards, range) else _held(cards)
    size = size_of(start)
    limits.check(size, limits.CARDS_FOR_ONE_POSITION, "cards")
    k = whole(k, "the position")
    if not 1 <= abs(k) <= size:
        span = f"count from 1 to {size:,}, or back from -1" if size else "there are no cards"
        raise ImpossibleError(
            "no-such-place-in-deal",
            "there is no position {position} in the deal: {span}",
            position=k,
            size=size,
            span=span,
        )
    index = k - 1 if k > 0 else size + k
    rule = _rule(pattern, words, size, lambda: ascending(start))
    if isinstance(rule, Word):
        position = rule.position(size, index)
    else:
        position = next(islice(_order(rule, size), index, None))
    card: T = start[position]
    return card


def reveal_order(n: int, pattern: str | None = None, *, words: Words = None) -> NDArray[np.int64]:
    """The positions of n cards, from 0, in the order shown. `spell` spells 1 to n."""
    size = _size(n)
    return _long_order(_rule(pattern, words, size, lambda: range(1, size + 1)), size)


def deal_steps(n: int, pattern: str | None = None, *, words: Words = None) -> Iterator[DealStep]:
    """Every action in a deal of n cards, with the queue of positions after it."""
    size = _size(n)
    limits.check(size * size, limits.CARDS_IN_STEPS, "cards to list in the steps")
    rule = _rule(pattern, words, size, lambda: range(1, size + 1))
    listed = patterns.action_count(rule, size) * size
    limits.check(listed, limits.CARDS_IN_STEPS, "cards to list in the steps")
    return _steps(rule, size)


class Solution:
    """The down-under puzzle under its usual name."""

    @overload
    def solve(self, cards: NDArray[Any]) -> NDArray[Any]: ...  # type: ignore[overload-overlap]
    @overload
    def solve(self, cards: Iterable[T]) -> list[T]: ...
    def solve(self, cards: Iterable[Any]) -> Any:
        """The start from which "show one, put one under" shows the cards ascending."""
        return arrange(cards)


def size_of(cards: Sized) -> int:
    """Like `len`, which overflows on a very long range."""
    if isinstance(cards, range):
        return (cards[-1] - cards[0]) // cards.step + 1 if cards else 0
    return len(cards)


def spells(pattern: str | None) -> bool:
    """Whether the pattern depends on the cards' words."""
    return pattern is not None and patterns.pattern_name(pattern).startswith("spell")


def _steps(rule: Pattern, size: int) -> Iterator[DealStep]:
    queue = deque(range(size))
    for action in patterns.actions(rule, size):
        position = queue.popleft()
        if action == "U":
            queue.append(position)
        yield DealStep("show" if action == "D" else "under", position, tuple(queue))


def _size(n: int) -> int:
    size = whole(n, "the number of cards")
    if size < 0:
        raise ImpossibleError("negative-deal", "cannot deal {size:counted card}", size=size)
    limits.check(size, limits.CARDS_IN_A_DEAL, "cards")
    return size


def _held(cards: Iterable[Any]) -> Any:
    """The cards as something with a length and slices, copied only if it must be."""
    if isinstance(cards, str):
        return [card for card, _ in read_list(cards)]
    if not isinstance(cards, Iterable):
        raise WrongTypeError(
            "not-iterable",
            "cards come as a list or other iterable, not {given:quoted}",
            given=repr(cards),
        )
    if is_array(cards) and cards.ndim != 1:
        raise WrongTypeError(
            "array-not-flat", "an array of cards has one dimension, not {ndim}", ndim=cards.ndim
        )
    if isinstance(cards, Sized):
        limits.check(size_of(cards), limits.CARDS_IN_A_DEAL, "cards")
    if isinstance(cards, list | tuple | range) or is_array(cards):
        return cards
    held = list(islice(cards, limits.CARDS_IN_A_DEAL + 1))
    limits.check(len(held), limits.CARDS_IN_A_DEAL, "cards")
    return held


def _rule(
    pattern: str | None, words: Words, size: int, shown: Callable[[], Iterable[Any]]
) -> Pattern:
    """The pattern for one deal. `shown` gives the cards to spell when there are no words."""
    if pattern is None:
        pattern = "DU" if words is None else "spell"
    name = patterns.pattern_name(pattern)
    if words is not None and not spells(name):
        raise UnreadableError(
            "words-without-spelling",
            "words go with spell or spell-last, not with {pattern:quoted}",
            pattern=pattern,
        )
    if name not in patterns.NAMED:
        return patterns.read_pattern(pattern)
    limits.check(size, limits.CARDS_IN_A_DEAL, f"cards for the pattern {name}")
    if name == "count":
        return Skips()
    spelt = map(word_for, shown()) if words is None else one_each(words, size)
    lengths = []
    for number, word in enumerate(spelt, 1):
        length = letters(word)
        if not length:
            template = "{word:quoted} (word {number}) has no letters to spell"
            raise UnreadableError("no-letters", template, word=word, number=number)
        lengths.append(length - (name == "spell-last"))
    return Skips(lengths)


def one_each(words: str | Iterable[str], size: int) -> list[str]:
    """A word for each card. In a text they are parted by commas, or else by spaces."""
    if isinstance(words, str):
        text = words.strip().strip(", \t\r\n")
        parts = text.split("," if "," in text or (text and size == 1) else None)
        words = [part.strip() for part in parts]
    spelt = list(words) if isinstance(words, Iterable) else [words]
    if not all(isinstance(word, str) for word in spelt):
        raise WrongTypeError("words-not-text", "words must be text")
    if len(spelt) != size:
        raise UnreadableError(
            "wrong-number-of-words",
            "{words:counted word} for {cards:counted card}: "
            "give one for each card shown, with commas between them",
            words=len(spelt),
            cards=size,
        )
    return spelt


def words_following(cards: Iterable[T], words: Iterable[str], moved: Iterable[T]) -> list[str]:
    """The cards' words, once the cards have been put in another order."""
    own = defaultdict[T, deque[str]](deque)
    for card, word in zip(cards, words, strict=True):
        own[card].append(word)
    return [own[card].popleft() for card in moved]


def _order(rule: Pattern, size: int) -> Iterable[int]:
    rounds = patterns.halvings(rule, size)
    if rounds is not None:
        return chain.from_iterable(rounds)
    if size < _LONG:
        return patterns.short_order(rule, size)
    return _long_order(rule, size).data


def _long_order(rule: Pattern, size: int) -> NDArray[np.int64]:
    from cardwright.handling.long_deals import long_order

    return long_order(rule, size)
