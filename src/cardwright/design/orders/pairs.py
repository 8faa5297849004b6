"""A start and a target, which must hold the same cards."""

from collections import Counter

from cardwright import limits
from cardwright.cards.deck import AnyDeck
from cardwright.errors import ImpossibleError
from cardwright.handling.pile import Cards, Pile, pile_within


def start_and_target(start: Cards, target: Cards, deck: AnyDeck | None) -> tuple[Pile, Pile]:
    one, other = (pile_within(c, deck, limits.CARDS_IN_A_ROUTINE) for c in (start, target))
    held, wanted = Counter(one), Counter(other)
    for card in [*(wanted - held), *(held - wanted)]:
        raise ImpossibleError(
            "different-cards",
            "the start and the target must hold the same cards, but {card:quoted} comes "
            "{held:counted time} in the start and {wanted:counted time} in the target",
            card=card,
            held=held[card],
            wanted=wanted[card],
        )
    return one, other
