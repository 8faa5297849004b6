"""Start the page on this computer alone."""

import asyncio
import errno
import os
import socket
import webbrowser
from contextlib import suppress
from threading import Thread

import uvicorn

from cardwright.arguments import whole
from cardwright.errors import ImpossibleError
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
            asyncio.run(uvicorn.Server(config).serve([listener]))


def _listening(port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise ImpossibleError(f"there is no port {port}: they run up to 65535")
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        problem = f"cannot use port {port}: {os.strerror(error.errno or 0).lower()}"
        if error.errno == errno.EADDRINUSE:
            problem = f"port {port} is busy, perhaps with a card table that is open already"
        raise ImpossibleError(f"{problem}; choose another with --port") from None
