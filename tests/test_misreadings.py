"""What could mean two things is a mistake, and the text that it offers gives what was meant."""

import re
from fractions import Fraction

import pytest

from cardwright import AmbiguousError, Deck, Pile, Routine, RoutineError, routine_sheet

BOLTS = 'start {}; shuffle; claim name(hand[1]) == "bolt"'


def mistake(text, job="prove"):
    with pytest.raises(RoutineError) as raised:
        getattr(Routine.parse(text), job)()
    return raised.value.mistakes[0]


def offered(text, job="prove"):
    return re.findall(r"`(.*?)`", mistake(text, job).hint)


def chance(text):
    return Routine.parse(text).prove().probability


@pytest.mark.parametrize(
    "cards", ['4 "bolt" 56 "other"', '4 "bolt", 56 "other"', '"bolt" 4, "other" 56']
)
def test_numbers_before_cards_offer_both_readings(cards):
    copies, numbers = offered(BOLTS.format(cards))
    assert copies == '4x "bolt", 56x "other"'
    assert chance(BOLTS.format(copies)) == Fraction(1, 15)
    assert chance(BOLTS.format(numbers)) == Fraction(1, 4)


@pytest.mark.parametrize(
    ("cards", "sizes"),
    [
        ("52", [52, 1]),
        ("6 standard", [312, 53]),
        ("2 tarot face up", [156, 79]),
        ("4 AS 48 KH", [52, 4]),
        ('4x "a" 3 "b"', [7, 6]),
    ],
)
def test_a_number_that_may_be_a_count(cards, sizes):
    runs = [Routine.parse(f"start {text}").perform() for text in offered(f"start {cards}")]
    assert [len(run.piles["hand"]) for run in runs] == sizes


