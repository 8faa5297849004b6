"""Lists as people publish them: each is read rightly, or refused with its cause."""

import csv
import io
import itertools
import json
import os
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardwright import AmbiguousError, CardwrightError, Deck, Pile, UnwritableError
from cardwright.errors import message_of
from cardwright.formats.decoding import decoded
from cardwright.formats.notation import read_cards
from cardwright.jobs.answering import answer
from cardwright.jobs.page_wording import for_the_page
from cardwright.render.text.terminal_wording import for_the_terminal

FILES, SAVED = (Path(__file__).parent / name for name in ("card_files", "saved"))
EXPECTED = list(csv.reader(io.StringIO((FILES / "expected.tsv").read_text()), delimiter="\t"))[1:]
HAND = "KS QS 4S AH 9H 10D 8D 7D 2D JC 6C 5C 3C"


def read(text, deck=None):
    """The cards as a file gives them, and the warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return str(Pile(text + "\n", deck)), " ".join(str(each.message) for each in caught)


@pytest.mark.parametrize(("name", "deck", "cards"), EXPECTED, ids=[row[0] for row in EXPECTED])
def test_published_forms(name, deck, cards, cardwright):
    path, own = FILES / name, deck.endswith(".toml")
    fields = {"deck_text": (FILES / deck).read_text()} if own else {"deck": deck}
    fields |= {"cards": path.read_text().strip(), "pattern": "D"}
    deck = FILES / deck if own else deck or None
    page = answer("stack", json.dumps(fields), lambda _: None)
    command = cardwright("deal --pattern D --file", path, *["--deck", deck] * bool(deck))
    if cards == "refused":
        with pytest.raises(CardwrightError, match="`town` and `people`.*column=") as error:
            Pile.load(path)
        message = message_of(error.value)
        assert page["error"]["message"] == for_the_page(message)
        assert command == (2, "", f"cardwright: {for_the_terminal(message)}\n")
        return
    meant = Pile(cards, deck)
    assert Pile.load(path, deck).same_as(meant)
    assert (command.out, page["result"]["start"], page["warnings"]) == (
        f"{meant}\n",
        str(meant),
        [],
    )


THREE = [
    *(
        f"1{m}QH\n2{m}4C\n3{m}10S"
        for m in (") ", ")", ": ", ":", " - ", "-", ".", ".\t", ".) ", ",")
    ),
    "#1 QH\n#2 4C\n#3 10S",
    "My stack\n#1: QH\n#2: 4C\n#3: 10S",
    "(1) QH\n(2) 4C\n(3) 10S",
    "[1] QH\n[2] 4C\n[3] 10S",
    "Card 1: QH\nCard 2: 4C\nCard 3: 10S",
    "1st QH\n2nd 4C\n3rd 10S",
    "0 QH\n1 4C\n2 10S",
    "01 QH\n02 4C\n03 10S",
    "14 QH\n15 4C\n16 10S",
    "1. QH\n1. 4C\n1. 10S",
    "1. QH 2. 4C 3. 10S",
    "1 QH  2 4C\n3 10S",
    "1 QH    3 10S\n2 4C",
    "1. Queen of Hearts   3. 10 of Spades\n2. 4 of Clubs",
    "No,Card,No,Card\n1,QH,3,10S\n2,4C,,",
    "1 queen of hearts\n2 4 OF CLUBS\n3 10 spades",
    "Mnemonica\n=========\n1 Q♥\n2 4♣\n3 10♠",
    "52 cards in all\n1 QH # top\n2 4C\n3 10S",
    '"1. QH"\n"2. 4C"\n"3. 10S"',
    "1\nQH\n2\n4C\n3\n10S",
    "Pos Card\n1 Queen of Hearts\n2 Four of Clubs\n3 Ten of Spades",
    "card\n1. QH\n2. 4C\n3. 10S",
    "Hearts,Q\nClubs,4\nSpades,10",
    "12,Hearts\n4,Clubs\n10,Spades",
    "1,Q,Hearts\n2,4,Clubs\n3,10,Spades",
    "1,Hearts,12\n2,Clubs,4\n3,Spades,10",
    "QH,1\n4C,2\n10S,3",
    "QH,Queen of Hearts\n4C,Four of Clubs\n10S,Ten of Spades",
    "Q hearts 4 clubs\n10 spades",
    "Q of H, 4 of ♣, Ten of Spade",
    "Q ♥ 4 ♣ 10 ♠",
    "♥ Q ♣ 4 ♠ 10",
    "Q - Hearts\n4 - Clubs\n10 - Spades",
    "queen_of_hearts 4-of-clubs 10-S",
    "QH-4C-10S",
    "QH - 4C - 10S",
    "- QH\n- 4C\n- 10S",
    '"Q","Hearts","4","Clubs","10","Spades"',
    "#,Card\n1,QH\n2,4C\n3,10S",
    ",card\n0,QH\n1,4C\n2,10S",
    "Card,Name\n1,Queen of Hearts\n2,Four of Clubs\n3,Ten of Spades",
    "rank,name,suit\n1,Queen,Hearts\n2,Four,Clubs\n3,Ten,Spades",
    "id,suit,value,face,image\n7,Hearts,10,Q,q.png\n3,Clubs,4,4,4.png\n9,Spades,10,10,t.png",
    "index,number,suit\n1,12,H\n2,4,C\n3,10,S",
    "foo,bar\nQ,Hearts\n4,Clubs\n10,Spades",
    "what,why\nQH,first\n4C,second\n10S,third",
    "Hearts\nrank,suit\nQ,Hearts # top\n4,C\n10,S",
    "QH,4C # a, b\n10S #last",
    "Queen of Hearts 1\nFour of Clubs 2\nTen of Spades 3",
    "Q,Hearts,12\n4,Clubs,4\n10,Spades,10",
    "'face','suit'\n'queen','hearts'\n'four','clubs'\n'ten','spades'",
    "card,note\n# a comment, of sorts\nQH,my #1\n4C # low,\ncard,note\n10S,",
    "face suit value\nqueen hearts 12\nfour clubs 4\nten spades 10",
    "name             id\nQueen of Hearts  7\nFour of Clubs    3\nTen of Spades    9",
    "| # | Card |\n|---|:----:|\n| 1 | QH |\n| 2 | 4C |\n| 3 | 10S |",
    '"code"\n"QH"\n"4C"\n"10S"',
    '{"tags": [], "data": {"deck": {"cards": ["QH", "4C", "10S"]}}}',
    '[{"player": "N", "hand": ["QH", "4C", "10S"]}]',
    '[["Q", "Hearts"], [4, "Clubs"], [10, "Spades"]]',
    '[["suit", "face"], ["H", "Q"], ["C", 4], ["S", 10]]',
    '# saved today\n{"cards": ["QH", "4C", "10S"]}',
    '{"QH": 1, "4C": 2, "10S": 3}',
    "1.0,QH\n2.0,4C\n3.0,10S",
    '"face,suit"\n"queen,hearts"\n"four,clubs"\n"ten,spades"',
    '"1;""QH"""\n"2;""4C"""\n"3;""10S"""',
    '{"1": "QH", "2": "4C", "3": "10S"}',
    '{"code": "QH"}\n{"code": "4C"}\n{"code": "10S"}',
    '[{"card": {"rank": "Q", "suit": "H"}}, {"card": {"rank": 4, "suit": "C"}}, "10S"]',
    "[('Q', 'Hearts'), ('4', 'Clubs'), ('10', 'Spades')]",
]


