"""Every message has a code and fields, and each surface words it from those."""

import ast
import copy
import json
import pickle
import re
from pathlib import Path
from string import Formatter

import pytest

import cardwright as package
from cardwright import CardwrightError, Deck, Pile, Routine, RoutineError, UnwritableError
from cardwright.errors import Message, codes_in, with_hint, worded
from cardwright.jobs.answering import answer
from cardwright.jobs.page_wording import PAGE_WORDING
from cardwright.render.text.terminal_wording import terminal_wording

SOURCE = Path(*package.__path__)
ERRORS = {name for name in package.__all__ if name.endswith("Error")} | {"TwoReadings", "NoCards"}
TWO_LISTS = "card,card 2\nAS,KD\n2S,QD\n"


def raised(call):
    with pytest.raises(CardwrightError) as caught:
        call()
    return caught.value


def on_the_page(job, **fields):
    return json.loads(json.dumps(answer(job, json.dumps(fields), lambda _: None)))


def text_of(node, names):
    """The string that a piece of source stands for, if that is plain to see."""
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.Name():
            return names.get(node.id)
        case ast.BinOp(op=ast.Add()):
            parts = [text_of(node.left, names), text_of(node.right, names)]
            return None if None in parts else "".join(parts)
    return None


def calls_in_the_source():
    """Each call, with its file and the strings that were last given to names above it."""
    for file in sorted(SOURCE.rglob("*.py")):
        nodes = ast.walk(ast.parse(file.read_text("utf-8")))
        nodes = [node for node in nodes if isinstance(node, ast.Assign | ast.Call)]
        names = {}
        for node in sorted(nodes, key=lambda node: node.lineno):
            if isinstance(node, ast.Call):
                called = getattr(node.func, "id", getattr(node.func, "attr", ""))
                yield file.relative_to(SOURCE).as_posix(), called, node, dict(names)
            elif isinstance(node.targets[0], ast.Name):
                names[node.targets[0].id] = text_of(node.value, names)
            elif isinstance(node.targets[0], ast.Tuple) and isinstance(node.value, ast.Tuple):
                for target, value in zip(node.targets[0].elts, node.value.elts, strict=False):
                    names[ast.unparse(target)] = text_of(value, names)


