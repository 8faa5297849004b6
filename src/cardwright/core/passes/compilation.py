"""What the passes over one routine share."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from cardwright.cards.card import Card
from cardwright.core.builder import Builder
from cardwright.core.terms import Term
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.stops import Stop
from cardwright.language.vocabulary.values import Value
from cardwright.support.budget import Budget

MOST_CARDS = 1000  # that are followed one by one, or that a view is worked out for beforehand


@dataclass(frozen=True)
class Settings:
    """No value here may change an answer; the tests vary them all."""

    off: frozenset[str] = frozenset()  # the names of the passes and reductions that are left out
    fuel: int = 60_000  # terms and instructions that unrolling may make
    least_grouped: int = 3  # cards that are counted class by class, and not read one by one
    fired: Counter[str] = field(default_factory=Counter, compare=False)  # by name

    def on(self, name: str) -> bool:
        return name not in self.off


class Compilation:
    """With `tables`, each view is worked out for every face, and equal ones are made one."""

    def __init__(
        self, builder: Builder, settings: Settings, budget: Budget, tables: bool = True
    ) -> None:
        self.builder, self.core = builder, builder.core
        self.settings, self.budget = settings, budget
        copies = self.core.pack.copies
        self.faces = list(copies) if tables and len(copies) <= MOST_CARDS else []
        self.classes: set[Projection] = set()  # tests for one class among several
        self.poker_questions: dict[Term, tuple[Term, ...]] = {}  # the hands that each is about
        self._views: dict[Hashable, Projection] = {}

    def fired(self, name: str) -> None:
        self.settings.fired[name] += 1

    def view(self, seen: Iterable[Value]) -> Projection:
        """From what it sees on each face."""
        seen = tuple(seen)
        key = seen, tuple(map(type, seen))
        if key not in self._views:
            table = dict(zip(self.faces, seen, strict=True))
            view = self._views[key] = Projection(table.__getitem__)
            view.update(table)
            view.complete = True
            if isinstance(seen[0], int):
                view.bounds = int(min(seen)), int(max(seen))
        return self._views[key]

    def completed(self, view: Projection) -> Projection | None:
        """The same view of the cards on the table, unless some face stops it."""
        if view.complete or not self.faces:
            return view if view.complete else None
        try:
            seen = [view[face] for face in self.faces]
        except Stop:
            return None
        return self.view(seen) if len(set(map(type, seen))) == 1 else None

    def mapped(self, view: Projection, change: Callable[[Value], Value]) -> Projection:
        return self.view([change(view[face]) for face in self.faces])

    def joint(self, views: Iterable[Projection]) -> Projection:
        """It sees the first face that none of these views tells from the one that it is shown."""
        first, views = dict[Value, Card](), list(views)
        return self.view(
            [first.setdefault(tuple([view[face] for view in views]), face) for face in self.faces]
        )
