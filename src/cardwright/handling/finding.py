"""Find cards in a pile by whatever a Python caller calls them."""

from collections.abc import Iterator, Sequence

from cardwright.cards.card import Card, Laid, face_of, identity
from cardwright.cards.deck import Deck, layout
from cardwright.cards.kinds import Kinds, kinds_of
from cardwright.errors import ImpossibleError, UnreadableError
from cardwright.formats.naming import card_among, not_there, of_the_rank


def places_of(cards: Sequence[Laid], deck: Deck | None, wanted: object) -> Iterator[int]:
    """The indexes of a card, or of those that answer to a rank, suit, colour, name or tag."""
    kinds = _own_words(cards, deck) if isinstance(wanted, str) else None
    if kinds and kinds.meanings(str(wanted)):
        return _called(cards, kinds, str(wanted))
    try:
        card = card_among(cards, deck, wanted)
    except UnreadableError as error:
        return _by_a_word(cards, deck, str(wanted), error)
    key = identity(card)
    found = (index for index, (each, _) in enumerate(cards) if identity(each) == key)
    if face_of(card).kind in ("rank", "number"):
        return iter(list(found) or of_the_rank(cards, card))
    return found


def first_of(cards: Sequence[Laid], deck: Deck | None, wanted: object) -> int:
    for index in places_of(cards, deck, wanted):
        return index
    try:
        raise not_there(card_among(cards, deck, wanted))
    except UnreadableError:
        template = "no card in the pile answers to {word:quoted}"
        raise ImpossibleError("none-in-pile-answers", template, word=wanted) from None


def _own_words(cards: Sequence[Laid], deck: Deck | None) -> Kinds | None:
    """Those of a game's own cards. They come first, so `King` may be a card and no rank."""
    top = face_of(cards[0].card) if cards else None
    deck = deck or (top.deck if top else None)
    if deck and layout(deck).design.cards:
        return kinds_of(deck)
    if top and top.kind == "label":
        return Kinds(dict.fromkeys(card for card, _ in cards))
    return None


def _by_a_word(
    cards: Sequence[Laid], deck: Deck | None, word: str, unreadable: UnreadableError
) -> Iterator[int]:
    faces = dict.fromkeys(card for card, _ in cards)
    decks = {each for each in [deck, *(face_of(card).deck for card in faces)] if each}
    kinds = Kinds([*faces, *(card for each in decks for card in layout(each).faces)])
    if kinds.meanings(word):
        return _called(cards, kinds, word)
    # With no deck to ask, a label that is not in this pile may well be in another.
    labels = any(face_of(card).kind == "label" and not face_of(card).deck for card in faces)
    if labels or not (faces or decks):
        return iter(())
    if any(layout(each).design.cards for each in decks):
        kinds.cards_called(word)  # which says what words there are
    raise unreadable


def _called(cards: Sequence[Laid], kinds: Kinds, word: str) -> Iterator[int]:
    called: set[Card] = kinds.cards_called(word)
    return (index for index, (card, _) in enumerate(cards) if card in called)
