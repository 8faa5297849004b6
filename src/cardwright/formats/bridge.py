"""Hands written suit by suit, as bridge players do: `KQ4.A9.T872.J653`, `♠KQ4 ♥A9 ♦- ♣J653`."""

import re

from cardwright.errors import AmbiguousError
from cardwright.formats.spellings import SAME_MARK

_SUITS = "♠♥♦♣"
_HAND = 13
_LONGEST = 100_000
_RANK = re.compile(r"10|[2-9AKQJT]", re.IGNORECASE)
_HOLDING = r"((?:10|[2-9AKQJT]){0,13}|[-–—])"
_DOTTED = re.compile(
    r"(?<![^\s,;])(?:(?:[NESW]|north|east|south|west): *)?"
    + r"\.".join([_HOLDING] * 4)
    + r"(?![^\s,;])",
    re.IGNORECASE,
)
# Some holding needs a letter and more, or the line could be ranks and numbers.
_SPACED = re.compile(
    r"^ *(?=.*(?:[AKQJT]\w|\w[AKQJT]))" + " +".join([_HOLDING] * 4) + " *$", re.MULTILINE
)
_DEAL_TAG = re.compile(r'^\[Deal\s+"([^"\n]*)"\]', re.MULTILINE | re.IGNORECASE)
_BY_SUIT = re.compile(
    r"""(?P<suit>[♠♥♦♣]|(?i:spades|hearts|diamonds|clubs)|[SHDC])(?P<colon>\ *:)?[ \t]*
        (?P<ranks>(?i:[-–—]|void|(?:(?:10|[2-9AKQJT])[ ,]*)*+))[\s,;]*""",
    re.VERBOSE,
)


def deals_in(text: str) -> list[str]:
    """The `Deal` tags of a file in Portable Bridge Notation."""
    return _DEAL_TAG.findall(text) if "[" in text else []


def with_hands_spelt_out(text: str) -> str:
    """The same text with each hand such as `KQ4.A9.T872.J653` as cards: spades come first."""
    if len(text) <= _LONGEST:
        text = _SPACED.sub(lambda hand: _spelt_out(hand, fewest=_HAND), text)
    return _DOTTED.sub(_spelt_out, text) if text.count(".") >= 3 else text


def _spelt_out(hand: re.Match[str], fewest: int = 3) -> str:
    cards = [
        rank.upper() + suit
        for suit, holding in zip(_SUITS, hand.groups(), strict=True)
        for rank in _RANK.findall(holding)
    ]
    # `2...5` and `A...K` are ranges with a slip, and `2.3.4.5` could be anything.
    likely = len(cards) == _HAND or len(cards) >= fewest and re.search("[A-Za-z]", hand[0])
    return " ".join(cards) if likely and len(set(cards)) == len(cards) else hand[0]


def hand_by_suits(text: str) -> str | None:
    """The cards, if all the text is suits that are each followed by their ranks."""
    if len(text) > _LONGEST:
        return None
    text, at, cards, plain = text.translate(SAME_MARK).strip(), 0, [], True
    suits: list[str] = []
    beside = ""  # the suit before this one, if that is on the same line
    while at < len(text):
        group = _BY_SUIT.match(text, at)
        if not group:
            return None
        ranks, mark = _RANK.findall(group["ranks"]), group["suit"][0].upper()
        if len(set(ranks)) < len(ranks):
            return None
        cards += [rank.upper() + mark.translate(str.maketrans("SHDC", _SUITS)) for rank in ranks]
        if "\n" in text and len(ranks) > 1 and mark == beside:
            template = "two hands stand side by side; write one under the other"
            raise AmbiguousError("hands-side-by-side", template)
        beside = "" if "\n" in group[0] else mark
        plain &= bool(group["ranks"] and (group["colon"] or mark in _SUITS) and mark not in suits)
        suits.append(mark)
        at = group.end()
    # `Hearts Q 10` may be a card and its points, and `♠A 7` a card and a number.
    if len(suits) == 1 and re.match(r".(10|\w)\b", text):
        return None
    return " ".join(cards) if cards and (plain or len(cards) % _HAND == 0) else None
