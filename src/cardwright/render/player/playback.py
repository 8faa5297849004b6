"""One HTML file that plays a run with no server."""

import json
import re
from pathlib import Path

from cardwright.errors import WrongTypeError
from cardwright.perform.performance import Performance, source_of
from cardwright.render.player.colours import colours
from cardwright.render.player.reels import run_reel
from cardwright.render.svg.shapes import as_text

PLAYER = Path(__file__).parent

_MODULES = ["dom", "spread", "scenes", "motion", "table", "player", "listing", "about", "playback"]
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<style>{style}</style>
<header><h1>{title}</h1></header>
<main class="desk"><div id="player"></div>
<div class="notes"><div id="about"></div><div id="listing"></div></div></main>
<noscript>This file needs JavaScript to play the cards.</noscript>
<script type="application/json" id="run">{run}</script>
<script type="module">{script}</script>
</html>
"""


def playback(performance: Performance, *, title: str | None = None) -> str:
    """The text of the file. It holds the routine, the steps and the player."""
    if not isinstance(performance, Performance):
        raise WrongTypeError(
            "not-a-performance",
            "a Performance is needed, not {given:quoted}",
            given=repr(performance),
        )
    return playback_as_viewed(performance, title, followed=None, see_through=True)


def playback_as_viewed(
    performance: Performance, title: str | None, followed: int | None, see_through: bool
) -> str:
    """The same, opening with the card of this number followed, and the backs as they were."""
    source = source_of(performance)
    headed = (re.match(r"\s*# title: (.+)", line) for line in source.lines[:5])
    own_title = next((found[1] for found in headed if found), Path(source.name).stem)
    text, reel = "\n".join(source.lines).rstrip(), run_reel(performance)
    if any(frame["line"] == 0 for frame in reel["frames"] if "line" in frame):
        text = re.sub(r"(?im)^ *start\b.*", r"\g<0>  # this run starts with other cards", text)
    view = {"followed": followed, "seeThrough": see_through}
    run = {"text": text, "colours": colours(text), "reel": reel, **view}
    modules = ((PLAYER / f"{name}.js").read_text("utf-8") for name in _MODULES)
    return _PAGE.format(
        title=as_text(title or ("A card routine" if own_title in ("-e", "routine") else own_title)),
        style="".join((PLAYER / name).read_text("utf-8") for name in ("base.css", "player.css")),
        run=json.dumps(run, separators=(",", ":")).replace("<", "\\u003c"),
        script=re.sub(r"(?m)^import .*\n", "", "".join(modules)),  # joined, they share one scope
    )
