"""One process of the site. All serve one socket that their supervisor holds, so a restart refuses no connection."""

import asyncio
import gc
import socket

import uvicorn

from judge.server.child import GRACE_SECONDS, report_ready
from judge.settings import Settings
from judge.web import create_app
from judge.web.backend import Backend
from judge.web.middleware.arrival import OpenRequests, TimestampingProtocol
from judge.web.middleware.progress import ProgressReporter, drain_accept_queue

YOUNG_OBJECTS = 2_000
"""Between two collections of garbage. The command's larger number makes each one stall all requests for 50 ms."""
SHUTDOWN_SECONDS = GRACE_SECONDS - 2
"""At a stop, how long the requests that have arrived get to finish."""


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, backend: Backend, progress: ProgressReporter) -> None:
        super().__init__(config)
        self._backend, self._progress = backend, progress

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self._progress.report(None)
        await super().startup(sockets)
        if self.started:
            self._reporting = asyncio.create_task(self._progress.run())
            report_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._reporting.cancel()
        await drain_accept_queue(0.05)
        self._backend.hub.close()
        await super().shutdown(sockets)


def run(settings: Settings, listener: socket.socket) -> int:
    app = create_app(settings)
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    requests = OpenRequests(app)
    progress = ProgressReporter(app.state.backend.database, listener, requests)
    config = uvicorn.Config(
        requests,
        http=TimestampingProtocol,
        log_config=None,
        access_log=False,  # A path can hold the first admin's token.
        server_header=False,
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    server = _Server(config, app.state.backend, progress)
    try:
        server.run([listener])
    finally:
        progress.leave()
    return 0 if server.started else 3
