"""How a question is worded must change neither its answer nor whether that is exact."""

import re
from fractions import Fraction
from functools import cache
from itertools import islice
from random import Random

import pytest
import rewording
import routine_writer
from draft import Draft
from enumerator import Enumerator, TooBig

from cardwright import Routine, RoutineError

WORDINGS = sorted((rewording.ROUTINES / "wording").glob("*.trick"))
SECONDS = 60
SMALL_SEEDS = range(2000)


@pytest.mark.parametrize("path", WORDINGS, ids=lambda path: path.stem)
def test_each_wording_gives_its_answer_exactly(path):
    routine = Routine.load(path)
    verdict, chance = re.search(r"# expect: (\w+) ?(\S*)", routine.text).groups()
    proof = routine.prove(time_limit=SECONDS)
    assert (proof.verdict, proof.probability, proof.obstacle) == (
        verdict,
        Fraction(chance or 1),
        None,
    )


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2 * len(rewording.bases())))
def test_a_reworded_routine_has_the_same_exact_answer(seed):
    name, text, rewordings = rewording.case(seed)
    expected = rewording.base_answer(name, SECONDS)
    assert expected is not None, name
    assert rewording.exact_answer(text, SECONDS) == expected, f"{name}, {rewordings}\n{text}"


def listed_answer(text, most):
    """By the enumerator. None for a faulty routine."""
    if measures := len(Draft(text).program.measures):
        found = [Enumerator(text, most=most, measure=n).chances() for n in range(measures)]
        return None if None in found else sorted((sorted(f.table.items()) for f in found), key=repr)
    answer = Enumerator(text, most=most).answer()
    return None if answer.verdict == "error" else (answer.verdict, answer.probability)


@cache
def small_routine(seed):
    """With its answer, which is None if it has none to compare."""
    text = routine_writer.routine(seed)
    try:
        return text, listed_answer(text, most=1000)
    except (RoutineError, TooBig):
        return text, None


def small_cases(reword):
    """The old text, the new one and the answer, for the small routines that `reword` changes."""
    for seed in SMALL_SEEDS:
        text, answer = small_routine(seed)
        if answer and (new := reword(text, Random(seed))):
            yield text, new, answer


@pytest.mark.parametrize("wanted", [3, pytest.param(40, marks=pytest.mark.long)])
@pytest.mark.parametrize("each", rewording.REWORDINGS, ids=lambda each: each.__name__)
def test_each_rewording_is_harmless(each, wanted):
    found = small_cases(lambda text, random: rewording.reworded_once(text, each, random))
    cases = list(islice(found, wanted))
    assert len(cases) == wanted
    for text, new, answer in cases:
        assert new != Draft(text).text
        assert listed_answer(new, most=10**6) == answer, f"{text}\n\n{new}"


@pytest.mark.long
def test_rewordings_are_harmless_together():
    found = small_cases(lambda text, random: rewording.reworded(text, random)[0])
    cases = list(islice(found, 200))
    assert len(cases) == 200
    for text, new, answer in cases:
        assert listed_answer(new, most=10**6) == answer, f"{text}\n\n{new}"


@pytest.mark.long
def test_every_rewording_is_tried_at_full_size():
    cases = map(rewording.case, range(2 * len(rewording.bases())))
    used = {name for _, _, names in cases for name in names}
    assert used == {each.__name__ for each in rewording.REWORDINGS}
