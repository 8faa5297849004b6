"""A proof's verdict, with its odds, its counterexample and its crib."""

from collections.abc import Iterator
from decimal import ROUND_DOWN, Context, Decimal
from fractions import Fraction
from textwrap import fill

from cardwright.cards.card import in_a_line
from cardwright.draw.runs import legend, performance_lines
from cardwright.draw.screen import Screen
from cardwright.errors import counted, in_ranges, listed
from cardwright.prove.proof import Crib, Estimate, Proof, Share, in_digits

_COLOURS = {"proved": "green", "refuted": "red", "undecided": "yellow"}
_MOST_ROWS = 2000


def proof_lines(proof: Proof, by: str | None, screen: Screen) -> Iterator[str]:
    """The counterexample comes first, so that the verdict is what stays on the screen."""
    if proof.counterexample:
        yield screen.paint("A counterexample", "bold")
        yield legend(screen)
        yield from performance_lines(proof.counterexample.performance, screen)
        yield ""
    for crib in proof.cribs:
        yield from _crib_lines(crib, screen)
    if proof.by is not None:
        yield from _by_lines(proof.by, choice_called(str(by)), screen)
    verdict = proof.verdict.title() + ":"
    first, *others = summary(proof)
    yield _wrap(f"{verdict} {first}", screen).replace(
        verdict, screen.paint(verdict, "bold", _COLOURS[proof.verdict]), 1
    )
    yield from (_wrap(line, screen) for line in others)


def _wrap(text: str, screen: Screen) -> str:
    return fill(screen.plain(text), screen.width, break_long_words=False, break_on_hyphens=False)


def summary(proof: Proof) -> Iterator[str]:
    """The sentences that follow the word of the verdict."""
    if proof.verdict == "proved":
        holds = {
            0: "the routine makes no claim, but every step is possible",
            1: "the claim holds",
            2: "both claims hold",
        }.get(proof.claims, f"all {proof.claims} claims hold")
        yield f"{holds} {_extent(proof)}."
    elif proof.counterexample:
        yield f"the trick can fail, on line {proof.counterexample.line}."
    else:
        yield f"no failure turned up in {counted(proof.samples, 'random run')}. That is no proof."
    if proof.counterexample and proof.probability is not None:
        chance = f"{in_digits(proof.probability)} ({percentage(proof.probability)})"
        yield f"The exact chance that it works is {chance}."
    elif proof.estimate:
        runs = counted(proof.estimate.samples, "random run")
        yield f"An estimate of the chance that it works, from {runs}: {_estimate(proof.estimate)}."
    elif proof.counterexample and len(proof.counterexample.runs) > 1:
        yield "The two runs look alike, so there is no probability to give."
    elif proof.counterexample and proof.unbounded:
        yield "The number of rounds has no bound, so there is no probability to give."
    if proof.dropped:
        yield (
            f"Assumptions dropped {in_digits(proof.dropped)} ({percentage(proof.dropped)}) of "
            "the runs; the verdict is over the rest."
        )
    elif proof.samples_dropped:
        yield f"Assumptions dropped {proof.samples_dropped:,} of {proof.samples:,} random runs."
    elif proof.any_dropped:
        yield "Assumptions dropped some runs; the verdict is over the rest."
    if proof.obstacle:
        line, reason, text = proof.obstacle
        yield f"Line {line} (`{text[:200]}`) made an exact answer too large: {reason}."


def _extent(proof: Proof) -> str:
    if proof.runs is None:
        return "in every run, for any number of rounds"
    if proof.runs == 1:
        return "in the only run"
    if proof.runs < 10**21:
        return f"in all {proof.runs:,} runs"
    return f"in all runs, about {Decimal(proof.runs):.2e} of them".replace("e+", " x 10^")


def percentage(chance: Fraction | float) -> str:
    """Never rounded to 0% or 100% unless it is exactly that."""
    chance = Fraction(chance)
    percent = Context(prec=30, rounding=ROUND_DOWN).divide(
        100 * chance.numerator, chance.denominator
    )
    if chance in (0, 1):
        return f"{percent:.0f}%"
    if percent < Decimal("0.01"):
        return f"{percent:.2g}%".replace("e", " x 10^")
    return "over 99.99%" if percent > Decimal("99.99") else f"{percent:.2f}%"


def _estimate(estimate: Estimate) -> str:
    value, low, high = map(percentage, estimate[:3])
    return f"{value} (95% interval {low} to {high})"


def _by_lines(shares: dict[str, Share], name: str, screen: Screen) -> Iterator[str]:
    width = max(map(len, [name, *shares]))
    yield screen.paint(f"{name:<{width}}  verdict    chance that it works", "bold")
    for outcome, share in shares.items():
        word = screen.paint(share.verdict, _COLOURS[share.verdict]) + " " * (9 - len(share.verdict))
        yield f"{outcome:<{width}}  {word}  {chance_of(share)}".rstrip()
    yield _wrap(safe_set(shares, name), screen)
    yield ""


def choice_called(key: str) -> str:
    return f"line {key}" if key.isdecimal() else key


def chance_of(share: Share) -> str:
    if (exact := share.probability) is not None:
        return in_digits(exact) + f" ({percentage(exact)})" * (0 < exact < 1)
    return f"about {_estimate(share.estimate)}" if share.estimate else ""


def safe_set(shares: dict[str, Share], name: str) -> str:
    safe = [outcome for outcome, share in shares.items() if share.verdict == "proved"]
    if not safe:
        return f"No value of {name} is proved safe."
    numbers = all(outcome.lstrip("-").isdecimal() for outcome in safe)
    return f"Safe for {name}: {in_ranges(map(int, safe)) if numbers else listed(safe)}"


def crib_rows(crib: Crib) -> list[tuple[str, str]]:
    """What is seen and what it tells, as far as is worth listing."""
    rows = crib.rows[:_MOST_ROWS]
    return [(", ".join(map(_spoken, seen)), _spoken(secret)) for seen, secret in rows]


def _crib_lines(crib: Crib, screen: Screen) -> Iterator[str]:
    rows = crib_rows(crib)
    width = max(len(seen) for seen, _ in rows)
    yield screen.paint(f"The crib for line {crib.line}: what you see, and what it tells", "bold")
    for seen, secret in rows:
        yield f"  {seen:<{width}}  ->  {secret}"
    if len(crib.rows) > len(rows):
        yield f"  and {len(crib.rows) - len(rows):,} more rows, which --json lists"
    yield ""


def _spoken(value: object) -> str:
    if isinstance(value, tuple):
        parts = [f"[{_spoken(v)}]" if isinstance(v, tuple) else _spoken(v) for v in value]
        return in_a_line(parts) or "(none)"
    return str(value).lower() if isinstance(value, bool) else str(value)
