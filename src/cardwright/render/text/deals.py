"""The steps of a dealing pattern, and of the blindfold trick."""

from collections.abc import Iterable, Iterator, Sequence

from cardwright.cards.card import in_a_line
from cardwright.errors import counted
from cardwright.handling.dealing import DealStep
from cardwright.handling.equal_piles import Blindfold
from cardwright.handling.pile import Pile, as_laid
from cardwright.render.text.screen import Cell, Screen


def deal_lines(steps: Iterable[DealStep], names: Sequence[object]) -> Iterator[str]:
    """The queue after each action, calling each position by its entry in `names`."""
    words = list(map(str, names))
    width = max(map(len, words), default=0)
    order = []
    yield f"{'start':<{width + 6}}   queue: {in_a_line(words) or '(empty)'}"
    for action, position, queue in steps:
        left = in_a_line(words[each] for each in queue) or "(empty)"
        yield f"{action:<5} {words[position]:<{width}}   queue: {left}"
        if action == "show":
            order.append(position)
    yield f"Order of positions, counting from 0: {in_a_line(order)}"


def blindfold_lines(trick: Blindfold, screen: Screen) -> Iterator[str]:
    """Each stage, with the sum that makes it work."""

    def row(name: str, pile: Pile) -> str:
        cells = [screen.card(laid) if laid.up else Cell("**", ("dim",)) for laid in as_laid(pile)]
        return screen.row(f"   {name:<7}", cells or [Cell("(empty)")])

    up, caught = trick.start.faceUp(), trick.taken.faceUp()
    yield f"1. You are handed {counted(len(trick.start), 'card')}, {up} face up (** is face down)."
    yield row("pile", trick.start)
    yield f"\n2. Take as many off the top as are face up: {up}."
    yield row("first", trick.taken)
    yield row("second", trick.rest)
    yield f"   The first pile happens to get {caught} face up."
    yield f"   So the second has {up} - {caught} = {up - caught} face up,"
    yield f"   and the first has {up} - {caught} = {up - caught} face down: the same sum."
    yield "\n3. Flip every card of the first pile. Its face-down cards come up."
    yield row("first", trick.flipped)
    yield row("second", trick.rest)
    yield f"\nFace up: {trick.flipped.faceUp()} and {trick.rest.faceUp()}. The piles match."
