"""Checks on what a Python caller passes in."""

import operator
import sys
from collections.abc import Mapping
from numbers import Real
from typing import Any, SupportsIndex

from cardwright import limits
from cardwright.errors import WrongTypeError


def whole(number: object, what: str) -> int:
    """The argument as an int. A truth or a float is a slip, not a number of cards."""
    if type(number) is int and number.bit_length() < 64:  # the checks below are slow
        return number
    if isinstance(number, bool) or not isinstance(number, SupportsIndex):
        raise WrongTypeError(
            "not-a-whole-number",
            "{what} must be a whole number, not {given:quoted}",
            what=what,
            given=repr(number),
        )
    try:
        value = operator.index(number)
    except TypeError:  # a NumPy array offers __index__ and then refuses
        raise WrongTypeError(
            "not-one-number", "{what} must be one whole number", what=what
        ) from None
    limits.check(value.bit_length() * 3 // 10, limits.DIGITS, f"digits in {what}")
    return value


def seed_number(seed: object) -> int:
    """The argument as a seed. A NumPy generator gives a new one each time."""
    numpy = sys.modules.get("numpy.random")
    if numpy and isinstance(seed, numpy.Generator | numpy.RandomState):
        return int.from_bytes(seed.bytes(32))
    number = whole(seed, "a seed")
    if number < 0:  # Python's `random` would drop the sign, and two seeds would give one shuffle
        raise WrongTypeError(
            "negative-seed", "a seed is a whole number from 0, not {seed}", seed=number
        )
    return number


def seconds(limit: object) -> float:
    """The argument as a time limit."""
    number = in_plain_python(limit)
    is_a_number = isinstance(number, Real) and not isinstance(number, bool)
    if not is_a_number or not number > 0:
        raise WrongTypeError(
            "bad-time-limit",
            "a time limit is some seconds above 0, not {given:quoted}",
            given=repr(limit),
        )
    return float(min(number, 10**9))


def in_plain_python(value: Any) -> Any:
    """The same data, with NumPy's numbers as Python's, and arrays and ranges as lists."""
    if isinstance(value, range):
        limits.check(len(value[: limits.LIST_ITEMS + 1]), limits.LIST_ITEMS, "items in a range")
        return list(value)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: in_plain_python(each) for key, each in value.items()}
    if isinstance(value, list):
        return [in_plain_python(each) for each in value]
    if isinstance(value, tuple):
        return tuple(in_plain_python(each) for each in value)
    return value
