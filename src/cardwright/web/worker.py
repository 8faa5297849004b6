"""The process that does the page's jobs, one after another."""

import json
import os
import sys
import warnings
from queue import SimpleQueue
from threading import Thread

from cardwright.errors import CardwrightError
from cardwright.language.source import RoutineError
from cardwright.web import hand_jobs, library_jobs, routine_jobs, stack_jobs
from cardwright.web.request import Json, Request

_JOBS = library_jobs.JOBS | routine_jobs.JOBS | stack_jobs.JOBS | hand_jobs.JOBS


def answer(job: str, body: bytes) -> Json:
    """A `result` with its `warnings`, or an `error`."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            result = _JOBS[job](Request(body, lambda news: _say({"progress": news})))
    except CardwrightError as error:
        marked = error.mistakes if isinstance(error, RoutineError) else ()
        return {"error": {"message": str(error), "mistakes": [m._asdict() for m in marked]}}
    except MemoryError:
        return {"error": {"message": "this needs more memory than the machine will give"}}
    return {"result": result, "warnings": list(dict.fromkeys(str(w.message) for w in caught))}


def _say(message: Json) -> None:
    sys.stdout.buffer.write(json.dumps(message).encode() + b"\n")
    sys.stdout.buffer.flush()


def _listen(jobs: SimpleQueue[tuple[str, bytes]]) -> None:
    """Ends the process as soon as the server is gone, even in the middle of a job."""
    with open(0, "rb") as requests:
        while heading := requests.readline():
            job, size = heading.split()
            jobs.put((job.decode(), requests.read(int(size))))
    os._exit(0)


if __name__ == "__main__":
    waiting: SimpleQueue[tuple[str, bytes]] = SimpleQueue()
    Thread(target=_listen, args=[waiting], daemon=True).start()
    while True:
        _say(answer(*waiting.get()))
