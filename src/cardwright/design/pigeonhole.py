"""The pigeonhole principle: four colours cannot name 32 cards, however those are stacked.

A search would have to try nearly every stack to find that out.
"""

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from random import Random
from typing import NamedTuple

from cardwright.design.claims import Unseen
from cardwright.design.counterexamples import CounterexampleRun
from cardwright.design.problem import Problem
from cardwright.design.search import DeadEnd, Search
from cardwright.design.trial import Sighted, Trial
from cardwright.language import tree
from cardwright.language.vocabulary.values import CARD, LIST, Value, exactly
from cardwright.perform.choosers.chooser import Chooser
from cardwright.perform.concrete import Real

_TRIES_FOR_A_RUN, _SAMPLES_FOR_A_CARD = 700, 12

Secrets = set[tuple[tree.Statement, Hashable]]


class Pigeonhole(NamedTuple):
    """Runs with different secrets, and the smaller number of things that they can see."""

    claim: tree.Statement
    sights: int
    runs: list[CounterexampleRun]


def pigeonhole(problem: Problem) -> Pigeonhole | None:
    """None if none comes readily to hand."""
    stacking = problem.has(tree.DecideOrder) and problem.has(tree.Determines)
    if not stacking or problem.has(tree.DecideMoves):
        return None
    sights = defaultdict[tree.Statement, set[Hashable]](set)
    runs = defaultdict[tree.Statement, dict[Hashable, CounterexampleRun]](dict)
    chance, met, cards, quiet = Chooser(Random(0)), Secrets(), 1, 0
    while quiet < _SAMPLES_FOR_A_CARD * cards:
        quiet += 1
        trial = problem.trial(chance, Search(problem, []), {})
        with suppress(DeadEnd):
            problem.defeat(trial)
        secrets = _secrets(trial.sighted)
        if secrets <= met:
            continue
        met, cards, quiet = met | secrets, len(trial.stack.laid) if trial.stack else 1, 0
        run = CounterexampleRun(trial, len(met))
        search = Search(problem, [run])
        while found := search.advance(_TRIES_FOR_A_RUN - search.work):
            secrets &= _secrets(search.sighted)
            for claim, seen in search.sighted:
                sights[claim].add(seen)
            if not secrets or all(len(sights[claim]) >= cards for claim, _ in secrets):
                return None
            search.reject()
        if found is None:
            return None
        for claim, secret in secrets:
            runs[claim][secret] = run
            if 0 < len(sights[claim]) < len(runs[claim]):
                return Pigeonhole(
                    claim, len(sights[claim]), list(dict.fromkeys(runs[claim].values()))
                )
    return None


def _secrets(sighted: Sighted) -> Secrets:
    named = ((claim, _name(each.trial, each.secret)) for (claim, _), each in sighted.items())
    return {(claim, name) for claim, name in named if name is not None}


def _name(t: Trial, secret: Value) -> Hashable:
    """Different names mean different secrets under every plan. None if there is no such name."""
    if isinstance(secret, Unseen):
        apart = t.stack and t.stack.faces.tells_all_apart(secret.view)
        return _name(t, secret.card) if apart else None
    if isinstance(secret, LIST):
        names = tuple([_name(t, each) for each in secret])
        return None if None in names else names
    if type(secret) is Real and not t.pack.has_duplicates:
        return Real, secret.index
    return None if isinstance(secret, CARD) else exactly(secret)
