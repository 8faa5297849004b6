"""How a term uses the symbols in it."""

from cardwright.core import operators as op
from cardwright.core.terms import Term


def is_raw(term: Term) -> bool:
    """Whether it only names cards, and asks nothing of them."""
    if term.op is op.LIST:
        return all(not arg.args or is_raw(arg) for arg in term.args) and any(map(is_raw, term.args))
    return term.op is op.SYMBOL


def is_a_place(term: Term) -> bool:
    """Whether it picks from cards that are named, by numbers that are at hand."""
    if term.op in (op.CARDS_OF, op.CONTENTS):
        return not term.args[0].args
    if term.op not in (op.INDEX, op.SLICE):
        return is_raw(term)
    return is_raw(term.args[0]) and not any(arg.args for arg in term.args[1:])


def direct_symbols(term: Term) -> frozenset[Term]:
    """Those that must be on the table when the operator itself is applied."""
    found, waiting = set[Term](), [term]
    while waiting:
        part = waiting.pop()
        if part.when:
            found.add(part.when)
        for arg in part.args:
            if arg.op is op.SYMBOL:
                found.add(arg)
            elif arg.free or is_raw(arg) or _is_sure_to_be_there(arg):
                waiting.append(arg)
    return frozenset(found)


def _is_sure_to_be_there(card: Term) -> bool:
    """Whether it is a card in a fixed place of a pile whose size varies."""
    if card.op is not op.INDEX or not card.total:
        return False
    return card.args[0].op is op.SYMBOL and card.args[1].op is op.CONST


def leaves_of(term: Term, most: int) -> set[Term] | None:
    """Those that are not constants. None if the term has more nodes than this."""
    found, waiting = set[Term](), [term]
    for _ in range(most):
        part = waiting.pop()
        waiting += part.args
        if not part.args and part.op is not op.CONST:
            found.add(part)
        if not waiting:
            return found
    return None


def replaced(term: Term, symbols: dict[Term, Term]) -> Term:
    if not term.args:
        return symbols.get(term, term)
    return term.with_args([replaced(arg, symbols) for arg in term.args])
