"""What there is to say about the odds."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from cardwright import limits
from cardwright.errors import Message, counted, printable
from cardwright.language.vocabulary.values import written
from cardwright.prove.odds import Distribution, Odds, Row
from cardwright.prove.proof import in_digits
from cardwright.render.wording.verdicts import (
    an_estimate,
    assumed,
    brief_percentage,
    exact_chance,
    shortened,
    too_large,
    with_a_power,
)

NO_VALUE = "(none)"


class Line(NamedTuple):
    """A row in words. The line that stands for rows left out has no row."""

    row: Row | None
    value: str
    chance: str = ""
    one_in: str = ""
    at_least: str = ""
    interval: str = ""


def title(table: Distribution) -> str:
    return printable(table.text) + (f" (line {table.line})" if table.line else "")


def size_of(row: Row) -> Fraction | float:
    return row.estimate.value if row.estimate else row.probability or 0


def lines_of(table: Distribution, most: int) -> list[Line]:
    """A long table loses its middle."""
    rows: list[Row | None] = list(table.rows)
    left_out = len(rows) - most
    if left_out > 1:
        rows[most // 2 : most // 2 + left_out] = [None]
    if table.no_chances:
        return [Line(row, value_of(row) if row else f"{left_out:,} more") for row in rows]
    # Counting an estimate's runs keeps "at least" free of rounding.
    shares = [_share(row) if row else 0 for row in rows]
    rest = 1 - sum(shares)
    lines, above = [], Fraction(0)
    for row, share in zip(rows[::-1], shares[::-1], strict=True):
        share = share if row else rest
        above += 0 if row and row.value is None else share
        if row is None:
            lines.append(Line(None, f"{left_out:,} more", brief_percentage(share)))
            continue
        ranked = (table.mean is not None or table.mean_estimate) and row.value is not None
        words = [brief_percentage(share), _one_in(share), brief_percentage(above) if ranked else ""]
        words += [" to ".join(map(brief_percentage, row.estimate[1:3]))] if row.estimate else []
        lines.append(Line(row, value_of(row), *words))
    return lines[::-1]


def _share(row: Row) -> Fraction:
    if row.estimate:
        return Fraction(row.estimate.value).limit_denominator(row.estimate.samples)
    return row.probability or Fraction(0)


def value_of(row: Row) -> str:
    return NO_VALUE if row.value is None else printable(written(row.value, limits.LIST_ITEMS))


def _one_in(chance: Fraction | int) -> str:
    runs = Decimal(chance.denominator) / chance.numerator
    if runs >= 10**9:
        return Message("one-in-very-many", "1 in {runs}", runs=with_a_power(runs, ".1e"))
    places = 0 if chance.numerator == 1 or runs >= 100 else 1 if runs >= 10 else 2
    return f"1 in {runs:,.{places}f}"


def notes_on(table: Distribution, short: bool) -> Iterator[str]:
    """The sentences under a table."""
    gaps = bool(table.rows) and table.rows[-1].value is None
    mean = "The mean, over the runs that give a value," if gaps else "The mean"
    exact = table.mean
    if exact is not None:
        digits = shortened(exact) if short else in_digits(exact)
        decimal = _decimal(Decimal(exact.numerator) / exact.denominator)
        about = "" if Fraction(decimal) == exact else "about "
        yield f"{mean} is {digits if exact.denominator == 1 else f'{about}{decimal} ({digits})'}."
    elif table.mean_estimate:
        value, low, high = (_decimal(Decimal(n), 2) for n in table.mean_estimate[:3])
        yield f"{mean} is estimated at {value} (95% interval {low} to {high})."
    if gaps:
        yield (
            f"{NO_VALUE} is for the runs that fail or never reach the measure. A false claim or an "
            "impossible step puts a run there, even if it comes after the measure."
        )
    if table.no_chances:
        sentence = none_to_give(table.no_chances)
        yield f"{sentence} These values can occur." if table.rows else sentence
    elif table.rows[0].estimate:
        runs = counted(table.rows[0].estimate.samples, "random run")
        yield f"These are estimates, from {runs}. A rare value may be missing."
    if table.obstacle:
        yield too_large(table.obstacle)


def _decimal(number: Decimal, places: int = 4) -> str:
    """A small number keeps as many figures as a large one has places."""
    text = f"{number:.{max(places, places - 1 - number.adjusted())}f}"
    return text.rstrip("0").rstrip(".")


def none_to_give(why: str) -> str:
    return f"There are no chances to give: {why}."


def _exact_sentence(event: str, chance: Fraction, short: bool) -> str:
    exact = exact_chance(chance, short)
    if 0 < chance < 0.5:
        template = "The exact chance that {event} is {chance}, or {odds}."
        return Message("small-chance-of", template, event=event, chance=exact, odds=_one_in(chance))
    template = "The exact chance that {event} is {chance}."
    return Message("chance-of", template, event=event, chance=exact)


def event_of(odds: Odds) -> str:
    """What its `probability` is the chance of."""
    few = {0: "every step is possible", 1: "the claim holds", 2: "both claims hold"}
    return few.get(odds.claims, f"all {odds.claims} claims hold")


def closing(odds: Odds, short: bool) -> Iterator[str]:
    """The sentences about the routine as a whole."""
    event = event_of(odds)
    if odds.claims or not odds.measures:
        if odds.probability is not None:
            yield _exact_sentence(event, odds.probability, short)
        elif odds.estimate:
            yield an_estimate(event, odds.estimate)
        elif odds.no_chances and odds.no_chances not in [t.no_chances for t in odds.measures]:
            yield none_to_give(odds.no_chances)
        if odds.obstacle and odds.obstacle not in [table.obstacle for table in odds.measures]:
            yield too_large(odds.obstacle)
    yield from assumed(odds, "the values are" if odds.no_chances else "the chances are", short)
    if not (odds.claims or odds.measures or odds.no_chances):
        yield "Nothing is measured or claimed. For a table, add a line such as `measure hand[1]`."
