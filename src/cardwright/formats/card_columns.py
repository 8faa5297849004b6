"""Which columns of a table give its cards, and the card that they give in each row."""

from typing import NamedTuple

from cardwright.cards.card import Laid
from cardwright.cards.deck import Deck
from cardwright.cards.words import fold
from cardwright.errors import AmbiguousError, UnreadableError, quoted
from cardwright.formats.asked import HOW_TO_CHOOSE, choosing, in_doubt, some_of
from cardwright.formats.cells import card_in, card_with_suit, label_in, why_no_card
from cardwright.formats.loose import is_extra, is_joker, is_rank, is_whole, suit_in
from cardwright.formats.slips import may_be_cards
from cardwright.formats.table import Column, Table

_ABOUT_A_CARD = ("count", "facing", "section")
# The claims that a column can have on the cards, strongest first: its role, and what it holds.
_CLAIMS = (
    ("card names",),
    ("card cards", "card numbers and suits", "rank cards", "rank numbers and suits"),
    ("name cards", "value cards"),
    ("rank numbering",),
    ("name numbers and suits", "value numbers and suits"),
    ("other cards", "card numbers"),
    ("name names",),
    ("value names", "other trumps"),
    ("other numbers and suits",),
    ("card numbering", "other names", "name numbers", "rank numbers", "value numbers"),
    ("name numbering", "value numbering"),
    ("other numbering",),
)


class Source(NamedTuple):
    columns: list[Column]  # they must agree
    suits: Column | None


def likeliest(columns: list[Column], deck: Deck | None) -> Source:
    """The columns with the strongest claim."""
    suits = _suits(columns, deck)
    claims = {c: _claim(c, suits, columns, deck) for c in columns if c is not suits}
    for rank in _CLAIMS:
        chosen = sorted((c for c in claims if claims[c] in rank), key=lambda c: c.role != "card")
        if chosen:
            return Source(chosen, None if claims[chosen[0]].endswith("names") else suits)
    raise UnreadableError(
        "no-column-of-cards",
        "no column is known to hold cards: {found}. Choose one {how}, or head it `card`",
        hint="if every cell is a card, write them all on one line",
        found=_listed(columns),
        how=HOW_TO_CHOOSE,
    )


def _claim(column: Column, suits: Column | None, columns: list[Column], deck: Deck | None) -> str:
    if column.role in _ABOUT_A_CARD or not column.sample:
        return ""
    role = column.role if column.role in ("card", "name", "rank", "value") else "other"
    alone = all(_is_about(column, other) for other in columns if other is not column)
    counted = not column.heading or any(other.role == "count" for other in columns)
    if (role != "other" or alone and counted) and column.has_names:
        # `Dame,Herz` under `face,suit` is a playing card in other words.
        return "" if role == "value" and suits else f"{role} names"
    with_suits = suits and (role in ("card", "rank") or column.mostly(lambda t: is_rank(t, deck)))
    whole = column.mostly(lambda text: is_whole(card_in(text, deck)))
    # Bare ranks and numbers are cards only where no other column could be their suits.
    if not (whole or with_suits or role == "card" or alone and role != "other"):
        return ""
    if role == "other" and column.mostly(lambda text: is_extra(text, deck)):
        return "other trumps"  # `Strength` may be a note beside a name
    if any(map(str.isalpha, "".join(column.sample))) or whole:
        return f"{role} cards"
    if role == "other" and column.heading:
        return ""
    if column.numbers_the_rows:
        return f"{role} numbering"
    return f"{role} numbers and suits" if with_suits else f"{role} numbers"


def _is_about(cards: Column, other: Column) -> bool:
    """Whether the other column only says how many there are of each, or how or where it lies."""
    leads = not other.heading and other.at < cards.at and bool(other.numbers)
    empty = not (other.role or other.sample)
    return other.role in _ABOUT_A_CARD or other.numbers_the_rows or leads or empty


