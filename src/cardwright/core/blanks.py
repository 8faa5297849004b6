"""A blank for moves, written as a blank for a value: the list of their numbers."""

from itertools import islice, product

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.builder import Builder
from cardwright.core.instructions import Block
from cardwright.core.terms import Term
from cardwright.language.types import NUMBER, NUMBERS

_MOST_SEQUENCES, _MOST_MOVES = 500, 20


def as_a_value(builder: Builder, blank: ins.Decide, variable: Term) -> Block:
    """It is left as it is if its sequences are many, or differ from run to run."""
    assert blank.offer is not None
    if blank.offer.op is not op.CONST or blank.offer.type not in (NUMBER, NUMBERS):
        return [blank]
    counts = [blank.offer.data] if blank.offer.type == NUMBER else blank.offer.data
    if not counts or max(blank.offer.high, len(counts), len(blank.moves)) > _MOST_MOVES:
        return [blank]
    numbers, lengths = range(len(blank.moves)), sorted({n for n in counts if n >= 0})
    every = (sequence for length in lengths for sequence in product(numbers, repeat=length))
    sequences = tuple(islice(every, _MOST_SEQUENCES))
    if not 0 < len(sequences) < _MOST_SEQUENCES:
        return [blank]
    offer = builder.const(sequences, NUMBERS.listed)
    found: Block = [ins.Decide(blank.origin, blank.knowing, offer, variable.slot, [])]
    for place in map(builder.const, range(lengths[-1])):
        number = builder.make(op.APPLY, variable, place, type=NUMBER, data=_move_at)
        chain = Block()
        for each, move in reversed(list(enumerate(blank.moves))):
            test = builder.make(op.SAME, number, builder.const(each))
            chain = [ins.Branch(blank.origin, test, move.blocks()[0], chain)]
        found += chain
    return found


def _move_at(sequence: tuple[int, ...], place: int) -> int:
    return sequence[place] if place < len(sequence) else -1
