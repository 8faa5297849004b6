"""The `hand` command."""

import click

from cardwright.cli.options import seed_option
from cardwright.support.streams import settled


@click.command("hand")
@click.option("--size", type=int, metavar="N", help="Cards in the hand. Asked for if not given.")
@click.option(
    "--deck", default="gronky", metavar="NAME|FILE", help="The deck; gronky unless named."
)
@seed_option
def command(size: int | None, deck: str, seed: int | None) -> None:
    """Deal a hand, then display, sort and search it from a menu.

    \b
    Example:
      cardwright hand --size 7 --seed 1
    """
    from cardwright.gronky.task3 import main

    settled(0)
    main(size, seed, deck)
