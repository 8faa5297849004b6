"""A parsed routine, against the same procedure written by hand on lists."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from measure import Row, peak, seconds

from cardwright import Routine
from cardwright.perform.choosers.chooser import Chooser

RUNS = 3000
PATIENCE = """
start 52 cards; shuffle
let piles = 0
repeat 52:
  let found = 0
  for i in 1..piles:
    if found == 0 and value(hand[1]) < value(row[i][1]): let found = i
  if found == 0: let piles = piles + 1; let found = piles
  take 1 to row[found]
"""


def twenty_seven(random: Random) -> bool:
    hand = list(range(1, 28))
    card, target = random.choice(hand), random.randint(1, 27)
    for unit in (1, 3, 9):
        piles: list[list[int]] = [[], [], []]
        for turn, dealt in enumerate(hand):
            piles[turn % 3].insert(0, dealt)
        for pile in piles:
            pile.reverse()
        named = next(pile for pile in piles if card in pile)
        piles.remove(named)
        piles.insert((target - 1) // unit % 3, named)
        hand = piles[0] + piles[1] + piles[2]
    return hand.index(card) + 1 == target


def kruskal(random: Random) -> bool:
    hand = list(range(1, 14)) * 4
    random.shuffle(hand)
    theirs, mine = random.randint(1, 10), 1
    for i in range(1, 53):
        if i in (theirs, mine):
            step = 5 if hand[i - 1] > 10 else hand[i - 1]
            if i + step <= 52:
                theirs += step * (i == theirs)
                mine += step * (i == mine)
    return theirs == mine


def patience(random: Random) -> int:
    hand = list(range(1, 53))
    random.shuffle(hand)
    rows: list[list[int]] = [[] for _ in range(53)]
    piles = 0
    for _ in range(52):
        found = 0
        for i in range(1, piles + 1):
            if found == 0 and hand[0] < rows[i][0]:
                found = i
        if found == 0:
            piles = found = piles + 1
        rows[found].insert(0, hand.pop(0))
    return piles


def performed(text: str) -> Callable[[Random], object]:
    """One run as a program asks for it, with its choices, its piles and its variables."""
    routine = Routine.parse(text)
    return lambda random: routine.perform(seed=random)


def parsed(name: str) -> Callable[[Random], object]:
    """One run as sampling makes it, with no record."""
    performer = Routine.load(name)._performer.script
    return lambda random: performer.run(performer.machine(Chooser(random)))


def many(run: Callable[[Random], object]) -> None:
    random = Random(1)
    for _ in range(RUNS):
        run(random)


def recorded(rounds: int) -> object:
    return (
        Routine.parse(f"start standard\nrepeat {rounds}: cut any; faro out").perform(seed=1).steps
    )


def rows() -> Iterator[Row]:
    for name, run, by_hand in (
        ("twenty-seven", parsed("twenty-seven"), twenty_seven),
        ("kruskal", parsed("kruskal"), kruskal),
        ("a whole `perform` of patience sorting", performed(PATIENCE), patience),
    ):
        ratio = seconds(partial(many, run), 5) / seconds(partial(many, by_hand), 5)
        yield Row(f"{name}, against the same by hand", ratio, "x as long", most=4)
    short, long = partial(recorded, 500), partial(recorded, 5000)
    what = "a recorded run, 10 times the steps"
    yield Row(what, seconds(long) / seconds(short), "x as long", most=13)
    yield Row(what, peak(long) / peak(short), "x the memory", most=13)
