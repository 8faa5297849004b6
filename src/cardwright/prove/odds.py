"""The odds of a routine: a table for each thing that it measures."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from cardwright.language.vocabulary.values import plain
from cardwright.perform.performance import FORMAT
from cardwright.prove.proof import Estimate, Obstacle, fraction_json


class Row(NamedTuple):
    """One value and its chance. None stands for the runs that fail or never reach the line."""

    value: Any
    probability: Fraction | None = None
    estimate: Estimate | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "value": None if self.value is None else plain(self.value),
            "probability": fraction_json(self.probability),
            "estimate": self.estimate and self.estimate._asdict(),
        }


class Remainder(NamedTuple):
    """The values that have no row, since they go on without end: `value` and all beyond it."""

    value: int
    upward: bool  # they are `value` or more; or else `value` or less
    probability: Fraction

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"probability": fraction_json(self.probability)}


@dataclass(frozen=True)
class Distribution:
    """The table of one measure. One that `of` added has no line."""

    line: int | None
    text: str
    exact: bool = False
    mean: Fraction | None = None
    rows: tuple[Row, ...] = field(default=(), repr=False)
    mean_estimate: Estimate | None = field(default=None, repr=False)
    obstacle: Obstacle | None = field(default=None, repr=False)
    no_chances: str | None = field(default=None, repr=False)
    remainder: Remainder | None = field(default=None, repr=False)
    times: tuple[Distribution, ...] = field(default=(), repr=False)  # if a run meets it again
    more_times: bool = field(default=False, repr=False)  # some run meets it more often than that

    def as_json(self) -> dict[str, Any]:
        return {
            "line": self.line,
            "text": self.text,
            "exact": self.exact,
            "mean": fraction_json(self.mean),
            "mean_estimate": self.mean_estimate and self.mean_estimate._asdict(),
            "rows": [row.as_json() for row in self.rows],
            "obstacle": self.obstacle and self.obstacle.as_json(),
            "no_chances": self.no_chances,
            "remainder": self.remainder and self.remainder.as_json(),
            "times": [each.as_json() for each in self.times],
            "more_times": self.more_times,
        }


@dataclass(frozen=True)
class Odds:
    """Chances among the runs that `assume` keeps. docs/odds.md describes each field."""

    probability: Fraction | None = None
    estimate: Estimate | None = field(default=None, repr=False)
    measures: tuple[Distribution, ...] = ()
    no_chances: str | None = field(default=None, repr=False)
    dropped: Fraction | None = field(default=None, repr=False)
    any_dropped: bool = field(default=False, repr=False)
    claims: int = field(default=0, repr=False)
    samples: int = field(default=0, repr=False)
    samples_dropped: int = field(default=0, repr=False)
    obstacle: Obstacle | None = field(default=None, repr=False)
    warnings: tuple[str, ...] = field(default=(), repr=False)
    by: dict[str, Odds] | None = field(default=None, repr=False, hash=False)

    def as_json(self) -> dict[str, Any]:
        """What `odds --json` prints."""
        return {
            "format": FORMAT,
            "probability": fraction_json(self.probability),
            "estimate": self.estimate and self.estimate._asdict(),
            "measures": [measure.as_json() for measure in self.measures],
            "no_chances": self.no_chances,
            "dropped": fraction_json(self.dropped),
            "any_dropped": self.any_dropped,
            "claims": self.claims,
            "samples": self.samples,
            "samples_dropped": self.samples_dropped,
            "obstacle": self.obstacle and self.obstacle.as_json(),
            "warnings": list(self.warnings),
            "by": self.by and {outcome: each._chances() for outcome, each in self.by.items()},
        }

    def _chances(self) -> dict[str, Any]:
        whole = self.as_json()
        return {key: whole[key] for key in ("probability", "estimate", "measures")}

    def _repr_svg_(self) -> str:
        from cardwright.render.svg.charts import odds_svg

        return odds_svg(self)
