"""The process that does the page's jobs, one after another."""

import json
import os
import sys
from queue import SimpleQueue
from threading import Thread

from cardwright.jobs.answering import answer


def _say(message: object) -> None:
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
        job, body = waiting.get()
        _say(answer(job, body, lambda news: _say({"progress": news}), lambda e: _say({"early": e})))
