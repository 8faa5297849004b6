"""Fill a routine's blanks, for the page."""

from cardwright.jobs.page_wording import for_the_page
from cardwright.jobs.request import Json, Request
from cardwright.render.wording.designs import Part, parts, side_by_side, summary
from cardwright.render.wording.words import card_word


def design(request: Request) -> Json:
    """Up to `count` designs. With `best`, the likeliest to work, if none is certain."""
    found = request.routine().design(
        count=request.get("count", int) or 1,
        best=bool(request.get("best", bool)),
        seed=request.get("seed", int),
        progress=request.progress,
    )
    overview = side_by_side(found)
    return {
        "verdict": found.verdict,
        "complete": found.complete,
        "summary": list(map(for_the_page, summary(found, short=True))),
        "overview": overview and _part(overview),
        "designs": [
            {"routine": each.routine, "parts": list(map(_part, parts(found, each)))}
            for each in found.designs
        ],
    }


def _part(part: Part) -> Json:
    return part._asdict() | {"cards": list(map(card_word, part.cards))}
