"""Routines written by hand to lie where two of the prover's reductions meet."""

from textwrap import dedent

import pytest
from generated import compare

from cardwright import Routine, RoutineError
from cardwright.prove.prover import Prover
from cardwright.prove.tuning import Tuning
from cardwright.support.budget import Budget

ROUTINES = [
    # Arithmetic on two cards that tells few faces apart, beside other looks at them
    """
    start AS 2H 4H QD KS
    shuffle
    let total = value(hand[1]) + 1
    assume red(hand[2]) or value(hand[3]) * value(hand[2]) > 40
    claim some(value(hand[i]) + value(hand[-i]) == 25 for i in 1..3) or total > value(hand[5])
    """,
    # A written card in a list that is searched
    """
    start 3S 2H 2S
    take 1 to p
    shuffle
    claim position(hand[2], [hand[1], 2H]) == 2
    """,
    # A branch that leaves a card, a truth or a word as it was
    """
    start AS 2H AH 2S
    shuffle
    let best = hand[1]
    for c in hand:
      if value(c) > 1: let best = c
    claim red(best)
    """,
    """
    start AS 2H AH 2S
    shuffle
    let ok = 1 == 1
    if red(hand[1]): let ok = 1 == 1
    claim ok
    """,
    """
    start AS 2H AH 2S
    shuffle
    let r = rank(hand[1])
    if red(hand[1]): let r = rank(hand[1])
    claim r == "ace"
    """,
    # A followed card that may lie outside the last riffle
    """
    start AS 2S 3S 4S
    riffle
    take 1 to p
    riffle
    claim position(AS) <= position(3S)
    """,
    """
    start AS 2H 3S 4H
    riffle
    deal 2 to p
    riffle
    put p on hand
    claim position(AS) < position(3S)
    """,
    """
    start AS 2H 3S 4H
    riffle
    pull position(AS) to p
    riffle
    claim position(AS) < position(3S)
    """,
    # A list's item holds a pile's cards, and does not stand for the pile
    """
    start AS 2H AH 2S
    shuffle
    deal 1 to l
    deal 1 to r
    choose p from l, r
    define f(x):
      deal 1 to l
      claim size(x) == 1
    f([p, r][1])
    """,
    """
    start AS 2H AH 2S
    shuffle
    deal 2 to l
    choose p from l, hand
    choose q from [p][1], [hand][1]
    deal 1 to l
    claim size(q) == 2
    """,
    """
    start AS 2H AH 2S
    shuffle
    deal 2 to l
    choose p from l, hand
    define f(x):
      with p: cut 1
      claim x[1] is p[1]
    f(p)
    f([p][1])
    """,
    # A variable that stood for a pile, and is chosen again after an open loop
    """
    start 4 cards
    deal 1 to l
    deal 1 to r
    choose p from l, r
    repeat any times: cut 1
    choose p from 1..2
    claim p > 0
    """,
    # Values that are used again after a move, a flip or a call
    """
    start AS 2H 3C AH 2S
    shuffle
    let r = rank(hand[1])
    cut any
    let n = count(rank(c) == r for c in hand[1..3])
    let r = rank(hand[2])
    claim n == count(rank(c) == r for c in hand[1..3])
    """,
    """
    start AS 2H 3C AH 2S
    shuffle
    let n = count(up(c) for c in hand)
    if red(hand[1]): flip 1
    claim count(up(c) for c in hand) == n
    """,
    """
    start AS 2H 3C AH 2S
    shuffle
    let t = 0
    while t < 4:
      let t = t + value(hand[1])
      deal 1 to p
    claim size(p) == 2
    """,
    """
    start AS 2H AH 2S
    shuffle
    let c = hand[1]
    define f(p, n):
      if n > 0:
        with p: cut 1
        let c = p[1]
        f(p, n - 1)
    f(hand, 2)
    claim c is hand[1] and red(c)
    """,
    """
    start AS 2H AH 2S
    shuffle
    deal 2 to l
    choose p from l, hand
    let n = count(red(c) for c in p)
    with p: deal 1 to q
    claim n == count(red(c) for c in p)
    """,
    """
    start AS 2H AH 2S
    shuffle
    deal 2 to l
    choose p from l, hand
    with p:
      choose p from l, hand
      if red(l[1]): flip 1
    claim up(p[1])
    """,
    """
    start AS 2H AH 2S
    shuffle
    let a = hand[1]
    define r(n):
      if n > 0:
        shuffle
        r(n - 1)
    let s = rank(a) == rank(hand[2])
    r(1)
    claim s == (rank(a) == rank(hand[2]))
    """,
    """
    start AS 2H AH 2S
    shuffle
    for v in [value(c) for c in hand[1..2]]:
      shuffle
      claim v == value(hand[1])
    """,
    """
    start AS 2H AH 2S
    shuffle
    for v in up(hand[1]), up(hand[1]):
      flip 1
      claim not v and red(hand[1])
    """,
    """
    start AS 2H AH 2S
    shuffle
    let l = [hand[1], hand[2]]
    if red(hand[1]): cut 1
    let m = [l, l]
    claim m[2][1] is hand[1]
    """,
    # What may fail, or be skipped
    """
    start AS 2H AH 2S
    shuffle
    let was = p
    deal 1 to p
    claim min(value(c) for c in was) > 0
    """,
    """
    start AS 2H 3C AH 2S
    shuffle
    take any to p
    claim all(red(c) for c in p) or distinct(rank(c) for c in p)
    """,
    """
    start AS 2H 3C AH 2S
    shuffle
    claim all(hand[value(c) * 2] != c for c in hand[1..2])
    """,
    """
    start AS 2H 3C AH 2S
    shuffle
    if red(hand[1]): let x = 1
    let y = x
    claim red(hand[2])
    """,
    """
    start 4 cards
    repeat any times: cut 1
    let c = hand[1]
    choose k from 1..2
    let c = hand[k]
    claim value(c) < 4 and value(hand[k + 3]) > 0
    """,
    # The same card twice, written cards, and cards that are only compared
    """
    start AS 2H AH 2S
    shuffle
    claim count(red(c) for c in [hand[1], hand[1], hand[2]]) == 2
    """,
    """
    start AS AS 2H 2H 3C
    shuffle
    claim count(c == hand[1] for c in hand[1..3]) == 2
    """,
    """
    start AS AS 2H 2H
    flip 1, 3
    shuffle
    if red(hand[1]): flip 1
    claim up(hand[1]) == up(hand[2])
    """,
    """
    start AS 2H AH 2S
    shuffle
    let c = AS
    if red(hand[1]): let c = hand[1]
    claim rank(c) == rank(hand[2])
    """,
    """
    start AS 2H AH 2S
    shuffle
    claim rank(hand[1]) == rank(hand[2]) or suit(hand[2]) == suit(hand[3])
    flip any
    claim up(hand[1]) == (rank(hand[3]) == rank(hand[4]))
    """,
    """
    start AS 2S AH 2H
    shuffle
    while rank(hand[1]) == rank(hand[2]): shuffle
    claim suit(hand[1]) == suit(hand[2])
    """,
    # Claims that are written out more than once
    """
    start AS 2H AH 2S
    shuffle
    for i in 1..2: claim 1 determines i
    """,
    """
    start AS 2H AH 2S
    shuffle
    define f(i): claim red(hand[1]) determines i
    f(1)
    f(2)
    """,
    """
    start 6 cards
    repeat any times:
      either: faro out
      or: turn 6
    choose k from 0..3
    claim all(up(hand[i]) == up(hand[k]) for i in 1..6)
    """,
]

