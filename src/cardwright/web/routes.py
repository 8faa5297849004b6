"""What the server answers, and to whom."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardwright import limits
from cardwright.jobs import JOBS
from cardwright.web import POLICY, TYPES, page_files
from cardwright.web.workers import Workers

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?")
_HEADERS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def application() -> Starlette:
    workers = Workers()
    assets = page_files()  # only these are ever served, so no request can reach for another

    async def asset(request: Request) -> Response:
        file = assets.get(request.path_params.get("name", "index.html"))
        if not file:
            return _refusal(404, "no-such-file", "there is no such file")
        return Response(file.read_bytes(), media_type=TYPES[file.suffix])

    async def job(request: Request) -> Response:
        name = request.path_params["job"]
        if name not in JOBS:
            return _refusal(404, "no-such-job", "there is no such job")
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            return _refusal(415, "request-not-json", "a request must be JSON")
        body = await _body(request)
        if body is None:
            limit = f"{limits.REQUEST_BYTES:,} bytes"
            message = f"this is too large for the page, whose limit is {limit}"
            return _refusal(413, "request-too-large", message)
        return StreamingResponse(workers.run(name, body), media_type="application/x-ndjson")

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with workers:
            yield

    routes = [
        Route("/", asset),
        Route("/assets/{name}", asset),
        Route("/api/{job}", job, methods=["POST"]),
    ]
    return Starlette(routes=routes, middleware=[Middleware(_OwnPageOnly)], lifespan=lifespan)


class _OwnPageOnly:
    """Keeps out other sites, which a browser would let send requests here."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            host = headers.get("host", "")
            if not _OWN_HOST.fullmatch(host):
                message = "the card table answers only at 127.0.0.1 or localhost"
                answer = _refusal(403, "another-host", message)
            elif headers.get("origin", f"http://{host}") != f"http://{host}":
                answer = _refusal(403, "another-origin", "the card table answers only its own page")
        await answer(scope, receive, guarded)


async def _body(request: Request) -> bytes | None:
    """None if it is too large. The rest is read and let go, or a browser would miss the answer."""
    body, size = bytearray(), 0
    try:
        async for chunk in request.stream():
            size = size + len(chunk)
            if size <= limits.REQUEST_BYTES:
                body += chunk
            elif size > 16 * limits.REQUEST_BYTES:
                break
    except ClientDisconnect:
        return None
    return bytes(body) if size <= limits.REQUEST_BYTES else None


def _refusal(status: int, code: str, message: str) -> Response:
    return JSONResponse({"error": {"code": code, "message": message}}, status)
