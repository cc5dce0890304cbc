"""A slot's second thread, which renews its lease and its worker's heartbeat, charges its share, and gives way.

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
from workers.context import Order, WorkerContext

HUNG_STATUS = 70

log = structlog.get_logger()


@dataclass
class HeldLease:
    lease: Lease
    patience: float
    """The longest time that can pass between two signs of life."""
    silence: float = 0
    lost: bool = False
    """The lease has run out, or the batch was dropped or preempted."""
    _charged_until: float = field(default_factory=time.monotonic)

    def pay(self, session: Session) -> None:
        """Charge the batch's share for the time since it last paid."""
        since, self._charged_until = self._charged_until, time.monotonic()
        charge(session, self.lease.batch_id, self._charged_until - since)

    def show_life(self) -> None:
        self.silence = 0


class Heartbeat:
    def __init__(self, context: WorkerContext, database: Database) -> None:
        self._context, self._database = context, database
        self._hold: HeldLease | None = None
        threading.Thread(target=self._run, name="heartbeat", daemon=True).start()

    @contextmanager
    def holding(self, lease: Lease, patience: float) -> Iterator[HeldLease]:
        self._hold = HeldLease(lease, patience)
        try:
            yield self._hold
        finally:
            self._hold = None

    def _run(self) -> None:
        period = min(self._context.settings.renewal_seconds, PREEMPT_AFTER.total_seconds())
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

    def _beat(self, hold: HeldLease | None) -> None:
        context, settings = self._context, self._context.settings
        if hold:
            with self._database.write() as session:
                hold.lost = not renew(session, hold.lease, settings.lease_seconds)
                hold.pay(session)
        if context.order.value == Order.STOP:
            return
        with self._database.write() as session:
            context.report(session)
            if not hold or context.order.value != Order.WORK:
                return
            gave_way = preempt(session, hold.lease, context.name, context.languages, settings.max_attempts)
        if gave_way:
            hold.lost = True
            log.info("A batch gave its slot to a share that has had less.", submission=hold.lease.submission_id)
