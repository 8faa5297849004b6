"""The comparison of the prover with the plain enumerator, on generated routines.

`python tests/generated.py FIRST LAST` compares the routines with those seeds: as shipped, with
every method forced on, and then without each pass and each reduction that had done anything.
"""

import json
import re
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import ceil
from random import Random

import routine_writer
from enumerator import Answer, Chances, Enumerator, TooBig

from cardwright import Routine, RoutineError
from cardwright.core.desugar import Keeping
from cardwright.core.passes.earnings import NoSum
from cardwright.core.passes.summing import Capped, Mean
from cardwright.prove.explore.loops import LoopExplorer
from cardwright.prove.explore.totals import TotalsExplorer
from cardwright.prove.measuring import find_odds
from cardwright.prove.prover import Prover
from cardwright.prove.state.context import Context
from cardwright.prove.tables import by_value, mean_earned
from cardwright.prove.tuning import Tuning
from cardwright.support.budget import Budget, TooLarge

SHIPPED = Tuning(self_checks=True, check_runs=0)
FORCED = replace(SHIPPED, few=0, listable=0, least_grouped=1, least_covered=0, least_shared=0)
FIRED = Counter()  # in how many of the routines that were compared
SUMMED = Counter()  # how often each way of summing was compared


def tunings(seed, loops):
    """Each is to be used before the next is asked for, since they depend on what has fired."""
    random = Random(f"tuning {seed}")
    yield (shipped := replace(SHIPPED, fired=Counter()))
    in_python = random.random() < 0.8
    forced = replace(FORCED, diagrams_in_python=in_python, deepest_pools=seed % 3 * 2)
    if random.random() < (0.6 if loops else 0.1):  # a short loop is then treated as a long one is
        forced = replace(forced, fuel=random.choice([0, 100, 100, 200]))
    yield (forced := replace(forced, fired=Counter()))
    fired = sorted(+(shipped.fired + forced.fired))
    FIRED.update(fired)
    for name in fired:
        base = random.choice([each for each in (shipped, forced) if each.fired[name]])
        yield replace(base, off=frozenset([name]), fired=Counter())


def proved_as(routine, by, tuning, seconds=120):
    try:
        proof = Prover(routine._performer, by or None, Budget(seconds), 0, tuning).prove()
    except RoutineError:
        return Answer("error")
    if proof.counterexample:
        assert routine.perform(replay=json.dumps(proof.as_json())).holds is False
    shares = proof.by and {(a,): share[:2] for a, share in proof.by.items()}
    grid = proof.grid and {(a, b): row[b][:2] for a, row in proof.grid.items() for b in row}
    exact = proof.obstacle is None
    return Answer(proof.verdict, proof.probability, proof.runs, shares, grid) if exact else None


def odds_as(routine, tuning, seconds=120):
    try:
        odds = find_odds(routine._program, Budget(seconds), 0, tuning)
    except RoutineError:
        return "error"
    parts = [odds, *odds.measures]
    if any(part.obstacle or "before" in (part.no_chances or "") for part in parts):
        return None
    for measure, table in zip(routine._program.measures, odds.measures, strict=True):
        if table.mean is not None and not table.remainder:
            check_the_sums(routine._program, measure, table, tuning, seconds)
    tables = [{repr(row.value): row.probability for row in each.rows} for each in odds.measures]
    return Chances(odds.probability, tables)


def check_the_sums(program, measure, table, tuning, seconds):
    """Where a measure can be earned in parts, that gives the same mean and the same rows."""

    def context(summing):
        unchecked = replace(tuning, self_checks=False)
        return Context(program, Keeping(measure=measure), None, Budget(seconds), unchecked, summing)

    with suppress(NoSum, TooLarge):
        (explorer := LoopExplorer(context(Mean()))).explore()
        assert mean_earned(explorer.findings.chances()) == table.mean
        SUMMED["mean"] += 1
    for way in (1, -1):
        with suppress(NoSum, TooLarge):
            summing = Capped(min(9, ceil(abs(table.mean))) + 1, way)
            (explorer := TotalsExplorer(context(summing), summing)).explore()
            capped, limit = by_value(explorer.chances()), summing.limit
            rows = {v: c / sum(capped.values()) for v, c in capped.items()}
            plain = {row.value: row.probability for row in table.rows}
            found, wanted = (
                {v: c for v, c in each.items() if v is None or v * way < limit}
                for each in (rows, plain)
            )
            assert found == wanted
            SUMMED["capped"] += 1


def listed_odds(text, measures):
    """With the number of runs. A measure that fails no run leaves the claims' chance as it was."""
    plains = [Enumerator(text, measure=number) for number in range(measures)]
    found = [plain.chances() for plain in plains]
    unspoilt = (each for each, plain in zip(found, plains, strict=True) if not plain.spoilt)
    if None in found or not (claims := next(unspoilt, None) or Enumerator(text).chances()):
        return "error", 0
    return Chances(claims.probability, [each.table for each in found]), plains[0].runs


def choices_to_watch(text, seed):
    """For half the seeds, one choice or two. Few routines have two, so some are given a second."""
    by = [name for name in ("k", "c", "side", "n", "d") if f"choose {name} " in text][
        : seed % 2 * 2
    ]
    start = re.search(r"^(start|draw) [^;\n]*\n", text, re.M)
    if len(by) == 1 and start and Random(f"grid {seed}").random() < 0.9:
        text, by = text.replace(start[0], f"{start[0]}choose z from 0..1; cut z\n", 1), [*by, "z"]
    return text, tuple(by)


def compare(text, seed=0, **bounds):
    """What both methods agree on, or why they could not be compared.

    A routine with measures is compared by its odds, and any other by its proof.
    """
    try:
        if measures := len((routine := Routine.parse(text))._program.measures):
            (expected, runs), endless = listed_odds(text, measures), False
            find = partial(odds_as, routine)
        else:
            text, by = choices_to_watch(text, seed)
            expected = (plain := Enumerator(text, by, **bounds)).answer()
            find = partial(proved_as, Routine.parse(text), by)
            endless, runs = plain.endless, expected.runs or 0
    except (RoutineError, TooBig) as error:
        return f"not compared: {type(error).__name__}"
    note = ""
    for tuning in tunings(seed, loops=bool(re.search(r"^ *for ", text, re.M))):
        # With diagrams forced on, an open loop or a great many riffles may never settle.
        excused = tuning.listable == 0 and ("while" in text or "times" in text or runs > 500)
        try:
            found = find(tuning, 0.5 if excused else 120)
        except Exception as error:
            error.add_note(f"seed {seed}, {tuning}\n{text}")
            raise
        if found and endless:  # a trapped run may be stopped before or after the choice
            found = found._replace(by=expected.by, grid=expected.grid)
        unsettled = excused and found is None
        note += ", as shipped only" * unsettled
        assert unsettled or found == expected, f"seed {seed}, {tuning}\n{text}\n{found}\n{expected}"
    if measures:
        chances = [] if expected == "error" else [c for t in expected.table for c in t.values()]
        return ("between 0 and 1" if set(chances) - {None, 1} else "no spread of values") + note
    between = expected.probability not in (None, 0, 1)
    return ("between 0 and 1" if between else expected.verdict) + note


def compare_seeds(seeds):
    return Counter(compare(routine_writer.routine(seed), seed) for seed in seeds)


if __name__ == "__main__":
    print(compare_seeds(range(int(sys.argv[1]), int(sys.argv[2]))), FIRED, SUMMED, sep="\n")
