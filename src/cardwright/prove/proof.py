"""The result of a proof."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from math import sqrt
from typing import Any, Literal, NamedTuple

from cardwright.cards.card import Card, face_of, place
from cardwright.errors import CardwrightError
from cardwright.perform.choosers.chooser import Choice, plain_json
from cardwright.perform.performance import FORMAT, Performance

Verdict = Literal["proved", "refuted", "undecided"]


class Estimate(NamedTuple):
    """The share of random runs that worked, with its 95% interval. It is not a proof."""

    value: float
    low: float
    high: float
    samples: int

    @classmethod
    def of(cls, passed: int, failed: int, unknown: int) -> Estimate | None:
        """Wilson's interval. Runs that went past a limit widen it, and count neither way."""
        if not passed + failed:
            return None
        samples = passed + failed + unknown
        low, high = _wilson(passed, samples, -1), _wilson(passed + unknown, samples, 1)
        return cls(passed / (passed + failed), low, high, samples)


def _wilson(passed: int, samples: int, side: int, z: float = 1.96) -> float:
    if passed == (samples if side > 0 else 0):
        return passed / samples
    spread = z * sqrt(passed * (samples - passed) / samples + z * z / 4)
    return (passed + z * z / 2 + side * spread) / (samples + z * z)


@dataclass(frozen=True)
class Counterexample:
    """One run that fails, or two that a `determines` claim cannot tell apart."""

    runs: tuple[tuple[Choice, ...], ...]
    line: int
    reason: str
    performance: Performance = field(repr=False)

    def as_json(self) -> dict[str, Any]:
        runs = [[choice.as_json() for choice in run] for run in self.runs]
        endless = {"endless": True} if self.performance.endless else {}
        return {"runs": runs, "line": self.line, "reason": self.reason, **endless}


class Share(NamedTuple):
    """The verdict over the runs with one outcome of a choice."""

    verdict: Verdict
    probability: Fraction | None = None
    estimate: Estimate | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "probability": fraction_json(self.probability),
            "estimate": self.estimate and self.estimate._asdict(),
        }


class Crib(NamedTuple):
    """For a `determines` claim that holds: each (things seen, secret), with cards as text."""

    line: int
    rows: tuple[tuple[tuple[Any, ...], Any], ...]


@dataclass(frozen=True)
class Obstacle:
    """Where the exact method gave up, and why."""

    line: int
    reason: str
    text: str
    advice: str = field(default="", compare=False)  # what its runs differ in, and what might help

    def as_json(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class Proof:
    """The verdict over all runs. docs/proofs.md describes each field."""

    verdict: Verdict
    probability: Fraction | None = None
    estimate: Estimate | None = field(default=None, repr=False)
    counterexample: Counterexample | None = field(default=None, repr=False)
    by: dict[str, Share] | None = field(default=None, repr=False)
    runs: int | None = field(default=None, repr=False)
    unbounded: bool = field(default=False, repr=False)
    dropped: Fraction | None = field(default=None, repr=False)
    any_dropped: bool = field(default=False, repr=False)
    claims: int = field(default=0, repr=False)
    cribs: tuple[Crib, ...] = field(default=(), repr=False)
    samples: int = field(default=0, repr=False)
    samples_dropped: int = field(default=0, repr=False)
    obstacle: Obstacle | None = field(default=None, repr=False)
    warnings: tuple[str, ...] = field(default=(), repr=False)
    grid: dict[str, dict[str, Share]] | None = field(default=None, repr=False)

    def as_json(self) -> dict[str, Any]:
        """What `prove --json` prints."""
        cribs = [
            {
                "line": line,
                "rows": [{"seen": plain_json(a), "secret": plain_json(b)} for a, b in rows],
            }
            for line, rows in self.cribs
        ]
        grid = {name: _as_json(row) for name, row in (self.grid or {}).items()}
        return {
            "format": FORMAT,
            **Share(self.verdict, self.probability, self.estimate).as_json(),
            "counterexample": self.counterexample and self.counterexample.as_json(),
            **({} if self.by is None else {"by": _as_json(self.by)}),
            **({} if self.grid is None else {"grid": grid}),
            "runs": None if self.runs is None else in_digits(self.runs),
            "unbounded": self.unbounded,
            "dropped": fraction_json(self.dropped),
            "any_dropped": self.any_dropped,
            "claims": self.claims,
            "cribs": cribs,
            "samples": self.samples,
            "samples_dropped": self.samples_dropped,
            "obstacle": self.obstacle and self.obstacle.as_json(),
            "warnings": list(self.warnings),
        }

    def _repr_svg_(self) -> str:
        from cardwright.render.svg.verdicts import proof_svg

        return proof_svg(self)


def in_order(outcome: str) -> list[tuple[int, str, Any]]:
    """The sort key for the outcomes of a choice: numbers, cards in their deck's order, and text."""
    return [_item_in_order(item.strip("[]")) for item in outcome.split(", ")]


def _item_in_order(item: str) -> tuple[int, str, Any]:
    if item.removeprefix("-").isdecimal():
        return 0, "", int(item)
    if item != item.lower():  # a routine's text is in lower case
        with suppress(CardwrightError):
            card = Card(item)
            return 1, face_of(card).family, place(card)
    return 2, "", item


def _as_json(shares: dict[str, Share]) -> dict[str, Any]:
    return {name: share.as_json() for name, share in shares.items()}


def fraction_json(fraction: Fraction | None) -> str | None:
    return None if fraction is None else in_digits(fraction)


def in_digits(number: int | Fraction) -> str:
    """Like `str`, which refuses whole numbers of more than 4,300 digits."""
    parts = [number.numerator]
    if number.denominator > 1:
        parts.append(number.denominator)
    return "/".join(format(Decimal(part), "f") for part in parts)
