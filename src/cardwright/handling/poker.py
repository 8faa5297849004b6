"""Poker hands: the best five of five to seven cards."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache

from cardwright.cards.card import Card, face_of
from cardwright.cards.deck import Deck, aces_in, deck_named, layout
from cardwright.cards.words import fold

HANDS = (
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
)
SIZES = range(5, 8)
ACE = 14
FLUSH_LENGTH = 5

Strength = tuple[int, ...]  # an index into HANDS, and then the ranks that break a tie

_BY_SHAPE = {(2, 1): 1, (2, 2): 2, (3, 1): 3, (3, 2): 6, (4, 1): 7}


def is_poker_card(card: Card) -> bool:
    """Whether it has a suit, and a rank whose place among the usual thirteen is known."""
    face = face_of(card)
    return face.kind == "suited" and face.deck is not None and bool(_heights(face.deck))


def height(card: Card) -> int:
    """2 for a two, up to 14 for an ace."""
    deck = face_of(card).deck
    assert deck is not None
    return _heights(deck)[card.rank]


@lru_cache(maxsize=32)
def _heights(deck: Deck) -> dict[str, int]:
    """By the ranks' usual names or codes; or else by their order, if one end of it is the ace."""
    design, usual = layout(deck).design, layout(deck_named("standard")).design.rank_index
    places = [usual.get(fold(rank)) for rank in design.ranks]
    if len(places) == 13 and None in places and design.rank_codes:
        places = [usual.get(fold(code)) for code in design.rank_codes]
    if len(places) < 13 and {"1", "11", "12", "13"} & set(design.ranks):
        return {}
    known = [place for place in places if place is not None]
    if len(set(known)) == len(places):
        return {
            rank: place + 1 if place else ACE
            for rank, place in zip(design.ranks, known, strict=True)
        }
    by_value = [rank for _, rank in sorted(zip(design.values, design.ranks, strict=True))]
    aces = [design.ranks[index] for index in aces_in(design)]
    if not aces and set(design.values) == set(range(2, ACE + 1)):
        aces = by_value[-1:]
    if (
        len(set(design.values)) != 13
        or len(by_value) != 13
        or aces not in (by_value[:1], by_value[-1:])
    ):
        return {}
    by_value.remove(aces[0])
    return {rank: number for number, rank in enumerate([*by_value, *aces], 2)}


def strength(cards: Collection[Card]) -> Strength:
    """Greater for a hand that wins, and equal for a tie. Given five to seven poker cards."""
    found = by_ranks(sorted(map(height, cards), reverse=True))
    ((suit, length),) = Counter(card.suit for card in cards).most_common(1)
    if length < FLUSH_LENGTH:
        return found
    suited = sorted((height(card) for card in cards if card.suit == suit), reverse=True)
    return max(found, in_one_suit(suited))


def by_ranks(heights: list[int]) -> Strength:
    """The strength of a hand if no flush counts. Its heights are given highest first."""
    found, top = _by_shape(heights), _straight(heights)
    return max(found, (HANDS.index("straight"), top)) if top else found


def in_one_suit(heights: list[int]) -> Strength:
    """That of the flush in some cards of one suit, highest first. It is empty if there is none."""
    if len(heights) < FLUSH_LENGTH:
        return ()
    top = _straight(heights)
    return (HANDS.index("straight flush"), top) if top else (HANDS.index("flush"), *heights[:5])


def of_a_shape(most: int, next_most: int) -> int:
    """The hand that the two commonest ranks make. From a shoe, five alike count as four."""
    return _BY_SHAPE.get((4, 1) if most >= 4 else (most, max(1, min(2, next_most))), 0)


def _by_shape(heights: list[int]) -> Strength:
    groups = [*Counter(heights).most_common(), (0, 0)]  # of equal size, the higher comes first
    (first, most), (second, next_most) = groups[:2]
    if most == 3 and next_most >= 2:
        second = max(rank for rank, count in groups[1:] if count >= 2)
    made = [first] * min(4, most)
    if most < 4 and next_most >= 2:
        made += [second, second]
    kickers = (Counter(heights) - Counter(made)).elements()
    return (of_a_shape(most, next_most), *[*made, *kickers][:5])


def _straight(heights: Iterable[int]) -> int:
    """The top of the highest run of five, or 0. An ace may be low."""
    held = {*heights}
    held |= {1} if ACE in held else set()
    return max((top for top in held if held.issuperset(range(top - 4, top))), default=0)
