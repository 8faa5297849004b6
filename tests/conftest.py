import io
import shlex
import sys
from collections import namedtuple

import pytest
from hypothesis import settings

from cardwright.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

Result = namedtuple("Result", "status out err")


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
