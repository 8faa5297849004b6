"""Free choices: their records, and the simplest ways to make them."""

from dataclasses import dataclass
from random import Random
from typing import Any

from cardwright.language.vocabulary.choices import CHOICES, Options
from cardwright.language.vocabulary.machine import Machine, Outcomes, Site
from cardwright.language.vocabulary.values import written


@dataclass(frozen=True)
class Choice:
    """One free choice as it was made. docs/routines.md lists the kinds and their outcomes."""

    line: int
    kind: str
    outcome: Any
    name: str | None = None
    place: int | None = None  # among the options, from 1, where the outcome alone may not tell

    def as_json(self) -> dict[str, Any]:
        return {key: plain_json(value) for key, value in vars(self).items() if value is not None}

    def __str__(self) -> str:
        outcome = self.outcome
        if isinstance(outcome, tuple):
            listed = CHOICES[self.kind].outcomes is Options
            outcome = written(outcome) if listed else " ".join(map(str, outcome)) or "none"
        return f"{self.name or self.kind} = {outcome}"


def plain_json(value: Any) -> Any:
    return [plain_json(each) for each in value] if isinstance(value, tuple) else value


def frozen(value: Any) -> Any:
    if not isinstance(value, (list, tuple)):
        return value
    return tuple([each if type(each) is int else frozen(each) for each in value])


class Chooser:
    """Makes every choice at random."""

    def __init__(self, random: Random) -> None:
        self.random = random

    def choose(self, machine: Machine, site: Site, outcomes: Outcomes) -> Any:
        return outcomes.drawn(self.random)


class Plainest(Chooser):
    """Takes the first outcome of every choice, and so leaves the cards as they are."""

    random = Random(0)  # never drawn on

    def __init__(self) -> None:
        pass

    def choose(self, machine: Machine, site: Site, outcomes: Outcomes) -> Any:
        return outcomes.guessed(lambda ways: 0)
