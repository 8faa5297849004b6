"""The `arrange` command."""

import shlex
import sys
from typing import Any

import click

from cardwright import limits
from cardwright.cards.card import Card, in_a_line, pasteable
from cardwright.cards.order import ascending, word_for
from cardwright.cli.deals import (
    cards_to_deal,
    compact,
    pattern_option,
    print_deal,
    steps_option,
    traced,
    words_option,
)
from cardwright.cli.options import (
    CardsCommand,
    both_from_standard_input,
    cards_options,
    choose_option,
    complete_routine,
    json_option,
    load_routine,
    text_option,
)
from cardwright.errors import AmbiguousError, UnreadableError, printable
from cardwright.handling.dealing import arrange, one_each, size_of, spells, words_following
from cardwright.support.arguments import seconds
from cardwright.support.budget import Budget


@click.command("arrange", cls=CardsCommand)
@cards_options
@pattern_option
@words_option
@click.option(
    "--routine",
    metavar="ROUTINE",
    shell_complete=complete_routine,
    help="Stack for a routine instead of a pattern.",
)
@text_option
@choose_option
@click.option("--time-limit", type=float, metavar="S", help="For a routine; 30 unless given.")
@click.option("--as-given", is_flag=True, help="Show the cards in the order typed, not ascending.")
@steps_option
@json_option
def command(
    cards: tuple[str, ...],
    file: str | None,
    deck: str | None,
    pattern: str | None,
    words: str | None,
    routine: str | None,
    text: str | None,
    choose: tuple[str, ...],
    time_limit: float | None,
    as_given: bool,
    steps: bool,
    as_json: bool,
) -> int:
    """Stack the cards so that a deal shows them in order.

    Prints the stack, top card first.

    \b
    Examples:
      cardwright arrange 17 13 11 2 3 5 7
      cardwright arrange AS..KS --pattern spell
      cardwright arrange 1..8 -e "faro out; cut 3"
    """
    if routine == file == "-":
        raise both_from_standard_input("the cards", "the routine")
    given = cards_to_deal(cards, file, deck, spells(pattern) and words is None)
    if routine is not None or text is not None:
        from cardwright.cli.arrange_routine import arrange_for_routine

        if pattern is not None or words is not None:
            template = "a routine does its own dealing, so it takes no pattern or words"
            raise AmbiguousError("routine-and-words", template)
        budget = Budget(seconds(limits.SECONDS if time_limit is None else time_limit))
        return arrange_for_routine(
            lambda: load_routine(routine, text, [], deck, budget),
            given if as_given else ascending(given),
            choose,
            budget,
            steps,
            as_json,
        )
    if choose or time_limit is not None:
        raise UnreadableError("needs-a-routine", "--choose and --time-limit go with --routine")
    if words is not None and not as_given and (pattern is None or spells(pattern)):
        _refuse_words_that_sorting_parts(given, words)
    trace = traced(given, pattern, words, as_given) if steps else None
    start = arrange(compact(given), pattern, as_given=as_given, words=words)
    print_deal("start", start, {"unique": True}, trace, range(len(start)), as_json)
    if as_given and words is None and spells(pattern) and 0 < len(given) <= 1000:
        spelt = shlex.quote(",".join(word_for(card).lower() for card in given))
        print(f"To deal this stack, add --words {printable(spelt)}", file=sys.stderr)
    return 0


def _refuse_words_that_sorting_parts(given: Any, text: str) -> None:
    """The words could go with the cards as typed, or in the order shown."""
    words = one_each(text, size_of(given))
    wanted = ascending(given)
    moved = words_following(given, words, wanted)
    if moved == words:
        return
    first = next(n for n, card in enumerate(given) if wanted[n] != card)
    advice = "add --as-given to show the cards as typed, or list them ascending with words to match"
    if len(given) <= 1000:
        cards = in_a_line(pasteable(Card(card), True) for card in wanted)
        advice += ": " + printable(shlex.join([cards, "--words", ",".join(moved)]))
    raise AmbiguousError(
        "words-parted-from-cards",
        "{word:quoted} could bring up {typed:quoted}, as typed, or {ascending:quoted}, "
        "in ascending order",
        hint=advice,
        word=words[first],
        typed=given[first],
        ascending=wanted[first],
    )