def fields_of(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


@pytest.fixture(scope="module")
def calls():
    return list(calls_in_the_source())


@pytest.fixture(scope="module")
def messages(calls):
    """The code, the template and the names of the fields, wherever a message is written out."""
    found = []
    for _, called, call, names in calls:
        if called in {"Message", *ERRORS} and len(call.args) >= 2:
            code, template = (text_of(each, names) for each in call.args[:2])
            given = {keyword.arg for keyword in call.keywords}
            if code:  # `None` among the names stands for `**fields`
                found.append((code, template, given))
    assert len(found) > 250
    return found


def test_each_code_has_one_template(messages):
    templates = {}
    for code, template, _ in messages:
        assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", code)
        assert templates.setdefault(code, template) == template, code


def test_each_template_is_given_its_fields(messages):
    for code, template, given in messages:
        assert None in given or fields_of(template or "") <= given, code


def test_no_template_is_an_f_string(calls):
    """A user's braces would be taken for fields."""
    for file, called, call, _ in calls:
        if called in {"Message", *ERRORS} and len(call.args) >= 2:
            assert not isinstance(call.args[1], ast.JoinedStr), f"{file}:{call.lineno}"


def test_no_error_or_mistake_is_made_of_bare_text(calls):
    bare = []
    for file, called, call, names in calls:
        if called in ERRORS and len(call.args) == 1:
            problem = call.args[0]
        elif called == "at" and len(call.args) >= 2:
            problem = call.args[1]
        else:
            continue
        is_text = isinstance(problem, ast.JoinedStr) or text_of(problem, names)
        if is_text:
            bare.append(f"{file}:{call.lineno}")
    assert bare == []


@pytest.mark.parametrize("wording", [terminal_wording(), PAGE_WORDING], ids=["terminal", "page"])
def test_a_surface_words_only_messages_that_exist(messages, wording):
    fields = {code: given for code, _, given in messages}
    for code, way in wording.items():
        assert code in fields
        assert callable(way) or fields_of(way) <= fields[code], code


def test_a_message_is_worded_all_the_way_down():
    inner = Message("inner", "{n:counted card} of {names:quoted or}", n=2, names=["a", "{b}"])
    outer = with_hint(Message("outer", "not {part}", part=inner), Message("tip", "ask"))
    assert outer == "not 2 cards of `a` or `{b}`; ask"
    assert (outer.code, codes_in(outer)) == ("outer", {"outer", "inner", "tip"})
    own = {"inner": "{n} things", "tip": lambda fields: "click"}
    for each in outer, copy.deepcopy(outer), pickle.loads(pickle.dumps(outer)):
        assert worded(each, own) == "not 2 things; click"


@pytest.mark.parametrize(
    ("call", "code", "fields"),
    [
        (lambda: Pile("AS").cut(2), "too-few", {"asked": "cut 2 cards", "size": 1}),
        (lambda: Pile("AS 1Z"), "bad-card", {"text": "1Z", "where": "card 2"}),
        (lambda: Pile("AS").index("KD"), "not-in-pile", {"card": "KD"}),
        (lambda: Deck.load("{tarrot}"), "no-such-deck", {"name": "{tarrot}"}),
        (lambda: Pile("1..2000000"), "too-many", {"what": "cards", "size": 2e6, "limit": 1e6}),
    ],
)
def test_an_error_keeps_its_code_and_fields(call, code, fields):
    error = raised(call)
    for each in error, pickle.loads(pickle.dumps(error)):
        assert (type(each), str(each)) == (type(error), str(error))
        assert (each.code, json.loads(json.dumps(each.fields))) == (code, fields)


def test_an_error_that_is_an_os_error_too(tmp_path):
    error = raised(lambda: Pile("AS").save(tmp_path / "no" / "cards.txt"))
    assert (type(error), error.code, error.errno) == (UnwritableError, "cannot-write", None)
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
    assert str(error).startswith("cannot write `")


def test_a_programs_own_error_needs_no_code():
    error = CardwrightError("my {own} words")
    assert (str(error), error.code) == ("my {own} words", "other")


def test_a_mistake_keeps_its_code_and_fields():
    error = pickle.loads(pickle.dumps(raised(lambda: Routine.parse("start AS 1Z\nrifle"))))
    assert (type(error), error.code) == (RoutineError, "mistakes")
    assert [(mistake.code, mistake.fields) for mistake in error.mistakes] == [
        ("bad-card", {"text": "1Z"}),
        ("no-such-statement", {"word": "rifle"}),
    ]


def test_each_surface_has_its_own_way_to_name_a_column(cardwright, tmp_path):
    path = tmp_path / "two.csv"
    path.write_text(TWO_LISTS)
    assert "choose `card` with `column=` to" in str(raised(lambda: Pile.load(path)))
    assert "choose `card` with `--column` to" in cardwright("sort --file", path).err
    status, _, err = cardwright("restack AS 2S --target-file", path)
    assert status == 2 and re.match("cardwright: .* with `--target-column` to", err)
    error = on_the_page("stack", cards=TWO_LISTS, pattern="DU")["error"]
    assert (error["code"], error["asks_for"]) == ("second-list", "column")
    assert "choose `card` under “Column” to" in error["message"]


def test_each_surface_has_its_own_way_to_give_a_choice(cardwright):
    text = "choose k from 1..2; cut k; claim size(hand) == 3"
    in_python = str(raised(lambda: Routine.parse(text).arrange("1..3")))
    assert re.match(r"routine:1:1: .*`choose=\{'k': ...\}`.*`.design\(\)`", in_python)
    err = cardwright("arrange 1..3 -e", text).err
    assert re.match(r"-e:1:1: .*`--choose k=...`.*`cardwright design`", err)
    message = on_the_page("stack", cards="1..3", routine=text)["error"]["message"]
    assert re.fullmatch("Line 1: .*`k=...` under “Free choices”.*let Design meet .*", message)


def test_only_the_terminal_offers_start(cardwright):
    assert "a command also takes --start" in cardwright("perform -e 'cut 1'").err
    assert "--start" not in on_the_page("perform", routine="cut 1")["error"]["message"]


def test_advice_on_time_is_for_the_surface(cardwright):
    out = cardwright("prove kruskal --time-limit 1").out
    assert "allow more time with `--time-limit`." in " ".join(out.split())


def test_the_page_raises_its_powers_of_ten():
    text = "start standard; shuffle; claim hand[1..5] == [AS, 2S, 3S, 4S, 5S, 6S][1..5]"
    (sentence,) = on_the_page("odds", routine=text)["result"]["summary"]
    assert "(3.2 × 10⁻⁷%)" in sentence


@pytest.mark.parametrize("text", ["`--choose k=1`", "2 x 10^3", "“Column”", "{0} {name}"])
def test_a_users_text_is_never_reworded(text):
    error = on_the_page("sort", cards="2 1", algorithm=text)["error"]
    assert (error["code"], error["asks_for"]) == ("no-such-sort", None)
    assert f"called `{text}`;" in error["message"]


def test_the_pages_mistakes_have_codes():
    error = on_the_page("perform", routine="start AS\nrifle")["error"]
    assert error["message"] == "Line 2: there is no statement `rifle`; did you mean `riffle`?"
    assert [(each["line"], each["code"]) for each in error["mistakes"]] == [
        (2, "no-such-statement")
    ]
