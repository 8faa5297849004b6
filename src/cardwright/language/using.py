"""`using`: the statement by which a routine's text carries its deck.

It is `using piquet` for a built-in deck, or `using deck:` with a deck file indented below. The
deck decides how every other line is read, so the statement is taken out before parsing begins.
"""

from collections.abc import Iterator
from textwrap import dedent, indent

from cardwright.cards.deck import Deck, deck_named, deck_names
from cardwright.errors import CardwrightError, Message, did_you_mean, listed, message_of
from cardwright.formats.deck_files import written_deck
from cardwright.language.source import Source
from cardwright.language.syntax.cursor import ParseError
from cardwright.language.syntax.lexer import IN_NO_BLOCK, Line, Token, opens_a_deck, outline
from cardwright.support.budget import UNLIMITED


def with_deck(text: str, deck: Deck | None) -> str:
    """The text, made to carry this deck. It goes last, so that no line changes its number."""
    if deck is None or names_a_deck(text):
        return text
    source = Source(text, "")
    lines = outline(source, [], UNLIMITED)
    margin = ""
    if lines:
        first = lines[0].tokens[0].span
        margin = source.lines[first.line - 1][: first.start]
    return f"{text.rstrip()}\n{indent(_statement(deck), margin)}\n"


def names_a_deck(text: str) -> bool:
    """Whether the text has a `using`, sound or not."""
    lines = outline(Source(text, ""), [], UNLIMITED)
    return any(_is_using(tokens) for line in lines for tokens in _statements(line))


def take_deck(source: Source, lines: list[Line], given: Deck | None) -> Deck | None:
    """The routine's deck, with its `using` removed from the lines. A deck that is given must agree.

    Raises a ParseError, since with no deck the other lines would only give false mistakes.
    """
    named, named_on = None, 0
    for line in list(lines):
        for tokens in list(filter(_is_using, _statements(line))):
            span = tokens[0].span.through(tokens[-1].span)
            if named:
                template = "the routine has named its deck, on line {line}"
                raise ParseError(span, Message("using-twice", template, line=named_on))
            named, named_on = _deck_in(source, line, tokens), span.line
            if given and given != named:
                template = "the routine has its own deck, and was given another, {deck:quoted}"
                problem = Message("two-decks", template, deck=given.name)
                raise ParseError(span, problem, "give it no deck, or take this statement out")
            line.tokens = [token for token in line.tokens if token not in tokens]
        if not line.tokens:
            if line.block:
                hint = "line it up with the line above"
                span = line.block[0].tokens[0].span
                raise ParseError(span, IN_NO_BLOCK, hint)
            lines.remove(line)
    return given or named


def _statement(deck: Deck) -> str:
    for name in deck_names():
        if deck == deck_named(name):
            return f"using {name}"
    return "using deck:\n" + indent(written_deck(deck), "  ")


def _statements(line: Line) -> Iterator[list[Token]]:
    """Those on a line that stand outside any block."""
    tokens: list[Token] = []
    for token in line.tokens:
        if token.text == ";":
            yield tokens
            tokens = []
        else:
            tokens.append(token)
        if token.text == ":":
            break
    yield tokens


def _is_using(tokens: list[Token]) -> bool:
    """A routine may have a variable or a definition of that name."""
    words = [token.text for token in tokens[:2]]
    return words[:1] == ["using"] and words[1:] not in (["("], ["="])


def _deck_in(source: Source, line: Line, tokens: list[Token]) -> Deck:
    span = tokens[0].span.through(tokens[-1].span)
    if opens_a_deck(line.tokens):
        # The empty lines make a TOML error give its line in the routine.
        text = "\n" * span.line + dedent("\n".join(line.deck_file))
        try:
            return Deck.parse(text)
        except CardwrightError as error:
            raise ParseError(span, message_of(error)) from None
    name = " ".join(token.text for token in tokens[1:])
    if name in deck_names():
        return deck_named(name)
    hint = did_you_mean(name, deck_names()) or (
        f"the decks are {listed(deck_names())}; for your own, write `using deck:` on a line by "
        "itself, and indent its deck file below"
    )
    raise ParseError(span, Message("using-no-deck", "this names no built-in deck"), hint)
