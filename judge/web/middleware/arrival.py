"""When a request counts as received. A busy, stopped or restarting site can come to read it many seconds later.

That is when the kernel got its last byte, less the time for which we kept the client from sending it. We do that by
leaving the socket's buffer full, or by owing a `100 Continue`. A client's own slowness is never taken off.
"""

import asyncio
import fcntl
import socket
import struct
import sys
import termios
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

FULL_BYTES = 16 * 1024
"""A buffer that holds this much may have been full. Linux's are larger, but count each packet's overhead too."""
_MOST_READ = 256 * 1024
_LAST_DATA_RECEIVED = struct.Struct("52xI")  # `tcpi_last_data_recv` of Linux's `struct tcp_info`: milliseconds ago.
_UNREAD = struct.Struct("i")


def arrived(scope: Scope) -> datetime:
    """Of the latest bytes that have been read from the request's connection."""
    connection: TimestampingProtocol | None = scope.get("state", {}).get("connection")
    return connection.arrived if connection else datetime.now(UTC)


def earliest_end(scope: Scope) -> datetime:
    """The earliest that `arrived` can be once the whole request has been read."""
    connection: TimestampingProtocol | None = scope.get("state", {}).get("connection")
    return connection.earliest_end() if connection else datetime.now(UTC)


class OpenRequests:
    """Middleware that keeps the requests which may change something, until their response begins."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._scopes: dict[int, Scope] = {}

    def earliest_ends(self) -> list[datetime]:
        return [earliest_end(scope) for scope in self._scopes.values()]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def respond(message: Message) -> None:
            self._scopes.pop(id(scope), None)  # A client that is slow to read its response holds up no contest.
            await send(message)

        if scope.get("method", "GET") not in ("GET", "HEAD"):
            self._scopes[id(scope)] = scope
        try:
            await self._app(scope, receive, respond)
        finally:
            self._scopes.pop(id(scope), None)


class TimestampingProtocol(H11Protocol, asyncio.BufferedProtocol):
    """uvicorn's protocol, which also asks the kernel how long each piece of data has waited.

    It asks before it reads. A read lets the sender go on, and the kernel remembers only the latest arrival.
    """

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.arrived = self._credited_until = datetime.min.replace(tzinfo=UTC)
        self._credit = timedelta()
        self._buffer, self._stamp = bytearray(), self.arrived
        self.app_state = {**self.app_state, "connection": self}
        super().connection_made(transport)

    def get_buffer(self, sizehint: int) -> bytearray:
        # No larger than what is there now, or later bytes would get this stamp.
        unread = min(self._unread(), _MOST_READ)
        self._buffer, self._stamp = bytearray(unread or 1), self._last_arrival()
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        data, self._buffer = bytes(memoryview(self._buffer)[:nbytes]), bytearray()
        self.arrived = max(self.arrived, self._stamp - self._credit)
        is_pipelined = self.cycle is not None and not self.cycle.more_body and not self.cycle.response_complete
        self.data_received(data)
        if not is_pipelined and (nbytes >= FULL_BYTES or self.conn.they_are_waiting_for_100_continue):
            now = datetime.now(UTC)
            self._credit += now - max(self._stamp, self._credited_until)
            self._credited_until = now

    def on_response_complete(self) -> None:
        # The next request gets no credit for waiting behind this one, whose length the client may have chosen.
        self._credit, self._credited_until = timedelta(), datetime.now(UTC)
        super().on_response_complete()

    def timeout_keep_alive_handler(self) -> None:
        if not self._unread():  # After a stall the timer is due before the request that came in time has been read.
            super().timeout_keep_alive_handler()

    def earliest_end(self) -> datetime:
        now = datetime.now(UTC)
        is_clients_turn = self.cycle.more_body and not self.cycle.body and not self._unread()
        return max(self.arrived, now - self._credit) if is_clients_turn else self.arrived

    def _unread(self) -> int:
        with suppress(OSError, ValueError):
            return int(_UNREAD.unpack(fcntl.ioctl(self._socket(), termios.FIONREAD, bytes(_UNREAD.size)))[0])
        return 0

    def _last_arrival(self) -> datetime:
        # The clock is read first: after a call to the kernel, this thread may wait long for its turn to run.
        now = datetime.now(UTC)
        if sys.platform == "linux":
            with suppress(OSError, struct.error):
                info = self._socket().getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _LAST_DATA_RECEIVED.size)
                return now - timedelta(milliseconds=_LAST_DATA_RECEIVED.unpack(info)[0])
        return now

    def _socket(self) -> Any:
        return self.transport.get_extra_info("socket")
