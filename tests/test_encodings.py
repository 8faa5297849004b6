"""Files that are not Unicode open as Windows-1252, and the names that rest on that are shown."""

import base64
import json

import pytest

from cardwright import Deck, Pile, Routine
from cardwright.jobs.answering import answer

pytestmark = pytest.mark.filterwarnings("error")

POLISH = 'name = "talia"\nranks = ["Piątka", "Król"]\nsuits = ["Żołądź"]\n'
FRENCH = 'name = "jeu"\nranks = ["Roi"]\nsuits = ["Cœur", "Trèfle"]\n'


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="cp1252", name="file"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def test_a_deck_in_another_code_page(saved, cardwright):
    path = saved(POLISH, "cp1250")
    status, _, err = cardwright("find --start talia --target talia --deck", path)
    assert (status, err.count("\n")) == (0, 1)
    for part in ("Windows-1252", "`Pi¹tka`", "`Król`", "`¯o³¹dŸ`", "save it as UTF-8"):
        assert part in err
    assert cardwright("sort talia --deck", saved(POLISH, "utf-8")).err == ""


def test_a_deck_in_windows_1252_opens_whole(saved):
    with pytest.warns(UserWarning, match="`Cœur` and `Trèfle`"):
        assert Deck.load(saved(FRENCH)).suits == ("Cœur", "Trèfle")


def test_the_page_is_told_too():
    fields = {"name": "talia.toml", "base64": base64.b64encode(POLISH.encode("cp1250")).decode()}
    (said,) = answer("open", json.dumps(fields), print)["warnings"]
    assert "`Pi¹tka`" in said


@pytest.mark.parametrize("text", ['"crème" "fig"', '["\\"crème\\""]', 'card\n"""crème"""'])
def test_labels_in_a_list(saved, text):
    with pytest.warns(UserWarning, match="Windows-1252, which gives `crème`;"):
        assert Pile.load(saved(text))[0].name == "crème"


@pytest.mark.parametrize(
    "text",
    [
        'start "crème" "fig"',
        "start “crème” “fig” # l'été",
        "start 'crème' 'fig'",
        'start 2 cards; say "crème"',
        "start 2 cards; let crème = 1",
    ],
)
def test_names_in_a_routine(saved, text):
    with pytest.warns(UserWarning, match="Windows-1252, which gives `crème`;"):
        assert Routine.load(saved(text)).text == text


def test_bytes_that_windows_1252_lacks(saved, cardwright):
    assert str(Pile.load(saved("# Źródło\nAS KD", "cp1250"))) == "AS KD"
    status, _, err = cardwright("sort --file", saved('"Źle"', "cp1250"))
    assert (status, "save it as UTF-8" in err) == (2, True)


@pytest.mark.parametrize(
    "text", ['# l\'été "crème"\nAS KD', "Mon été\nAS\xa0KD", 'card,note\nAS,"crème, thé"\nKD,']
)
def test_nothing_is_said_of_comments_titles_and_notes(saved, text):
    assert str(Pile.load(saved(text))) == "AS KD"


def test_nothing_is_said_of_known_cards(saved):
    deck = Deck.parse(FRENCH)
    assert str(Pile.load(saved('"Roi of Cœur"'), deck)) == "Roi of Cœur"
    assert Routine.load(saved('start Roi of Cœur # "été"'), deck=deck).perform().holds
    assert Deck.load(saved('# "été"\nname = "x"\nranks = ["A"]\nsuits = ["B"]')).name == "x"
