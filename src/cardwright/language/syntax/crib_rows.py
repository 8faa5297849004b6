"""Read the rows under `look up`, which hold nothing but written values."""

from cardwright.errors import Message
from cardwright.language import tree
from cardwright.language.syntax.cursor import ParseError
from cardwright.language.syntax.expression_parser import ExpressionParser
from cardwright.language.vocabulary.values import Value, exactly

_HINT = "a row is written like `QH, 2: 7`"


def read_row(reader: ExpressionParser, lookup: tree.Lookup) -> None:
    first = reader.peek()
    known = tuple(_written(reader, node) for node in reader.expressions())
    span = reader.since(first)
    reader.expect(":", hint=_HINT)
    value = _written(reader, reader.expression())
    if reader.peek().kind != "end":
        raise reader.unexpected("the end of the row", _HINT)
    if len(known) != len(lookup.operands):
        template = "each row needs {count:counted value} here"
        raise ParseError(span, Message("row-length", template, count=len(lookup.operands)))
    if exactly(known) in lookup.rows:
        raise ParseError(span, Message("row-twice", "there is already a row for this"))
    lookup.rows[exactly(known)] = known, value


def _written(reader: ExpressionParser, node: tree.Expression) -> Value:
    if isinstance(node, tree.Constant):
        return node.value
    if tree.is_operation(node, "list"):
        return tuple(_written(reader, item) for item in node.operands)
    if isinstance(node, tree.Name) and node.name in ("true", "false"):
        return node.name == "true"
    card = reader.own.card(node.name) if isinstance(node, tree.Name) else None
    if card:
        return card
    template = "a row holds only numbers, text, cards, truths and lists of them"
    raise ParseError(node.span, Message("row-not-written-out", template))
