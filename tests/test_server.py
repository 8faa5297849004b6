"""The server's guards, and its jobs as the page asks for them."""

import base64
import json
import shutil
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from conftest import serving
from hypothesis import given
from hypothesis import strategies as st

from cardwright import limits
from cardwright.web import routes, worker

SLOW = (
    "start 13 cards\nrepeat any times: cut any; reverse any\n"
    "claim sum(i * value(hand[i]) for i in 1..13) > 0"
)
FRENCH = Path(__file__).parent / "saved" / "french.toml"


def send(server, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(server.address).netloc, timeout=60)
    headers = {"Content-Type": "application/json", **headers}
    connection.request("GET" if body is None else "POST", path, body, headers)
    response = connection.getresponse()
    response.hang_up = connection.close
    return response


def ask(server, job, **fields):
    return json.loads(send(server, f"/api/{job}", json.dumps(fields)).read().splitlines()[-1])


def done(job, **fields):
    """The same, without the server."""
    return worker.answer(job, json.dumps(fields).encode())


def started_proof(server):
    response = send(server, "/api/prove", json.dumps({"routine": SLOW}))
    assert b"progress" in next(line for line in response if line.strip())
    return response


def running(processes):
    """Those that have not ended after a generous wait."""
    deadline = time.monotonic() + 20
    while (left := list(filter(is_alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.1)
    return left


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_routes_are_the_jobs():
    assert set(routes.JOBS) == set(worker._JOBS)


def test_it_listens_on_this_computer_alone(server):
    listening = [c for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
    assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "127.0.0.1.example.com"},
        {"Origin": "http://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(server, headers):
    assert send(server, "/", **headers).status == 403
    assert send(server, "/api/library", "{}", **headers).status == 403


def test_only_json_of_a_sensible_size_is_taken(server):
    assert send(server, "/api/library", "{}", **{"Content-Type": "text/plain"}).status == 415
    assert send(server, "/api/library", "{}".ljust(limits.REQUEST_BYTES)).status == 200
    assert send(server, "/api/library", "{}".ljust(limits.REQUEST_BYTES + 1)).status == 413
    assert b"not a JSON object" in send(server, "/api/check", "[" * 100_000).read()


def test_no_request_names_a_file(server):
    deck = shutil.copy(FRENCH, server.folder)
    (trick := server.folder / "secret.trick").write_text("start AS")
    for name in (deck, "french.toml", "-"):
        assert "no built-in deck" in ask(server, "deal", deck=name, size=1)["error"]["message"]
        assert "error" in ask(server, "perform", routine=f"start {name}")
        assert "error" in ask(server, "stack", cards=name, pattern="DU")
    assert "error" in ask(server, "perform", routine=str(trick))
    assert "error" in ask(server, "perform", routine="start AS", replay=str(trick))
    for path in ("/secret.trick", "/assets/..%2Froutes.py", "/assets/../routes.py", "/api/exec"):
        assert send(server, path, "{}" if "api" in path else None).status == 404


def test_a_proof_blocks_nothing_and_ends_when_it_is_not_wanted(tmp_path):
    with serving(tmp_path) as server:
        proofs = [started_proof(server)]
        provers = psutil.Process(server.pid).children()
        assert ask(server, "check", routine="start AS")["result"]["mistakes"] == []
        proofs += [started_proof(server) for _ in range(limits.JOBS_AT_ONCE - 1)]
        assert "jobs are running already" in ask(server, "check")["error"]["message"]
        proofs[0].hang_up()
        assert running(provers) == []
        assert "result" in ask(server, "check", routine="start AS")
        provers = psutil.Process(server.pid).children()
    assert running(provers) == []


def test_a_job_that_dies_harms_nothing(server):
    proof = started_proof(server)
    for child in psutil.Process(server.pid).children():
        child.kill()
    assert b"stopped unexpectedly" in proof.read()
    assert "result" in ask(server, "check", routine="start AS")


def test_a_busy_port_is_named(server, cardwright):
    port = urlsplit(server.address).port
    status, _, err = cardwright("serve --no-browser --port", port)
    assert status == 2
    assert f"port {port} is busy" in err


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.sampled_from(["", "AS KH", "start 3 cards; cut any"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("format"), inner),
    max_leaves=3,
)
KEYS = "routine cards card deck deck_text seed size answers replay by ace pattern words algorithm"


@given(
    st.sampled_from(routes.JOBS), st.dictionaries(st.sampled_from(KEYS.split()), JSON, max_size=3)
)
def test_no_request_gives_a_traceback(job, fields):
    usual = {"routine": "start 3 cards; cut any", "cards": "AS KH", "algorithm": "merge"}
    assert json.loads(json.dumps(done(job, **usual | fields))).keys() & {"result", "error"}


def test_choices_are_asked_one_at_a_time():
    text = "start AS 2S 3S\nshuffle\nchoose c from hand\nrepeat any times: flip any\nriffle"
    answers, asked = [], []
    for answer in ["3 1 2", 0, "1", "none", None]:
        result = done("perform", routine=text, answers=answers, ask=True, seed=1)["result"]
        asked.append((result["question"]["kind"], result["question"]["options"]))
        assert result["reel"]["frames"][-1]["line"] == result["question"]["line"]
        answers.append(answer)
    assert [kind for kind, _ in asked] == ["shuffle", "choose", "repeat", "flip", "riffle"]
    assert asked[1][1] == ("3S", "AS", "2S")
    assert done("perform", routine=text, answers=answers, ask=True)["result"]["question"] is None


def test_the_ways_of_an_either_are_named():
    text = "start 3 cards\neither: cut any\nor: turn 2"
    question = done("perform", routine=text, ask=True)["result"]["question"]
    assert question["options"] == ("1: cut any", "2: turn 2")


def test_an_uploaded_file_is_read_as_the_command_reads_it():
    upload = base64.b64encode("# cœur\r\nstart AS".encode("utf-16")).decode()
    assert done("open", base64=upload)["result"]["text"] == "# cœur\nstart AS"


def test_a_deck_file_spells_in_its_own_words(cardwright):
    stack = done("stack", cards="1..5", pattern="spell", deck_text=FRENCH.read_text("utf-8"))
    expected = cardwright("arrange 1..5 --pattern spell --deck", FRENCH).out.strip()
    assert stack["result"]["start"] == expected
