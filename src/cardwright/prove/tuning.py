"""When the prover uses each of its methods."""

from dataclasses import dataclass

from cardwright.core.passes.compilation import Settings

# Like a pass, each of these can be switched off by its name, and counts how often it fires.
REDUCTIONS = ("fusing", "blind", "bags", "symmetry", "covering", "counting", "sharing")


@dataclass(frozen=True)
class Tuning(Settings):
    """No value here may change an answer; the tests vary them all."""

    few: int = 1024  # outcomes of a riffle or flip that are simply listed
    listable: int = 2**20  # the same, when later choices would multiply the diagrams
    deepest_pools: int = 3  # in a loop without bound, where pools would nest for ever
    most_states: int = 3_000_000
    diagrams_in_python: bool = False  # even where OxiDD is installed
    self_checks: bool = False  # after every step: slow, and for the tests
    check_runs: int = 40  # random ones with real cards, held against every answer
    least_shared: int = 200  # tables, before any share what a step does to their cards
    least_covered: int = 500  # tables in a blind loop without bound, before some stand for all
