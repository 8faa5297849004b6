"""The exit status stays true, whatever becomes of the standard streams."""

import errno
import io
import os
import shlex
import subprocess
import sys

import pytest

PYTHON = f"{shlex.quote(sys.executable)} -m"
LONG = "start 52 cards; repeat 1500: cut 1\n"  # prints more than a pipe holds
ANSWERS = {
    "prove piano": 0,
    "prove low-down-deal": 1,
    "prove red-and-black --time-limit 0.000001": 3,
    "perform -e 'start 2 cards; claim 1 == 2'": 1,
    "perform -e 'start 2 cards; assume 1 == 2'": 3,
    "find --start 1..4 --target '2 1 3 4' --moves 'cut 1'": 1,
    "find --start standard --target mnemonica --moves 'cut any; reverse any' --time-limit .01": 3,
    "arrange 1 2 -e 'if value(hand[1]) == 1: cut 1' --json": 1,
    "search 9 1..5 --steps": 1,
    "deal 1..5": 0,
    "convert 1..5": 0,
}

needs_unix = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs bash and /dev/full")


def shell(line, **env):
    env = {**os.environ, "PYTHONUNBUFFERED": "", **env}
    done = subprocess.run(["bash", "-c", line], capture_output=True, env=env, timeout=120)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


class Failing(io.RawIOBase):
    def __init__(self, number):
        self.number = number

    def writable(self):
        return True

    def write(self, data):
        if self.number:
            raise OSError(self.number, os.strerror(self.number))
        return len(data)


@pytest.mark.parametrize("line", ANSWERS)
@pytest.mark.parametrize("form", ["", " --json"])
@pytest.mark.parametrize("buffered", [False, True])
@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("stdout", errno.EPIPE),
        ("stdout", errno.EINVAL),  # a closed pipe on Windows
        ("stdout", errno.ENOSPC),
        ("stderr", errno.ENOSPC),
    ],
)
def test_a_failing_stream(cardwright, monkeypatch, line, form, buffered, name, number):
    raw = Failing(number)
    stream = io.TextIOWrapper(io.BufferedWriter(raw) if buffered else raw, write_through=True)
    with monkeypatch.context() as patch:
        patch.setattr(sys, name, stream)
        status, _, err = cardwright(line + form)
    raw.number = 0
    lost = (name, number) == ("stdout", errno.ENOSPC)
    assert (status, err.count("cannot write the result")) == (2 if lost else ANSWERS[line], lost)


def test_ctrl_c_keeps_its_status_when_it_stops_the_reader_too(cardwright, monkeypatch):
    def interrupted(cards):
        raise KeyboardInterrupt

    raw = Failing(errno.EPIPE)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", io.TextIOWrapper(io.BufferedWriter(raw)))
        patch.setattr("cardwright.cli.deals._chunks", interrupted)
        assert cardwright("deal 1..5 --json").status == 130
        raw.number = 0


@needs_unix
@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("prove low-down-deal | true", 1),
        ("prove low-down-deal --json | cat", 1),
        (f"prove -e '{LONG}claim 1 == 2' 2>&1 | true", 1),
        (f"perform -e '{LONG}claim 1 == 2' | head -1", 1),
        (f"perform -e '{LONG}assume 1 == 2' --json | head -c 1", 3),
        ("search 0 1..50000 --json | head -c 1", 1),
        ("arrange 1..300 --steps | head -1", 0),
        ("hand --size 50 < <(yes 1) | head -1", 0),
        ("--help | true", 0),
    ],
)
def test_a_closed_pipe_is_silent_and_keeps_the_status(line, status):
    assert shell(f"{PYTHON} cardwright {line}; exit ${{PIPESTATUS[0]}}")[::2] == (status, "")


@needs_unix
@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("cardwright prove nonesuch 2>/dev/full", 2, ""),
        ("cardwright prove nonesuch 2>&-", 2, ""),
        ("cardwright prove piano >&-", 2, "standard output is closed"),
        ("cardwright prove low-down-deal >/dev/full", 2, "No space left on device"),
        ("cardwright prove piano >/dev/full 2>&1", 2, ""),
        ("cardwright prove piano <&- >&- 2>&-", 2, ""),
        ("cardwright prove kruskal --time-limit 1 >/dev/null 2>&-", 1, ""),
        ("cardwright --version >&-", 2, "standard output is closed"),
        ("cardwright convert AS --to text --output /dev/null >&-", 0, ""),
        ("cardwright.gronky.task3 < <(yes 1) >/dev/full", 2, "No space left on device"),
    ],
)
def test_a_closed_or_full_stream(line, status, said):
    message = said and f"cardwright: cannot write the result: {said}\n"
    assert shell(f"{PYTHON} {line}") == (status, "", message)


@needs_unix
@pytest.mark.parametrize(
    "line", ["cardwright hand --size 3 <&-", "cardwright.gronky.task3 0>/dev/null"]
)
def test_the_menu_quits_if_it_has_no_input(line):
    status, out, err = shell(f"{PYTHON} {line}")
    assert (status, out.splitlines()[-1], err) == (0, "Goodbye.", "")


@needs_unix
def test_redirected_output_is_utf8_and_reads_back(tmp_path):
    deck = tmp_path / "pond.toml"
    deck.write_text('name = "pond"\nranks = ["Żaba", "Héron"]\nsuits = ["Łąka"]\n', "utf-8")
    deal = f"{PYTHON} cardwright deal --deck {shlex.quote(str(deck))}"
    line = f"{deal} pond | {deal} --file -"
    assert shell(line, PYTHONIOENCODING="cp1252") == (0, "Żaba of Łąka, Héron of Łąka\n", "")
    assert "`Ż`" in shell(f"{deal} Ż", PYTHONIOENCODING="cp1252")[2]