@pytest.mark.parametrize("text", THREE)
def test_one_list_in_many_forms(text):
    assert read(text) == ("QH 4C 10S", "")


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("1 5\n2 7\n3 9", "1 5 2 7 3 9"),
        ("1,5\n2,7", "1 5 2 7"),
        ("1.5 2.5\n3.5", "1.5 2.5 3.5"),
        ("1. 5\n2. 7", "5 7"),
        ("1 - 5\n2 - 7", "5 7"),
        ("1. Q\n2. 4", "Q 4"),
        ("position,value\n1,5\n2,7", "5 7"),
        ("card,way\n7,D\n9,U", "7 9"),
        ("2 K\n3 Q", "2 K 3 Q"),
        ('"Q","4","9"', "Q 4 9"),
        ("QH,4C\n9S,2D", "QH 4C 9S 2D"),
        ("#1 stack of mine\nQH 4C", "QH 4C"),
        ("1,Hearts\n2,Clubs", "AH 2C"),
        ("Q,h\n4,C", "qh 4C"),
        ("~Q hearts", "qh"),
        ('"mint", "plum"\n"fig", "lime"', '"mint" "plum" "fig" "lime"'),
        ("Q,Hearts\nJoker,Joker", "QH JK"),
        ("Joker,None\nQ,Hearts\nJoker,Red", "JK QH JK"),
        ("value,suit\n0,Joker\n12,Hearts\n,Joker", "JK QH JK"),
        ('[{"code": "X1", "value": "JOKER", "suit": "BLACK"}, {"code": "QH"}]', "JK QH"),
        ("Red Joker, QH", "JK QH"),
        ("fool\nWheel\nKnave of Coins\n3 of Rods", "Fool, Wheel, Page of Pentacles, 3 of Wands"),
        ("17 The Star\n0 The Fool", "The Star, The Fool"),
        ("name,number,suit\nThe Sun,19,Trump\nAce of Staves,1,Staves", "The Sun, Ace of Wands"),
        ("Trumps\n0. Fool\nI. The Magician\nII. High Priestess", "Fool, Magician, High Priestess"),
        ("XVII The Star\nIV The Emperor\nIX The Hermit", "The Star, The Emperor, The Hermit"),
        ('"mint" "fig"\n"sun" "plum"', '"mint" "fig" "sun" "plum"'),
        ('"mint"\n"moon"', '"mint" "moon"'),
        ('"face"', '"face"'),
        ('"card"', ""),
        ("face,suit", ""),
        ("KQ4 A9 T872 J653", HAND),
        ("A 2345 6789 5432", "A 2345 6789 5432"),
        ("N:KQ4.A9.T872.J653", HAND),
        ('[Event "Pairs"]\n[Deal "N:kq4.a9.t872.j653 - - -"]', HAND),
        ("AKQ..T98.-", "AS KS QS 10D 9D 8D"),
        (".AK2.3.", "AH KH 2H 3D"),
        ("♠KQ4 ♥A9 ♦T872 ♣J653", HAND),
        ("♠K Q 4 ♥A 9 ♦10 8 7 2 ♣J 6 5 3", HAND),
        ("S KQ4\nH A9\nD 10872\nC J653", HAND),
        ("Spades: K, Q\nHearts: -\nClubs: 4", "KS QS 4C"),
        ("♠ K Q\n♥ A 9", "KS QS AH 9H"),
    ],
)
def test_readings(text, cards):
    assert read(text) == (str(Pile(cards)), "")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("before,after\nQH,4C\n9S,2D", "column `before` or `after`"),
        ("name,code\nQueen of Hearts,QH\nFour of Clubs,4D", "line 3 has `4C` and `4D`"),
        ("1 QH 4C\n2 9S 2D", "`1` is unlike the other cards"),
        ("face,led,trump\nQ,Hearts,Clubs\n4,Clubs,Clubs", "column `led` or `trump`"),
        ('{"north": ["QH"], "south": ["4C"]}', "`north` or `south`"),
        ("5,12,Hearts\n9,4,Clubs", "column `1` do not number the rows"),
        ("Q,Hearts\n#REF!,Clubs", "`#REF!`"),
        ("position,name,value\n1,,12\n2,,4", "no column"),
        ("1. QH (key)\n2. 4C", "`(key)`"),
        ("1 Qeen (top card)\n2 4C\n3 9S\n4 2D", "`Qeen`"),
        ("Q hearts, the top card\n4 clubs\n9 spades", "`the`"),
        ("2 4C\n1 QH", "in the order of column `1`"),
        ("3\nQH\n1\n4C\n2\n10S", "in the order of column `1`"),
        ("1. QH\n2. 4C\n4. 9S", "may be missing"),
        ("1. QH\n2. 4X\n3. 9S", "`4X`"),
        ("1. QH\n2.\n3. 9S", "no card (line 2)"),
        ("1. QH\n4C", "`4C` (line 2) has no number"),
        ("1 QX\n2 4C\n3 9S", "`QX`"),
        ("#1 QH\n#2 4X", "`4X`"),
        ("1OH\n4C", "`10H`"),
        ("Quen of Hearts\nFour of Clubs", "`Queen of Hearts`"),
        ("The Fol\nThe Star", "did you mean `The Fool`"),
        ("Strenght\nThe Fool", "`Strength`"),
        ("Qeen,Hearts\n4,Clubs", "`Qeen`"),
        ("Q,Harts\n4,Clubs\n9,Spades", "`Harts`"),
        ("AS,1OH\nKD,4X", "`1OH`"),
        ("face,suit\nQ,Herz", "suit `Herz`"),
        ("face,kind\nQ,Herz\nK,Pik", "`face` and `kind`"),
        ("tricks,suit\n3,Hearts\n2,Clubs", "`tricks` and `suit`"),
        ("town;people\nEly;20000", "`town` and `people`"),
        ('"town","county"\n"Ely","Cambs"', "no column"),
        ('"id","town"\n1,"Ely"\n2,"Rye"', "`id` and `town`"),
        ('"key","town"\n1,"Ely"\n2,"Rye"', "`key` and `town`"),
        ('"Ely",20000\n"Rye",4000', "no column"),
        ('"town" "people"\n"Ely" 20000\n"Rye" 4000', "`town` is unlike"),
        ('[{"town": "Ely", "people": 20000}]', "`town` and `people`"),
        ("K Q 4 ♠ A 9 ♥", "which ranks go with `♠`"),
        ("A-K", "`A..K`"),
        ("1 - 5", "`-`"),
        ("2...5", "two dots"),
        ("2024-01-05", "cannot read"),
    ],
)
def test_refusals(text, said):
    with pytest.raises(CardwrightError) as error:
        read(text)
    assert said in str(error.value)


