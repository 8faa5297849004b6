"""Tell early that a proof cannot finish, and say in the user's terms what made it large."""

from collections import defaultdict
from itertools import islice, pairwise

from cardwright.core.instructions import Instruction, walk
from cardwright.errors import Message, listed, quoted
from cardwright.language.source import Span
from cardwright.language.vocabulary.values import Value
from cardwright.prove.explore.frontier import Frontier
from cardwright.prove.explore.walker import Transition
from cardwright.prove.state.context import Context
from cardwright.prove.state.state import State

Line = tuple[Span, type]

_NOTICED = 3000  # tables; fewer say little of what is to come
_LOOKED_AT = 3000


class Growth:
    """Watches each line that comes round again, as a loop or a summary is gone through."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._rounds: dict[Line, list[tuple[int, float]]] = defaultdict(list)
        copies: dict[Line, list[Instruction]] = defaultdict(list)
        for instruction in walk(context.core.block):
            copies[_line(instruction)].append(instruction)
        # For a line that was unrolled: how much of it is still to come, against how much has been.
        self._ahead = {
            s: len(each) / n - 1 for each in copies.values() for n, s in enumerate(each, 1)
        }

    def is_hopeless(self, step: Transition, frontier: Frontier) -> bool:
        """Tables that grew fourfold in far fewer rounds than are left will do so again."""
        budget = self._context.budget
        rounds, size = self._rounds[_line(step.instruction)], len(frontier)
        if step.unbounded or not (step.counts or self._ahead[step.instruction]):
            return False
        if step.counts and rounds and size < rounds[-1][0]:
            rounds.clear()
        rounds.append((size, budget.spent()))
        if size < _NOTICED or len(rounds) < 4:
            return False
        left = len(rounds) * self._ahead[step.instruction]
        if step.counts:
            left = min(len(state.registers.stack[0]) for state in frontier.states)
        since = next((n for n, (then, _) in enumerate(rounds[::-1]) if then * 4 <= size), None)
        steady = sum(a < b for (a, _), (b, _) in pairwise(rounds)) >= 3
        if since is None or not steady or since * 4 > left:
            return False
        return (rounds[-1][1] - rounds[-1 - since][1]) / since * 3 * left > budget.left()


def _line(instruction: Instruction) -> Line:
    """One line may become tests and what follows them, which few tables reach."""
    return instruction.origin.span, type(instruction)


def advice(frontier: Frontier, context: Context, going_on: bool) -> str:
    """What the tables of a large frontier differ in, and what might make them fewer.

    With `going_on`, they are from different rounds of a loop that keeps reaching new ones.
    """
    states = [
        s
        for s in islice(frontier.states, 0, None, 1 + len(frontier) // _LOOKED_AT)
        if isinstance(s, State)
    ]
    core, causes, helps = context.core, [], []
    held: dict[int, set[Value]] = defaultdict(set)
    for state in states:
        for slot, value in zip(state.registers.slots, state.registers.values, strict=True):
            held[slot].add(value)
    varied = [slot for slot, values in held.items() if len(values) > 2]
    called = {core.names[slot] for slot in varied if slot < len(core.names)}
    named = sorted(filter(None, called))
    if named:
        causes.append(f"the value of {listed(map(quoted, named[:4]))}")
    elif called:
        causes.append("what has been worked out so far")
    if going_on and named:
        helps += ["stop the loop after so many rounds"]
    if len({state.pools for state in states}) > 2:
        causes.append("which cards have been seen of a shuffled pile")
        helps += ["read fewer of the shuffled cards, or less of each, such as only its colour"]
    if any(state.tosses for state in states):
        causes.append("how the cards fell in a riffle or a free flip")
        helps += ["riffle fewer times, or read fewer cards afterwards"]
    mixed = [
        name
        for n, name in enumerate(core.piles)
        if len({s.piles[n] for s in states}) > len(states) // 4 > 1
    ]
    if mixed:
        causes.append(f"the order of the cards in {listed(map(quoted, mixed[:4]))}")
        helps += ["claim something of fewer places, or fix a free choice"]
    helps = helps if going_on and named else [*helps[:2], "try fewer cards"]
    last = Message("more-time", "allow more time")
    differ = f"Its runs differ in {listed(causes)}. " if causes else ""
    if going_on and causes:
        differ = f"Round after round, a loop goes on changing {listed(causes)}. "
    template = (
        "{differ}It might help to {last}. A smaller question may be exact, but its answer is "
        "not the same: {helps}."
    )
    return Message("advice", template, differ=differ, helps="; or ".join(helps), last=last)
