"""Every routine's proof as a whole process, against a script that proves one trick."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measure import Row, whole_process

ROOT = Path(__file__).parent.parent
FILES = [*ROOT.glob("src/cardwright/tricks/*.trick"), *ROOT.glob("tests/routines/*.trick")]


def _beside(script: str, file: Path) -> float:
    baseline = median(whole_process(script)[0] for _ in range(5))
    return whole_process("-m", "cardwright", "prove", str(file))[0] / baseline


def rows() -> Iterator[Row]:
    script = str(ROOT / "benchmarks" / "gilbreath_alone.py")
    baseline = median(whole_process(script)[0] for _ in range(7))
    yield Row("Gilbreath for one cut, by a single-purpose script", baseline, "s")
    proofs = {file.stem: whole_process("-m", "cardwright", "prove", str(file)) for file in FILES}
    # The machine's pace drifts, so each slow one is timed again, in turns with the script.
    slow = [file for file in FILES if proofs[file.stem][0] > 10 * baseline]
    ratios = {name: elapsed / baseline for name, (elapsed, _) in proofs.items()}
    for file in slow:
        ratios[file.stem] = median(_beside(script, file) for _ in range(3))
    times = sorted((ratio, name) for name, ratio in ratios.items())
    typical = median(ratio for ratio, _ in times)
    yield Row(
        f"the median of {len(times)} proofs, against the script", typical, "x as long", most=3
    )
    for ratio, name in times[-3:]:
        yield Row(f"prove {name}, against the script", ratio, "x as long", most=30)
    yield Row("the most memory for any proof", max(p for _, p in proofs.values()), "GB", most=1)
