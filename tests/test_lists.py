"""Lists of cards in files: every form gives the clean result, and is written back unchanged."""

import csv
import io
import json
import os
import warnings
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardwright import CardwrightError, Deck, Pile, UnwritableError
from cardwright.cards.card import pasteable

pytestmark = pytest.mark.filterwarnings("ignore:StackView will not")

CLEAN = Pile("AS 10H kd")
FORMS = {
    "text": "AS,10H;\n\nkd\n",
    "quoted": '"AS","10H","kd"\n',
    "comment": "# my stack\nAce of Spades\nten of hearts\n~K♦\n",
    "json": '["AS", "10H", "kd"]',
    "objects": '[{"card": "AS"}, {"Rank": 10, "Suit": "hearts"}, {"rank": "K", "suit": "d"}]',
    "result": '{"start": ["AS", "10H", "kd"], "unique": true, "free": []}',
    "column": "Card\nAS\n10H\nkd\n",
    "title": 'My stack\n,\nno,card,note\n1,AS,"top, card"\n,,\n2,10H,\n3,kd\n',
    "semicolons": "sep=;\nSuit;Rank\nSpades;Ace\n♥;10,0\nd;K\n",
    "tabs": "rank\tsuit\tcard\nA\tS\tAS\n10\tH\t10H\nK\tD\tkd\n",
    "card and suit": "card,suit\nAce,Spades\n10,Hearts\nKing,d\n",
    "svf": ' 3 \n"AS"\n 1 \n10H\n2\nkd\nBackDesign=Red\n',
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_one(form, encoding, tmp_path, cardwright):
    path = tmp_path / "cards"
    path.write_bytes(FORMS[form].replace("\n", "\r\n").encode(encoding))
    assert Pile.load(path).same_as(CLEAN)
    assert cardwright("arrange --file", path).out == "KD AS 10H\n"


def test_a_table_works_after_an_option(cardwright):
    assert cardwright("cycles -e milk --start", FORMS["title"].replace("kd", "KD")).status == 0
    assert cardwright("find --start 'AS 10H KD' --target", FORMS["svf"]).status == 0


def test_a_decks_own_words_head_the_columns():
    assert str(Pile("gang,title\nSlugs,Baker\n")) == "Baker of Slugs"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("card\nAS\n1OH\n", "(line 3); did you mean `10H`?"),
        ("card\nAS,KD\n", "(line 2) is 2 cards"),
        ("n,card\n1,AS,KD\n", "line 2 has more cells"),
        ("card,card\nAS,KD\n", "column `1` or `2`"),
        ("n,card\n1,AS\n2,\n", "no card (line 3)"),
        ("rank,suit\n14,S\n", "no card `14` of the suit `S` (line 2)"),
        ("rank,suit\nQ,Hearts\n4,\n", "`4` has no suit (line 3)"),
        ("card,rank,suit\nAS,K,S\n", "line 2 has `AS` and `KS`"),
        ('card\n"AS\n', "cannot read line 2"),
        ('["AS", "KD"', "line 1, column 12"),
        ('["AS", null]', "(card 2)"),
        ('{"a": [1], "b": [2]}', "must be a list"),
        ("[1e999999999]", "limit"),
        ("[1,000]", "`1000`"),
        ("1\nAS\nKD\nBackDesign=0", "line 3 should hold a stack number"),
        ("1\nAS\n2\nBackDesign=0", "line 3 has no card"),
    ],
)
def test_a_faulty_list_is_refused_with_its_place(text, said):
    with pytest.raises(CardwrightError) as error:
        Pile(text)
    assert said in str(error.value)


NAMES = ["AS", "10h", "JK", "~7", "-1.5", "100", "The Fool", "~Wheel of Fortune", '"a, b"', '~"k"']


@pytest.mark.parametrize("ending", ["txt", "json", "csv", "svf"])
@given(st.lists(st.sampled_from(NAMES), max_size=5))
def test_a_list_reads_back_unchanged(tmp_path_factory, ending, names):
    path, pile = tmp_path_factory.getbasetemp() / f"cards.{ending}", Pile(names)
    pile.save(path)
    assert Pile.load(path).same_as(pile)


def first_releases_files(names):
    """What the first release wrote for these cards, by the file's ending."""
    csv.writer(table := io.StringIO()).writerows([("position", "card"), *enumerate(names, 1)])
    return {
        "txt": (", " if any(" " in name for name in names) else " ").join(names) + "\n",
        "json": json.dumps(names, ensure_ascii=False) + "\n",
        "csv": table.getvalue(),
        "svf": "".join(f"{n}\r\n{x}\r\n" for n, x in enumerate(names, 1)) + "BackDesign=0\r\n",
    }


# Labels that look like headings, numbering, comments, other names or other forms.
LABELS = "face/suit/id/#/#2/2./1)/a, b/,/a|b/Q hearts/Sun/Knave of Cups/---/[x]/x # y/AK.2.3.4"
SAVED = Path(__file__).parent / "saved" / "lists"


@pytest.mark.parametrize("deck", [None, "tarot", SAVED / "sums.toml", SAVED / "words.toml"])
def test_whatever_the_first_release_wrote_reads_back(deck, tmp_path):
    random, deck = Random(1), deck and Deck.load(deck)
    cards = list(deck.cards[-30:]) if deck else ["AS", "10H", "JK", "Death", "Two of Cups", "K"]
    labels = [f'"{label}"' for label in LABELS.split("/")]
    for _ in range(150):
        pool = random.choice([cards, labels, cards + labels, [*cards, 0, 1, 2, -1, 1.5]])
        items = random.choices(pool, k=random.randint(0, 4))
        if random.random() < 0.4:
            items = [x for pair in enumerate(items, random.choice([0, 1, 14])) for x in pair]
        with warnings.catch_warnings(action="ignore"):
            pile = Pile(items, deck).flip([n for n in range(len(items)) if random.random() < 0.1])
            names = [pasteable(card, pile.is_up(n)) for n, card in enumerate(pile)]
            for ending, text in first_releases_files(names).items():
                (path := tmp_path / f"cards.{ending}").write_bytes(text.encode())
                assert Pile.load(path, deck).same_as(pile), text


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    CLEAN.save(path := tmp_path / "cards.csv")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UnwritableError, match="no space left"):
        Pile("1..9").save(path)
    assert Pile.load(path).same_as(CLEAN)
    assert list(tmp_path.iterdir()) == [path]


def test_convert(cardwright):
    svf = "1\r\nAS\r\n2\r\nkd\r\nBackDesign=BicycleRiderRed\r\n"
    assert cardwright("convert AS kd --to svf").out == svf
    assert cardwright("convert --file - --json", stdin=FORMS["svf"]).out == '["AS", "10H", "kd"]\n'