@pytest.mark.parametrize(
    "text",
    [
        'start -1 0 2 "miss"',
        "start 1",
        "start A 2 3 K",
        "start AS AS 2H",
        "start ah 3s JK",
        "start AH 3S 7",
        "start 10 of hearts, 2 of clubs",
        "start standard; cut 52 - 1; choose n from 5 - 1, 2; choose k from (n - 1)",
        "start standard; take 5 to p; with p: shuffle; put p on hand",
        "start standard; take 5 to p\nwith p:\n  shuffle; take 3 to a",
        "start standard; pull QH to hand; claim hand[1] == QH",
        "start standard; take 5 to p\nwith p: deal 2 to hand",
        "start 4 cards; let was = hand; shuffle; claim count(was, up) == 0",
        "start 4 cards; flip 1; let was = hand; claim count(was, up) == 1; flip 2",
        "start 4 cards; let mine = hand[1]; flip 1; claim up(mine)",
        "start 4 cards; let low = [c for c in hand if value(c) < 3]; flip low\n"
        "claim all(up(c) for c in low)",
        'start AS 2H face up; flip 1; claim "back" in seen(hand)',
        "start AS 2H 3C face up; shuffle; claim hand determines hand[2]",
        "start AS 2H 3C; shuffle; flip 1..2; claim hand[1..2] determines hand[3]",
        "start AS 2H 3C; shuffle; claim hand[1], [hand[2]] determines hand[3]",
        "start AS 2H 3C; shuffle; let two = [hand[1], hand[2]]; claim two determines hand[3]",
        "start standard; shuffle; take 0..1 to p; claim all(value(c) > 0 for c in p)",
        "start standard; shuffle; claim all(red(c) for c in hand[1..1] if c == AH)",
        "start standard; shuffle\n"
        "if hand[1..2] == [AS, KS]: claim all(black(c) for c in hand[1..2])",
    ],
)
def test_what_is_plain_is_no_mistake(text):
    proof = Routine.parse(text).prove()
    assert (proof.verdict, proof.warnings) == ("proved", ())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("start AH 3s KC", "`flip 1, 3`"),
        ("start 1 ~2 3", "`flip 1, 3`"),
        ("start AH 3s KC face up", "`flip 2`"),
        ("start ~1 ~2 face up", "disagree"),
        ("start AC..KC AD..KD AH..KH AS..QS QS", "`QS` once too often, and no `KS`"),
        ("start standard; choose n from 15-10", "`10..15`"),
        ("start standard; choose n from 1-size(hand)", "`1..size(hand)`"),
        ("start standard; let a = 1; let b = 5; choose n from a-b", "`a..b`"),
        ("start standard; for i in 1-3, 7: under 1", "`1..3`"),
        ("start standard; flip 1-3", "`1..3`"),
        ("start standard; let c = hand[1-5]", "`1..5`"),
        ("start standard; deal 4 to row[1-4]", "`1..4`"),
        ("start standard; take 5 to p; with p: shuffle; take 3 to a", "acts on `p`"),
        ("start standard; repeat 3: cut 1; measure hand[1]", "reads as if it stood outside"),
        ("start standard; if 1 > 2: cut 1; measure hand[1]", "reads as if it stood outside"),
        ("start standard; deal 5 to hand", "`deal 5 to mine`"),
        ("start standard; take 5 to hand", "that they came from"),
        ("start standard; deal 5 each to hand, yours", "`deal 5 each to mine, yours`"),
        ("start standard; pull AS to hand; measure count(hand, red)", "that they came from"),
        ("start standard; take 9 to left\nwith left: deal 2 to left", "came from, `left`"),
        ("start standard; for p in hand, yours: deal 5 to p", "that they came from"),
        ("define give(p): deal 5 to p\nstart standard; give(hand)", "that they came from"),
        ("start standard; take 9 to left; put left on left", "a pile on itself"),
        ("start standard; pull AS to mine; put mine on top", "`put mine on hand`"),
        ("start standard, 2 jokers", "`2x Joker`"),
        ('let n = 4; start n "bolt" 56 "other"', '`n x "bolt", 56x "other"`'),
        ('start standard; claim poker(hand[1..5]) == "3 of a kind"', "`three of a kind`"),
        ('start standard; claim poker(hand[1..5]) == "royal flush"', "an ace and a king"),
        ("start standard; let k = 1; claim count(hand, k) == 4", "value(c) == k for c in hand"),
        ("define f(p) = all(red(c) for c in p)\nstart AH; claim f(hand) and f(shown)", "empty"),
        ("start AS 2H; deal 1 each to a, b; decide p from [a, b]", "`from a, b`"),
        ("start AS 2H; deal 2 to r[1..2]; claim r[1..2] determines 1", "[seen(pile) for pile in r"),
        ('start AS 2H face up; claim "AS" not in seen(hand)', "`ace of spades`"),
        ('start AS 2H face up; claim "backs" not in seen(hand)', "`back`"),
        ('start AS 2H; claim seen(hand) != ["back", "2H"]', "`two of hearts`"),
        ('start AS 2H face up; let w = "AS"; claim w not in seen(hand)', "no name `as`"),
        ("start AS 2H face up; claim rank(hand[1]) not in seen(hand)", "cannot compare"),
        ('start AS 2H\nlet k = look up suit(hand[1]):\n  "spade": 1', "`spades`"),
    ],
)
def test_what_could_mean_two_things(text, said):
    found = mistake(text)
    assert said in f"{found.problem}; {found.hint}"


@pytest.mark.parametrize(
    "start", ["AH 3s", "AH 3s face up", "6 standard", "52", ["AH", "3s"], Pile("AH 3s")]
)
def test_a_given_start_is_held_to_the_same(start):
    with pytest.raises((AmbiguousError, RoutineError), match="flip [12]|standard decks|52 cards"):
        Routine.parse("cut 1", start=start)


def test_a_start_that_is_replaced_is_not():
    assert Routine.parse("start 52; claim size(hand) == 2", start="AS KS").prove().claims == 1


