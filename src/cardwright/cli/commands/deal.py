"""The `deal` command."""

import click

from cardwright.cli.deals import (
    cards_to_deal,
    compact,
    pattern_option,
    print_deal,
    steps_option,
    traced,
    words_option,
)
from cardwright.cli.options import CardsCommand, cards_options, json_option
from cardwright.handling.dealing import deal, deal_at, spells


@click.command("deal", cls=CardsCommand)
@cards_options
@pattern_option
@words_option
@click.option("--at", type=int, metavar="K", help="Only the K-th card shown; -1 is the last.")
@steps_option
@json_option
def command(
    cards: tuple[str, ...],
    file: str | None,
    deck: str | None,
    pattern: str | None,
    words: str | None,
    at: int | None,
    steps: bool,
    as_json: bool,
) -> None:
    """Deal the cards, and print the order they are shown in.

    \b
    Examples:
      cardwright deal 1 5 2 7 3 6 4 8
      cardwright deal 1..41 --pattern UUD --at -1
    """
    start = cards_to_deal(cards, file, deck, spells(pattern) and words is None)
    trace = traced(start, pattern, words, as_given=False) if steps else None
    if at is None:
        shown = deal(compact(start), pattern, words=words)
    else:
        shown = [deal_at(start, at, pattern, words=words)]
    print_deal("shown", shown, {}, trace, start, as_json)
