"""The site's process. It serves on a socket that its supervisor holds, so a restart refuses no connection."""

import socket
from typing import cast

import uvicorn
from fastapi import FastAPI

from judge.cli.child import report_ready
from judge.settings import Settings
from judge.web import create_app
from judge.web.arrival import Stamping

SHUTDOWN_SECONDS = 3


class _Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            report_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        cast(FastAPI, self.config.app).state.backend.hub.close()
        await super().shutdown(sockets)


def run(settings: Settings, listener: socket.socket) -> int:
    config = uvicorn.Config(
        create_app(settings),
        http=Stamping,
        log_config=None,
        access_log=False,  # A path can hold the first admin's token.
        server_header=False,
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    server = _Server(config)
    server.run([listener])
    return 0 if server.started else 3
