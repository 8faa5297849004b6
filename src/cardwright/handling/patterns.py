"""Dealing patterns: how many cards go under before each one is shown."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, count, cycle, islice, repeat
from math import log1p

from cardwright import limits
from cardwright.errors import UnreadableError, WrongTypeError, did_you_mean

NAMED = {
    "count": "Put one card under and show the next, then put two under and show the next, then "
    "three, and so on.",
    "spell": "Spell each word, putting one card under for each letter, and show the next card.",
    "spell-last": "Spell each word, putting one card under for each letter but the last. On the "
    "last letter, show the card.",
}
_RUN = re.compile(r"([DU])([0-9]{0,100})")


class Word:
    """A pattern of D and U, held as runs so that `U1000000000D` stays small."""

    def __init__(self, runs: Iterable[tuple[str, int]]) -> None:
        self.runs = [(letter, length) for letter, length in runs if length]
        self.starts = [0, *accumulate(length for _, length in self.runs)]
        self.period = self.starts[-1]
        self._before = {
            letter: [0, *accumulate(length if each == letter else 0 for each, length in self.runs)]
            for letter in "DU"
        }
        self.downs = self._before["D"][-1]

    def skips(self) -> Iterator[int]:
        """The number put under before each card is shown, without end."""
        waiting = 0
        for letter, length in cycle(self.runs):
            if letter == "U":
                waiting += length
            else:
                yield waiting
                yield from repeat(0, min(length - 1, limits.CARDS_FOR_ONE_POSITION))
                waiting = 0

    def position(self, size: int, k: int) -> int:
        """The index at which the card shown k-th (from 0) began, without dealing.

        Number the actions from 0. The first `size` handle the cards in order, and action
        `size + j` handles the card that the j-th U put under. So follow the card back.
        """
        if self.downs < self.period:
            rounds = log1p(k / (size - k)) / log1p(self.downs / (self.period - self.downs))
            work = min(k, int(rounds))
            limits.check(work, limits.ROUNDS_FOR_ONE_POSITION, "rounds of the pile to follow")
        action, _ = self._nth("D", k)
        while action >= size:
            earlier, into_run = self._nth("U", action - size)
            # Within one run of U the pile keeps its size, so skip whole rounds of it.
            held = action - earlier
            action = earlier - held * min(into_run // held, max(0, (earlier - size) // held + 1))
        return action

    def _nth(self, letter: str, n: int) -> tuple[int, int]:
        """The action that is the n-th with this letter, and how far into its run it comes."""
        before = self._before[letter]
        periods, rest = divmod(n, before[-1])
        run = bisect_right(before, rest) - 1
        into_run = rest - before[run]
        return periods * self.period + self.starts[run] + into_run, into_run


class Skips:
    """A pattern given card by card. With no numbers it is `count`: 1, 2, 3 and so on."""

    def __init__(self, numbers: Sequence[int] | None = None) -> None:
        self._numbers = numbers

    def skips(self) -> Iterator[int]:
        """The number put under before each card is shown."""
        return count(1) if self._numbers is None else iter(self._numbers)


Pattern = Word | Skips


def pattern_name(text: str) -> str:
    """The pattern in its one plain spelling."""
    if not isinstance(text, str):
        raise WrongTypeError(
            "pattern-not-text",
            "a pattern is text such as 'DU', not {given:quoted}",
            given=repr(text),
        )
    squeezed = "".join(text.split())
    return squeezed.lower() if squeezed.lower() in NAMED else squeezed.upper()


def read_pattern(text: str) -> Word:
    """Read a word of D and U."""
    plain = pattern_name(text)
    stray = _RUN.sub("", plain)
    if stray:
        hint = did_you_mean(text, NAMED) or (
            "use D (show) and U (put under), each with an optional number after it, "
            "or count, spell or spell-last"
        )
        template = "cannot read {stray:quoted} in the pattern {pattern:quoted}"
        raise UnreadableError("bad-pattern", template, hint=hint, stray=stray[0], pattern=text)
    word = Word((letter, int(number or 1)) for letter, number in _RUN.findall(plain))
    if not word.downs:
        template = "the pattern {pattern:quoted} has no D, so it never shows a card"
        raise UnreadableError("pattern-shows-nothing", template, pattern=text)
    return word


def instructions(text: str) -> str:
    """How to deal by the pattern, for a person who holds the cards."""
    how = NAMED.get(pattern_name(text))
    if how is None:
        runs = read_pattern(text).runs
        steps = (f"show {n:,}" if letter == "D" else f"put {n:,} under" for letter, n in runs)
        how = f"{', '.join(steps).capitalize()}, and repeat until no card is left."
    return f"{how} Take cards from the top, one at a time, and set aside each that is shown."


def places(pattern: Pattern, size: int) -> Iterator[int]:
    """For each card shown, its index among those left, kept in their first order."""
    index = 0
    for left, skip in zip(range(size, 0, -1), pattern.skips(), strict=False):
        index = (index + skip) % left
        yield index


def short_order(pattern: Pattern, size: int) -> list[int]:
    """The indexes in the order shown. Quadratic, but the quickest way for a short deal."""
    return list(map(list(range(size)).pop, places(pattern, size)))


def halvings(pattern: Pattern, size: int) -> Iterator[range] | None:
    """For `DU` and `UD`, the indexes shown in each round of the pile; otherwise None."""
    if isinstance(pattern, Word) and (pattern.period, pattern.downs) == (2, 1):
        return _halvings(range(size), int(pattern.runs[0][0] == "U"))
    return None


def _halvings(left: range, first_shown: int) -> Iterator[range]:
    while left:
        shown = left[first_shown::2]
        if shown:
            yield shown
        left, first_shown = left[1 - first_shown :: 2], (first_shown + len(left)) % 2


def actions(pattern: Pattern, size: int) -> Iterator[str]:
    """Each D and U as it is done. Putting a lone card under is no action."""
    for left, skip in zip(range(size, 0, -1), pattern.skips(), strict=False):
        yield from chain(repeat("U", skip if left > 1 else 0), "D")


def action_count(pattern: Pattern, size: int) -> int:
    """How many actions the deal takes."""
    return size + sum(islice(pattern.skips(), max(0, size - 1)))
