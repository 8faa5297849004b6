"""The prover against the plain enumerator, and the worth of that comparison."""

from functools import cache

import pytest
import routine_writer
from generated import FIRED, SUMMED, choices_to_watch, compare

from cardwright.core.passes.pipeline import NAMES
from cardwright.language import tree
from cardwright.language.program import parse
from cardwright.language.vocabulary.choices import CHOICES
from cardwright.language.vocabulary.functions import (
    FUNCTIONS,
    HOLDS,
    IS_A,
    NUMBER_OF,
    POKER_PLACE,
    SUMMARIES,
    TEXT_OF,
)
from cardwright.language.vocabulary.verbs import VERBS
from cardwright.prove.tuning import REDUCTIONS

SEEDS = range(400)


@cache
def compared(seed):
    return (text := routine_writer.routine(seed)), compare(text, seed)


@pytest.mark.long
@pytest.mark.parametrize("first", SEEDS[::50])
def test_generated_routines_agree_with_the_plain_enumerator(first):
    assert {"proved", "refuted"} <= {compared(seed)[1] for seed in range(first, first + 50)}


@pytest.mark.long
def test_every_pass_and_reduction_fires():
    """Where one fires, the routine is compared without it too."""
    assert all(map(compared, SEEDS))
    assert [name for name in (*NAMES, *REDUCTIONS) if FIRED[name] < 3] == []
    assert min(SUMMED["mean"], SUMMED["capped"]) >= 20


@pytest.mark.long
def test_at_least_half_have_a_chance_between_0_and_1():
    verdicts = [verdict for _, verdict in map(compared, SEEDS) if "not compared" not in verdict]
    assert verdicts.count("between 0 and 1") >= len(verdicts) / 2 >= len(SEEDS) * 0.4


@pytest.mark.long
def test_a_good_share_compare_tables_and_grids():
    varied = {s: text for s in SEEDS for text, verdict in [compared(s)] if "between" in verdict}
    proofs = {seed: text for seed, text in varied.items() if "measure" not in text}
    grids = [seed for seed, text in proofs.items() if len(choices_to_watch(text, seed)[1]) == 2]
    assert len(varied) - len(proofs) >= len(SEEDS) / 6 and len(grids) >= len(SEEDS) / 50


def rows_in(text):
    met = set()
    for s in tree.statements(parse(text, "", None).block):
        kind = {tree.Choose: "choose", tree.Either: "either", tree.RepeatAny: "repeat"}
        met.add(("choice", getattr(s, "choice", kind.get(type(s)))))
        met |= {(type(e), getattr(e, "name", "")) for e in tree.within(s.expressions())}
        if isinstance(s, tree.Move):
            met |= {(s.word, n) for n, a in enumerate(s.amounts) if getattr(a, "word", "") == "any"}
            met.add(s.word)
        if isinstance(s, tree.Start):
            met.add(("start", type(s.cards)))
    return met


@pytest.mark.long
def test_every_row_is_generated():
    """A rare word may miss the usual seeds by luck, so more are compared until it comes."""
    wanted = {*VERBS, *(("choice", kind) for kind in CHOICES), ("bury", 1), ("start", tree.Name)}
    wanted |= {(tree.Operation, name) for name in FUNCTIONS} | {(tree.Each, n) for n in SUMMARIES}
    wanted |= {(tree.Operation, "if"), (tree.Operation, "join"), (tree.Each, "filter")}
    wanted |= {(tree.Operation, n) for n in (IS_A, HOLDS, NUMBER_OF, TEXT_OF, POKER_PLACE)}
    wanted |= {(tree.InRow, "row"), (tree.Use, "worth"), (tree.Lookup, "look up")}
    for text, verdict in map(compared, range(4 * len(SEEDS))):
        if "not compared" not in verdict:
            wanted -= rows_in(text)
        if not wanted:
            break
    assert wanted == set()


@pytest.mark.parametrize(
    "text",
    [
        "start AS AD; shuffle; flip any; pull -1 to hand; claim down(AD) or hand[1..3] == [AS, AD]",
        "start 2H KH KC; take 1 to p; shuffle; monge; flip any; riffle; claim up(KH)",
        "start AH KC 3C 2S face up; choose c from hand; flip any; shuffle\n"
        "claim count(up(hand[-1]) for v in hand[-2..-1]) determines up(c)",
        "start KH KC KH KC; take 1 to p; flip any; choose d from hand[1..2]; shuffle\n"
        "claim up(p[1]) == up(d)",
    ],
)
@pytest.mark.parametrize("seed", range(4))
def test_a_shuffled_card_is_weighed_when_it_is_looked_for_among_tosses(text, seed):
    assert compare(text, seed, most=10**5) in ("refuted", "between 0 and 1")
