"""The five-option menu: display, sort and search a hand. plan3.txt has the design."""

import sys
import time
from collections.abc import Iterable, Sequence

from cardwright import limits
from cardwright.cards.deck import AnyDeck, Deck, layout
from cardwright.errors import ImpossibleError, counted, quoted
from cardwright.hands import search, sort
from cardwright.pile import Pile


def main(size: int | None = None, seed: int | None = None, deck: AnyDeck = "gronky") -> None:
    """Deal a hand and offer the menu until the user quits, or their input ends."""
    pack = Deck.load(deck)
    most = min(len(pack.cards), limits.CARDS_IN_A_SLOW_SORT)
    if size is not None and not 1 <= size <= most:
        raise ImpossibleError(f"a hand holds from 1 to {most} {pack.name} cards, not {size}")
    try:
        size = size or _ask("How many cards in your hand", most)
        hand = Pile.full(pack).shuffle(seed).take(size)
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


def _menu(hand: Pile, deck: Deck) -> None:
    design = layout(deck).design
    options = [
        "Display hand",
        f"Sort by {design.rank_word}",
        f"Sort by {design.suit_word}",
        "Search for card",
        "Quit",
    ]
    while (choice := _choose("Menu", options)) != 5:
        if choice == 1:
            displayHand(hand)
        elif choice == 2:
            hand = _sort_by_title(hand, deck)
        elif choice == 3:
            hand = _sort_by_gang(hand, deck)
        else:
            hand = _search(hand, deck)


def _sort_by_title(hand: Pile, deck: Deck) -> Pile:
    print(f"Selection sort by {layout(deck).design.rank_word}", end="")
    thinking()
    return sort(hand, by="rank", algorithm="selection").cards


def _sort_by_gang(hand: Pile, deck: Deck) -> Pile:
    print(f"Insertion sort by {layout(deck).design.suit_word}", end="")
    thinking()
    return sort(hand, by="suit", algorithm="insertion").cards


def _search(hand: Pile, deck: Deck) -> Pile:
    cards = layout(deck)
    design = cards.design
    title = _choose(f"Which {design.rank_word}?", [*design.ranks, *(c.name for c in cards.extras)])
    if title > len(design.ranks):
        wanted = cards.extras[title - len(design.ranks) - 1]
    else:
        wanted = cards.card(title - 1, _choose(f"Which {design.suit_word}?", design.suits) - 1)
    hand = _sort_by_gang(hand, deck)
    found = search(wanted, hand, by="suit").found
    print(f"{wanted.name} is {'' if found else 'not '}in your hand.")
    return hand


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
