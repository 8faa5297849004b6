"""Cards as a Python caller names them: by rank and suit, by their deck, or among a pile's."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from cardwright.cards.card import Card, Laid, face_of, identity
from cardwright.cards.deck import AnyDeck, Deck, deck_named, deck_names, layout, stacks
from cardwright.cards.words import fold
from cardwright.errors import (
    ImpossibleError,
    UnreadableError,
    WrongTypeError,
    did_you_mean,
    listed,
)
from cardwright.formats.loose import is_rank, paired, suit_in
from cardwright.formats.notation import named_cards, read_card
from cardwright.formats.spellings import decks_to_try, spellings


def card_of_a_deck(card: object, deck: AnyDeck | None, suit: object) -> Card:
    """What `Card` makes of its arguments. A suit may stand in the place of the deck."""
    if suit is None and isinstance(deck, str) and _is_meant_as_a_suit(deck, card):
        suit, deck = deck, None
    if suit is None:
        return read_card(card, deck).card
    pack, rank, suit = None if deck is None else Deck.load(deck), str(card), str(suit)
    laid = paired(rank.strip(), suit.strip(), pack)
    if laid:
        return laid.card
    if suit_in(rank, pack) and is_rank(suit, pack):
        call = f"Card({suit!r}, {rank!r})"
        raise UnreadableError("suit-before-rank", "the rank comes first: {call:quoted}", call=call)
    decks = list(decks_to_try(pack))
    own = next((each for each in decks if fold(suit) in each.suit_index), None)
    design = layout((own or decks[0]).deck).design
    what, word = (design.rank_word, rank) if own else (design.suit_word, suit)
    hint = did_you_mean(word, design.ranks if own else design.suits)
    template = "the {deck} deck has no {part} {word:quoted}"
    raise UnreadableError(
        "not-in-deck", template, hint=hint, deck=design.name, part=what, word=word
    )


def _is_meant_as_a_suit(word: str, card: object) -> bool:
    if word.lower() in deck_names() or os.path.isfile(word):
        return False
    suits = (suit for each in decks_to_try(None) for suit in each.deck.suits)
    return bool(suit_in(word, None) or suit_in(str(card), None) or did_you_mean(word, suits))


def deck_or_stack(name: AnyDeck) -> tuple[list[Laid], Deck | None]:
    """All its cards face down, in a new list, and the deck if it is one."""
    if isinstance(name, str) and name in deck_names():
        deck = deck_named(name)
    elif isinstance(name, str) and name.lower() in stacks():
        return [Laid(card, False) for card, _ in named_cards(name.lower())], None
    elif isinstance(name, str) and name.lower() not in deck_names() and not os.path.exists(name):
        known = [*deck_names(), *stacks()]
        hint = did_you_mean(name, known) or f"the names are {listed(known)}"
        template = "there is no deck, stack or file {name:quoted}"
        raise UnreadableError("no-such-deck-or-stack", template, hint=hint, name=name)
    else:
        deck = Deck.load(name)
    return layout(deck).face_down.copy(), deck


def leaving_out(cards: Sequence[Laid], unwanted: Sequence[Card]) -> list[Laid]:
    """Each time that a card is named, its first copy goes."""
    held, left_out = Counter(card for card, _ in cards), Counter(unwanted)
    for card in left_out - held:
        hint = "name each card with its suit" if list(of_the_rank(cards, card)) else ""
        if card in held:
            template = "there is no other {card:quoted} to leave out"
            raise ImpossibleError("no-other-to-leave-out", template, hint=hint, card=card)
        template = "there is no {card:quoted} to leave out"
        raise ImpossibleError("none-to-leave-out", template, hint=hint, card=card)
    kept = []
    for laid in cards:
        left_out[laid.card] -= 1
        kept += [laid] * (left_out[laid.card] < 0)
    return kept


def card_among(cards: Sequence[Laid], deck: Deck | None, card: object) -> Card:
    """A card in the deck of these cards if it can be read so, or else in any."""
    try:
        return read_card(card, deck or (face_of(cards[0].card).deck if cards else None)).card
    except UnreadableError:
        with suppress(UnreadableError):
            return read_card(card).card
        raise


def of_the_rank(cards: Sequence[Laid], wanted: Card) -> Iterator[int]:
    """Where the cards of a rank lie, if what is wanted is only a rank or its number."""
    kind = face_of(wanted).kind
    if kind in ("rank", "number"):
        word = fold(wanted.name if kind == "rank" else str(wanted))
        for index, (card, _) in enumerate(cards):
            face = face_of(card)
            if face.kind == "suited" and face.deck:
                ranks = spellings(face.deck, True).rank_index
                if ranks.get(word) == ranks[fold(card.rank)]:
                    yield index


def place_of(cards: Sequence[Laid], wanted: Card) -> int:
    """Where a card lies that a move names. A rank alone would leave the choice open."""
    with suppress(ValueError):
        return [identity(card) for card, _ in cards].index(identity(wanted))
    for index in of_the_rank(cards, wanted):
        template = "{rank:quoted} is only a rank; name one card, such as {example:quoted}"
        raise WrongTypeError("only-a-rank", template, rank=wanted, example=cards[index].card)
    raise not_there(wanted)


def not_there(card: Card) -> ImpossibleError:
    return ImpossibleError("not-in-pile", "there is no {card:quoted} in the pile", card=card)
