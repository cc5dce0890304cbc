"""When a request's bytes reached this host. A busy or restarting site can come to read them many seconds later."""

import asyncio
import socket
import struct
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from starlette.types import Scope
from uvicorn.protocols.http.h11_impl import H11Protocol

_LAST_DATA_RECEIVED = struct.Struct("52xI")  # `tcpi_last_data_recv` of Linux's `struct tcp_info`: milliseconds ago.


def arrived(scope: Scope) -> datetime:
    """Of the latest bytes that have been read from the request's connection."""
    connection: Stamping | None = scope.get("state", {}).get("connection")
    return connection.arrived if connection else datetime.now(UTC)


class Stamping(H11Protocol):
    """uvicorn's protocol, which also asks the kernel how long each piece of data has waited."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.arrived = datetime.now(UTC)
        self.app_state = {**self.app_state, "connection": self}
        super().connection_made(transport)

    def data_received(self, data: bytes) -> None:
        # The clock is read first: after a call to the kernel, this thread may wait long for its turn to run.
        self.arrived = datetime.now(UTC) - self._waited()
        super().data_received(data)

    def _waited(self) -> timedelta:
        if sys.platform == "linux":
            with suppress(OSError, struct.error):
                own = self.transport.get_extra_info("socket")
                info = own.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _LAST_DATA_RECEIVED.size)
                return timedelta(milliseconds=_LAST_DATA_RECEIVED.unpack(info)[0])
        return timedelta()
