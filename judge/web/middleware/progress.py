"""Tells the database how far this process has handled its requests, so that a contest can be decided."""

import asyncio
import os
import secrets
import socket
from contextlib import closing, suppress
from datetime import datetime

import structlog
from sqlalchemy.exc import SQLAlchemyError

from judge.scheduling.sites import forget_site, record_progress, socket_name
from judge.store.database import Database
from judge.store.models import utc_now
from judge.store.presence import Presence
from judge.web.middleware.arrival import OpenRequests

PERIOD_SECONDS = 0.5
_LOOP_TURNS = 10
"""More than the event loop takes from a connection in the kernel's queue to a running request."""

log = structlog.get_logger()


async def drain_accept_queue(seconds: float) -> None:
    """Sleeps at least until the connections that are queued now have been accepted and read."""
    for _ in range(_LOOP_TURNS):  # A stall could swallow a single sleep.
        await asyncio.sleep(seconds / _LOOP_TURNS)


class ProgressReporter:
    def __init__(self, database: Database, listener: socket.socket, requests: OpenRequests) -> None:
        self._database, self._requests = database, requests
        self._listening_at, self._suffix = socket_name(listener), f"{os.getpid()} {secrets.token_hex(2)}"
        self._presence = Presence(database, self._listening_at + self._suffix)
        self._failing = False

    async def run(self) -> None:
        while True:
            began = utc_now()
            await drain_accept_queue(PERIOD_SECONDS)
            await asyncio.to_thread(self.report, min([began, *self._requests.earliest_ends()]))

    def report(self, handled_until: datetime | None) -> None:
        try:
            self._presence.keep()
            record_progress(self._database, self._listening_at, self._suffix, handled_until)
            self._failing = False
        except (SQLAlchemyError, OSError) as error:
            if not self._failing:
                log.warning("The site could not record its progress. It keeps trying.", cause=str(error))
            self._failing = True

    def leave(self) -> None:
        """If this fails, the sweeper forgets the process."""
        with closing(self._presence), suppress(SQLAlchemyError, OSError), self._database.write() as session:
            forget_site(session, self._listening_at + self._suffix)
