"""The cards that a routine starts with, in pictures."""

from collections import Counter
from collections.abc import Sequence

from cardwright import limits
from cardwright.cards.card import Card, Laid, in_a_line
from cardwright.cards.deck import stacks
from cardwright.errors import counted
from cardwright.formats.notation import named_cards
from cardwright.language import tree
from cardwright.language.pack import written_cards
from cardwright.language.program import Program
from cardwright.language.vocabulary.functions import EVERY_FUNCTION
from cardwright.language.vocabulary.verbs import VERBS
from cardwright.render.svg.faces import card_svg
from cardwright.render.svg.shapes import as_text
from cardwright.render.svg.sheets import how_to_build, top_card
from cardwright.render.svg.spreads import spread_svg
from cardwright.render.wording.phrases import Phraser
from cardwright.render.wording.words import text_of

_FANNED = 104


def set_up_html(program: Program) -> str:
    cards, start = program.checked_pack().cards, program.start
    assert start is not None
    way = "up" if start.face_up else "down"
    if start.game and cards:
        return _game_html(cards, start.named, way)
    if isinstance(start.cards, tree.Copies):
        words = Phraser(program.source)
        groups = (
            f"{text_of(words.operand(count))} of {in_a_line(group)}"
            for count, group in zip(start.cards.counts, start.cards.groups, strict=True)
        )
        return f"<p>Hold these face {way}, from the top: {as_text('; '.join(groups))}.</p>"
    if cards is None:
        assert isinstance(start.cards, tree.Expression)
        size = text_of(Phraser(program.source).operand(start.cards))
        return f"<p>Hold {as_text(size)} cards face {way}, numbered from 1 at the top.</p>"
    if not cards:
        return "<p>Begin with no cards.</p>"
    these = f"Hold {counted(len(cards), 'card')} face {way}"
    if _is_shuffled_unseen(program) and len(cards) <= _FANNED:
        fan = spread_svg([Laid(card, True) for card in cards])
        return f'<p>{these}, in any order.</p><div class="fan">{fan}</div>'
    how = f"{these}. {top_card(cards[0], way)} {how_to_build(len(cards), way)}"
    statements = list(tree.statements(program.block))
    numbered = isinstance(start.cards, tree.Expression)
    stack = _stack_named(cards)
    if stack:
        how = f"The order is the {stack} stack. {how}"
    elif len(set(cards)) == len(cards) and not any(_needs_these(s, numbered) for s in statements):
        how = f"{these}. No step depends on their faces, so any different cards will do."
    ends = {len(cards): " bottom", 1: " top"}
    shown = card_svg if len(cards) <= limits.CARDS_DRAWN else as_text
    figures = (
        f"<li><b>{number}{ends.get(number, '')}</b>{shown(card)}</li>"
        for number, card in enumerate(cards, 1)
    )
    return f'<p>{as_text(how)}</p><ol class="stack">{"".join(figures)}</ol>'


def _game_html(cards: Sequence[Card], named: Sequence[Card], way: str) -> str:
    """Each different card once, with its number of copies."""
    copies = dict.fromkeys([*cards, *named], 0) | Counter(cards)
    how = f"<p>Make a deck of {counted(len(cards), 'card')}, face {way}.</p>"
    if set(copies.values()) == {1} and len(cards) <= _FANNED and all(c.suit for c in cards):
        return f'{how}<div class="fan">{spread_svg([Laid(card, True) for card in cards])}</div>'
    shown = card_svg if len(copies) <= limits.CARDS_DRAWN else as_text
    figures = (
        f"<li><b>{f'{count} ×' if count else 'spare'}</b>{shown(card)}</li>"
        for card, count in copies.items()
    )
    return f'{how}<ol class="stack game">{"".join(figures)}</ol>'


def _is_shuffled_unseen(program: Program) -> bool:
    """Whether the order cannot matter, because the first thing done is a shuffle."""
    assert program.start is not None
    for statement in program.block[program.block.index(program.start) + 1 :]:
        if isinstance(statement, tree.Move):
            return statement.verb == "shuffle"
        if not isinstance(statement, tree.Define | tree.Say):
            break
    return False


def _stack_named(cards: Sequence[Card]) -> str | None:
    for name in stacks():
        if [card for card, _ in named_cards(name)] == list(cards):
            return name.replace("-", " ").title()
    return None


def _needs_these(statement: tree.Statement, numbered: bool) -> bool:
    """Whether it could tell one set of different cards from another. A crib lists its cards.

    Where the cards were named, a step that finds one may rest on knowing their order.
    """
    reads = [VERBS[statement.word].reads] if isinstance(statement, tree.Move) else []
    for node in tree.within(statement.expressions()):
        if isinstance(node, tree.Lookup) or written_cards(node):
            return True
        if isinstance(node, tree.Operation) and node.name in EVERY_FUNCTION:
            reads.append(EVERY_FUNCTION[node.name].reads)
    finds = any(each.places or each.compares for each in reads)
    if finds and not (numbered or isinstance(statement, tree.Claim)):
        return True
    return isinstance(statement, tree.Determines) or any(r.faces or r.others for r in reads)
