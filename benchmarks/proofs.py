"""Every routine's proof as a whole process, against a script that proves one trick."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from math import inf
from pathlib import Path
from statistics import median

from measure import Row, whole_process

ROOT = Path(__file__).parent.parent
BUILT_IN = sorted(file.stem for file in ROOT.glob("src/cardwright/tricks/*.trick"))
# Other wordings of a question end in a number.
QUESTIONS = [
    f for f in ROOT.glob("tests/routines/reach/*.trick") if f.with_stem(f"{f.stem}-2").exists()
]
NINE_CARDS = """
start 9 cards
repeat 6: cut any; reverse any
claim sum(i * value(hand[i]) for i in 1..9) != 100
"""


def _proved(*routine: str) -> tuple[float, float]:
    return whole_process("-m", "cardwright", "prove", *routine)


def _beside(script: str, name: str) -> float:
    baseline = median(whole_process(script)[0] for _ in range(3))
    return _proved(name)[0] / baseline


def _seconds_to_be_exact(*routine: str) -> float:
    command = [sys.executable, "-m", "cardwright", "prove", "--json", *routine]
    began = time.perf_counter()
    proof = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    return inf if proof["obstacle"] else time.perf_counter() - began


def rows() -> Iterator[Row]:
    script = str(ROOT / "benchmarks" / "gilbreath_alone.py")
    baseline = median(whole_process(script)[0] for _ in range(7))
    yield Row("Gilbreath for one cut, by a single-purpose script", baseline, "s")
    # The machine's pace drifts, so each is timed in turns with the script.
    typical = median(_proved(name)[0] / whole_process(script)[0] for name in BUILT_IN)
    what = f"the median of {len(BUILT_IN)} built-in proofs, against the script"
    yield Row(what, typical, "x as long", most=1)
    for name in ("royal-hummer", "kruskal"):
        ratio = median(_beside(script, name) for _ in range(3))
        yield Row(f"prove {name}, against the script", ratio, "x as long", most=10)
    poker = ["-m", "cardwright", "odds", str(ROOT / "tests/routines/words/poker-hands.trick")]
    ratio = median(whole_process(*poker)[0] / whole_process(script)[0] for _ in range(5))
    yield Row("the table of five-card poker hands, against the script", ratio, "x as long", most=10)
    slowest, name = max((_seconds_to_be_exact(str(file)), file.stem) for file in QUESTIONS)
    yield Row(f"the slowest of {len(QUESTIONS)} questions: {name}", slowest, "s", most=10)
    yield Row("every order of nine cards", _seconds_to_be_exact("-e", NINE_CARDS), "s", most=30)
    cases = [["-e", NINE_CARDS], *([str(each)] for each in (*BUILT_IN, *QUESTIONS))]
    yield Row("the most memory for any proof", max(_proved(*c)[1] for c in cases), "GB", most=1)
