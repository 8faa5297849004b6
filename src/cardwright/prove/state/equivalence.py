"""Faces that no later line tells apart are one face."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Self

from cardwright.cards.card import Card
from cardwright.language.vocabulary.functions import undeclared
from cardwright.language.vocabulary.projections import Projection
from cardwright.language.vocabulary.stops import Stop
from cardwright.language.vocabulary.values import Value


class EquivalenceClasses(dict[Card, Card]):
    """For each face, the one that stands for all those that these views cannot tell from it."""

    def __init__(self, faces: Collection[Card], views: frozenset[Projection]) -> None:
        self.views, self._first = list(views), dict[Value, Card]()
        self.allowed = set(views)  # those known to see no more than these do
        self._faces = (
            faces  # those on the table, if that is known; the first of a class stands for it
        )

    @cached_property
    def _classes(self) -> int:
        return len(set(map(self.__getitem__, self._faces)))

    def is_as_fine_as(self, finer: Self) -> bool:
        """Given one with all of these views and more."""
        return bool(self._faces) and self._classes == finer._classes

    def __missing__(self, face: Card) -> Card:
        if not self:
            for each in self._faces:
                self._add(each)
        return self._add(face)

    def _add(self, face: Card) -> Card:
        self[face] = self._first.setdefault(tuple(seen_by(v, face) for v in self.views), face)
        return self[face]

    def check(self, view: Projection, faces: Iterable[Card]) -> None:
        if any(seen_by(view, face) != seen_by(view, self[face]) for face in faces):
            raise undeclared("a face")
        self.allowed.add(view)


def seen_by(view: Projection, face: Card) -> Value:
    try:
        found = view[face]
        return found, type(found)
    except Stop as stop:
        return type(stop)
