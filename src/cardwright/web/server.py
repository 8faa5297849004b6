"""Start the page on this computer alone."""

import asyncio
import errno
import os
import socket
import sys
import webbrowser
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from threading import Thread

import uvicorn

from cardwright.errors import ImpossibleError, Message
from cardwright.support.arguments import whole
from cardwright.web import PORT
from cardwright.web.routes import application


def serve(*, port: int = PORT, browser: bool = True) -> None:
    """Serve the page until Ctrl-C. Port 0 takes any that is free."""
    with _listening(whole(port, "a port")) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        config = uvicorn.Config(
            application(),
            ws="none",
            log_level="critical",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        with suppress(KeyboardInterrupt):
            print(f"The card table is at {address}\nPress Ctrl-C to stop.", flush=True)
            if browser:
                Thread(target=webbrowser.open, args=[address], daemon=True).start()
            _until_interrupted(uvicorn.Server(config), listener)


def _until_interrupted(server: uvicorn.Server, listener: socket.socket) -> None:
    """The server has its own thread, since the caller's may be running an event loop already."""
    with server.capture_signals(), ThreadPoolExecutor(1) as thread:
        serving = thread.submit(_run, server, listener)
        try:
            while not serving.done():
                wait([serving], 0.2)  # on Windows, an endless wait hears no Ctrl-C
        finally:
            server.should_exit = True
        serving.result()


def _run(server: uvicorn.Server, listener: socket.socket) -> None:
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        runner.run(server.serve([listener]))


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":  # Jupyter's choice of loop there can start no process
        return asyncio.ProactorEventLoop()
    return asyncio.new_event_loop()


def _listening(port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise ImpossibleError(
            "no-such-port", "there is no port {port}: they run up to 65535", port=port
        )
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        hint = Message("another-port", "choose another with `port=`")
        if error.errno == errno.EADDRINUSE:
            template = "port {port} is busy, perhaps with a card table that is open already"
            raise ImpossibleError("port-busy", template, hint=hint, port=port) from None
        template, reason = "cannot use port {port}: {reason}", os.strerror(error.errno or 0).lower()
        raise ImpossibleError("bad-port", template, hint=hint, port=port, reason=reason) from None
