"""One process of a worker's pool. It plays one batch at a time."""

import threading
import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import TypeVar

import structlog
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.orm import Session

from judge.errors import BotRejected, TenguessError
from judge.queue import Queue
from judge.referee.batch import longest_step_seconds
from judge.referee.clock import interruptible
from judge.sandbox import Sandbox
from judge.scheduling.completion import store_failure, store_program, store_rejection, store_result
from judge.scheduling.leases import Job, Lease, lease_next
from judge.scheduling.workers import wake_workers
from judge.store.database import is_transient
from submissions.intake import Source
from submissions.languages import get_language
from workers.context import RunMode, WorkerContext
from workers.execute import play
from workers.files import fetch_files, with_files
from workers.heartbeat import Heartbeat, HeldLease
from workers.prepare import prepare

PAUSE_SHARE = 0.1
"""The pause after a failed attempt, as a share of a lease, for each attempt so far."""
STORE_SECONDS = 600
"""How long a result waits for a database that is down or full. To play it again would use up attempts."""

log = structlog.get_logger()

Stored = TypeVar("Stored")


class Abandoned(Exception):
    """The batch is no longer this process's to play."""


class Slot:
    def __init__(self, context: WorkerContext) -> None:
        self._context = context
        self._settings = context.settings
        self._database = context.connect()
        self._queue = Queue(context.settings)
        self._heartbeat = Heartbeat(context, self._database)
        self._working = threading.Lock()
        self._failing = False
        threading.Thread(target=self._poll, name="poller", daemon=True).start()

    @cached_property
    def sandbox(self) -> Sandbox:
        return Sandbox.open()

    def work(self) -> None:
        """Play batches until none is waiting."""
        with self._working:
            try:
                while self._context.mode.value == RunMode.WORK and (job := self._lease()):
                    hung_after = longest_step_seconds(job.limits, get_language(job.language).time_factor)
                    with self._heartbeat.holding(job.lease, hung_after) as held:
                        wake_workers(self._database, self._queue)  # The last result may have queued work for others.
                        self._attempt(job, held)
                self._failing = False
            except SQLAlchemyError as error:
                if not self._failing:
                    log.error("The database failed. The slot keeps trying.", cause=str(error))
                self._failing = True

    def finish(self) -> None:
        """For a process that is about to end. The pool does not know of a batch that no message announced."""
        if self._context.mode.value == RunMode.DRAIN:
            self._working.acquire()

    def _poll(self) -> None:
        """Looks for work with no message, so that a dead broker or connection delays work and never stops it."""
        while True:
            time.sleep(self._settings.renewal_seconds)
            try:
                self.work()
            except Exception:
                log.exception("A slot failed to look for work.")

    def _lease(self) -> Job | None:
        settings, languages = self._settings, list(self._context.languages)
        with self._database.write() as session:
            return lease_next(session, self._context.name, languages, settings.lease_seconds, settings.max_attempts)

    def _attempt(self, job: Job, held: HeldLease) -> None:
        logger = log.bind(submission=job.lease.submission_id, batch=job.lease.batch_id, attempt=job.attempt)
        began = time.monotonic()
        store: Callable[[Session, Lease], bool]
        try:
            with interruptible(partial(self._raise_if_abandoned, held)):
                files = fetch_files(self._database, self._settings.cache, job.files)
                source = with_files(job.program or self._prepare(job, files, held), files)
                played = play(job, source, self.sandbox, self._settings.cache, lambda _: held.note_progress())
            store, event = partial(store_result, played=played), "A batch was played."
        except Abandoned:
            logger.info("Left a batch unfinished.")
            return
        except BotRejected as rejection:
            store, event = partial(store_rejection, message=rejection.message), "A bot did not compile or load."
        except Exception as error:
            logger.error("An attempt failed.", cause=str(error), exc_info=not isinstance(error, TenguessError))
            pause = job.attempt * PAUSE_SHARE * self._settings.lease_seconds
            cause, event = f"{type(error).__name__}: {error}", ""
            store = partial(store_failure, error=cause, max_attempts=self._settings.max_attempts, pause_seconds=pause)
        if self._context.mode.value == RunMode.STOP:
            return  # The signal may have reached the sandbox too, and must not become the bot's crash.
        if not self._store(store, held):
            logger.warning("The lease was lost, so the result was not stored.")
        elif event:
            logger.info(
                event, set=job.case_set.value, cases=len(job.indexes), seconds=round(time.monotonic() - began, 3)
            )

    def _prepare(self, job: Job, files: dict[str, bytes], held: HeldLease) -> Source:
        source, fingerprint = prepare(job, files)
        if stored := self._store(partial(store_program, source=source, fingerprint=fingerprint), held):
            return stored
        raise Abandoned

    def _raise_if_abandoned(self, held: HeldLease) -> None:
        if held.lost or self._context.mode.value == RunMode.STOP:
            raise Abandoned

    def _store(self, store: Callable[[Session, Lease], Stored], held: HeldLease) -> Stored:
        deadline = time.monotonic() + STORE_SECONDS
        while True:
            held.note_progress()
            try:
                with self._database.write() as session:
                    stored = store(session, held.lease)
                    held.charge_share(session)
                return stored
            except DBAPIError as error:
                if not is_transient(error) or time.monotonic() > deadline or self._context.mode.value == RunMode.STOP:
                    raise
                time.sleep(0.5)