@pytest.mark.parametrize(
    "lines",
    [
        "let was = hand; flip any; claim seen(was) == seen(hand)",
        "let was = hand[1..4]; flip any; claim seen(was) == seen(hand)",
        "let was = hand; flip any; claim all(up(was[i]) == up(hand[i]) for i in 1..4)",
        "let was = hand; turn 2; claim count(was, up) == count(hand, up)",
        "let was = [c for c in hand if value(c) > 0]; flip any\n"
        "claim count(was, up) == count(hand, up)",
        "let was = hand; reveal; claim count(up(c) for c in was) == 0",
        "let was = [hand[1], hand[2]]; flip any; claim count(was, down) == 2",
        "let was = hand; let old = was; flip any; let c = old[1]; claim down(c)",
        "define lit(p) = count(p, up)\nlet was = hand; flip any; claim lit(was) == lit(hand)",
        "let was = hand\nrepeat 2:\n  claim count(was, up) == count(hand, up)\n  flip any",
        "let was = [c for c in hand if value(c) > 0]; flip any; claim seen(was) == seen(hand)",
    ],
)
def test_a_kept_list_does_not_keep_its_facing(lines):
    assert "their facing is not kept" in mistake(f"start 4 cards\n{lines}").problem


def test_keeping_the_facing_as_offered():
    kept = offered("start 4 cards; let was = hand; flip any; claim seen(was) == seen(hand)")[0]
    text = f"start 4 cards; let was = {kept}; flip any; claim was == seen(hand)"
    assert chance(text) == Fraction(1, 16)


@pytest.mark.parametrize("job", ["prove", "odds"])
@pytest.mark.parametrize(
    "claim",
    [
        "all(red(c) for c in shown)",
        "not some(red(c) for c in shown)",
        "distinct(suit(c) for c in shown)",
        "all(red(hand[i]) for i in 2..size(shown))",
        "all(red(c) for c in hand if value(c) > 13)",
        "not some(red(c) for c in hand if up(c))",
        "hand[1..2] != [AS, KS] or all(red(c) for c in shown)",
    ],
)
def test_a_summary_of_nothing_proves_nothing(claim, job):
    found = mistake(f"start standard; shuffle; claim {claim}", job)
    assert "empty list in every run" in found.problem


def test_a_list_that_fails_the_run_is_not_called_empty():
    text = "start AH 2S; shuffle; claim red(hand[1]) or all(red(c) for c in hand[2..3])"
    assert chance(text) == Fraction(1, 2)


@pytest.mark.parametrize(
    "lines",
    [
        "claim hand determines hand[2]",
        "claim hand[1..2] determines hand[3]",
        "claim [c for c in hand[1..2]] determines hand[3]",
        "claim 1, [sorted(hand[1..2])] determines hand[3]",
        "let was = hand; claim was determines hand[2]",
        "flip all; choose n from 1..900\nif n == 7: flip 1\nclaim hand determines hand[2]",
    ],
)
def test_nobody_sees_a_pile_that_lies_face_down(lines):
    assert "can lie face down" in mistake(f"start AS 2H 3C; shuffle\n{lines}").problem