TABLES = {
    "numbered": [["1", "QH"], ["2", "4C"], ["3", "10S"]],
    "dotted": [["1.", "Queen of Hearts"], ["2.", "Four of Clubs"], ["3.", "10 of Spades"]],
    "headerless": [["Q", "Hearts"], ["4", "Clubs"], ["10", "Spades"]],
    "headed": [
        ["face", "suit", "value"],
        *(["queen", "hearts", "12"], ["four", "clubs", "4"], ["ten", "spades", "10"]),
    ],
}


@pytest.mark.parametrize(
    "title", ["", "My stack", "Cards", "Best card", "Hearts first, by Ann", "Deck 2;x"]
)
@pytest.mark.parametrize("name", TABLES)
def test_however_it_was_saved(name, title):
    ways = itertools.product(
        [",", ";", "\t", "|", ", ", " ", "   "], ["\n", "\r\n", "\r"], ["", '"'], [0, 1, 2]
    )
    for (between, end, quote, empty), case in zip(
        ways, itertools.cycle([str, str.upper, str.lower, str, str])
    ):
        rows = [[quote + cell + quote for cell in row] for row in TABLES[name]]
        rows = [[quote + title + quote, *[""] * (len(rows[0]) - 1) * (empty == 2)]] * bool(
            title
        ) + rows
        if empty:
            rows = [each for row in rows for each in (row, [""] * (len(row) if empty == 2 else 1))]
        text = case("".join(between.join(row) + end for row in rows))
        assert list(Pile(text)) == list(Pile("QH 4C 10S")), text


