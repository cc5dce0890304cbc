"""A slot's second thread, which renews its lease and its worker's heartbeat, charges its share, and preempts.

The heartbeat comes from here, as the worker's main process forks and so must hold no open connection.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import structlog
from sqlalchemy.orm import Session

from judge.scheduling.leases import Lease, preempt, renew
from judge.scheduling.order import PREEMPT_AFTER
from judge.scheduling.shares import charge
from judge.store.database import Database
from workers.context import RunMode, WorkerContext

HUNG_STATUS = 70

log = structlog.get_logger()


@dataclass
class HeldLease:
    lease: Lease
    hung_after: float
    """The longest time, in seconds, that a working slot can go without progress."""
    silent_seconds: float = 0
    lost: bool = False
    """The lease has run out, or the batch was dropped or preempted."""
    _charged_until: float = field(default_factory=time.monotonic)

    def charge_share(self, session: Session) -> None:
        """Charge the batch's share for the time since it was last charged."""
        since, self._charged_until = self._charged_until, time.monotonic()
        charge(session, self.lease.batch_id, self._charged_until - since)

    def note_progress(self) -> None:
        self.silent_seconds = 0


class Heartbeat:
    def __init__(self, context: WorkerContext, database: Database) -> None:
        self._context, self._database = context, database
        self._held: HeldLease | None = None
        threading.Thread(target=self._run, name="heartbeat", daemon=True).start()

    @contextmanager
    def holding(self, lease: Lease, hung_after: float) -> Iterator[HeldLease]:
        self._held = HeldLease(lease, hung_after)
        try:
            yield self._held
        finally:
            self._held = None

    def _run(self) -> None:
        period = min(self._context.settings.renewal_seconds, PREEMPT_AFTER.total_seconds())
        failing = False
        while True:
            time.sleep(period)
            if held := self._held:
                held.silent_seconds += period  # Not by the clock, so that a host that was suspended does not look hung.
                if held.silent_seconds > held.hung_after:
                    # Or this thread would keep the submission running for ever. The pool replaces the process.
                    log.error("A slot has hung, and ends.", submission=held.lease.submission_id)
                    os._exit(HUNG_STATUS)
            try:
                self._beat(held)
                failing = False
            except Exception as error:
                if not failing:
                    log.warning("A heartbeat failed.", cause=str(error))
                failing = True

    def _beat(self, held: HeldLease | None) -> None:
        context, settings = self._context, self._context.settings
        if held:
            with self._database.write() as session:
                held.lost = not renew(session, held.lease, settings.lease_seconds)
                held.charge_share(session)
        if context.mode.value == RunMode.STOP:
            return
        with self._database.write() as session:
            context.report(session)
            if not held or context.mode.value != RunMode.WORK:
                return
            preempted = preempt(session, held.lease, context.name, context.languages, settings.max_attempts)
        if preempted:
            held.lost = True
            log.info("A batch gave its slot to a share that has had less.", submission=held.lease.submission_id)
