"""A small routine for each seed, whose answer is worth comparing.

Some seeds take any lines that the language allows, from `grammar_writer`. Chance alone seldom
writes the shapes that the prover treats specially, so the others ask one of the questions in
`question_writer`. A few trial performances weed out routines that always end the same way.
"""

import re
from random import Random

import question_writer
from game_writer import GameWriter
from grammar_writer import Writer

from cardwright import Routine, RoutineError

# What each of so many seeds in a row writes, in some order. A writer is for the grammar.
TURNS = [*question_writer.TOPICS, *[Writer] * 36, *[GameWriter] * 12]
MOST_ROUNDS = 12


def trials(text, runs=8):
    """A few performances. There are none if the routine is faulty, or a loop seems endless."""
    # `perform` would follow an endless loop for seconds, so the rounds are counted.
    guard = f"let rounds = rounds + 1; assume rounds < {MOST_ROUNDS}"
    text = re.sub(r"^( *)(while .*:)$", rf"\1\2\n\1  {guard}", text, flags=re.M)
    performances = []
    try:
        parsed = Routine.parse(f"let rounds = 0\n{text}")
        for seed in range(runs):
            performances.append(parsed.perform(seed=seed))
            if performances[-1].variables["rounds"] == MOST_ROUNDS:
                return []
    except RoutineError:
        return []
    return performances


def share_that_works(text):
    kept = [run.holds for run in trials(text) if run.holds is not None]
    return kept.count(True) / max(1, len(kept))


def answers(text, expressions):
    """What the expressions come to after the routine, in each trial that gets so far."""
    lines = [f"let answer{number} = {each}" for number, each in enumerate(expressions)]
    return [
        tuple(run.variables[f"answer{number}"] for number in range(len(expressions)))
        for run in trials("\n".join([text, *lines]))
        if run.holds
    ]


def measuring_routine(random, kind):
    while True:
        writer = kind(random, measuring=True)
        opening = writer.opening()
        if share_that_works(opening) < 0.5:
            continue
        for _ in range(3):
            measure = writer.measure()
            claims = [writer.judgement()] if random.random() < 0.3 else []
            seen = answers("\n".join([opening, *claims]), [measure.removeprefix("measure ")])
            if len(set(seen)) > 1 or random.random() < 0.02:
                return "\n".join([opening, measure, *claims])


def claiming_routine(random, kind):
    """Most random routines always fail, which tells little. So most seeds look for a better one."""
    aim = random.choice(["mixed"] * 7 + ["true"] * 2 + ["any"])
    while True:
        writer = kind(random)
        opening = writer.opening()
        if aim == "any":
            return f"{opening}\n{writer.judgement()}"
        if share_that_works(opening) < 0.5:
            continue
        for _ in range(5):
            text = f"{opening}\n{writer.judgement()}"
            works = share_that_works(text)
            if works == 1 if aim == "true" else 0 < works < 1:
                return text


def asking_routine(random, topic, measuring):
    """A few are taken as they come, so that mistakes and certainties are compared too."""
    unchecked = random.random() < (0.5 if topic in question_writer.PRONE_TO_MISTAKES else 0.03)
    while True:
        scene, expressions = question_writer.questions(random, topic)
        if not expressions:  # the topic has made its own claims
            if trials(scene.text(), runs=1):
                return scene.text()
            continue
        if unchecked:
            return f"{scene.text()}\nmeasure {expressions[0]}"
        seen = answers(scene.text(), expressions)
        if len(seen) >= 4 and len({values[0] for values in seen}) > 1:
            ending = scene.measures(expressions) if measuring else scene.claims(expressions, seen)
            return f"{scene.text()}\n{ending}"


def routine(seed):
    random = Random(seed)
    measuring = Random(f"odds {seed}").random() < 0.4  # not by a remainder, as tunings are chosen
    lap, turn = divmod(seed, len(TURNS))
    topic = Random(f"lap {lap}").sample(TURNS, len(TURNS))[turn]
    if topic not in (Writer, GameWriter):
        return asking_routine(random, topic, measuring)
    return (measuring_routine if measuring else claiming_routine)(random, topic)
