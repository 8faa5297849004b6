"""Break one term into steps, and find the point for each.

`draft` goes down a term and comes back with what is left of it. On the way, `named` takes a part
out: it puts a `let` for it at that part's best point, and leaves a temporary in its place. A part
is taken out if it decides a shuffled card, or if it is shared and not cheap. `ready` does the same
to a part that would otherwise be worked out after its cards have left the table.

The invariant: every symbol in a step is on the table at that step's point, and every temporary in
it is set at an earlier point on the same path.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from cardwright.core import instructions as ins
from cardwright.core import operators as op
from cardwright.core.passes.compilation import Compilation
from cardwright.core.passes.monoids import JOINED_BY, Fold
from cardwright.core.passes.schedule.shapes import (
    direct_symbols,
    is_a_place,
    is_raw,
    leaves_of,
    replaced,
)
from cardwright.core.passes.schedule.timeline import Point, Timeline, addressed, key_of
from cardwright.core.passes.symbols import is_a_card
from cardwright.core.terms import Operator, Term, Unknown, count_uses
from cardwright.language import tree
from cardwright.language.types import TRUTH

_LOOKS = (op.LOOK, op.COMPARE, op.SURVEY, op.MATCHES, op.SHOWS, op.UP)
_SMALL, _CHEAP = 30, 5  # nodes
_NO_SYMBOLS = frozenset[Term]()
_ALL = Term(op.FOLD, (), TRUTH, Fold("all"))


class Where(Enum):
    """How a term stands within its instruction."""

    STRICT = 1  # it is worked out before anything that could fail and is not yet done
    PLAIN = 2  # it is always worked out
    GUARDED = 3  # it is worked out only in some runs
    BOUND = 4  # it is worked out once for each item of a list


class Draft(NamedTuple):
    """What is left of a term once some of its parts have been given steps of their own."""

    term: Term
    point: Point  # the best for it
    symbols: frozenset[Term] = _NO_SYMBOLS  # that are still in it
    waits: bool = True  # it may as well be worked out later, wherever it is used


class Steps:
    """Set `origin` first."""

    origin: tree.Statement

    def __init__(self, compilation: Compilation, timeline: Timeline) -> None:
        self.compilation, self.builder, self.line = compilation, compilation.builder, timeline
        self.set_at: dict[int, Point] = {}  # for each temporary
        self._uses = count_uses(ins.roots(compilation.core.block))
        self._followed = set[Term]()  # the cards that are looked for, and so held in variables
        for term in self._uses:
            if term.op in (op.SAME_CARD, op.SAME_FACE, op.POSITION):
                self._followed.update(filter(is_a_card, term.args))
        self._eager = compilation.settings.on("schedule")

    def is_pooled(self, term: Term) -> bool:
        return self._eager and term.pooled

    def here(self, draft: Draft) -> Term:
        """As an operand of the instruction that comes next."""
        end = self.line.end
        return addressed(self.builder, self.ready(draft, end).term, end.layout)

    def note_looks(self, term: Term, point: Point) -> None:
        """So that later looks at the same cards can go beside these."""
        line = self.line
        if term.pooled and term.args:
            for key in self._looked_at(term):
                line.looks[key] = point
            if term.op in _LOOKS:
                line.last_look = max(line.last_look, point, key=key_of)
            for arg in term.args:
                self.note_looks(arg, point)

    def named(self, draft: Draft, original: Term | None = None) -> Draft:
        """Give it a step of its own."""
        term = draft.term
        if term.op in (op.CONST, op.TEMP):
            return draft
        known = Unknown((term.low, term.high), term.pooled, term.unset)
        temporary = self.builder.temp(term.type, known, (original or term).name)
        temporary.length = term.length
        value = addressed(self.builder, term, draft.point.layout)
        point = self.line.put(ins.Let(self.origin, temporary.slot, value), draft.point)
        self.set_at[temporary.slot] = point
        self.note_looks(term, point)
        if original:
            self.line.named[original] = temporary, point
            self._uses[temporary] = self._uses[original]
        return Draft(temporary, point)

    def draft(self, term: Term, now: Point, where: Where) -> Draft:
        """`now` is the latest point that would suit whatever uses the term."""
        row, line = term.op, self.line
        if row is op.TEMP:
            return Draft(term, self.set_at[term.slot])
        if not term.args:
            return Draft(term, line.start, frozenset([term]) if row is op.SYMBOL else _NO_SYMBOLS)
        if term in line.named and line.named[term][1].key <= now.key:
            return Draft(*line.named[term])
        self.compilation.budget.check()
        if term.free:
            where = Where.BOUND
        elif where is Where.BOUND and term.total and not is_raw(term):
            # It is the same for every item, so it is worked out once.
            return self.named(self.draft(term, now, Where.PLAIN), term)

        found = self._in_branches(term, now, where)
        if found:
            line.named[term] = found.term, found.point
            return found
        if row is op.BIND and where is Where.STRICT and self.is_pooled(term):
            given = self.ready(self.draft(term.args[0], now, where), line.end)
            value = self.named(given._replace(point=line.end))
            body = self.builder.substituted(term.args[1], term.slot, value.term)
            self._uses.update(count_uses([body]) - Counter([body]))
            return self.draft(body, now, where)
        # A small look behind a guard stays there, since most runs may never need to take it.
        inline = where is Where.GUARDED and self.is_pooled(term) and self._is_small(term)
        if where is Where.GUARDED and term.total and not inline:
            where = Where.PLAIN
        if row is op.FOLD and term.data.name in JOINED_BY and not (term.free or inline):
            members = [self._member(member, now) for member in term.args]
            found = self.chained(JOINED_BY[term.data.name], members, term)
        else:
            found = self._of_an_operator(term, now, where)

        must_stay = inline or bool(term.free) or not term.total
        waits = must_stay or self._can_wait(term, found.term, found.symbols)
        found = found._replace(waits=waits)
        if not waits and (self._uses[term] > 1 or self.is_pooled(term)):
            if self.is_pooled(term):
                self.compilation.fired("schedule")
            return self.named(found, term)
        return found

    def _of_an_operator(self, term: Term, now: Point, where: Where) -> Draft:
        """Draft the operands, and then find the point for the operator itself."""
        line = self.line
        direct = frozenset() if term.free or is_raw(term) else direct_symbols(term)
        if direct and term.total:
            states = [symbol for symbol in direct if not symbol.type.may_hold_cards]
            now = min([line.deadline(symbol, now) for symbol in states or direct], key=key_of)

        parts = [self._operand(term, number, now, where) for number in range(len(term.args))]
        point = max([part.point for part in parts], key=key_of)
        if not (term.free or is_raw(term)):
            point = self._best_point(term, direct, point, now) if term.total else line.end
            parts = [self.ready(part, point) for part in parts]
            point = max([point, *[part.point for part in parts if not part.term.args]], key=key_of)
        symbols = _NO_SYMBOLS.union(
            *[part.symbols for part in parts], [term.when] if term.when else ()
        )
        return Draft(term.with_args([part.term for part in parts]), point, symbols)

    def _operand(self, term: Term, number: int, now: Point, where: Where) -> Draft:
        row, arg, end = term.op, term.args[number], self.line.end
        if where is not Where.BOUND and number and row.lazy:
            where = Where.GUARDED
        elif row.binds and number:
            where = Where.BOUND
        elif where is Where.STRICT and not self.is_pooled(term):
            where = Where.PLAIN
        part = self.draft(arg, now, where)
        if where is Where.GUARDED and row is not op.IF and self._is_read_again(arg):
            return self.named(part, arg)
        if where is Where.STRICT and not arg.total:
            # It is worked out now, so that it fails before any later operand can.
            more = any(not later.total for later in term.args[number + 1 :])
            if more or not (arg.type.may_hold_cards or row.lazy):
                return self.named(self.ready(part, end)._replace(point=end), arg)
        return part

    def _is_read_again(self, look: Term) -> bool:
        """Skipping some of the looks at a card would leave it half decided, in too many ways."""
        is_a_look = look.op is op.LOOK and look.total and self.is_pooled(look)
        return is_a_look and not look.free and self._uses[look.args[0]] > 2

    def _best_point(
        self, term: Term, direct: frozenset[Term], earliest: Point, now: Point
    ) -> Point:
        """For a term that cannot fail, whose operands are ready at the earliest point."""
        line = self.line
        if direct:
            # A symbol that has left the table by then will have to be kept in a variable.
            deadlines = {symbol: line.deadline(symbol, now) for symbol in direct}
            for point in sorted(deadlines.values(), key=key_of):
                later = [symbol for symbol, last in deadlines.items() if last.key >= point.key]
                if point.key >= earliest.key and point.has(later):
                    break
            else:
                return earliest
        elif not self._eager:
            return max(earliest, now, key=key_of)
        elif term.op in _LOOKS:
            mixes = [mix for mix in line.mixes if earliest.key < mix.key < now.key]
            point = mixes[0] if mixes else max(earliest, now, key=key_of)
        else:
            return earliest
        keys = self._looked_at(term)
        if self.is_pooled(term) and keys and all(key in line.looks for key in keys):
            beside = max([earliest, *[line.looks[key] for key in keys]], key=key_of)
            if beside.key < min(point.key, line.last_look.key) and beside.has(direct):
                return beside
        return point

    def ready(self, draft: Draft, point: Point) -> Draft:
        """For use at this point. What cannot wait for it is worked out beforehand."""
        term = draft.term
        if (draft.waits or draft.point.key >= point.key) and point.has(draft.symbols):
            return draft
        if term.total and not (term.free or is_raw(term) or self._is_followed_anyway(draft)):
            return self.named(draft)
        gone = [symbol for symbol in draft.symbols if not point.has([symbol])]
        kept = {symbol: self._kept(symbol) for symbol in sorted(gone, key=lambda each: each.serial)}
        return draft._replace(term=replaced(term, kept), symbols=draft.symbols - kept.keys())

    def _is_followed_anyway(self, look: Draft) -> bool:
        """Whether it looks at a card that a variable will hold, and that is not mixed meanwhile."""
        is_mixed = any(mix.key >= look.point.key for mix in self.line.mixes)
        return look.term.op is op.LOOK and look.term.args[0] in self._followed and not is_mixed

    def _kept(self, symbol: Term) -> Term:
        """A card that is wanted after it has left the table is followed from its last point."""
        line = self.line
        if symbol not in line.named:
            self.named(Draft(symbol, line.deadline(symbol, line.end)), symbol)
        return line.named[symbol][0]

    def _looked_at(self, term: Term) -> list[Hashable]:
        """The cards that the operator looks at, or the class that it counts."""
        if term.op is op.SURVEY:
            return [term.data] if term.data[1] in self.compilation.classes else []
        if term.op in _LOOKS:
            return [arg for arg in term.args if arg.type.is_card]
        return []

    def _can_wait(self, term: Term, left: Term, symbols: frozenset[Term]) -> bool:
        """Whether it is better worked out afresh wherever it is used than kept in a variable."""
        if is_raw(left) or term.op in (op.LOOK, op.UP, op.COMPARE, op.SHOWS):
            return all(not arg.args or is_a_place(arg) for arg in left.args)
        if is_a_place(left) or (symbols and not left.pooled and self._is_small(left)):
            return True
        # A cheap function of one value that is kept anyway need not be kept beside it.
        leaves = leaves_of(left, _CHEAP)
        if leaves is None or len(leaves) != 1 or left.when:
            return False
        (leaf,) = leaves
        return leaf.op is op.TEMP and self._uses[leaf] > 1 and not leaf.pooled

    def _is_small(self, term: Term) -> bool:
        """Whether what is left to do looks at no more than two cards, and is quick."""
        waiting, cards, size = [term], set[Term](), 0
        while waiting:
            part, size = waiting.pop(), size + 1
            if size > _SMALL or len(cards) > 2:
                return False
            if part not in self.line.named:
                if part.op in (op.SURVEY, op.MATCHES, op.SHOWDOWN) or part.op.binds:
                    return False
                if part.op is op.SYMBOL and part.pooled:
                    cards.add(part)
                waiting += part.args
        return len(cards) <= 2

    # Folds

    def _member(self, member: Term, now: Point) -> Draft:
        found = self.draft(member, now, Where.PLAIN)
        return self.named(found, member) if self.is_pooled(member) else found

    def chained(self, row: Operator, members: list[Draft], like: Term) -> Draft:
        """Each member joins the total as soon as it is known. `like` is a fold of the same kind."""
        total: Draft | None = None
        members = sorted(members, key=lambda member: member.point.key)
        for _, group in groupby(members, key=lambda member: member.point.key):
            drafts = list(group)
            terms, point = [each.term for each in drafts], drafts[0].point
            term = terms[0] if len(terms) == 1 else like.with_args(terms)
            if len(terms) > 1 and row is op.ADD:
                term.low = sum([min(0, each.low) for each in terms])
                term.high = sum([max(0, each.high) for each in terms])
            elif len(terms) > 1 and row in (op.MIN, op.MAX):
                term.low, term.high = min(t.low for t in terms), max(t.high for t in terms)
            if total:
                total = self.named(total)
                term = Term(row, (total.term, term), like.type)
                point = max(point, total.point, key=key_of)
                if like.data.modulus:
                    term = Term(
                        op.REMAINDER, (term, self.builder.const(like.data.modulus)), like.type
                    )
            total = Draft(term, point, _NO_SYMBOLS.union(*[each.symbols for each in drafts]), False)
        assert total is not None
        return total

    def in_turn(self, members: list[Term], test: Callable[[Draft], None]) -> None:
        """Test the members of an `all` one by one, so that a run that fails goes no further.

        Those that can be worked out beside earlier looks are gathered there, and tested last.
        """
        early: list[Draft] = []
        for member in [*members, None]:
            if early and not (member and member.total):
                test(self.chained(op.AND, early, _ALL))
                early = []
            if member:
                latest = self.line.last_look
                found = self.draft(member, self.line.end, Where.STRICT)
                if member.total and found.point.key < latest.key:
                    early.append(self.named(found, member))
                else:
                    test(found)

    # Conditions

    def conjuncts(self, term: Term) -> list[Term]:
        """Terms that all hold just when this one does."""
        inner = term.args[0] if term.op is op.NOT else term
        rows = (op.OR, "some") if term.op is op.NOT else (op.AND, "all")
        is_chain = inner.op is rows[0] or (inner.op is op.FOLD and inner.data.name == rows[1])
        shared = self._uses[term] > 1 or self._uses[inner] > 1 or inner in self.line.named
        if shared or not is_chain or not self.is_pooled(term):
            return [term]
        parts = inner.args if inner is term else [self.builder.negation(a) for a in inner.args]
        return [conjunct for part in parts for conjunct in self.conjuncts(part)]

    def _in_branches(self, term: Term, now: Point, where: Where) -> Draft | None:
        """A condition whose later parts read many cards is a branch, so that runs can skip them."""
        builder = self.builder
        is_fold = term.op is op.FOLD and term.data.name in ("all", "some")
        if not (term.op.lazy or is_fold) or not self.is_pooled(term) or now is not self.line.end:
            return None
        if where is not Where.STRICT and (where is not Where.PLAIN or not term.total):
            return None
        if not is_fold and all(not arg.pooled or self._is_small(arg) for arg in term.args[1:]):
            return None
        if term.total and not self._is_private(term):
            return None

        result = builder.temp(term.type, Unknown((term.low, term.high), term.pooled, term.unset))
        outer, opened = self.line, list[tuple[Timeline, ins.Branch]]()

        def give(value: Term) -> None:
            found = self.here(self.draft(value, self.line.end, Where.STRICT))
            self.line.put(ins.Let(self.origin, result.slot, found), self.line.end)

        def unless(test: Draft, otherwise: Term) -> None:
            """Go on in the arm where the test holds."""
            if self.is_pooled(test.term) and test.term.total:
                test = self.named(test)
            line, branch = self.line, ins.Branch(self.origin, self.here(test), [], [])
            line.put(branch, line.end)
            self.line = line.inner()
            give(otherwise)
            branch.no, self.line = self.line.block(), line.inner()
            opened.append((self.line, branch))

        if term.op is op.IF:
            unless(self.draft(term.args[0], now, where), term.args[2])
            give(term.args[1])
        else:
            holds = term.op is op.AND or (is_fold and term.data.name == "all")
            members = list(term.args) if holds else [builder.negation(arg) for arg in term.args]
            members = [member for member in members if member is not builder.true]
            self.in_turn(members, lambda test: unless(test, builder.const(not holds)))
            give(builder.const(holds))
        for line, branch in opened:
            branch.yes = line.block()
        self.line = outer
        self.set_at[result.slot] = point = outer.following(outer.end)
        return Draft(result, point)

    def _is_private(self, term: Term) -> bool:
        """Whether its shuffled cards are still on the table, and nothing else reads them."""
        inside, waiting = Counter[Term](), [term]
        while waiting:
            for arg in waiting.pop().args:
                if arg.pooled and arg not in self.line.named:
                    inside[arg] += 1
                    if inside[arg] == 1:
                        waiting.append(arg)
        symbols = [part for part in inside if part.op is op.SYMBOL]
        return self.line.end.has(symbols) and all(self._uses[p] <= n for p, n in inside.items())
