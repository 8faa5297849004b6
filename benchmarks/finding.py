"""`find` on 52 cards, to the full depth with nothing found, against the default limits."""

from collections.abc import Iterator

from measure import Row, whole_process

from cardwright import Pile, limits


def rows() -> Iterator[Row]:
    far = Pile("1..52")
    for bit in f"{3**200:b}":
        far.faro("in" if bit == "1" else "out")
    searches = [
        ("two faros to depth 40", far, "faro in; faro out", 40),
        (
            "four moves to depth 6",
            Pile("1..52").shuffle(1),
            "faro in; faro out; cut any; reverse any",
            6,
        ),
    ]
    for what, target, moves, depth in searches:
        options = ["--start=1..52", f"--target={target}", f"--moves={moves}", f"--depth={depth}"]
        elapsed, peak = whole_process("-m", "cardwright", "find", *options)
        yield Row(f"find, {what}", elapsed / limits.SECONDS, "of the time", most=1)
        yield Row(f"find, {what}", peak * 1e9 / limits.MEMORY_BYTES, "of the memory", most=1)
