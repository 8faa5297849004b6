"""What a browser's worker calls to have a job done."""

import json
from collections.abc import Callable

from cardwright.jobs import JOBS
from cardwright.jobs.answering import answer
from cardwright.support.budget import TooLarge


def reply(
    job: str,
    body: str,
    tell: Callable[[str], bool | None],
    early: Callable[[str], None] | None = None,
) -> str:
    """`tell` takes word of progress, and answers true when the job should give up for memory.

    `early` takes a first estimate, as JSON.
    """

    def progress(news: str) -> None:
        if tell(news):  # in place of the budget's own look, which needs psutil
            raise TooLarge("memory ran out")

    if job not in JOBS:
        return _error("no-such-job", "there is no such job")
    try:
        return json.dumps(
            answer(job, body, progress, None if early is None else lambda e: early(json.dumps(e)))
        )
    except ModuleNotFoundError as error:
        return _error(
            "package-missing",
            f"this needs the package {error.name}, which the site does not have; "
            "try fewer cards, or install Cardwright and run `cardwright serve`",
        )


def _error(code: str, message: str) -> str:
    return json.dumps({"error": {"code": code, "message": message}})
