"""Security headers and body limits, for every route."""

from contextlib import AsyncExitStack
from datetime import datetime
from typing import Annotated

import anyio
from fastapi import Depends, Request
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from judge.contests.request_time import handling_request, request_time
from judge.web.middleware.arrival import arrived, earliest_end
from submissions.intake.entry import MIB, EntryLimits

MAX_BODY_BYTES = MIB
MAX_LARGE_BODY_BYTES = (EntryLimits.upload_mib + 1) * MIB
"""For a route that has `admit_large_body`, and a caller whom that admits."""
BODY_SECONDS, LARGE_BODY_SECONDS = 120, 600
"""For the whole of a body, however steadily it comes. Time that we kept the client waiting is not counted."""
LINGER_SECONDS = 5

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # The set-up link holds a secret in its path.
    "Cross-Origin-Opener-Policy": "same-origin",
}


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
                headers["Cache-Control"] = "no-cache" if "etag" in headers else "no-store"
            await send(message)

        await self._app(scope, receive, send_with_headers)


class HeadAsGet:
    """Monitors and link checkers send HEAD, which FastAPI's routes refuse. The server leaves the body out."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app({**scope, "method": "GET"} if scope.get("method") == "HEAD" else scope, receive, send)


class BodyLimit:
    """Refuses a long body before any of it is parsed or stored, or as soon as a chunked one passes the limit.

    Starlette's own limit responds in plain text, and not with the API's error body.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        exchange = _Exchange(scope, receive, send)
        with handling_request(lambda: exchange.arrived):
            async with exchange.held:
                await self._app(scope, exchange.receive, exchange.send)


async def _received() -> datetime:
    return request_time()


Received = Annotated[datetime, Depends(_received)]
"""When the last of the body arrived. In a rush, a request can wait seconds after that for a thread."""


def _too_large(reader: str, limit: int) -> HTTPException:
    return HTTPException(413, f"The request is too large: the most {reader} reads is {limit // MIB} MiB.")


class _Exchange:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        self._scope, self._receive, self._send = scope, receive, send
        self._declared = int(headers.get("content-length", 0))  # The server has checked that it is a number.
        self._unread = self._declared > 0 or "transfer-encoding" in headers
        self._received = 0
        self._began = self.arrived = arrived(scope)
        self._is_large = False
        self.held = AsyncExitStack()

    async def receive(self) -> Message:
        await self._admit(self._declared)
        message = await self._in_time()
        self._received += len(message.get("body", b""))
        await self._admit(self._received)
        self.arrived = arrived(self._scope)
        return message

    async def _admit(self, size: int) -> None:
        """A body is first read by its route, so the route is known by now."""
        if size > MAX_LARGE_BODY_BYTES:
            raise _too_large("this site", MAX_LARGE_BODY_BYTES)
        if size > MAX_BODY_BYTES and not self._is_large:
            if not (admit := getattr(self._scope.get("endpoint"), "admit_large_body", None)):
                raise _too_large("this URL", MAX_BODY_BYTES)
            await self.held.enter_async_context(admit(Request(self._scope)))
            self._is_large = True

    async def _in_time(self) -> Message:
        if not self._unread:  # A stream waits here for its reader to go away.
            return await self._next()
        seconds = LARGE_BODY_SECONDS if self._is_large else BODY_SECONDS
        while (left := seconds - (earliest_end(self._scope) - self._began).total_seconds()) > 0:
            with anyio.move_on_after(left):
                return await self._next()
        raise HTTPException(408, f"The request did not arrive within {seconds} s.")

    async def send(self, message: Message) -> None:
        if self._unread and message["type"] == "http.response.start":
            MutableHeaders(scope=message)["Connection"] = "close"  # Or the server would read the rest for ever.
        if self._unread and message["type"] == "http.response.body" and not message.get("more_body"):
            # Closing on a client that is still sending resets the connection, and it never reads why it was refused.
            await self._send({**message, "more_body": True})
            with anyio.move_on_after(LINGER_SECONDS):
                while self._unread:
                    await self._next()
            message = {"type": "http.response.body"}
        await self._send(message)

    async def _next(self) -> Message:
        message = await self._receive()
        self._unread = message.get("more_body", False)
        return message
