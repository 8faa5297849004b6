"""Turn one order into another by dealing into piles and gathering them.

Cut the target into stretches whose cards already come in the right order in the hand. Each pass
sorts by one digit of the stretch's number, so p passes with K piles handle K^p stretches. Dealing
also reverses the cards, so for an odd p the stretches are counted from the bottom of the hand.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from string import ascii_lowercase
from typing import Any

from cardwright.cards.card import Card, face_of, in_a_line
from cardwright.cards.deck import AnyDeck, deck_named, home_deck
from cardwright.core.desugar import Keeping
from cardwright.design.orders.pairs import start_and_target
from cardwright.errors import ImpossibleError
from cardwright.handling import moves
from cardwright.handling.pile import Cards
from cardwright.language.checking.starts import start_statement
from cardwright.language.program import parse
from cardwright.language.using import with_deck
from cardwright.perform.choosers.chooser import Plainest
from cardwright.perform.performer import Performer
from cardwright.support.arguments import whole

_TRIES = 300_000  # ways to tell duplicates apart
_CARDS_WITH_NAMES = 600


@dataclass(frozen=True)
class Restacking:
    """`routine` is the instructions, in which each pass deals every card.

    `fewest` says that no fewer such passes will do. It is False if duplicates left that in doubt.
    """

    passes: int
    fewest: bool
    routine: str = field(repr=False)

    def as_json(self) -> dict[str, Any]:
        """What `restack --json` prints."""
        return {"passes": self.passes, "fewest": self.fewest, "routine": self.routine}


def restack(
    cards: Cards, target: Cards, *, piles: int = 4, deck: AnyDeck | None = None
) -> Restacking:
    """The fewest passes to the target order, where a pass deals every card and gathers them."""
    piles = whole(piles, "the number of piles")
    if not 2 <= piles <= len(ascii_lowercase):
        raise ImpossibleError(
            "restack-piles", "restacking takes from 2 to 26 piles, not {piles}", piles=piles
        )
    hand, goal = start_and_target(cards, target, deck)
    start, wanted, fewest = list(hand), list(goal), True
    passes = 0
    while True:
        places, sure = _places(start[:: -1 if passes % 2 else 1], wanted, piles**passes)
        if places is not None:
            break
        passes, fewest = passes + 1, fewest and sure
    stretches, stretch = [0] * len(start), 0
    for before, place in pairwise([-1, *places]):
        stretch += place < before
        stretches[~place if passes % 2 else place] = stretch
    text = "\n".join(_lines(start, wanted, stretches, passes, piles)) + "\n"
    own = home_deck(start)
    if own != deck_named("standard"):
        text = with_deck(text, own)
    # Check the instructions by following them.
    done = Performer(parse(text, "restack", None), Keeping()).perform(Plainest())
    if not done.holds or list(done.piles["hand"]) != wanted:
        raise ImpossibleError(
            "unwritable-names", "these cards' names cannot be written in a routine"
        )
    return Restacking(passes, fewest, text)


def _places(hand: list[Card], wanted: list[Card], most: int) -> tuple[list[int] | None, bool]:
    """Where in the hand to take each wanted card from, going back up fewer than `most` times.

    The second answer is False if the search among duplicates was given up.
    """
    free = defaultdict(list)
    for place, card in enumerate(hand):
        free[card].append(place)
    # The fewest returns still needed from each card and place, if a duplicate could serve twice.
    needed = [dict.fromkeys(free[card], 0) for card in wanted] if len(hand) <= 1000 else []
    for here, after in reversed(list(pairwise(needed))):
        least = min(after.values())
        last = max(place for place, returns in after.items() if returns == least)
        here.update({place: least + (last <= place) for place in here})

    def options(n: int, before: int, returns: int) -> Iterator[tuple[int, int]]:
        places = free[wanted[n]]
        split = bisect_right(places, before)
        for index in (*range(split, len(places)), *range(split)):
            place, more = places[index], returns + (index < split)
            if more + (needed[n][place] if needed else 0) < most:
                del places[index]
                yield place, more
                places.insert(index, place)

    taken: list[int] = []
    ways = [options(0, -1, 0)]
    for _ in range(_TRIES if needed else 2 * len(hand) + 2):
        if len(taken) == len(wanted):
            return taken, True
        step = next(ways[-1], None)
        if step:
            taken.append(step[0])
            ways.append(options(len(taken), *step))
        elif taken:
            del taken[-1], ways[-1]
        else:
            return None, True
    return None, False


def _lines(
    start: list[Card], wanted: list[Card], stretches: list[int], passes: int, piles: int
) -> Iterator[str]:
    yield f"# This takes {passes} {'pass' if passes == 1 else 'passes'}. Hold the cards face down."
    if passes:
        yield "# Deal them all, one at a time, face down, to each pile as it is named."
        yield "# Then gather the piles, with the first one named on top."
    yield start_statement(start, face_up=False)
    hand = list(zip(start, stretches, strict=True))
    for done in range(passes):
        yield f"\n# Pass {done + 1}"
        digits = [stretch // piles**done % piles for _, stretch in hand]
        letter = dict(zip(sorted(set(digits)), ascii_lowercase, strict=False))
        for first in range(0, len(hand), 5):
            to = [letter[digit] for digit in digits[first : first + 5]]
            line = f"deal {len(to)} to {', '.join(to)}"
            names = in_a_line(card for card, _ in hand[first : first + 5])
            yield f"{line:<23}  # {names}" if len(hand) <= _CARDS_WITH_NAMES else line
        # Each later pass reverses what this one does.
        order = sorted(letter, reverse=(passes - done) % 2 == 0)
        yield f"gather {', '.join(letter[digit] for digit in order)}"
        dealt = ([c for c, d in zip(hand, digits, strict=True) if d == digit] for digit in order)
        hand = moves.stack(*(pile[::-1] for pile in dealt))
    claim = _claim(wanted)
    if claim:
        yield f"\nclaim {claim}"


def _claim(wanted: Sequence[Card]) -> str | None:
    faces = list(map(face_of, wanted))
    if not faces or len(faces) > _CARDS_WITH_NAMES:
        return None
    if all(face.kind == "suited" and face.deck and face.deck.name == "standard" for face in faces):
        return f"hand == [{', '.join(map(str, wanted))}]"
    if all(face.kind == "number" and type(face.value) is int for face in faces):
        return f"[value(card) for card in hand] == [{', '.join(map(str, wanted))}]"
    if all(re.fullmatch(r"[\w -]+", card.name) for card in wanted):
        names = ", ".join(f'"{card.name}"' for card in wanted)
        return f"[name(card) for card in hand] == [{names}]"
    return None