def test_choosing_a_column(tmp_path, cardwright):
    (path := tmp_path / "both.csv").write_text("before,after,n\nQH,4C,7\n4C,QH,5\n")
    assert [str(Pile.load(path, column=c)) for c in ("After", 1, "n")] == ["4C QH", "QH 4C", "7 5"]
    for command in ("arrange", "deal", "sort", "search QH", "convert", "blindfold"):
        assert "`--column`" in cardwright(f"{command} --file", path).err
        assert cardwright(f"{command} --column after --file", path).status == 0
    both = f"--file {path} --column before --target-file {path}"
    assert "`--target-column`" in cardwright(f"restack {both}").err
    assert cardwright(f"find {both} --target-column after").out == "faro in\n"
    assert "the columns are `before`" in cardwright("sort --column x --file", path).err
    for text, column, cards in [
        ("1 5\n2 7\n", "2", "5 7"),
        ("2. Four of Clubs\n1. QH\n", "2", "4C QH"),
        ("tricks,suit\n3,Hearts\n", "tricks", "3H"),
        ("face,led,trump\nQ,Hearts,Clubs\n", "face,trump", "QC"),
        ('{"hands": {"n": ["QH"], "s": ["4C"]}}', "hands.s", "4C"),
    ]:
        assert (
            cardwright("deal --pattern D --file - --column", column, stdin=text).out == cards + "\n"
        )


