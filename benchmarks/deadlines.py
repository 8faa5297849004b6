"""How long a command takes to end under `--time-limit 3`, on each path that might outlast it."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import Row, whole_process

LIMIT = 3
EVERY_PLACE = "claim sum(i * value(hand[i]) * value(hand[-i]) for i in 1..52)"
ROUTINES = {
    "a routine of 1 MB": "start standard\n" + "cut 1\n" * 170_000 + "claim red(hand[1])",
    "one line of 1 MB": "start standard\nclaim 0 < " + "1 + " * 250_000 + "1",
    "10,000 claims": "start standard\nshuffle\n" + "claim value(hand[1]) > 0; cut any\n" * 10_000,
    "three riffles, all read": f"start standard\nrepeat 3: riffle\n{EVERY_PLACE} != 1500",
    "three riffles, all different": "start 52 cards\nrepeat 3: riffle\n"
    "claim distinct(value(hand[i]) + 60 * (i % 2) for i in 1..52)",
    "long random runs": f"start standard\nshuffle\nrepeat 600000: cut any\n{EVERY_PLACE} != 1500",
    "a long counterexample": "start standard\nrepeat 900000: faro out\nclaim red(hand[1])",
    "a long sampled failure": f"start standard\nrepeat 5000: riffle\n{EVERY_PLACE} % 2 == 0",
    "a shuffle of 10,000 cards": "start 10000 cards\nshuffle\n"
    "claim all(value(hand[i]) != i for i in 1..10000)",
}
IDEAS = {
    "three kinds of move": "start standard\ndecide 0..40 moves: faro in; cut 1; monge\n"
    "claim hand[1..3] == [7C, QS, 2D] and hand[-2..-1] == [9H, 4S]",
    "a stack of 1,000 cards": "start 1000 cards\ndecide order\ncut any\n"
    "claim sum(value(c) for c in hand[1..4]) == 2002",
    "a crib of 20,000 rows": "start AS\nchoose n from 1..20000\n"
    "decide k from 1..20000 knowing n\nclaim k == n",
}


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "long.trick")
        limit = ("--time-limit", str(LIMIT))
        for name, text in ROUTINES.items():
            file.write_text(text)
            taken, _ = whole_process("-m", "cardwright", "prove", str(file), *limit)
            yield Row(f"prove {name}", taken / LIMIT, "x the limit", most=5 / LIMIT)
        for name, text in IDEAS.items():
            taken, _ = whole_process("-m", "cardwright", "design", "-e", text, *limit)
            yield Row(f"design {name}", taken / LIMIT, "x the limit", most=5 / LIMIT)
        file.write_text(ROUTINES["a routine of 1 MB"])
        taken, _ = whole_process(
            "-m", "cardwright", "arrange", "standard", "--routine", str(file), *limit
        )
        yield Row("arrange for a routine of 1 MB", taken / LIMIT, "x the limit", most=5 / LIMIT)
