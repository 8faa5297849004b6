"""Ctrl-C while the command is still loading."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
MODULE, FUNCTION = PROJECT["project"]["scripts"]["cardwright"].split(":")
STARTS = {
    "script": f"from {MODULE} import {FUNCTION}; {FUNCTION}()",
    "module": "runpy.run_module('cardwright', run_name='__main__')",
}
PRESS = """
import runpy, signal, sys

class Press:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                {then}

sys.meta_path.insert(0, Press())
sys.argv[1:] = ["prove", "gilbreath"]
{start}
"""


def pressed_at(module, start, then="raise"):
    code = PRESS.format(module=module, start=start, then=then)
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize(
    "module", ["cardwright.support.interrupts", "cardwright.errors", "click", "cardwright.routine"]
)
def test_ctrl_c_during_an_import(module, start):
    assert pressed_at(module, STARTS[start]) == (130, b"", b"")


@pytest.mark.parametrize("then", ["pass", "raise ImportError"])
def test_an_import_cannot_swallow_ctrl_c(then):
    assert pressed_at("cardwright.routine", STARTS["script"], then) == (130, b"", b"")


def test_ctrl_c_while_the_menu_loads():
    start = "runpy.run_module('cardwright.gronky.task3', run_name='__main__')"
    assert pressed_at("cardwright.handling.pile", start) == (130, b"", b"")


def test_nothing_is_loaded_before_ctrl_c_can_be_caught():
    code = f"import sys; old = set(sys.modules); import {MODULE}; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert set(loaded.split()) == {"cardwright", MODULE}
