"""The verdict for each outcome of the choices that `--by` names."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from cardwright.errors import Message, UnreadableError, listed
from cardwright.language import tree
from cardwright.language.source import Mistake, Span, routine_error
from cardwright.language.vocabulary.machine import Site, Watched
from cardwright.perform.choosers.told import check_names_a_choice
from cardwright.perform.script import Script
from cardwright.prove.explore.findings import Findings
from cardwright.prove.proof import Estimate, Proof, Share, in_order
from cardwright.prove.sampling import Sample

Names = tuple[str, ...]
Shares = dict[tuple[str, ...], Share]  # by the outcome of each name


def check_names(names: Names, sites: Sequence[Site]) -> None:
    if len(names) > 2:
        raise UnreadableError(
            "split-count", "a proof is split by one choice or two, not by {count}", count=len(names)
        )
    for name in names:
        check_names_a_choice(name, sites)
        if not any(site.is_called(name) for site in sites):
            raise UnreadableError(
                "split-by-a-mix",
                "the choice on line {name:quoted} mixes cards, so it cannot split the runs; name"
                " a `choose`, an `either` or an `any` that stands for a number",
                name=name,
            )


def exact(findings: Findings, names: Names, counted: bool) -> Shares:
    clashing = {_outcomes(watched, names) for watched in findings.clashing}
    shares = Shares()
    for outcomes, chances in _split(findings.chances(), names).items():
        passed, failed = chances["passed"], chances["failed"]
        if outcomes in clashing:
            shares[outcomes] = Share("refuted")
        elif None in clashing:  # those sightings are not kept apart by outcome
            shares[outcomes] = Share("refuted" if failed else "undecided")
        else:
            chance = Fraction(passed, passed + failed) if counted else None
            shares[outcomes] = Share("refuted" if failed else "proved", chance)
    return shares


def sampled(sample: Sample, findings: Findings, names: Names, counted: bool) -> Shares:
    clashing = {_outcomes(watched, names) for watched in findings.clashing}
    runs, known = _split(sample.counts, names), _split(findings.chances(), names)
    shares = Shares()
    for outcomes in {*runs, *known}:
        counts = [runs[outcomes][ending] for ending in ("passed", "failed", "cut short")]
        failed = runs[outcomes]["failed"] or known[outcomes]["failed"] or outcomes in clashing
        estimate = Estimate.of(*counts) if counted else None
        shares[outcomes] = Share("refuted" if failed else "undecided", None, estimate)
    return shares


def tables(
    names: Names | None, split: Callable[[Names], Shares]
) -> tuple[dict[str, Share] | None, dict[str, dict[str, Share]] | None]:
    """A proof's `by`, which is for the first choice alone, and its `grid`."""
    if not names:
        return None, None
    by = {outcome: share for (outcome,), share in _ordered(split(names[:1]))}
    if len(names) == 1:
        return by, None
    grid: dict[str, dict[str, Share]] = {}
    for (first, second), share in _ordered(split(names)):
        grid.setdefault(first, {})[second] = share
    return by, grid


def said_to_be_safe(proof: Proof, names: Names, watched: Watched) -> bool:
    first, pair = _outcomes(watched, names[:1]), _outcomes(watched, names)
    said = [proof.by.get(first[0])] if proof.by and first else []
    said += [proof.grid.get(pair[0], {}).get(pair[1])] if proof.grid and pair else []
    return any(share and share.verdict == "proved" for share in said)


def refuse_unjudged(findings: Findings, name: str, script: Script) -> None:
    """An outcome that reaches no claim would be called safe, though nothing is proved of it."""
    judged = {dict(each).get(name) for each in findings.judged}
    by = _ordered(exact(findings, (name,), counted=False))
    idle = [outcome for (outcome,), s in by if s.verdict == "proved" and outcome not in judged]
    if idle and None not in judged:
        problem = Message(
            "share-without-claim",
            "no claim is reached when this choice is {outcomes}",
            outcomes=listed(idle),
        )
        hint = "make a claim for every outcome, or leave those out of the choice"
        raise routine_error(script.program.source, [Mistake.at(_span(name, script), problem, hint)])


def _span(name: str, script: Script) -> Span:
    choices = filter(tree.is_free_choice, tree.statements(script.program.block))
    return next(
        s.span for s in choices if any(at.is_called(name) for at in script.desugared.sites(s))
    )


def left_out(findings: Findings, name: str, script: Script) -> Iterator[Mistake]:
    """The failures that the verdicts for each outcome of a choice do not account for."""
    if not exact(findings, (name,), counted=False):
        return
    span = _span(name, script)
    if any(ending == "failed" and name not in dict(each) for ending, each in findings.weights):
        yield Mistake.at(
            span, Message("share-fails-early", "some runs fail without making this choice")
        )
    if any(name not in dict(each) for each in findings.clashing):
        yield Mistake.at(
            span,
            Message(
                "share-after-determines",
                "`determines` is met before this choice, so it is not split",
            ),
        )


def _outcomes(watched: Watched, names: Names) -> tuple[str, ...] | None:
    """None unless the run made all these choices."""
    found = dict(watched)
    return tuple(found[name] for name in names) if found.keys() >= set(names) else None


def _split(
    amounts: Mapping[tuple[str, Watched], Fraction | int], names: Names
) -> dict[tuple[str, ...], dict[str, Any]]:
    """The runs that are kept, added up by their outcomes and then by how they end."""
    split: dict[tuple[str, ...], dict[str, Any]] = defaultdict(lambda: defaultdict(int))
    for (ending, watched), amount in amounts.items():
        outcomes = _outcomes(watched, names)
        if ending != "dropped" and outcomes:
            split[outcomes][ending] += amount
    return split


def _ordered(shares: Shares) -> list[tuple[tuple[str, ...], Share]]:
    return sorted(shares.items(), key=lambda item: list(map(in_order, item[0])))
