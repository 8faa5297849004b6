"""Choices that are given: by a replay, or by `--choose`."""

import re
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cardwright.cards.words import fold
from cardwright.errors import (
    Message,
    UnreadableError,
    WrongTypeError,
    did_you_mean,
)
from cardwright.language.vocabulary.choices import Options
from cardwright.language.vocabulary.machine import Machine, Outcomes, Site
from cardwright.language.vocabulary.stops import Misfit
from cardwright.perform.choosers.chooser import Choice, Chooser, Plainest, plain_json
from cardwright.support.arguments import in_plain_python


class Told(Chooser):
    """Follows outcomes that it is given, and leaves the other choices to another chooser."""

    def __init__(self, otherwise: Chooser) -> None:
        super().__init__(otherwise.random)
        self.otherwise = otherwise

    def next(self, site: Site) -> Choice | None:
        raise NotImplementedError

    def choose(self, machine: Machine, site: Site, outcomes: Outcomes) -> Any:
        told = self.next(site)
        if told is None:
            return self.otherwise.choose(machine, site, outcomes)
        if isinstance(outcomes, Options):
            outcome = outcomes.read(machine, told.outcome, told.place)
        else:
            outcome = outcomes.read(machine, told.outcome)
        if outcome is None:
            template = "{given:quoted} is not an outcome of this choice"
            problem = Message("no-such-outcome", template, given=str(plain_json(told.outcome)))
            raise Misfit(problem, f"give {outcomes.form(machine)}")
        return outcome


class Replayer(Told):
    """Repeats a recorded run. With another chooser to go on with, it may run out.

    Choices are matched by their order, kind and name, so a routine's lines are free to move.
    """

    def __init__(self, run: Iterable[Choice], otherwise: Chooser | None = None) -> None:
        super().__init__(otherwise or Plainest())
        self.left, self._strict = deque(run), otherwise is None

    def next(self, site: Site) -> Choice | None:
        if not self.left:
            if self._strict:
                template = "the replay does not fit: it ends before this choice"
                raise Misfit(Message("replay-too-short", template))
            return None
        told = self.left.popleft()
        if told.kind != site.kind or told.name not in (None, site.name):
            template = "the replay does not fit: its next choice is {choice:quoted} on line {line}"
            choice = told.name or told.kind
            raise Misfit(Message("replay-differs", template, choice=choice, line=told.line))
        return told


Wishes = Mapping[Any, Any]  # from a variable or a line number to a value, or a list of them


class Instructed(Told):
    """Follows `--choose`: for a variable or a line, one value for each time it is met."""

    def __init__(self, wishes: Wishes, sites: Iterable[Site], otherwise: Chooser) -> None:
        super().__init__(otherwise)
        if not isinstance(wishes, Mapping):
            template = "choices are given as a dict, such as {{'k': 3}}"
            raise WrongTypeError("choices-not-a-dict", template)
        self._given = {
            fold(str(key)): value if isinstance(value, list) else [value]
            for key, value in in_plain_python(wishes).items()
        }
        self._used = dict.fromkeys(self._given, 0)
        for key in self._given:
            check_names_a_choice(key, sites)

    def _key(self, site: Site) -> str:
        return site.name if site.name in self._given else str(site.line)

    def choose(self, machine: Machine, site: Site, outcomes: Outcomes) -> Any:
        # `[2, 1, 3]` for a shuffle is one order, since `2` alone is none.
        key = self._key(site)
        given = self._given.get(key, [])
        if len(given) > 1 and type(given[0]) is int and not self._used[key]:
            first, whole = outcomes.read(machine, given[0]), outcomes.read(machine, given)
            if first is None and whole is not None:
                self._given[key] = [given]
        return super().choose(machine, site, outcomes)

    def next(self, site: Site) -> Choice | None:
        key = self._key(site)
        if key not in self._given:
            return None
        used = self._used[key]
        if used == len(self._given[key]):
            template = "this choice is met more often than the {given:counted value} given"
            hint = "give one for each time, as in `choose={{'{key}': [1, 2, 3]}}`"
            raise Misfit(
                Message("too-few-values", template, given=used),
                Message("give-each-value", hint, key=key),
            )
        self._used[key] += 1
        return Choice(site.line, site.kind, self._given[key][used])

    def check_all_used(self) -> None:
        for key, given in self._given.items():
            if self._used[key] < len(given):
                raise UnreadableError(
                    "too-many-values",
                    "{given:counted value} given for the choice {key:quoted}, "
                    "but this run meets it {met:counted time}",
                    given=len(given),
                    key=key,
                    met=self._used[key],
                )


def read_wishes(choose: Sequence[str]) -> dict[str, list[str]]:
    """The values in each `--choose`, by the choice they are for."""
    wishes: dict[str, list[str]] = {}
    for wish in choose:
        key, equals, values = wish.partition("=")
        if not equals:
            template = "cannot read the choice {given:quoted}"
            raise UnreadableError("bad-choice", template, hint="write it like `k=3`", given=wish)
        wishes.setdefault(key.strip().lower(), []).extend(
            value.replace(",", " ").strip() for value in re.split(r",(?![^\[\]]*\])", values)
        )
    return wishes


def check_names_a_choice(key: str, sites: Iterable[Site]) -> None:
    """Refuse a key that is neither a choice's variable nor its line."""
    if not any(key in (site.name, str(site.line)) for site in sites):
        known = list(dict.fromkeys(site.name or str(site.line) for site in sites))
        listing = f"the choices are {', '.join(known[:20])}" if known else "there are none"
        hint = did_you_mean(key, known) or listing
        template = "no choice has the variable or line {key:quoted}"
        raise UnreadableError("no-such-choice", template, hint=hint, key=key)