def test_what_is_offered_for_a_pile_that_lies_face_down():
    text = "start AS 2H 3C; shuffle; claim {} determines hand[2]"
    texts = map(text.format, offered(text.format("hand")))
    assert [Routine.parse(each).prove().verdict for each in texts] == ["refuted", "proved"]


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("measure poker(hand[1..9])", "five to seven cards, not 9"),
        ("deal 53 to mine; measure count(mine, red)", "cannot deal 53 cards"),
        ("deal 53 to mine; claim red(mine[1])", "cannot deal 53 cards"),
        ('claim poker(hand[1..9]) == "pair"', "five to seven cards, not 9"),
    ],
)
def test_odds_of_a_routine_that_always_fails(cardwright, lines, said):
    result = cardwright("odds -e", f"start standard; shuffle\n{lines}")
    assert (result.status, result.out) == (2, "") and "-e:2:" in result.err and said in result.err


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("count(aces, mine)", Fraction(18472, 54145)),
        ("count(mine, 1)", Fraction(18472, 54145)),
        ("count(mine)", 1),
        ("sum(mine)", 1),
    ],
)
def test_a_hint_keeps_the_users_names(written, wanted):
    text = "start standard; shuffle; deal 5 to mine; claim {} >= 1"
    assert chance(text.format(offered(text.format(written))[0])) == wanted


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("deal 5 cards to yours", "deal 5 to yours"),
        ("deal 3 into north, south", "deal 3 to north, south"),
        ("put mine onto yours", "put mine on yours"),
        ("take QH to yours", "pull QH to yours"),
        ("cut 2 from mine", "with mine: cut 2"),
        ("deal 2 cards from mine to yours", "deal 2 from mine to yours"),
        ("riffle mine into hand", "riffle mine"),
        ("shuffle mine twice", "shuffle mine"),
        (
            "let n = sum(value(x) if red(x) for x in mine[1..2])",
            "value(x) for x in mine[1..2] if red(x)",
        ),
        ("let n = mine[1:3]", "mine[1..3]"),
        ("choose this and that from mine", "choose this, that from mine"),
    ],
)
def test_a_hint_for_a_slip_keeps_them_too(line, hint):
    assert hint in offered(f"start standard; deal 5 to mine; {line}")


@pytest.mark.parametrize("joker", ["Joker", "JK", "joker"])
def test_a_joker_is_a_card_in_an_expression(joker):
    assert chance(f"start jokers; pull {joker} to j; claim j[1] == {joker}") == 1
    assert chance(f"start jokers; shuffle; claim hand[1] == {joker}") == Fraction(1, 27)


def test_a_routines_own_names_come_before_cards():
    assert chance("start jokers; take 1 to joker; let jk = 2; claim size(joker) < jk") == 1


TWO_TO_ACE = "Two Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace"


@pytest.mark.parametrize(
    ("ranks", "more"),
    [
        (TWO_TO_ACE, ""),
        (TWO_TO_ACE, f"values = {[*range(2, 15)]}"),
        ("2 3 4 5 6 7 8 9 10 J Q K A", ""),
        ("Deux Trois Quatre Cinq Six Sept Huit Neuf Dix Valet Dame Roi As", ""),
        ("b c d e f g h i jj kk l m Tuz", 'other_names = { Tuz = ["Ace"] }'),
    ],
)
def test_aces_beat_twos_however_the_ranks_are_listed(ranks, more):
    names = ranks.split()
    deck = Deck.parse(f'name = "mine"\nranks = {names}\nsuits = ["Red", "Blue", "Pink"]\n{more}')
    rest = [f"{names[n]} of Pink" for n in (3, 5, 7)]
    twos, aces = ([f"{r} of Red", f"{r} of Blue", *rest] for r in (names[0], names[-1]))
    text = f"start {', '.join(twos + aces)}; claim beats(hand[1..5], hand[6..10])"
    assert Routine.parse(text, deck=deck).prove().verdict == "refuted"
    assert Pile(aces, deck=deck).beats(Pile(twos, deck=deck))
    straights = 'start mine; shuffle; claim poker(hand[1..5]) == "straight"'
    assert Routine.parse(straights, deck=deck).prove().probability == Fraction(2400, 575757)


def test_poker_does_not_guess_which_rank_is_the_ace():
    deck = Deck.parse(f'name = "mine"\nranks = {[*"bcdefghilmnop"]}\nsuits = ["Red", "Blue"]')
    with pytest.raises(RoutineError, match="which is the ace"):
        Routine.parse("start mine; measure poker(hand[1..5])", deck=deck)


PILES = "start AS 2H 3H 4H; shuffle; deal 2 each to left, right; choose p from left, right\n"


def design(text, **options):
    return Routine.parse(text).design(**options)


