"""The passes in their order, each with the name that switches it off."""

from collections.abc import Callable

from cardwright.core.builder import Builder
from cardwright.core.passes.blur import blur
from cardwright.core.passes.clamp import clamp
from cardwright.core.passes.compilation import Compilation, Settings
from cardwright.core.passes.cull import cull
from cardwright.core.passes.fold import fold
from cardwright.core.passes.lump import lump
from cardwright.core.passes.match import match
from cardwright.core.passes.multiset import multiset
from cardwright.core.passes.narrow import narrow
from cardwright.core.passes.pairs import pairs
from cardwright.core.passes.reassociate import reassociate
from cardwright.core.passes.renew import renew
from cardwright.core.passes.schedule.schedule import schedule
from cardwright.core.passes.showdown import showdown
from cardwright.core.passes.tabulate import tabulate
from cardwright.core.passes.unmix import unmix
from cardwright.core.passes.unroll.unroll import unroll
from cardwright.support.budget import Budget

Pass = Callable[[Compilation], None]

# Those between `unroll` and `schedule` see symbols for cards. Those after see places.
PASSES: dict[str, Pass] = {
    "unroll": unroll,
    "showdown": showdown,
    "tabulate": tabulate,
    "multiset": multiset,
    "pairs": pairs,
    "reassociate": reassociate,
    "match": match,
    "fold": fold,
    "narrow": narrow,
    "clamp": clamp,
    "schedule": schedule,
    "cull": cull,
    "unmix": unmix,
    "lump": lump,
    "blur": blur,
    "renew": renew,
}
# These are done as `unroll` goes along, since each lets it go further.
WITHIN_UNROLL = ("convert", "factor", "summarise", "split", "pivot", "carry", "tally")
NAMES = (*PASSES, *WITHIN_UNROLL)


def optimise(
    builder: Builder, settings: Settings, budget: Budget, summing: Pass | None = None
) -> None:
    """Change the builder's routine into one that is quicker to prove.

    `summing` puts its measure another way, once the terms are in their last form.
    """
    compilation = Compilation(builder, settings, budget)
    for run in chosen_passes(settings).values():
        if summing and run in (clamp, schedule):
            summing(compilation)
            summing = None
        run(compilation)


def chosen_passes(settings: Settings) -> dict[str, Pass]:
    """`schedule` always runs. Switched off, it only turns symbols back into places."""
    return {name: run for name, run in PASSES.items() if settings.on(name) or run is schedule}