def _suits(columns: list[Column], deck: Deck | None) -> Column | None:
    found = [column for column in columns if column.role == "suit"]
    if not found:
        unnamed = [column for column in columns if column.sample and not column.role]
        found = [c for c in unnamed if not c.mostly(lambda text: suit_in(text, deck) is None)]
    if any(column.role in ("card", "name") and column.has_names for column in columns):
        found = [column for column in found if _are_real_suits(column, deck)]
    if len({tuple(suit_in(text, deck) for text in column.sample) for column in found}) > 1:
        raise AmbiguousError(
            "two-columns-of-suits",
            "the suits could be in column {columns:quoted or}; name the ranks' column and the "
            "suits', with a comma between them, {how}",
            columns=found,
            how=HOW_TO_CHOOSE,
        )
    return found[0] if found else None


def _are_real_suits(column: Column, deck: Deck | None) -> bool:
    """A game may have suits of its own, and `C` in some other column may stand for anything."""
    texts = set(column.sample)
    if any(
        is_extra(text, deck) and not is_joker(card_in(text, deck)) for text in set(column.cells)
    ):
        return False  # `Sun` and `Moon` are no trumps here
    if not column.role and any(len(text) == 1 and text.isalpha() for text in texts):
        return False
    return all(suit_in(text, deck) or may_be_cards(text, deck) for text in texts)


def asked_for(columns: list[Column], wanted: str, deck: Deck | None) -> Source:
    """One column, or two with a comma between them: the ranks and the suits."""
    whole = any(fold(column.heading) == fold(wanted) for column in columns)
    found = [_called(name, columns) for name in ([wanted] if whole else wanted.split(",", 1))]
    if len(found) == 2:
        ranks, suits = sorted(found, key=lambda c: c.mostly(lambda text: suit_in(text, deck)))
        return Source([ranks], suits)
    if not found[0].mostly(lambda text: is_rank(text, deck)):
        return Source(found, None)
    return Source(found, _suits([column for column in columns if column not in found], deck))


def _called(name: str, columns: list[Column]) -> Column:
    key = fold(name).strip()
    found = [column for column in columns if key and fold(column.heading) == key]
    found = found or [column for column in columns if str(column.at + 1) == key]
    if not found:
        template = "there is no column {name:quoted}"
        raise UnreadableError("no-such-column", template, hint=_listed(columns), name=name)
    if len(found) > 1:
        choices = (choosing(str(column.at + 1), "take that one") for column in found)
        raise in_doubt("columns-of-one-name", f"{quoted(name)} heads several columns", *choices)
    return found[0]


def _listed(columns: list[Column]) -> str:
    return f"the columns are {some_of([quoted(column) for column in columns], 12)}"


def cards_in(source: Source, table: Table, deck: Deck | None) -> list[Laid]:
    """Each row's card. Playing cards that are written alike are read once."""
    filled = source.suits and source.suits.sample
    suits = source.suits.cells if source.suits and filled else [None] * len(table.lines)
    known: dict[tuple[str | None, ...], Laid] = {}
    cards = []
    for row, cells in enumerate(zip(suits, *(c.cells for c in source.columns), strict=True)):
        laid = known.get(cells)
        if laid is None:
            laid = _agreed(source.columns, row, cells[0], deck, table.where(row))
            if is_whole(laid):
                known[cells] = laid
        cards.append(laid)
    return cards


def _agreed(
    columns: list[Column], row: int, suit: str | None, deck: Deck | None, where: str
) -> Laid:
    """Under a header, one column may stand in where another has no card."""
    found = []
    for column in columns:
        text = column.cells[row]
        if suit is not None:
            laid = card_with_suit(text, suit, deck)
        else:
            laid = label_in(text) if column.has_names else card_in(text, deck)
        if laid:
            found.append((column, laid))
        elif not column.heading or not found and column is columns[-1]:
            raise why_no_card(text or columns[0].cells[row], suit, deck, where)
    (first, laid), *others = found
    for column, other in others:
        if other.card != laid.card:
            raise AmbiguousError(
                "columns-disagree",
                "the cards could be in column {columns:quoted or}: {where} has {cards:quoted and}; "
                "choose one {how}, or head only that one `card`",
                columns=[first, column]
                if str(first) != str(column)
                else [first.at + 1, column.at + 1],
                where=where,
                cards=[laid, other],
                how=HOW_TO_CHOOSE,
            )
    return laid
