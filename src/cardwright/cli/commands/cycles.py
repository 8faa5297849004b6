"""The `cycles` command."""

import click

from cardwright.cards.card import in_a_line
from cardwright.cli.options import json_option, load_routine, print_json, routine_options
from cardwright.cli.wrapping import wrapped
from cardwright.errors import counted


@click.command("cycles")
@routine_options
@json_option
def command(
    routine: str | None, text: str | None, start: str | None, deck: str | None, as_json: bool
) -> None:
    """Count the repeats of a routine that restore the pile.

    \b
    Example:
      cardwright cycles -e "start standard; faro out"
    """
    found = load_routine(routine, text, start, deck).cycles()
    if as_json:
        print_json(found.as_json())
        return
    if found.period:
        print(f"Period: {found.period}. That many repeats restore the order and the facing.")
    else:
        print("No period: the cards never all come back as they began.")
    if found.order_period and found.order_period != found.period:
        print(f"The order alone comes back after {counted(found.order_period, 'repeat')}.")
    if found.looks:
        print("The routine looks at cards, so what follows is true of the first repeat only.")
    if found.cycles:
        print("Cycles (the card at each position moves to the next; the top is 1):")
    for cycle in found.cycles:
        print(wrapped(f"({in_a_line(cycle)})", "  ", "   "))
    fixed = ", ".join(f"{found.cards[at - 1]} at position {at}" for at in found.fixed)
    print(wrapped(f"Cards that never move: {fixed or 'none'}", "", "  "))
