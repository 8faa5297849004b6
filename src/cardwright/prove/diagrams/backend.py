"""What the prover asks of a library of binary decision diagrams."""

from collections.abc import Mapping
from typing import Protocol, Self

from cardwright.support.budget import Budget

VARIABLES = 1000


class Condition(Protocol):
    """A truth that depends on the variables. Equal conditions are equal and hash alike."""

    def __and__(self, other: Self) -> Self: ...
    def __or__(self, other: Self) -> Self: ...
    def __invert__(self) -> Self: ...
    def ite(self, then: Self, otherwise: Self, /) -> Self: ...
    def satisfiable(self) -> bool: ...
    def node_level(self) -> int | None: ...  # of its first variable; level 0 is the root
    def cofactors(self) -> tuple[Self, Self] | None: ...  # if that is true, and if it is false


class Backend(Protocol):
    """Raises MemoryError or TooLarge when it is full."""

    always: Condition

    def __init__(self, budget: Budget) -> None: ...
    def variable(self, level: int) -> Condition: ...
    def count(self, condition: Condition) -> int: ...  # of the settings of all VARIABLES
    def substituted(self, condition: Condition, levels: Mapping[int, Condition]) -> Condition: ...
