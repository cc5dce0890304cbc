"""A slot's second thread, which renews its lease and its worker's heartbeat.

The heartbeat comes from here, as the worker's main process forks and so must hold no open connection.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import structlog

from judge.scheduling.leases import Lease, renew
from judge.store.database import Database
from workers.crew import Crew, Order

HUNG_STATUS = 70

log = structlog.get_logger()


@dataclass
class Hold:
    lease: Lease
    patience: float
    """The longest time that can pass between two signs of life."""
    silence: float = 0
    lost: bool = False

    def show_life(self) -> None:
        self.silence = 0


class Keeper:
    def __init__(self, crew: Crew, database: Database) -> None:
        self._crew, self._database = crew, database
        self._hold: Hold | None = None
        threading.Thread(target=self._run, name="heartbeat", daemon=True).start()

    @contextmanager
    def holding(self, lease: Lease, patience: float) -> Iterator[Hold]:
        self._hold = Hold(lease, patience)
        try:
            yield self._hold
        finally:
            self._hold = None

    def _run(self) -> None:
        period = self._crew.settings.renewal_seconds
        failing = False
        while True:
            time.sleep(period)
            if hold := self._hold:
                hold.silence += period  # Not by the clock, so that a host that was suspended does not look hung.
                if hold.silence > hold.patience:
                    # Or this thread would keep the submission running for ever. The pool replaces the process.
                    log.error("A slot has hung, and ends.", submission=hold.lease.submission_id)
                    os._exit(HUNG_STATUS)
            try:
                self._beat(hold)
                failing = False
            except Exception as error:
                if not failing:
                    log.warning("A heartbeat failed.", cause=str(error))
                failing = True

    def _beat(self, hold: Hold | None) -> None:
        if hold:
            with self._database.write() as session:
                hold.lost = not renew(session, hold.lease, self._crew.settings.lease_seconds)
        if self._crew.order.value != Order.STOP:
            with self._database.write() as session:
                self._crew.report(session)
