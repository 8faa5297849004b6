"""The one door to the jobs: a request in, progress and a result out."""

import warnings
from pkgutil import resolve_name

from cardwright.errors import CardwrightError
from cardwright.jobs import JOBS
from cardwright.jobs.page_wording import refusal
from cardwright.jobs.request import Early, Json, Request
from cardwright.support.budget import Progress


def answer(job: str, body: str | bytes, progress: Progress, early: Early | None = None) -> Json:
    """Do one of the `JOBS` for a JSON text. Gives a `result` with its `warnings`, or an `error`.

    `early` is given any first estimate, while the work goes on.
    """
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            result = resolve_name(f"cardwright.jobs.{JOBS[job]}")(Request(body, progress, early))
    except CardwrightError as error:
        return {"error": refusal(error)}
    except MemoryError:
        message = "this needs more memory than the machine will give"
        return {"error": {"code": "out-of-memory", "message": message}}
    said = dict.fromkeys(str(warning.message) for warning in caught)
    return {"result": result, "warnings": list(said)}
