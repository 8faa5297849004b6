"""A question far too large to count still stops, with an estimate."""

import json
import subprocess
import sys

import pytest

from cardwright.prove.state.counting import Counting
from cardwright.prove.state.pools import Pool
from cardwright.support.budget import Budget, TooLarge


def test_a_sum_over_thousands_of_shuffled_cards():
    text = "start 10000 cards; shuffle; measure sum(value(c) for c in hand[1..5000])"
    line = [sys.executable, "-m", "cardwright", "odds", "-e", text, "--time-limit", "5", "--json"]
    (table,) = json.loads(subprocess.check_output(line, timeout=60))["measures"]
    assert not table["exact"] and table["rows"]


@pytest.mark.parametrize("seen", [(), (0b011,), (0b011, 0b110, 0b101)])
def test_every_way_of_counting_heeds_the_clock(seen):
    pool, counting = Pool((1, 2, 3), (30, 30, 30), seen), Counting(Budget(-1))
    with pytest.raises(TooLarge):
        counting.for_many(pool, 0b111, 40, 0b001)
    with pytest.raises(TooLarge):
        counting.for_one(pool, 0b111, (0b001, 0b110))