# The enumerator checks neither kinds nor the size of a number.
MISTAKES = {
    "kinds": "for x in [1], [1 == 1]: claim value(hand[1]) in x or 1 == 1",
    "size": f"claim sum(value(c) * {2 * 10**99} for c in hand) > 0",
}


@pytest.mark.parametrize("text", ROUTINES, ids=range(len(ROUTINES)))
def test_the_prover_agrees_with_the_enumerator(text):
    assert not compare(dedent(text)).startswith("not compared")


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_that_every_run_meets_is_not_proved(name):
    routine = Routine.parse(f"start AS 2H AH 2S; shuffle\n{MISTAKES[name]}")
    with pytest.raises(RoutineError):
        routine.perform(seed=0)
    with pytest.raises(RoutineError):
        Prover(routine._performer, None, Budget(20), 0, Tuning(check_runs=0)).prove()


@pytest.mark.parametrize(
    ("move", "runs"),
    [
        ("put row[0] at any", 5),
        ("take any to row[0]", 5),
        ("pull any to row[0]", 4),
        ("pull 2..-1 to row[0]", 3),
        ("deal 1..2 to row[2..size(hand) - 3]", 2),
        ("deal 1..2 each to row[0..1]", 2),
        ("deal any each to row[0..1]", 1),
        ("take 2 to row[0]", 1),
    ],
)
def test_a_free_number_is_chosen_before_a_pile_is_missed(move, runs):
    text = f"start 4 cards\n{move}\ndeal 1 to row[1..2]"
    assert compare(text) == "refuted"
    assert Routine.parse(text).prove().runs == runs


@pytest.mark.parametrize(
    ("move", "runs"),
    [
        ("bury 2 under 0..1", 1),
        ("bury 2 under any", 1),
        ("bury 1..2 under 0..1", 3),
        ("bury 0..2 under 1..2", 5),
    ],
)
def test_no_depth_is_chosen_for_a_packet_that_cannot_be_lifted(move, runs):
    text = f"start 3 cards\ntake 2 to p\n{move}"
    assert not compare(text).startswith("not compared")
    assert Routine.parse(text).prove().runs == runs
