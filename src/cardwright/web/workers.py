"""Every job runs in a process of its own, which is killed if it runs away or is not wanted."""

import asyncio
import json
import subprocess
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import suppress

import psutil

from cardwright import limits

_BRIEF = 2  # a longer job may have left its process large


class Workers:
    """A process that has done a brief job waits for the next, which saves its start."""

    def __init__(self) -> None:
        self._idle: list[Process] = []
        self._all: set[Process] = set()  # those killed too, until they have ended
        self._busy = 0

    async def __aenter__(self) -> None:
        self._idle.append(await self._start())

    async def __aexit__(self, *_: object) -> None:
        workers = list(self._all)
        for worker in workers:
            self._kill(worker)
        await asyncio.gather(*(worker.wait() for worker in workers))

    async def run(self, job: str, request: bytes) -> AsyncIterator[bytes]:
        """Lines of JSON: any news, then a result or an error. Closing this cancels the job."""
        if self._busy >= limits.JOBS_AT_ONCE:
            yield _error(
                "too-many-jobs", f"{self._busy} jobs are running already; stop one, or wait"
            )
            return
        self._busy += 1
        worker, began, finished = None, time.monotonic(), False
        try:
            self._idle = [each for each in self._idle if each.returncode is None]
            worker = self._idle.pop() if self._idle else await self._start()
            assert worker.stdin and worker.stdout
            worker.stdin.write(f"{job} {len(request)}\n".encode() + request)
            while not finished:
                try:
                    line = await asyncio.wait_for(worker.stdout.readline(), 0.25)
                except TimeoutError:
                    line = b"\n"  # writing is how a closed connection comes to light
                finished = line.startswith((b'{"result"', b'{"error"')) and line.endswith(b"\n")
                if not finished and (error := _trouble(worker, line, began)):
                    yield error
                    return
                yield line
        finally:
            self._busy -= 1
            if worker and finished and time.monotonic() - began < _BRIEF:
                self._idle.append(worker)
            elif worker:
                self._kill(worker)

    async def _start(self) -> Process:
        worker = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "cardwright.web.worker"),
            stdin=PIPE,
            stdout=PIPE,
            limit=2**28,
            # Ctrl-C is for the server. Windows heeds only the second of these.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._all = {worker, *(each for each in self._all if each.returncode is None)}
        return worker

    def _kill(self, worker: Process) -> None:
        for process in reversed(_family(worker)):
            with suppress(psutil.Error):
                process.kill()
        assert worker.stdin
        worker.stdin.close()  # which ends a process that the launcher was only just starting


def _family(worker: Process) -> list[psutil.Process]:
    """In a virtual environment on Windows the worker is a launcher, and its child does the job."""
    if worker.returncode is None:  # or else its number may be another's by now
        with suppress(psutil.Error):
            first = psutil.Process(worker.pid)
            return [first, *first.children(recursive=True)]
    return []


def _trouble(worker: Process, line: bytes, began: float) -> bytes | None:
    if not line.endswith(b"\n"):
        return _error(
            "job-crashed", "the job stopped unexpectedly; the server's terminal may say why"
        )
    if time.monotonic() - began > limits.SECONDS + limits.SPARE_SECONDS:
        limit = f"{limits.SECONDS:g} seconds"
        return _error("job-too-long", f"the job was stopped at the limit of {limit}")
    with suppress(psutil.Error):
        if sum(each.memory_info().rss for each in _family(worker)) > limits.MEMORY_BYTES:
            limit = f"{limits.MEMORY_BYTES / 1e9:g} GB"
            return _error("out-of-memory", f"the job was stopped at the limit of {limit}")
    return None


def _error(code: str, message: str) -> bytes:
    return json.dumps({"error": {"code": code, "message": message}}).encode() + b"\n"
