"""Showdown: all that is asked about some poker hands is worked out together, by one look.

    beats(a, b) or beats(b, a)    becomes    s = showdown(a, b);  s[1] or s[2]

Each answer is the same, and none can stop the run. But cards that are in several hands are now
decided once. And if nothing else looks at them, `lump` spares the prover from deciding them at all.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from cardwright.cards.card import Card
from cardwright.core import operators as op
from cardwright.core.builder import Builder
from cardwright.core.instructions import rewritten, roots
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.poker_census import Answers, Census, Dealt, Holders, Question
from cardwright.core.passes.symbols import Cohort, is_a_card
from cardwright.core.terms import ANY_NUMBER, Bounds, Term, postorder
from cardwright.handling import poker
from cardwright.language import types
from cardwright.language.types import CARDS, Type
from cardwright.language.vocabulary.functions import poker_word
from cardwright.language.vocabulary.machine import Faces, Machine, Stock, Summary
from cardwright.language.vocabulary.values import Value
from cardwright.support.budget import Budget

_EVERY_FACE = Summary("faces", types.FACE, CARDS, lambda t, seen: list(seen), "")


class Showdown:
    """Some questions about hands of poker cards, as the data of a term."""

    is_last = False  # nothing that comes after it depends on any card

    def __init__(self, questions: Sequence[Question], budget: Budget) -> None:
        self._questions, self._budget = questions, budget
        self._census = lru_cache(maxsize=1000)(self._counted)

    def look(self, t: Machine, *hands: Sequence[Value]) -> Answers:
        """The answers mean nothing if a hand is of the wrong size, which is checked elsewhere."""
        if any(len(hand) not in poker.SIZES for hand in hands):
            return (False,) * len(self._questions)
        held = [Counter([c if isinstance(c, Card) else t.physical(c) for c in h]) for h in hands]
        holders = {card: tuple([each[card] for each in held]) for hand in held for card in hand}
        if self.is_last:
            found = t.lumped(list(holders), partial(self._in_any_order, list(holders.values())))
            if found is not None:
                answers: Answers = found
                return answers
        groups = defaultdict[tuple[Holders, bool], list[Value]](list)
        for card, times in holders.items():
            groups[times, isinstance(card, Card)].append(card)
        faces: list[list[Card]] = [[] for _ in hands]
        for (times, _), cards in groups.items():
            seen = t.survey(_EVERY_FACE, cards, t.views.whole)
            for hand, n in zip(faces, times, strict=True):
                hand += seen * n
        strengths = list(map(poker.strength, faces))
        return tuple([_answer(*[strengths[n] for n in asked]) for asked in self._questions])

    def _in_any_order(
        self, holders: list[Holders], faces: Faces, stock: Stock
    ) -> list[tuple[Answers, int]]:
        return self._census(frozenset(Counter(zip(faces, holders, strict=True)).items()), stock)

    def _counted(
        self, cards: frozenset[tuple[Dealt, int]], stock: Stock
    ) -> list[tuple[Answers, int]]:
        return Census(self._questions, dict(cards), stock, self._budget).outcomes()


def _answer(one: poker.Strength, other: poker.Strength | None = None) -> Value:
    return poker_word(one[0]) if other is None else one > other


class _Item(NamedTuple):
    """Like a step of a tally, it is a function that cannot fail."""

    number: int
    bounds: Bounds = ANY_NUMBER

    def function(self, answers: Answers) -> Value:
        return answers[self.number]


def asked_together(compilation: Compilation, questions: Sequence[Sequence[Term]]) -> list[Term]:
    """The answer to each: given two hands, whether the first wins; given one, what it is."""
    builder = compilation.builder
    hands = list(dict.fromkeys([hand for question in questions for hand in question]))
    data = Showdown([tuple(map(hands.index, each)) for each in questions], compilation.budget)
    answers = builder.make(op.SHOWDOWN, *hands, type=types.NOTHING, data=data)
    kinds = [types.POKER if len(question) == 1 else types.TRUTH for question in questions]
    return [_item(builder, answers, number, kind) for number, kind in enumerate(kinds)]


def _item(builder: Builder, answers: Term, number: int, type: Type) -> Term:
    return builder.make(op.STEP, answers, type=type, data=_Item(number))


def showdown(compilation: Compilation) -> None:
    """Questions go together if the newest of their cards came at one moment, beside the others."""
    core, asked = compilation.core, compilation.poker_questions
    together = defaultdict[Cohort | None, list[Term]](list)
    for term in postorder(roots(core.block)):
        if term in asked:
            together[_moment(asked[term])].append(term)
    together.pop(None, None)
    answers: dict[Term, Term] = {}
    for terms in together.values():
        questions = [asked[term] for term in terms]
        if len(questions) > 1 and any(len(question) == 2 for question in questions):
            answers.update(zip(terms, asked_together(compilation, questions), strict=True))
            compilation.fired("showdown")
    if answers:
        core.block = rewritten(core.block, compilation.builder.rewriter(answers.get))


def _moment(hands: Sequence[Term]) -> Cohort | None:
    """None unless each card is written or is a symbol, and all lay on the table together."""
    if any(
        hand.op not in (op.LIST, op.CONST) or hand.length[0] not in poker.SIZES for hand in hands
    ):
        return None
    cards = [card for hand in hands for card in hand.args if card.op is not op.CONST]
    if not cards or not all(map(is_a_card, cards)):
        return None
    cohort: Cohort = max(cards, key=lambda card: card.serial).data.cohort
    return cohort if cohort.company.issuperset(cards) else None
