import io
import os
import re
import shlex
import signal
import subprocess
import sys
from collections import namedtuple
from contextlib import contextmanager
from pathlib import Path

import pytest
from browsers import Host, NoBrowser, chromium, find_chromium
from hypothesis import settings
from playwright.sync_api import expect

from cardwright.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would every command that a test starts.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

Result = namedtuple("Result", "status out err")


def pytest_addoption(parser):
    parser.addoption("--site", type=Path, help="test the page in this built site, and nothing else")


def pytest_collection_modifyitems(config, items):
    """A test of the page runs on both transports, and one of the site only with --site."""

    def wanted(item):
        needs = set(item.fixturenames)
        if not config.getoption("site"):
            return "site" not in needs
        return "site" in needs or bool("server" in needs and needs & {"browser", "firefox"})

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)


@pytest.fixture
def cardwright(capsys, monkeypatch):
    """Run the command in this process."""

    def run(line, *more, stdin=""):
        monkeypatch.setattr(sys, "argv", ["cardwright", *shlex.split(line), *map(str, more)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8"))
        with pytest.raises(SystemExit) as stop:
            main()
        return Result(stop.value.code, *capsys.readouterr())

    return run


@contextmanager
def serving(folder, how=("-m", "cardwright", "serve", "--port", "0", "--no-browser")):
    """The real command, on a free port. It must stop cleanly, and never print a traceback."""
    command = [sys.executable, *how]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, **pipes) as process:
        try:
            process.address = re.search(r"http://\S+/", process.stdout.readline())[0]
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=30)
    assert (process.returncode, errors) == (0, "")


@pytest.fixture(scope="session")
def site(pytestconfig):
    return pytestconfig.getoption("site").resolve()


@pytest.fixture(scope="session")
def server(request, tmp_path_factory):
    """Whatever gives the page, at its `address`."""
    if request.config.getoption("site"):
        with Host(request.getfixturevalue("site")) as host:
            yield host
    else:
        with serving(folder := tmp_path_factory.mktemp("server")) as process:
            process.folder = folder
            yield process


def needed(find):
    """The path of a browser. CI may not skip for want of one."""
    try:
        return find()
    except NoBrowser as missing:
        (pytest.fail if os.environ.get("NEED_BROWSER") else pytest.skip)(str(missing))


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=60_000)
    with chromium(needed(find_chromium)) as browser:
        yield browser


@pytest.fixture
def tab(browser):
    """A fresh tab. It and any beside it must log no error and ask nothing of the network."""
    size = {"width": 1400, "height": 900}
    with browser.new_context(viewport=size, reduced_motion="reduce") as context:
        tab, requests = context.new_page(), []
        tab.errors = []
        context.set_default_timeout(60_000)
        context.on("console", lambda said: said.type == "error" and tab.errors.append(said))
        context.on("weberror", lambda raised: tab.errors.append(raised.error))
        context.on("request", lambda request: requests.append(request.url))
        yield tab
    assert tab.errors == []
    assert [url for url in requests if not re.match(r"http://127.0.0.1:|file:|blob:", url)] == []