def test_typed_numbers_among_cards_stay_cards_and_are_saved_so(tmp_path, cardwright):
    pile = Pile("1 AS 2 KD")
    pile.save(tmp_path / "mixed.txt")
    assert (len(pile), Pile.load(tmp_path / "mixed.txt").same_as(pile)) == (4, True)
    assert str(Pile.load(tmp_path / "mixed.txt", column=2)) == "AS KD"
    assert cardwright("convert 7 AS 8 KD --column 2") == (0, "AS KD\n", "")
    assert "not a table" in cardwright("convert 1 AS 2 KD 3 --column 2").err


WORDS = ["AS", "10h", "Q", "4", "1", "2", "Joker", "The Fool", '"x"', "~7", "♠A", "A..3", "1.5"]
WORDS += ['"1."', '"#1"', '"sun"', '"face"', "Ace of Spades"]


@given(st.lists(st.sampled_from(WORDS), max_size=6), st.sampled_from([" ", ", ", ";"]))
def test_a_typed_line_means_what_it_means_in_a_routine(words, between):
    text = between.join(words)
    if text.count("♠") < 2:
        try:
            assert Pile(text)._cards == read_cards(text)
        except AmbiguousError as error:
            assert "can be read in 2 ways" in str(error)


BITS = [*'12#,;"-Qx[]{}:.♠ \n\n', "1.", "hearts", "AS", "card", "suit", "face", "Joker"]


@given(st.lists(st.sampled_from(BITS), max_size=20).map("".join))
def test_any_file_is_read_or_refused(text):
    try:
        assert read(text)[0].isprintable()
    except CardwrightError as error:
        assert str(error).isprintable()


RELEASED = json.loads((SAVED / "lists.json").read_text("utf-8"))


@pytest.mark.filterwarnings("ignore:StackView")
@pytest.mark.parametrize(
    "name", sorted(p.name for p in (SAVED / "lists").glob("*") if p.suffix != ".toml")
)
def test_lists_saved_by_the_first_release(name, tmp_path):
    about = RELEASED[Path(name).stem]
    deck = about["deck"] and SAVED / "lists" / about["deck"]
    with warnings.catch_warnings(record=True, action="always") as caught:
        pile = Pile.load(SAVED / "lists" / name, deck)
    assert not caught
    assert pile.same_as(Pile(about["cards"], deck))
    pile.save(tmp_path / name)
    assert Pile.load(tmp_path / name, deck).same_as(pile)


def test_a_table_is_safe_in_a_spreadsheet():
    text = Pile(["=2+2", "König of Cœur", "-1.5"], SAVED / "lists" / "sums.toml").written("csv")
    assert text == "\ufeffposition,card\r\n1,'=2+2\r\n2,König of Cœur\r\n3,-1.5\r\n"
    assert Pile("AS").written("csv") == "position,card\r\n1,AS\r\n"


def test_a_file_that_stackview_will_not_open_draws_a_warning(cardwright):
    assert cardwright("convert mnemonica --to svf").err == ""
    with pytest.warns(UserWarning, match="52 cards, not 2; it has no card `JK`; .* unlike `kd`"):
        Pile("JK kd").written("svf")