def test_to_know_a_chosen_pile_is_to_know_which_it_is():
    guess = design(PILES + "decide k from 0..1 knowing p; claim count(p, black) == k")
    assert guess.verdict == "impossible"
    (same,) = design(PILES + "decide q from left, right knowing p; claim q[1] is p[1]").designs
    assert [(row.knowing, row.outcome) for row in same.decisions] == [
        (("left",), "left"),
        (("right",), "right"),
    ]
    assert Routine.parse(same.routine).prove().verdict == "proved"
    assert Routine.parse(PILES + "claim p determines p[1]").prove().verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (PILES + "decide k from 0..1 knowing left; claim count(left, black) == k", "face down"),
        (PILES + "decide k from 0..1 knowing p[1..2]; claim count(p, black) == k", "face down"),
        (
            'start "x" "x" "x"; let mine = hand[1]; let was = hand; shuffle; decide c from was\n'
            "cut to c; claim hand[1] is mine",
            "several like cards",
        ),
        (
            'start "y" "x" "x"; let mine = hand[2]; let was = hand[1..2]; shuffle\n'
            "decide c from was; cut to c; claim hand[1] is mine",
            "several like cards",
        ),
        ("start 4 cards; decide k from 0..3; cut k; measure value(hand[1])", "makes no claim"),
    ],
)
def test_a_design_knows_only_what_a_person_could(text, said):
    assert said in mistake(text, "design").problem


@pytest.mark.parametrize(
    "lines",
    [
        "cut any; decide k from 1..4; assume value(hand[1]) <= k",
        "cut any; decide k from 1..4; let most = k; assume value(hand[1]) <= most",
        "cut any; decide k from 0..3; cut k; assume value(hand[1]) == 1",
        "cut any; decide k from 0..1\nif k == 1: assume value(hand[1]) == 1",
        "decide order; choose n from 1..4; assume value(hand[n]) == 1",
        "cut any; decide 0..1 moves: assume value(hand[1]) == 1",
        "choose n from 1..2; decide 0..2 moves: take 1 to p\nassume size(p) == n",
        "cut any; let k = 4\nrepeat 2:\n  assume value(hand[1]) <= k\n  decide k from 1..4",
    ],
)
def test_a_blank_may_not_sway_an_assumption(lines):
    found = mistake(f"start 4 cards\n{lines}\nclaim value(hand[1]) == 1", "design")
    assert "a blank can sway" in found.problem and "`where`" in found.hint


@pytest.mark.parametrize(
    "lines",
    [
        "cut any; assume value(hand[1]) == 2; decide k from 0..3; cut k",
        "decide order; choose a from 1..2; choose b from 1..2; assume a != b",
        "take 0..1 to p; decide k from 0..2 knowing size(p); cut k; assume size(p) == 0",
    ],
)
def test_an_assumption_that_no_blank_sways(lines):
    text = f"start 4 cards\n{lines}\nclaim size(hand) < 4 or value(hand[1]) == 1"
    assert design(text).verdict == "found"


def test_a_way_that_leaves_a_summary_empty_is_passed_over():
    claim = "\nclaim all(red(c) for c in mine)"
    assert design("start AH 2S; decide 0..3 moves: deal 1 to mine" + claim).designs[0].moves == 1
    best = design("start AH 2H 3S; shuffle; decide k from 0..3; deal k to mine" + claim, best=True)
    assert best.designs[0].probability == Fraction(2, 3)


ANY_NUMBER = "choose card from hand; choose n from 1..4; cut (position(card) - n) % size(hand)\n"


@pytest.mark.parametrize(
    ("start", "said"),
    [("mnemonica", "Mnemonica stack"), ("4C 2H 7D 3C 4H", "top"), ("5 cards", "any different")],
)
def test_a_sheet_keeps_an_order_that_is_the_method(start, said):
    routine = Routine.parse(f"start {start}; {ANY_NUMBER}deal n to table; claim table[1] == card")
    sheet = routine_sheet(routine)
    assert said in sheet and ("any different" in sheet) == (start == "5 cards")
