"""Aces against kings by eval7, which goes through every board. It prints the chance as JSON."""

import json
from fractions import Fraction
from itertools import combinations

from eval7 import Card, Deck, evaluate

aces, kings = (Card("Ad"), Card("Ac")), (Card("Kh"), Card("Ks"))
wins = boards = 0
for board in combinations([card for card in Deck().cards if card not in aces + kings], 5):
    wins += evaluate(aces + board) > evaluate(kings + board)
    boards += 1
print(json.dumps([[True, str(Fraction(wins, boards))]]))
