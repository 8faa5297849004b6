"""The `blindfold` command."""

import click

from cardwright.cli.options import (
    CardsCommand,
    cards_options,
    given_pile,
    json_option,
    print_json,
    seed_option,
)
from cardwright.handling.equal_piles import blindfold
from cardwright.handling.pile import as_laid
from cardwright.render.text.deals import blindfold_lines
from cardwright.render.text.screen import Screen


@click.command("blindfold", cls=CardsCommand)
@cards_options
@seed_option
@json_option
def command(
    cards: tuple[str, ...], file: str | None, deck: str | None, seed: int | None, as_json: bool
) -> None:
    """Split a pile, unseen, into two with as many face up.

    A lower-case suit letter, or ~ before a card, means face down. With no CARDS the pile is
    random.

    \b
    Example:
      cardwright blindfold AH 3s KC 4h 3d 10H
    """
    if cards or file is not None:
        trick = blindfold(given_pile(cards, file, deck))
    else:
        trick = blindfold(seed=seed, deck=deck)
    if as_json:
        piles = (trick.flipped, trick.rest)
        print_json(
            {
                "piles": [list(map(str, as_laid(pile))) for pile in piles],
                "face_up": [pile.faceUp() for pile in piles],
                "start": list(map(str, as_laid(trick.start))),
            }
        )
    else:
        print(*blindfold_lines(trick, Screen.of_stdout()), sep="\n")