def test_a_read_only_file_is_not_replaced(tmp_path):
    (path := tmp_path / "cards.txt").write_text("AS")
    path.chmod(0o444)
    with pytest.raises(UnwritableError, match="read-only"):
        Pile("KD").save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("AS", [path])


@pytest.mark.skipif(os.name != "posix", reason="needs a shell that can close a stream")
def test_closed_standard_input():
    line = ["sh", "-c", '"$0" -m cardwright convert --file - <&-', sys.executable]
    done = subprocess.run(line, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (
        2,
        "cardwright: cannot read standard input: it is closed\n",
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_bytes_to_text(encoding):
    assert decoded("Cœur\r\né\r".encode(encoding), "it") == "Cœur\né\n"
    assert encoding == "utf-32" or decoded("".encode(encoding), "it") == ""


@pytest.mark.parametrize("data", [b"A\0S\0", b"\xff\xfeA\0S", b"\x89PNG\r\n\x1a\n\0"])
def test_bytes_that_are_no_text_are_refused(data, caplog):
    with pytest.raises(CardwrightError, match="is not text"):
        decoded(data, "it")
    assert not caplog.records


def test_built_in_things_need_no_decoder():
    code = (
        "import sys; from cardwright import *; Pile('mnemonica'); Pile.full('tarot'); "
        "Routine.load('piano'); Routine.parse('start AS'); print('bs4' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


DECK = 'name = "x"\nranks = ["Jack", "Dame"]\nsuits = ["Cœur", "Trèfle"]\nextras = ["Fou"]\n'


def test_other_names():
    names = '{ Jack = "Knave", "Cœur" = ["Hearts"], Fou = "Excuse", "Dame of Trèfle" = "Argine" }'
    deck = Deck.parse(f"{DECK}other_names = {names}")
    meant = "Jack of Cœur, Fou, Dame of Trèfle, Dame of Cœur, Jack of Trèfle"
    assert (
        str(Pile("Knave of Hearts, excuse, Argine, Dame of Coeur, Jack of Trefle", deck)) == meant
    )
    assert read("rank,suit\nKnave,Coeur", deck) == ("Jack of Cœur", "")


@pytest.mark.parametrize(
    ("names", "said"),
    [
        ('["Knave"]', "must be a table"),
        ('{ Jak = "Knave" }', "did you mean `Jack`"),
        ('{ Jack = "dame" }', "`dame`, which has a meaning"),
        ('{ Jack = "Boy", Fou = "Boy" }', "`Boy`, which has a meaning"),
    ],
)
def test_faulty_other_names(names, said):
    with pytest.raises(CardwrightError, match=said):
        Deck.parse(f"{DECK}other_names = {names}")


def test_other_names_do_not_make_cards_of_labels_and_words(cardwright):
    for deck in (None, "tarot"):
        assert read('"Sun" "Moon"', deck) == (str(Pile('"Sun" "Moon"')), "")
    assert cardwright("search Fortitude Strength Death").status == 0


def test_hints(cardwright):
    assert "`Page of Cups`" in cardwright("perform -e 'start Knave of Cups'").err
    assert "numbering" in cardwright("perform -e 'start 1. AS'").err
    for more in ("", "--deck gronky"):
        assert "give the gang too" in cardwright(f"search Baker 'Page of Jets' {more}").err
    with pytest.raises(AmbiguousError, match="`Deal` tags"):
        Pile('[Deal "N:AKQ..."]\n[Deal "N:...AKQ"]')


def test_long_lists_read_as_short_ones():
    cards = list(Pile.full()) * 100
    for line in ("{n}. {card}\n", "{n} {card}, ", "{n},{card.rank},{card.suit}\n"):
        text = "".join(line.format(n=n, card=card) for n, card in enumerate(cards, 1))
        assert read(text)[0] == str(Pile(cards))
    assert len(Pile(" ".join(map(str, range(1, 9001))) + "\n")) == 9000
