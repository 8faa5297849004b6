"""The odds of a routine: a table for each thing that it measures."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import isfinite
from numbers import Rational
from typing import Any, NamedTuple

from cardwright.errors import LimitError, WrongTypeError
from cardwright.language.vocabulary.values import exactly, plain
from cardwright.perform.choosers.chooser import frozen
from cardwright.perform.performance import FORMAT
from cardwright.prove.proof import Estimate, Obstacle, fraction_json
from cardwright.support.arguments import in_plain_python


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


def share_of(row: Row) -> Fraction:
    """Its chance, or its share of the random runs. Such shares add up with no rounding."""
    if row.estimate:
        return Fraction(row.estimate.value).limit_denominator(row.estimate.samples)
    return row.probability or Fraction(0)


class Remainder(NamedTuple):
    """The values that have no row, since they go on without end: `value` and all beyond it."""

    value: int
    upward: bool  # they are `value` or more; or else `value` or less
    probability: Fraction

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"probability": fraction_json(self.probability)}


@dataclass(frozen=True)
class Distribution(Mapping[Any, Fraction | float]):
    """The table of one measure, and a mapping from each row's value to its chance.

    An exact figure is a `Fraction`, and an estimate is a float.
    """

    line: int | None  # None if `of` added it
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

    @property
    def variance(self) -> Fraction | float | None:
        """Over the runs that give a value, or None if those are not numbers.

        With a remainder it is an estimate, which takes the tail to be geometric.
        """
        shares, rest = self._numbers, self.remainder
        if not shares:
            return None
        total = sum(shares.values(), rest.probability if rest else Fraction(0))
        first = sum(value * share for value, share in shares.items())
        second = sum(value**2 * share for value, share in shares.items())
        if rest:
            if self.mean is None:
                return None
            beyond = (self.mean * total - first) / rest.probability  # the mean of the tail
            excess = abs(beyond - rest.value)
            first += rest.probability * beyond
            second += rest.probability * (beyond**2 + excess * (excess + 1))
        variance = second / total - (first / total) ** 2
        return variance if self.exact and not rest else float(variance)

    def at_least(self, value: float | Fraction) -> Fraction | float:
        """The chance of this number or more. A run that gives no value falls short."""
        least, rest = _rational(value, "`at_least`"), self.remainder
        shares = self._numbers_for("`at_least`")
        chance = sum((share for each, share in shares.items() if each >= least), Fraction(0))
        if rest and (least > rest.value if rest.upward else least <= rest.value):
            raise _past_the_rows(rest)
        if rest and rest.upward:
            chance += rest.probability
        return chance if self.exact else float(chance)

    def quantile(self, p: float | Fraction) -> int:
        """The least value that a share `p` of the runs with a value do not exceed."""
        wanted, rest = _rational(p, "`quantile`"), self.remainder
        if not 0 <= wanted <= 1:
            template = "a quantile is for a share from 0 to 1, not {given:quoted}"
            raise WrongTypeError("bad-quantile", template, given=p)
        shares = self._numbers_for("`quantile`")
        wanted *= sum(shares.values()) + (rest.probability if rest else 0)
        below = rest.probability if rest and not rest.upward else 0
        if not below or below < wanted:
            for value, share in sorted(shares.items()):
                below += share
                if below >= wanted:
                    return value
        assert rest
        raise _past_the_rows(rest)

    def columns(self) -> dict[str, list[Any]]:
        """For a data frame: `value`, and floats under `chance` or under each time."""
        from cardwright.render.columns import table_columns

        return table_columns(self)

    def __getitem__(self, value: Any) -> Fraction | float:
        try:
            row = self._rows_by_key[exactly(frozen(in_plain_python(value)))]
        except (KeyError, TypeError):
            raise KeyError(value) from None
        return row.estimate.value if row.estimate else share_of(row)

    def __iter__(self) -> Iterator[Any]:
        return (row.value for row in self._rows_by_key.values())

    def __len__(self) -> int:
        return len(self._rows_by_key)

    def __bool__(self) -> bool:
        return True  # a table with no chances is still a result

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Distribution):
            return all(getattr(self, f.name) == getattr(other, f.name) for f in fields(self))
        if isinstance(other, Mapping):
            return len(self) == len(other) and all(item in self.items() for item in other.items())
        return NotImplemented

    @cached_property
    def _rows_by_key(self) -> dict[Hashable, Row]:
        rows = (row for row in self.rows if row.estimate or row.probability is not None)
        return {exactly(row.value): row for row in rows}

    @cached_property
    def _numbers(self) -> dict[int, Fraction]:
        """The share of each value, if all of them are numbers."""
        rows = [row for row in self._rows_by_key.values() if row.value is not None]
        numbers = all(type(row.value) is int for row in rows)
        return {row.value: share_of(row) for row in rows} if numbers else {}

    def _numbers_for(self, asker: str) -> dict[int, Fraction]:
        if self.no_chances:
            template = "{asker} needs chances, and there are none: {why}"
            raise WrongTypeError("table-has-no-chances", template, asker=asker, why=self.no_chances)
        if not self._numbers and not self.remainder:
            template = "{asker} needs a table whose values are numbers"
            raise WrongTypeError("table-not-of-numbers", template, asker=asker)
        return self._numbers

    def _repr_svg_(self) -> str:
        return Odds(measures=(self,))._repr_svg_()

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
    by_name: str | None = field(default=None, repr=False, compare=False)  # the choice, for titles

    def columns(self, measure: int | None = 0) -> dict[str, list[Any]]:
        """For a data frame: one of the `measures`, with floats under each outcome of `by`.

        With None, or with nothing measured, it is the chance that the claims hold.
        """
        from cardwright.render.columns import odds_columns

        return odds_columns(self, measure)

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


def _rational(given: object, asker: str) -> Fraction:
    """A float such as `5 / 6` or `0.1` is taken for the fraction that was meant."""
    number = in_plain_python(given)
    if isinstance(number, Rational) and not isinstance(number, bool):
        return Fraction(number)
    if isinstance(number, float | Decimal) and isfinite(number):
        meant = Fraction(number).limit_denominator(10**9)
        return meant if float(meant) == number else Fraction(number)
    template = "{asker} takes a number, not {given:quoted}"
    raise WrongTypeError("takes-a-number", template, asker=asker, given=repr(given))


def _past_the_rows(rest: Remainder) -> LimitError:
    return LimitError(
        "past-the-rows",
        "the answer lies in the table's `remainder`, which holds {value} or {way} as one",
        value=rest.value,
        way="more" if rest.upward else "less",
    )
