"""The terms of all that the site carries."""

import sys
import sysconfig
from importlib.metadata import Distribution, distribution
from pathlib import Path
from typing import Any

from cardwright.errors import ImpossibleError
from cardwright.web.site.runtime import dependencies


def licences(pyodide: dict[str, Any]) -> str:
    """From the packages themselves. Pyodide's holds no text, only the name of its licence."""
    parts = {
        "Cardwright": _terms(distribution("cardwright")),
        f"Pyodide {pyodide['version']}": f"Under the licence {pyodide['license']}, which is at "
        f"https://spdx.org/licenses/{pyodide['license']}.html\nIts source, with the terms of the "
        f"libraries built into it, is at {pyodide['homepage']}\nSome of its Python files are "
        "compiled to bytecode here, and nothing else is changed.",
        "Python, which is part of Pyodide": _pythons_terms(),
        **{f"{name} {each.version}": _terms(each) for name, each in dependencies().items()},
    }
    text = "\n\n".join(f"{name}\n{'=' * len(name)}\n\n{terms}" for name, terms in parts.items())
    return f"\N{BYTE ORDER MARK}{text}"  # a host may not say that a text is UTF-8


def _terms(package: Distribution) -> str:
    about = (file for file in package.files or () if file.parts[0].endswith(".dist-info"))
    files = [file for file in about if file.name.upper().startswith("LICEN")]
    if not files:
        template = "{package} is installed without its licence"
        raise ImpossibleError("no-licence", template, package=package.name)
    return "\n".join(file.read_text("utf-8") for file in files)


def _pythons_terms() -> str:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):  # the second is for Windows
        file = Path(folder, "LICENSE.txt")
        if file.exists():
            return file.read_text("utf-8")
    raise ImpossibleError("no-python-licence", "this Python is installed without its LICENSE.txt")
