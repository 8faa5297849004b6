"""Some games of tests/routines/games/, put to icepool.

`python games_with_icepool.py baccarat` prints one answer as JSON. Each is a chain of states that
hold only what the rest of the game can depend on.
"""

import json
import sys
from collections import Counter

from icepool import Deck, Die, Reroll, multiset_function


def baccarat():
    shoe = {pips: 32 if pips else 128 for pips in range(10)}

    def card(seen):
        return Die({pips: copies - seen.count(pips) for pips, copies in shoe.items()})

    def dealt(seen, player, banker):
        return tuple(sorted(seen)), player % 10, banker % 10

    def first_four(mine, theirs):
        return dealt(mine + theirs, sum(mine), sum(theirs))

    def banker_draws(seen, player, banker):
        return card(seen).map(lambda pips: (banker + pips) % 10 > player)

    def after_the_third(seen, player, banker, third):
        seen, player, _ = dealt((*seen, third), player + third, banker)
        draws_on = {3: set(range(10)) - {8}, 4: range(2, 8), 5: range(4, 8), 6: range(6, 8)}
        if banker <= 2 or third in draws_on.get(banker, ()):
            return banker_draws(seen, player, banker)
        return banker > player

    def play(seen, player, banker):
        if player >= 8 or banker >= 8:
            return banker > player
        if player <= 5:
            return card(seen).map(lambda third: after_the_third(seen, player, banker, third))
        return banker_draws(seen, player, banker) if banker <= 5 else banker > player

    @multiset_function
    def both(hands):
        return hands[0].expand(), hands[1].expand()

    return both(Deck(shoe).deal((2, 2))).map(first_four).map(play)


def last_colour():
    def draw(red, black):
        if not (red and black):
            return red, black
        ways = {(red - 2, black): red * (red - 1), (red, black - 1): 2 * red * black}
        return Die({state: count for state, count in ways.items() if count})

    # Two black cards change nothing, so those draws are left out.
    return Die([(10, 9)]).map(draw, repeat="inf").map(lambda red, black: black > 0)


def redraw():
    @multiset_function
    def counts(hands):
        starters = hands[0].keep_outcomes(["key", "basic"]).size()
        return starters, hands[1].keep_outcomes(["key"]).size()

    deal = Deck({"key": 2, "basic": 10, "other": 48}).deal((7, 6))
    return counts(deal).map(lambda starters, keys: keys == 2 if starters else Reroll)


def reshuffled_attacks():
    """A card is its damage, with -1 for the miss and -2 for the double."""
    full = Counter({1: 1, 2: 3, 3: 6, 4: 5, 5: 1, -1: 1, -2: 1})

    def attack(discards, total):
        def turned(card):
            if card < 0:
                return (), total + (6 if card == -2 else 0)
            return tuple(sorted((*discards, card))), total + card

        return Die({turned(card): n for card, n in (full - Counter(discards)).items()})

    return Die([((), 0)]).map(attack, repeat=12).marginals[1]


def until_a_pair():
    """A state has what is left of the latest rank, or -1 after a pair, and of the others."""

    def draw(dealt, latest, others):
        if latest < 0 or dealt == 52:
            return dealt, latest, others
        ways = Counter({(dealt + 1, -1, ()): latest})
        for left in set(others) - {0}:
            rest = list(others)
            rest[rest.index(left)] = latest
            ways[dealt + 1, left - 1, tuple(sorted(rest))] = left * others.count(left)
        return Die(+ways)

    return Die([(1, 3, (4,) * 12)]).map(draw, time_limit=51).marginals[0]


if __name__ == "__main__":
    die = globals()[sys.argv[1].replace("-", "_")]()
    chances = zip(die.outcomes(), die.probabilities(), strict=True)
    print(json.dumps([[outcome, str(chance)] for outcome, chance in chances if chance]))
