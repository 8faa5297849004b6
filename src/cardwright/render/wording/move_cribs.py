"""A long chain of `else if`s that picks moves by some values is a crib, and is shown as one."""

from string import ascii_uppercase
from typing import NamedTuple

from cardwright.language import tree
from cardwright.language.source import Source
from cardwright.language.vocabulary.values import Value

_FEWEST_ROWS = 6


class MoveCrib(NamedTuple):
    known: list[tree.Expression]
    rows: dict[tuple[Value, ...], tuple[str, ...]]  # the letters of the moves to make
    moves: dict[str, tree.Statement]  # by letter


def move_crib(chain: tree.Statement, source: Source) -> MoveCrib | None:
    if not isinstance(chain, tree.If) or chain.otherwise or len(chain.branches) < _FEWEST_ROWS:
        return None
    known = [test.operands[0] for test in _tests(chain.branches[0].condition)]
    crib, letters = MoveCrib(known, {}, {}), dict[str, str]()
    for branch in chain.branches:
        tests, row = _tests(branch.condition), []
        if not tests or _texts([test.operands[0] for test in tests], source) != _texts(
            known, source
        ):
            return None
        for move in branch.body:
            inside = tree.statements([move])
            if not all(isinstance(each, tree.Move | tree.Call | tree.With) for each in inside):
                return None
            text = as_written(move, source)
            if text not in letters:
                if len(letters) == len(ascii_uppercase):
                    return None
                letters[text] = ascii_uppercase[len(letters)]
                crib.moves[letters[text]] = move
            row.append(letters[text])
        sides = (test.operands[1] for test in tests)
        values = (side.value for side in sides if isinstance(side, tree.Constant))
        crib.rows.setdefault(tuple(values), tuple(row))
    return crib


def _tests(condition: tree.Expression) -> list[tree.Operation]:
    """Its parts, if each compares something with a written value. Otherwise none."""
    parts = condition.operands if tree.is_operation(condition, "and") else [condition]
    tests = [part for part in parts if tree.is_operation(part, "==")]
    written = all(isinstance(test.operands[1], tree.Constant) for test in tests)
    return tests if written and len(tests) == len(parts) else []


def _texts(nodes: list[tree.Expression], source: Source) -> list[str]:
    return [source.text(node.span) for node in nodes]


def as_written(move: tree.Statement, source: Source) -> str:
    text = source.text(move.span)
    if isinstance(move, tree.With) and not isinstance(move, tree.OnPile):
        inner = "; ".join(as_written(each, source) for each in move.body)
        return f"{text}: ({inner})" if move.body[1:] else f"{text}: {inner}"
    return text
