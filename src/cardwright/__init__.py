"""Stack cards for a deal, prove card tricks, and sort and search a hand."""

from cardwright.cards.card import Card
from cardwright.dealing import Solution, arrange, deal, deal_at, deal_steps, reveal_order
from cardwright.equal_piles import blindfold
from cardwright.errors import (
    AmbiguousError,
    CardwrightError,
    ImpossibleError,
    LimitError,
    UnreadableError,
    WrongTypeError,
)
from cardwright.pile import Pile

__version__ = "0.1.0"

__all__ = [
    "AmbiguousError",
    "Card",
    "CardwrightError",
    "ImpossibleError",
    "LimitError",
    "Pile",
    "Solution",
    "UnreadableError",
    "WrongTypeError",
    "arrange",
    "blindfold",
    "deal",
    "deal_at",
    "deal_steps",
    "reveal_order",
]
