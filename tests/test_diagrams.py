"""The two back ends for diagrams, and proving with nothing but the standard library."""

import json
import operator
import subprocess
import sys
import threading
import tomllib
from itertools import product
from pathlib import Path
from random import Random

import pytest
from packaging.requirements import Requirement

from cardwright import Routine, tricks
from cardwright.prove.diagrams.conditions import Diagrams
from cardwright.support.budget import Budget

SIZE = 6
SETTINGS = list(product([False, True], repeat=SIZE))


def formula(random, diagrams, depth):
    """A condition, and the settings that meet it."""
    if not depth:
        number = random.randrange(SIZE)
        return diagrams.variable(number), {s for s in SETTINGS if s[number]}
    (a, one), (b, other), (c, third) = (formula(random, diagrams, depth - 1) for _ in range(3))
    join = random.choice([operator.and_, operator.or_])
    return random.choice(
        [
            (join(a, b), join(one, other)),
            (~a, {*SETTINGS} - one),
            (a.ite(b, c), one & other | third - one),
        ]
    )


@pytest.mark.parametrize("seed", range(40))
def test_both_back_ends_agree_with_each_other_and_with_truth_tables(seed):
    examples = []
    for in_python in (False, True):
        diagrams = Diagrams(Budget(2), in_python)
        condition, met = formula(Random(seed), diagrams, 4)
        assert diagrams.share(condition) * len(SETTINGS) == len(met)
        assert condition.satisfiable() == bool(met)
        assert {s for s in SETTINGS if diagrams.holds(condition, list(s))} == met
        swapped = {(not s[1], not s[0], *s[2:]) for s in met}
        assert diagrams.treats_alike(condition, [(0, False), (1, True)]) == (swapped == met)
        examples.append(met and tuple(diagrams.example(condition)[:SIZE]))
        assert not met or examples[-1] in met
    assert examples[0] == examples[1]


def test_an_installed_package_uses_oxidd():
    assert "oxidd" in type(Diagrams(Budget(2), False).always).__module__


@pytest.mark.parametrize(
    ("system", "machine", "python", "has_a_wheel"),
    [
        *(("linux", machine, "CPython", True) for machine in ("x86_64", "aarch64", "armv7l")),
        *(("linux", machine, "CPython", False) for machine in ("armv6l", "s390x", "riscv64")),
        ("darwin", "arm64", "CPython", True),
        ("win32", "AMD64", "CPython", True),
        ("win32", "x86", "CPython", False),
        ("freebsd14", "amd64", "CPython", False),
        ("linux", "x86_64", "GraalVM", False),
    ],
)
def test_oxidd_is_required_only_where_it_has_a_wheel(system, machine, python, has_a_wheel):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    (oxidd,) = (Requirement(r) for r in project["project"]["dependencies"] if "oxidd" in r)
    there = {"sys_platform": system, "platform_machine": machine}
    assert oxidd.marker.evaluate(there | {"platform_python_implementation": python}) == has_a_wheel


IN_THREADS = """
from concurrent.futures import ThreadPoolExecutor
from cardwright import Routine
proofs = ThreadPoolExecutor(8).map(lambda _: Routine.load("gilbreath").prove(), range(8))
print(*{proof.verdict for proof in proofs})
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory that is enforced")
@pytest.mark.parametrize(
    ("cap", "arguments", "said"),
    [
        ("-v 250000", ["-m", "cardwright", "prove", "gilbreath"], "Proved"),
        ("-d 100000", ["-m", "cardwright", "prove", "gilbreath"], "Proved"),
        ("-v 3800000", ["-c", IN_THREADS], "proved\n"),
    ],
    ids=["address space", "data", "threads"],
)
def test_a_proof_under_a_cap_on_memory(cap, arguments, said):
    line = ["sh", "-c", f'ulimit {cap}; exec "$@"', "sh", sys.executable, *arguments]
    assert subprocess.check_output(line, text=True, timeout=120).startswith(said)


def test_a_proof_where_no_thread_can_start(cardwright, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert "oxidd" not in type(Diagrams(Budget(2), False).always).__module__
    assert cardwright("prove gilbreath").status == 0


ALONE = """
import json, sys
sys.path.insert(0, sys.argv[1])
from cardwright import Routine, tricks
proofs = {name: Routine.load(name).prove(time_limit=120) for name in sys.argv[2:]}
assert Routine.load("gilbreath").perform().holds
assert not {"oxidd", "psutil", "numpy"} & sys.modules.keys()
print(json.dumps({name: proof.as_json() for name, proof in proofs.items()}))
"""


@pytest.mark.long
def test_the_built_ins_give_the_same_answers_with_only_the_standard_library():
    names = [name for name in tricks.names() if name != "kruskal"]  # that one is an estimate
    source = tricks.__path__[0] + "/../.."
    alone = json.loads(subprocess.check_output([sys.executable, "-S", "-c", ALONE, source, *names]))
    for name in names:
        assert alone[name] == Routine.load(name).prove(time_limit=120).as_json(), name
