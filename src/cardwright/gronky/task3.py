"""The five-option menu: display, sort and search a hand. plan3.txt has the design."""

import sys
import time
from collections.abc import Iterable, Sequence

from cardwright.cards.card import Card
from cardwright.cards.deck import Deck, deck_named
from cardwright.errors import ImpossibleError, counted, quoted
from cardwright.handling.sorting import binary_search, insertion_sort, selection_sort
from cardwright.pile import Pile


def main(size: int | None = None, seed: int | None = None, deck: str = "gronky") -> None:
    """Deal a hand and offer the menu until the user quits, or their input ends."""
    pack = deck_named(deck)
    most = len(pack.cards)
    if size is not None and not 1 <= size <= most:
        raise ImpossibleError(f"a hand holds from 1 to {most} {pack.name} cards, not {size}")
    try:
        size = size or _ask("How many cards in your hand", most)
        hand = list(Pile.full(pack.name).shuffle(seed).take(size))
        print(f"You hold {counted(size, 'card')}.")
        _menu(hand, pack)
    except (EOFError, KeyboardInterrupt):
        print()
    print("Goodbye.")


def displayHand(hand: Iterable[object]) -> None:
    """Give each card a line."""
    for card in hand:
        print(card)


def thinking() -> None:
    """Print five dots, slowly if somebody is watching."""
    for _ in range(5):
        print(".", end="", flush=True)
        if sys.stdout.isatty():
            time.sleep(0.15)
    print()


def _menu(hand: list[Card], deck: Deck) -> None:
    options = [
        "Display hand",
        f"Sort by {deck.rank_word}",
        f"Sort by {deck.suit_word}",
        "Search for card",
        "Quit",
    ]
    while (choice := _choose("Menu", options)) != 5:
        if choice == 1:
            displayHand(hand)
        elif choice == 2:
            _sort_by_title(hand, deck)
        elif choice == 3:
            _sort_by_gang(hand, deck)
        else:
            _search(hand, deck)


def _sort_by_title(hand: list[Card], deck: Deck) -> None:
    print(f"Selection sort by {deck.rank_word}", end="")
    thinking()
    hand[:] = selection_sort(hand, deck.by_rank)


def _sort_by_gang(hand: list[Card], deck: Deck) -> None:
    print(f"Insertion sort by {deck.suit_word}", end="")
    thinking()
    hand[:] = insertion_sort(hand, deck.by_suit)


def _search(hand: list[Card], deck: Deck) -> None:
    title = _choose(f"Which {deck.rank_word}?", deck.ranks)
    gang = _choose(f"Which {deck.suit_word}?", deck.suits)
    wanted = deck.card(title - 1, gang - 1)
    _sort_by_gang(hand, deck)
    found = binary_search(hand, wanted, deck.by_suit) is not None
    print(f"{wanted.name} is {'' if found else 'not '}in your hand.")


def _choose(heading: str, options: Sequence[str]) -> int:
    print(f"\n{heading}")
    for number, option in enumerate(options, 1):
        print(f"{number:>3}) {option}")
    return _ask("Your choice", len(options))


def _ask(question: str, most: int) -> int:
    while True:
        try:
            answer = input(f"{question} (1-{most}): ").strip()
        except UnicodeDecodeError:
            answer = "?"
        if not sys.stdin.isatty():
            print()  # nobody pressed Enter, so end the prompt's line
        if answer.isdecimal() and len(answer) < 10 and 1 <= int(answer) <= most:
            return int(answer)
        wrong = f"{quoted(answer)} is not a choice. " if answer else ""
        print(f"{wrong}Type a number from 1 to {most}.")


if __name__ == "__main__":
    from cardwright.streams import quiet_on_a_closed_pipe

    with quiet_on_a_closed_pipe():
        main()
