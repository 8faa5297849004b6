"""Lists of any length, in each form that Cardwright reads."""

import json
from collections.abc import Callable, Iterator
from itertools import cycle

from cardwright import Card, Pile


def _numbered(size: int) -> Iterator[tuple[int, Card]]:
    return zip(range(1, size + 1), cycle(Pile.full().shuffle(1)))


def _lines(line: str, header: str = "") -> Callable[[int], str]:
    return lambda size: header + "".join(line.format(n=n, c=card) for n, card in _numbered(size))


def _objects(size: int) -> str:
    objects = {c: json.dumps({"value": c.rank, "suit": c.suit}) for c in Pile.full()}
    return '{"cards": [' + ",".join(objects[card] for _, card in _numbered(size)) + "]}"


FORMS: dict[str, Callable[[int], str]] = {
    "short names": _lines("{c} "),
    "long names": _lines("{c.name}\n"),
    "a numbered list": _lines("{n}. {c}\n"),
    "a table": _lines("{n};{c.rank};{c.suit}\n", "no;rank;suit\n"),
    "a deck list": _lines("1 Fox {n}a (AAA) {n}\n"),
    "a table of names": _lines("Fox {n}a,1,{n}\n", "Name,Count,Cost\n"),
    "JSON objects": _objects,
    "StackView": lambda size: _lines("{n}\n{c}\n")(size) + "BackDesign=BicycleRiderRed\n",
}
