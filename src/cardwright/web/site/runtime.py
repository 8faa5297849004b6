"""Fetch Pyodide, and have it prepare all the Python that a browser will need."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from cardwright.errors import ImpossibleError

PYODIDE = "0.29.5"
_NEEDED = ["beautifulsoup4", "markdown-it-py", "openpyxl"]  # by the jobs
# Many hosts do not know that .mjs is JavaScript.
_TAKEN = {
    "pyodide.js": "pyodide.mjs",
    "pyodide.asm.js": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
}
_HERE = Path(__file__).parent
_PACKAGE = _HERE.parents[1]


class Ahead(NamedTuple):
    job: str
    fields: dict[str, Any]
    answer: str


class Prepared(NamedTuple):
    pyodide: dict[str, bytes]
    about: dict[str, Any]  # its package.json
    lock: dict[str, Any]  # naming no package, so that none can be fetched
    archives: dict[str, bytes]
    ahead: list[Ahead]


def prepared() -> Prepared:
    with TemporaryDirectory() as name:
        work = Path(name)
        _run(work, "npm", "install", "--prefix", ".", *_QUIETLY, f"pyodide@{PYODIDE}")
        pyodide = work / "node_modules" / "pyodide"
        _gather(work / "packages")
        _run(work, "node", shutil.copy(_HERE / "prepare.mjs", work))
        return Prepared(
            {ours: (pyodide / theirs).read_bytes() for ours, theirs in _TAKEN.items()},
            json.loads((pyodide / "package.json").read_bytes()),
            json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}},
            {file.name: file.read_bytes() for file in sorted(work.glob("*.zip"))},
            [Ahead(*each) for each in json.loads((work / "ahead.json").read_bytes())],
        )


_QUIETLY = ["--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"]


def dependencies(names: Iterable[str] = _NEEDED) -> dict[str, Distribution]:
    """These installed packages and all that they always require."""
    found = {}
    for package in map(distribution, names):
        always = (line for line in package.requires or () if ";" not in line)
        found[package.name] = package
        found |= dependencies(re.split(r"[^\w.-]", line)[0] for line in always)
    return found


def _gather(folder: Path) -> None:
    shutil.copytree(_PACKAGE, folder / "cardwright", ignore=shutil.ignore_patterns("__pycache__"))
    reference = folder / "cardwright" / "jobs" / "language.md"
    if not reference.exists():
        shutil.copy(_PACKAGE.parents[1] / "docs" / "language.md", reference)  # as the wheel does
    for package in dependencies().values():
        for file in package.files or ():
            if file.suffix == ".py" and ".." not in file.parts:
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file.locate(), folder / file)


def _run(folder: Path, program: str, *arguments: str | Path) -> None:
    path = shutil.which(program)
    if not path:
        template = "there is no {program}; install Node.js 18 or later, with npm"
        raise ImpossibleError("no-node", template, program=program)
    done = subprocess.run([path, *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        template = "{program} failed:\n{output}"
        raise ImpossibleError("node-failed", template, program=program, output=done.stderr.strip())
