"""Find the start from which a routine shows the wanted cards."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice
from typing import Any

from cardwright.cards.card import Card
from cardwright.errors import AmbiguousError, ImpossibleError
from cardwright.language import tree
from cardwright.language.names import HAND
from cardwright.language.program import GIVEN, Program, deep_stack
from cardwright.language.source import Mistake
from cardwright.running.choices import Chooser, Instructed, Misfit, Plainest, Wishes
from cardwright.running.explain import mistake_of
from cardwright.running.guesses import Guesses
from cardwright.running.performance import Performance
from cardwright.running.show import Show
from cardwright.running.stage import Stage
from cardwright.running.stops import Dropped, Failed, Stop
from cardwright.running.table import Cards, Site, Table
from cardwright.running.values import Value
from cardwright.solve.blank_stage import BlankStage, DeadEnd

_MOST_RUNS_CHECKED = 20_000
_FACING = ("up", "down", "count up", "count down")


@dataclass(frozen=True)
class Arrangement:
    """A start, top card first, or None with the `reason`. `unique` is None if time ran out."""

    start: tuple[Card, ...] | None
    unique: bool | None
    free: tuple[int, ...] = ()  # positions, from 1, whose cards may change places
    shows: int = 0  # how many of the wanted cards the routine shows, or leaves in hand
    reason: str = ""
    performance: Performance | None = field(default=None, repr=False, compare=False)

    def as_json(self) -> dict[str, Any]:
        return {
            "start": None if self.start is None else list(map(str, self.start)),
            "unique": self.unique,
            "free": list(self.free),
            "shows": self.shows,
            "reason": self.reason or None,
        }


class _Counting(Chooser):
    """Takes each outcome of the open choices in turn, the plainest first."""

    def __init__(self, program: Program) -> None:
        super().__init__(Plainest.random)
        kept = (s for s in tree.statements(program.block) if not tree.is_claim(s))
        read = tree.within(expression for s in kept for expression in s.expressions())
        self._facing = any(tree.is_operation(e, *_FACING) for e in read)
        self.guesses = Guesses()
        self.met: list[Site] = []
        self.varied: Site | None = None

    def pick(self, table: Table, site: Site, options: Sequence[Value]) -> int:
        return self._guess(site, len(options))

    def order(self, site: Site, size: int) -> list[int]:
        left = list(range(size))
        return [left.pop(self._guess(site, len(left))) for _ in range(size)]

    def drops(self, site: Site, one: int, other: int | None) -> list[int]:
        if other is None:
            return [self._guess(site, 2) for _ in range(one)]
        left, drops = [one, other], []
        while all(left):
            drops.append(drop := self._guess(site, 2))
            left[drop] -= 1
        return drops + [0] * left[0] + [1] * left[1]

    def flips(self, site: Site, size: int) -> list[int]:
        return [index for index in range(size * self._facing) if self._guess(site, 2)]

    def rounds(self, site: Site) -> int:
        return self._guess(site, _MOST_RUNS_CHECKED + 1)

    def _guess(self, site: Site, ways: int) -> int:
        self.met += [site] * (ways > 1)
        if index := self.guesses.guess(ways):
            self.varied = site
        return index


class _Audience(Stage):
    """A stage that lists the cards revealed."""

    seen: list[Card]

    def reveal(self, cards: Cards) -> Cards:
        self.seen += [card.face for card in cards]
        return self.face_up(cards)


def arrange(
    program: Program, wanted: Sequence[Card], wishes: Wishes, seconds: float
) -> Arrangement:
    """Search for the start that shows the most of the wanted cards, and check it."""
    deadline = time.monotonic() + seconds
    with deep_stack():
        found = _search(_starting(program, wanted), wanted, wishes, deadline)
        if found.start is None:
            return found
        show = _starting(program, found.start)
        _check(show, wanted[: found.shows], wishes, deadline)
    chooser = Instructed(wishes, show.performer.sites, Plainest())
    return replace(found, performance=show.perform(chooser))


def _starting(program: Program, cards: Sequence[Card]) -> Show:
    return Show(program.starting(tree.Start(GIVEN, list(cards), False)), claims=False)


def _search(show: Show, wanted: Sequence[Card], wishes: Wishes, deadline: float) -> Arrangement:
    performer, guesses, counting = show.performer, Guesses(), _Counting(show.program)
    starts: list[tuple[list[Card], list[int]]] = []
    most, finished, reason, open_choice = 0, False, "", None
    while not finished and not (len(starts) > 1 and most == len(wanted)):
        counting.guesses, counting.met = Guesses(), []
        chooser = Instructed(wishes, performer.sites, counting)
        stage = BlankStage(performer, chooser, wanted, guesses)
        stop = performer.run(stage)
        open_choice = open_choice or next(iter(counting.met), None)
        if stop is None:
            chooser.check_all_used()
            if _ends_well(stage) and stage.shown >= most:
                fitting = [(start, stage.free()) for start in islice(stage.completions(), 2)]
                if fitting:
                    starts, most = (
                        (starts[:2] if stage.shown == most else []) + fitting,
                        stage.shown,
                    )
        elif isinstance(stop, Failed | Dropped):
            if not stage.guessed and not isinstance(stop, Dropped):
                mistake = mistake_of(stop, stage, performer.compiled.expressions)
                reason = f"line {mistake.line}: {mistake.problem}"
        elif not isinstance(stop, DeadEnd) and not _another_card_fits(stop, stage):
            raise show.error(stop, stage)
        finished = not guesses.advance()
        if time.monotonic() > deadline:
            break
    if not starts:
        if open_choice:
            raise _depends_on(show, open_choice, "may depend")
        if not finished:
            return Arrangement(None, None, reason="the search ran out of time")
        return Arrangement(None, False, reason=reason or "every stack shows some card out of turn")
    if wanted and not most:
        raise ImpossibleError("the routine reveals no card and leaves none in `hand`")
    start, free = starts[0]
    unique = False if len(starts) > 1 else True if finished else None
    return Arrangement(tuple(start), unique, tuple(i + 1 for i in free) * (len(free) > 1), most)


def _ends_well(stage: BlankStage) -> bool:
    try:
        stage.require(() if stage.shown else stage.piles[HAND])
    except DeadEnd:
        return False
    return True


def _another_card_fits(stop: Stop, stage: BlankStage) -> bool:
    """A guess may have put the card named by `--choose` out of reach."""
    return isinstance(stop, Misfit) and stage.guessed


def _check(show: Show, expected: Sequence[Card], wishes: Wishes, deadline: float) -> None:
    """Perform the answer with real cards, under every outcome of the choices left open."""
    performer, counting = show.performer, _Counting(show.program)
    for runs in count(1):
        chooser = Instructed(wishes, performer.sites, counting)
        stage = _Audience(performer.compiled, performer.reals, chooser)
        stage.seen = []
        stop = performer.run(stage)
        result = stage.seen or [card.face for card in stage.piles[HAND]]
        if not isinstance(stop, Dropped) and (stop or result != list(expected)):
            assert counting.varied, "the search gave a stack that does not work"
            raise _depends_on(show, counting.varied, "depends")
        if not counting.guesses.advance():
            return
        if runs == _MOST_RUNS_CHECKED or time.monotonic() > deadline:
            raise _depends_on(show, counting.met[-1], "may depend")
        counting.met.clear()


def _depends_on(show: Show, site: Site, depends: str) -> AmbiguousError:
    performer = show.performer
    statements = filter(tree.is_free_choice, tree.statements(show.program.block))
    span = next(s.span for s in statements if performer.compiled.site(s) is site)
    hint = f"say how it goes with `--choose {site.name or site.line}=...`"
    mistake = Mistake.at(span, f"the stack {depends} on this free choice", hint)
    return AmbiguousError(show.program.source.mark(mistake))
