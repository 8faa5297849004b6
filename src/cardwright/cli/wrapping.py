"""Long lines, fitted to the terminal."""

import shutil
from textwrap import fill


def wrapped(text: str, first: str, rest: str) -> str:
    width = max(60, shutil.get_terminal_size().columns)
    return fill(text, width, initial_indent=first, subsequent_indent=rest)
