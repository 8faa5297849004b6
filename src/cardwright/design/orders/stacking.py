"""Find the start from which a routine shows the wanted cards, in every run that counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile
from typing import Any

from cardwright.cards.card import Card
from cardwright.core.desugar import Keeping
from cardwright.core.effects import Effects
from cardwright.design.orders.guessing import DeadEnd, GuessedStack, StackingMachine
from cardwright.design.orders.stack_claims import with_claims_for
from cardwright.design.stack import Faces
from cardwright.errors import AmbiguousError, ImpossibleError, Message, with_hint
from cardwright.language import tree
from cardwright.language.program import GIVEN, Program
from cardwright.language.source import Mistake, routine_error
from cardwright.language.tree import STARTING
from cardwright.language.vocabulary.machine import Cards, Site
from cardwright.language.vocabulary.stops import Dropped, Failed, Fault, Misfit, Stop
from cardwright.perform.choosers.chooser import Choice, Chooser
from cardwright.perform.choosers.told import Instructed, Replayer, Wishes
from cardwright.perform.concrete import ConcreteMachine, Sightings
from cardwright.perform.every_run import EveryRun
from cardwright.perform.explain import mistake_of
from cardwright.perform.performance import Performance
from cardwright.perform.performer import Performer
from cardwright.support.budget import Budget, TooLarge
from cardwright.support.guesses import Guesses
from cardwright.support.process import deep_stack

_GRACE = 1.0  # seconds past the limit, to check an answer
_USE_REVEAL = "to stack for the order in which cards are seen, show each with `reveal`"
_USE_DESIGN = Message(
    "let-design-stack", "write `decide order` after `start`, and let `.design()` meet the claims"
)


@dataclass(frozen=True)
class Arrangement:
    """A start, top card first, or None with the `reason`. `unique` is None if time ran out."""

    start: tuple[Card, ...] | None
    unique: bool | None
    free: tuple[int, ...] = ()  # positions, from 1, whose cards may change places
    shows: int = 0  # how many of the wanted cards the routine shows, or leaves in hand
    reason: str = ""
    performance: Performance | None = field(default=None, repr=False, compare=False)
    warnings: tuple[str, ...] = field(default=(), repr=False)  # what else a performer must know

    def as_json(self) -> dict[str, Any]:
        return {
            "start": None if self.start is None else list(map(str, self.start)),
            "unique": self.unique,
            "free": list(self.free),
            "shows": self.shows,
            "reason": self.reason or None,
            "warnings": list(self.warnings),
        }


OUT_OF_TIME = Arrangement(None, None, reason="the search ran out of time")


class _Audience(ConcreteMachine):
    """A machine that lists the cards revealed."""

    def __init__(self, performer: Performer, chooser: Chooser, sightings: Sightings) -> None:
        super().__init__(performer.script.core, performer.script.reals, chooser)
        self.seen: list[Card] = []
        self.sightings = sightings

    def reveal(self, cards: Cards) -> Cards:
        self.seen += [card.face for card in cards]
        return self.face_up(cards)


def arrange(
    program: Program, wanted: Sequence[Card], wishes: Wishes, budget: Budget
) -> Arrangement:
    """Search for the start that shows the most of the wanted cards, and check it."""
    program.refuse_new_cards("so the wanted cards are not those to stack", _USE_DESIGN)
    with deep_stack():
        try:
            return _Search(program, wanted, wishes, budget).arrangement()
        except TooLarge:
            return OUT_OF_TIME


class _Search:
    """Each sequence of guesses about the stack is tried under every outcome of the open choices."""

    def __init__(
        self, program: Program, wanted: Sequence[Card], wishes: Wishes, budget: Budget
    ) -> None:
        self._program, self._wanted, self._wishes = program, wanted, wishes
        self._budget = budget
        self._statements = list(tree.statements(program.block))
        self._face_up = bool(program.start and program.start.face_up)
        self._performer = self._starting(program, wanted)
        self._claimed = with_claims_for(self._performer.script.core.pack, program)
        self._reason = ""
        self._mistake: Exception | None = None  # the first that some guess led to
        self._open: Site | None = None
        self._varied: Site | None = None
        self._facing = _reads_facing(self._performer)
        # With one run, a stack for which it is dropped is no answer anyway.
        self._may_be_dropped = bool(self._performer.script.sites) and _assumes_late(program.block)

    def arrangement(self) -> Arrangement:
        found = self._best()
        if found.start is None:
            return replace(found, warnings=self._terms(None))
        self._budget.allow(max(0, self._budget.left()) + _GRACE)
        performer = self._starting(self._program, found.start)
        machine = self._checked(performer, self._wanted[: found.shows])
        self._refuse_if_shown_without_reveal(machine)
        if any(map(tree.is_claim, tree.statements(self._claimed.block))):
            self._refuse_if_a_claim_breaks(found.start)
            found = replace(found, free=())  # a claim may rest on any of those cards
        run: Sequence[Choice] = machine.choices()
        performance = performer.perform(Replayer(run))
        return replace(found, performance=performance, warnings=self._terms(machine))

    def _starting(self, program: Program, cards: Sequence[Card], claims: bool = False) -> Performer:
        start = tree.Start(GIVEN, list(cards), self._face_up)
        return Performer(program.starting(start), Keeping(claims), self._budget)

    def _best(self) -> Arrangement:
        guesses, most, finished, faces = Guesses(), 0, False, Faces(self._wanted)
        starts: list[tuple[list[Card], list[int]]] = []
        while not finished and not (len(starts) > 1 and most == len(self._wanted)):
            blanks = GuessedStack(faces, guesses)
            try:
                shows = self._shown_by_every_run(blanks)
            except DeadEnd:
                shows = -1
            except TooLarge:
                break
            if shows >= most:
                starts = starts[:2] if shows == most else []
                starts += [(start, blanks.free()) for start in blanks.completions()]
                most = shows
            finished = not guesses.advance()
        if not starts:
            site = self._varied or self._open
            if site:
                raise self._depends_on(site, certain=finished and site is self._varied)
            if not finished:
                return OUT_OF_TIME
            if self._mistake:
                raise self._mistake
            reason = self._reason or "every stack shows some card out of turn"
            return Arrangement(None, False, reason=reason)
        if self._wanted and not most:
            problem = Message(
                "nothing-shown", "the routine reveals no card and leaves none in `hand`"
            )
            raise ImpossibleError(with_hint(problem, _USE_REVEAL))
        start, free = starts[0]
        unique = False if len(starts) > 1 else True if finished else None
        positions = tuple(index + 1 for index in free) if len(free) > 1 else ()
        return Arrangement(tuple(start), unique, positions, most)

    def _shown_by_every_run(self, blanks: GuessedStack) -> int:
        """How many of the wanted cards come out. All the runs that count must agree."""
        script, shows = self._performer.script, None
        every = EveryRun(script, self._wishes, self._facing, self._budget)
        try:
            for machine, stop in every.runs(
                lambda told: StackingMachine(
                    script, told, self._wanted, blanks, self._may_be_dropped
                )
            ):
                if stop is None:
                    if shows is None and isinstance(machine.chooser, Instructed):
                        machine.chooser.check_all_used()
                    machine.finish(machine.piles[STARTING])
                    if shows not in (None, machine.shown):
                        raise DeadEnd("")
                    shows = machine.shown
                elif not isinstance(stop, Dropped):
                    raise self._no_good(stop, machine, blanks.guessed or bool(every.varied))
        finally:
            self._open, self._varied = self._open or every.open, self._varied or every.varied
        if not every.finished and every.open:
            raise self._depends_on(every.open, certain=False)
        if shows is None:
            raise DeadEnd("")
        return shows

    def _no_good(self, stop: Stop, machine: ConcreteMachine, guessed: bool) -> Exception:
        """Under another guess the run might go on, even past a mistake such as a joker's value."""
        if isinstance(stop, Failed) and not guessed:
            mistake = mistake_of(stop, machine, self._performer.script)
            self._reason = Message(
                "on-line", "line {line}: {problem}", line=mistake.line, problem=mistake.problem
            )
        if isinstance(stop, Failed | DeadEnd) or (isinstance(stop, Misfit) and guessed):
            return DeadEnd("")
        if isinstance(stop, Fault) and guessed:
            self._mistake = self._mistake or self._performer.error(stop, machine)
            return DeadEnd("")
        return self._performer.error(stop, machine)

    def _checked(self, performer: Performer, expected: Sequence[Card]) -> _Audience:
        """Perform the answer with real cards, as far as time allows. Gives its first run."""
        first = None
        every = EveryRun(performer.script, self._wishes, self._facing, self._budget)
        for machine, stop in _real_runs(performer, every):
            result = machine.seen or [card.face for card in machine.piles[STARTING]]
            assert not stop and result == list(expected), "the search gave a stack that fails"
            first = first or machine
            if self._budget.left() < _GRACE / 2:
                break
        assert first, "the search gave a stack whose every run is dropped"
        return first

    def _refuse_if_shown_without_reveal(self, machine: _Audience) -> None:
        if machine.seen or not self._deals_face_up():
            return
        if any(card in machine.lying_up for pile in machine.piles[STARTING + 1 :] for card in pile):
            problem = Message(
                "shown-but-not-revealed",
                "the routine deals cards face up but reveals none, so the order is unclear",
            )
            hint = f"{_USE_REVEAL}; for the order of `hand` at the end, deal them face down"
            raise AmbiguousError(with_hint(problem, hint))

    def _refuse_if_a_claim_breaks(self, start: Sequence[Card]) -> None:
        performer = self._starting(self._claimed, start, claims=True)
        every = EveryRun(performer.script, self._wishes, _reads_facing(performer), self._budget)
        for machine, stop in _real_runs(performer, every):
            if isinstance(stop, Failed):
                mistake = mistake_of(stop, machine, performer.script)
                problem = Message(
                    "stack-breaks-a-claim",
                    "with the stack for this order, {problem}",
                    problem=mistake.problem,
                )
                hint = Message(
                    "drop-the-claim", "take out the claim, or {other}", other=_USE_DESIGN
                )
                broken = mistake._replace(problem=problem, hint=hint)
                raise routine_error(self._program.source, [broken])
            if stop:
                raise performer.error(stop, machine)
        if not every.finished:
            raise TooLarge(
                Message("too-many-runs-to-check", "there are too many runs to check the claims in")
            )

    def _deals_face_up(self) -> bool:
        return any(isinstance(s, tree.Move) and s.face_up for s in self._statements)

    def _terms(self, machine: _Audience | None) -> tuple[str, ...]:
        """The rest of the answer: how the cards lie, and which order is meant."""
        terms = []
        if machine is None:
            reveals = any(isinstance(s, tree.Move) and s.verb == "reveal" for s in self._statements)
            others_in_view = self._deals_face_up()
        else:
            reveals = bool(machine.seen)
            others_in_view = self._deals_face_up() or any(machine.piles[STARTING + 1 :])
            if self._face_up:
                terms.append("The cards start face up.")
        if others_in_view and not reveals:
            terms.append("The order is that of the hand at the end, since no card is revealed.")
        return tuple(terms)

    def _depends_on(self, site: Site, certain: bool) -> AmbiguousError:
        choices = filter(tree.is_free_choice, self._statements)
        span = next(s.span for s in choices if site in self._performer.script.desugared.sites(s))
        problem = Message(
            "stack-depends",
            "the stack {depends} on this free choice",
            depends="depends" if certain else "may depend",
        )
        template = "say how it goes with `choose={{'{key}': ...}}`"
        hint = Message("give-the-choice", template, key=site.name or site.line)
        if any(map(tree.is_claim, self._statements)):
            hint = Message("one-or-other", "{one}, or {other}", one=hint, other=_USE_DESIGN)
        return AmbiguousError(self._program.source.mark(Mistake.at(span, problem, hint)))


def _real_runs(performer: Performer, every: EveryRun) -> Iterator[tuple[_Audience, Stop | None]]:
    """The runs that count, with real cards."""
    sightings = Sightings()
    for machine, stop in every.runs(lambda told: _Audience(performer, told, sightings)):
        if not isinstance(stop, Dropped):
            yield machine, stop


def _reads_facing(performer: Performer) -> bool:
    core = performer.script.core
    return Effects(core).within(core.block).facing


def _assumes_late(block: tree.Block) -> bool:
    """Whether an `assume` might drop a run that has revealed a card."""

    def shows_nothing(line: tree.Statement) -> bool:
        return not any(
            isinstance(s, tree.Call | tree.Define) or getattr(s, "verb", "") == "reveal"
            for s in tree.statements([line])
        )

    later = tree.statements(list(dropwhile(shows_nothing, block)))
    return any(isinstance(statement, tree.Assume) for statement in later)
