"""The whole performance sheet, for the page to print."""

from cardwright.jobs.request import Json, Request
from cardwright.render.sheets.routine_sheet import routine_sheet
from cardwright.routine import Routine, program_of
from cardwright.support.budget import UNLIMITED


def sheet(request: Request) -> Json:
    """The file's `html`. The page allows no inline style, so it also gets the parts."""
    routine = request.routine()
    question = request.question()
    if question:
        routine = Routine(program_of(routine).adding([question], UNLIMITED))
    html = routine_sheet(routine, title=request.get("title", str), progress=request.progress)
    style, _, body = html.partition("<style>")[2].partition("</style>")
    return {"html": html, "style": style, "body": body}
