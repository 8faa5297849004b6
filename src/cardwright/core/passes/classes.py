"""Count how many of some cards are of one class. The passes `tally` and `fold` build on this."""

from collections import Counter
from collections.abc import Iterator

from cardwright.core import operators as op
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.monoids import JOINED_BY
from cardwright.core.passes.symbols import is_a_card, known_face
from cardwright.core.terms import Term
from cardwright.language.types import NUMBER
from cardwright.language.vocabulary.functions import SUMMARIES
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.values import Value


class Classes:
    def __init__(self, compilation: Compilation) -> None:
        self._compilation, self._builder = compilation, compilation.builder
        self._parts: dict[Term, tuple[list[Value], list[Term]]] = {}

    def listed(self, cards: list[Term]) -> Term:
        """In one order, so that the same cards make the same question."""
        return self._builder.listed(sorted(cards, key=lambda card: card.serial))

    def how_many(self, cards: Term, view: Projection, seen: Value) -> Term:
        """Given any term for a list of cards from the table, or a list with written ones too."""
        test = self._compilation.mapped(view, lambda each: each == seen)
        if len(set(view.values())) > 2:
            self._compilation.classes.add(test)
        return self.surveyed("count", cards, test)

    def surveyed(self, name: str, cards: Term, view: Projection) -> Term:
        """`count`, `sum`, `min` or `max` of what a view sees."""
        builder = self._builder
        if cards not in self._parts:
            self._parts[cards] = self._in_parts(cards)
        faces, lists = self._parts[cards]
        parts = [builder.const(int(view[face])) for face in faces]
        for each in lists:
            parts.append(builder.make(op.SURVEY, each, type=NUMBER, data=(SUMMARIES[name], view)))
        return builder.chained(JOINED_BY.get(name, op.ADD), parts or [builder.zero])

    def _in_parts(self, cards: Term) -> tuple[list[Value], list[Term]]:
        """The faces that are known, and lists of the other cards that can each be read at once."""
        if cards.op is not op.LIST:
            return (list(cards.data), []) if cards.op is op.CONST else ([], [cards])
        faces, symbols, others = [], list[Term](), list[Term]()
        for card in _earliest(list(cards.args)):
            face = card.data if card.op is op.CONST else known_face(card)
            if face is not None:
                faces.append(face)
            elif is_a_card(card):
                symbols.append(card)
            else:
                others.append(card)
        groups = [*together(symbols), others]
        return faces, [self.listed(group) for group in groups if group]


def together(cards: list[Term]) -> Iterator[list[Term]]:
    """Symbols for cards, in groups that have had places on the table at one moment."""
    while cards:
        company = max(cards, key=lambda card: card.serial).data.cohort.company
        yield [card for card in cards if card in company]
        cards = [card for card in cards if card not in company]


def _earliest(cards: list[Term]) -> list[Term]:
    """The same cards. All of those that were sorted or shuffled are what they were before it."""
    while True:
        times = Counter(cards)
        cohorts = dict.fromkeys([card.data.cohort for card in cards if is_a_card(card)])
        whole = [b for b in cohorts if b.were and all(times[card] == 1 for card in b.cards)]
        if not whole:
            return cards
        cards = [card for card in cards if card not in whole[0].cards] + list(whole[0].were)
