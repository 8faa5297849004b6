"""A step as the audience gets it. They hear the patter, and see no face that lies down."""

from cardwright.language import tree, types
from cardwright.language.vocabulary.functions import EVERY_FUNCTION
from cardwright.language.vocabulary.verbs import VERBS
from cardwright.perform.choosers.chooser import Choice
from cardwright.perform.performance import (
    Step,
    layout_of,
    named_in,
    reals_of,
    statement_of,
)
from cardwright.render.player.captions import note_on


def as_seen(step: Step, caption: str) -> tuple[str, str]:
    """The caption and the note. A statement that is not known to be harmless is not told."""
    statement = statement_of(step)
    match statement:
        case tree.Start() | tree.Either() | tree.RepeatAny():
            return caption, note_on(step.choices)
        case tree.Move() if not _goes_by_a_card(statement):
            return caption, note_on(step.choices)
        case tree.Move():
            return "The performer handles the cards", ""
        case tree.Choose():
            seen = [choice for choice in step.choices if _is_seen(choice, step, statement)]
            return caption, note_on(seen)
    return "Nothing moves", ""


def rests_on_faces(statement: tree.Statement) -> bool:
    """Whether the values that it works out may tell something of a card's face."""
    return any(map(_reads_a_face, tree.within(statement.expressions())))


def _reads_a_face(node: tree.Expression) -> bool:
    match node:
        case tree.Name(slot=int()):  # it may have been worked out from one
            return node.type not in (types.NUMBER, types.CARD, types.CARDS)
        case tree.Operation(name="==" | "!=" | "in", operands=operands):
            return any(each.type.may_hold_cards for each in operands)
        case tree.Each(name="distinct", body=body):
            return body.type.may_hold_cards
        case tree.Operation(name=name) if name in EVERY_FUNCTION:
            reads = EVERY_FUNCTION[name].reads
            return bool(reads.faces or reads.compares or reads.others)
    return isinstance(node, tree.Lookup)


def _goes_by_a_card(move: tree.Move) -> bool:
    if VERBS[move.word].makes_cards and not move.face_up:
        return True
    if VERBS[move.word].reads.faces or rests_on_faces(move):
        return True
    for node in tree.within(move.expressions()):
        is_a_pile = isinstance(node, tree.InRow) or getattr(node, "pile", None) is not None
        if node.type.innermost.is_card and not is_a_pile:
            return True
    return False


def _is_seen(choice: Choice, step: Step, statement: tree.Choose) -> bool:
    if isinstance(choice.outcome, tuple):
        return False
    chosen = named_in(step).get(choice.name or "")
    if not chosen:
        return not rests_on_faces(statement) and statement.value.type.innermost != types.FACE
    for pile, reals in zip(layout_of(step).values(), reals_of(step), strict=True):
        for laid, real in zip(pile, reals, strict=True):
            if real in chosen and not laid.up:
                return False
    return True
