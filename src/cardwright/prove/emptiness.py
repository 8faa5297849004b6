"""Find an `all`, `some` or `distinct` whose list is empty in every run, and so says nothing.

Random runs clear most. For each of the rest, the prover is asked whether any run reaches its body.
"""

from collections.abc import Collection, Hashable, Iterator
from random import Random

from cardwright.core import operators as op
from cardwright.core.effects import evaluated
from cardwright.core.instructions import roots
from cardwright.errors import Message, quoted
from cardwright.language import tree
from cardwright.language.source import Mistake
from cardwright.perform.performer import Performer
from cardwright.perform.script import Script
from cardwright.prove.explore.explorer import Faulty
from cardwright.prove.explore.loops import LoopExplorer
from cardwright.prove.sampling import Sample
from cardwright.prove.state.context import Context
from cardwright.prove.tuning import Tuning
from cardwright.support.budget import Budget

EMPTY = "always-empty"  # the mistake's code
_MORE_RUNS, _MORE_SECONDS = 1000, 0.25


def probes_of(script: Script) -> set[Hashable]:
    """For random runs to reach."""
    return {(each, part) for each in _summaries(script) for part in ("list", "body")}


def always_empty(
    script: Script, probed: Collection[Hashable], budget: Budget, tuning: Tuning
) -> Iterator[Mistake]:
    """`probed` is what random runs reached."""
    if any((each, "body") not in probed for each in _summaries(script)):
        # More random runs cost far less than a proof for each.
        performer = Performer(script.program, script.keeping._replace(probes=probes_of(script)))
        sample = Sample(performer, None, Random(1), lenient=True)
        sample.grow(_MORE_RUNS, budget.aside(_MORE_SECONDS))
        probed = {*probed, *sample.probed}

    def is_reached(probe: Hashable) -> bool:
        if probe in probed:
            return True
        keeping = script.keeping._replace(probes=[probe])
        context = Context(script.program, keeping, None, budget, tuning)
        if not any(term.op is op.PROBE for term in evaluated(roots(context.core.block))):
            return False  # the passes have seen that no run gets there
        explorer = LoopExplorer(context)
        explorer.most_solved = 0
        try:
            explorer.explore()
        except Faulty:  # a proof's machine stops at the first probe
            return True
        return False

    for each in _summaries(script):
        if not is_reached((each, "body")) and is_reached((each, "list")):
            template = "this {name:quoted} is over an empty list in every run"
            items = quoted(script.program.source.text(each.items.span))
            hint = f"it would say nothing, so look at {items}"
            if each.filtered:
                hint += " and its filter"
            yield Mistake.at(each.span, Message(EMPTY, template, name=each.name), hint)


def _summaries(script: Script) -> list[tree.Each]:
    found = []
    for statement in tree.statements(script.program.block):
        if not isinstance(statement, tree.Measure) or statement is script.keeping.measure:
            for node in tree.within(statement.expressions()):
                if isinstance(node, tree.Each) and node.name in tree.VACUOUS:
                    found.append(node)
    return found
