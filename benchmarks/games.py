"""Questions about a game's own deck, as whole commands."""

from collections.abc import Iterator
from pathlib import Path

from measure import Row, whole_process

from cardwright import limits

ROUTINES = Path(__file__).parent.parent / "tests" / "routines" / "decks"
TAGS = ("land", "ramp", "threat")
QUESTION = "draw 10\nclaim count(hand, land) >= 3 and ramp in hand and threat in hand"


def odds(*arguments: str) -> float:
    return min(whole_process("-m", "cardwright", "odds", *arguments)[0] for _ in range(3))


def odds_in(cards: list[str]) -> float:
    return odds("-e", "\n  ".join(["deck:", *cards]) + "\n" + QUESTION)


def rows() -> Iterator[Row]:
    slowest = max(odds(str(path)) for path in ROUTINES.glob("*.trick"))
    yield Row("the slowest deck question", slowest / limits.SECONDS, "of the time", most=1 / 6)
    tags = [TAGS[number % 3] for number in range(100)]
    many = odds_in([f'1 "card {number}": {tag}' for number, tag in enumerate(tags)])
    few = odds_in([f'{tags.count(tag)} "some {tag}": {tag}' for tag in TAGS])
    yield Row("100 names with three tags", many / few, "x three names", most=1.5)
