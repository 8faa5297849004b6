"""In how many ways some poker hands that share cards can come to each result.

Suits matter only to a flush. So every deal is first counted by its ranks alone, as if no flush
counted: a board of five has 6,175 such cases, and not 1,712,304. Then, for each suit, the deals
that give some hand a flush in it are taken out of the result that their ranks gave, and put in the
one that the flush gives. Those are counted by the faces in that suit and the ranks of the rest.

Where two hands can have flushes in different suits, that goes on by inclusion and exclusion. For
each set of suits, a deal with a flush in all of them counts once for every subset: for the result
that it would have if only those flushes counted, and negatively if an odd number are left out. Over
all sets, every term but the deal's true result cancels.

Some cards are held as one number, a *code*, with three bits for how many there are of each rank. So
codes add as hands do. The codes of all the hands lie side by side in a *packed* number.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice, product
from math import comb, prod
from operator import gt, mul, sub

from cardwright.cards.card import Card
from cardwright.errors import Message
from cardwright.handling import poker
from cardwright.language.vocabulary.functions import poker_word
from cardwright.language.vocabulary.values import Value
from cardwright.support.budget import Budget, TooLarge

Question = tuple[int, ...]  # whether one hand beats another, or with one number, what that hand is
Answers = tuple[Value, ...]
Holders = tuple[int, ...]  # how many times a card is in each hand
Dealt = tuple[Card | frozenset[Card], Holders]  # with its face, or those that it may be drawn from
Cell = tuple[int, tuple[bool, ...]]  # a height, and whether each group may draw such a card
Sizes = tuple[int, ...]  # how many cards of each group
Draws = list[tuple[int, int]]  # packed codes, each with its number of ways
Suits = tuple[str | None, ...]

_HEIGHTS = range(poker.ACE, 1, -1)
_WIDTH = 3 * (poker.ACE + 1)
_ONE_HAND = (1 << _WIDTH) - 1
_MOST_DRAWS, _AT_ONCE = 3_000_000, 20_000


class _Scores(dict[int, int]):
    """For each code, a strength as one number, with four bits for each of its six parts."""

    def __init__(self, strength: Callable[[list[int]], poker.Strength]) -> None:
        self._strength = strength

    def __missing__(self, code: int) -> int:
        heights = [height for height in _HEIGHTS for _ in range(code >> 3 * height & 7)]
        parts = enumerate(self._strength(heights))
        self[code] = score = sum([part << 20 - 4 * place for place, part in parts])
        return score


# A hand has at most seven cards, so neither can grow past 80,000 codes.
_BY_RANKS, _IN_ONE_SUIT = _Scores(poker.by_ranks), _Scores(poker.in_one_suit)


class Census:
    """Cards that are drawn from the same faces, for the same hands, are a *group*."""

    def __init__(
        self,
        questions: Sequence[Question],
        cards: Mapping[Dealt, int],
        stock: Iterable[tuple[Card, int]],
        budget: Budget,
    ) -> None:
        self._questions, self._budget = questions, budget
        self._hands = range(len(next(iter(cards))[1]))
        self._known = Counter[str | None]()  # packed, by suit
        self._lengths = Counter[tuple[str | None, int]]()  # of the known cards, by suit and hand
        self._groups, allowed, sizes = list[Holders](), list[frozenset[Card]](), list[int]()
        for (face, holders), times in cards.items():
            if isinstance(face, frozenset):
                self._groups.append(holders)
                allowed.append(face)
                sizes.append(times)
            else:
                self._known[face.suit] += times * _packed(holders) << 3 * poker.height(face)
                self._lengths.update({(face.suit, h): n * times for h, n in enumerate(holders)})
        self._sizes = tuple(sizes)
        self._stock = defaultdict[str | None, Counter[Cell]](Counter)  # by suit
        for face, copies in stock:
            cell = poker.height(face), tuple([face in faces for faces in allowed])
            self._stock[face.suit][cell] += copies

    def outcomes(self) -> list[tuple[Answers, int]]:
        """The answers that some deal gives, each with the number of such deals."""
        suits, found = sorted({*self._known, *self._stock}, key=str), Counter[Answers]()
        done: dict[Hashable, Counter[Answers]] = {}  # suits that are alike are counted once
        for number in range(len(self._hands) + 1):
            for flushes in combinations(suits, number):
                alike = tuple(sorted(map(self._likeness, flushes)))
                if alike not in done:
                    done[alike] = self._correction(flushes)
                found.update(done[alike])
        return [(self._worded(answers), ways) for answers, ways in sorted(found.items()) if ways]

    def _likeness(self, suit: str | None) -> tuple[int, tuple[tuple[Cell, int], ...]]:
        return self._known[suit], tuple(sorted(self._stock[suit].items()))

    def _worded(self, answers: Answers) -> Answers:
        pairs = zip(self._questions, answers, strict=True)
        return tuple([poker_word(found) if len(asked) == 1 else found for asked, found in pairs])

    def _correction(self, suits: Suits) -> Counter[Answers]:
        """What the deals with a flush in each of these suits add to every result."""
        found = Counter[Answers]()
        others = sum([held for suit, held in self._stock.items() if suit not in suits], Counter())
        for *suited, left in self._patterns(suits, self._sizes):
            rest = self._draws(others, left)
            if rest:
                stocks = [self._stock[suit] for suit in suits]
                heads = product(*map(self._draws, stocks, suited))
                while some := list(islice(heads, 1 + _AT_ONCE // len(rest))):
                    self._count(suits, some, rest, found)
        return found

    def _patterns(self, suits: Suits, sizes: Sizes) -> Iterator[tuple[Sizes, ...]]:
        """How many of each group may be of each suit, for a flush in it; and how many are left."""
        if not suits:
            yield (sizes,)
            return
        for taken in _up_to(sizes):
            self._budget.check()
            lengths = [
                self._lengths[suits[0], hand]
                + sum([n * holders[hand] for n, holders in zip(taken, self._groups, strict=True)])
                for hand in self._hands
            ]
            if max(lengths) >= poker.FLUSH_LENGTH:
                for later in self._patterns(suits[1:], tuple(map(sub, sizes, taken))):
                    yield taken, *later

    def _draws(self, stock: Counter[Cell], sizes: Sizes) -> Draws:
        """The ranks that so many cards for each group may have. They are dealt rank by rank."""
        if sum(sizes) > stock.total():
            return []
        cells = [[n for (_, may), n in stock.items() if may[group]] for group in range(len(sizes))]
        most = [
            min(comb(len(c) + n, n), comb(sum(c), n)) for c, n in zip(cells, sizes, strict=True)
        ]
        if prod(most) > _MOST_DRAWS:
            raise TooLarge(Message("too-many-tables", "there are too many different tables"))
        units, by_wanted = list(map(_packed, self._groups)), {sizes: [(0, 1)]}
        for (height, may), copies in stock.items():
            before, by_wanted = by_wanted, defaultdict(list)
            for wanted, draws in before.items():
                self._budget.check()
                for taken in _up_to(tuple(map(mul, wanted, may))):
                    more, ways, left = 0, 1, copies
                    for n, unit in zip(taken, units, strict=True):
                        more += n * unit << 3 * height
                        ways, left = ways * comb(left, n), max(0, left - n)
                    if ways:
                        longer = [(packed + more, so_far * ways) for packed, so_far in draws]
                        by_wanted[tuple(map(sub, wanted, taken))] += longer
        return by_wanted[(0,) * len(sizes)]

    def _count(
        self,
        suits: Suits,
        heads: Sequence[Sequence[tuple[int, int]]],
        rest: Draws,
        found: Counter[Answers],
    ) -> None:
        """Each head is a draw from each suit, and goes with every draw of the rest.

        The work is done on columns, with a row for each such deal, which is several times quicker.
        """
        self._budget.check()
        known = self._known.total()
        packed = [known + sum([code for code, _ in head]) for head in heads]
        weights = [prod([ways for _, ways in head]) for head in heads]
        weights = [first * ways for first in weights for _, ways in rest]
        plain = []
        for hand in self._hands:
            codes = _of_a_hand([code for code, _ in rest], hand)
            plain.append([_BY_RANKS[a + b] for a in _of_a_hand(packed, hand) for b in codes])
        ways_to_score = [((-1) ** len(suits), plain)]
        for number, suit in enumerate(suits):
            suited = [self._known[suit] + head[number][0] for head in heads]
            flushes = []
            for hand in self._hands:
                scores = map(_IN_ONE_SUIT.__getitem__, _of_a_hand(suited, hand))
                flushes.append([score for score in scores for _ in rest])
            ways_to_score += [
                (-sign, list(map(_greater, columns, flushes))) for sign, columns in ways_to_score
            ]
        for sign, columns in ways_to_score:
            answers = [_answered(question, columns) for question in self._questions]
            for row, times in Counter(zip(weights, *answers, strict=True)).items():
                found[row[1:]] += sign * row[0] * times


def _packed(holders: Holders) -> int:
    return sum([times << _WIDTH * hand for hand, times in enumerate(holders)])


def _of_a_hand(packed: list[int], hand: int) -> list[int]:
    shift = _WIDTH * hand
    return [codes >> shift & _ONE_HAND for codes in packed]


def _up_to(sizes: Sizes) -> Iterator[Sizes]:
    return product(*[range(size + 1) for size in sizes])


def _greater(ones: list[int], others: list[int]) -> list[int]:
    return [one if one > other else other for one, other in zip(ones, others, strict=True)]


def _answered(question: Question, scores: list[list[int]]) -> Iterable[int]:
    if len(question) == 1:
        return [score >> 20 for score in scores[question[0]]]
    return map(gt, scores[question[0]], scores[question[1]])
