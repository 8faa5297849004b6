"""Sources of chance, from the seeds that callers give."""

import os
from functools import partial
from random import Random
from typing import TYPE_CHECKING, TypeAlias

from cardwright.support.arguments import seed_number

if TYPE_CHECKING:
    from numpy.random import Generator

Seed: TypeAlias = "int | Random | Generator | None"

_UNSEEDED = Random()
random_key = partial(next, iter(_UNSEEDED.random, None))
if hasattr(os, "register_at_fork"):  # or each child would deal the same hands
    os.register_at_fork(after_in_child=_UNSEEDED.seed)


def seeded(seed: Seed) -> Random:
    """A source of chance that, given a seed, is the same in every process."""
    if isinstance(seed, Random):
        return seed
    return Random(None if seed is None else seed_number(seed))


def seed_to_record(seed: Seed) -> int:
    """The number itself, or else one from that source of chance, small enough for any JSON."""
    return seed_number(seed) if hasattr(seed, "__index__") else seeded(seed).randrange(2**53)


def chance_from(seed: Seed) -> Random:
    """Making a source of chance takes longer than a shuffle, so one serves for all."""
    return _UNSEEDED if seed is None else seeded(seed)
