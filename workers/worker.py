"""A worker: test the languages, then run a Celery pool. `tenguess up` and `tenguess worker` start this module.

SIGTERM lets the current batches finish. SIGINT puts them back in the queue.
"""

import multiprocessing
import os
import secrets
import signal
import socket
import tempfile
import threading
from contextlib import closing

import structlog
from celery.worker import state
from sqlalchemy.exc import SQLAlchemyError

from judge.errors import JudgeFailure
from judge.host import lower_priority
from judge.queue import Queue
from judge.referee import SelfTest, self_test_languages
from judge.sandbox import Sandbox
from judge.scheduling.leases import retire_worker
from judge.scheduling.workers import forget_predecessors, wake_workers
from judge.settings import SPARE_SLOTS, Settings
from submissions.languages import all_languages, get_language
from workers.context import RunMode, WorkerContext
from workers.tasks import make_worker_app

STOP_SECONDS = 3
HOST_PREFIX = f"{socket.gethostname()}:"

log = structlog.get_logger()


def run(settings: Settings, proved: dict[str, SelfTest]) -> int:
    """`proved` has the languages that were proved a moment ago."""
    # The pool's shared memory is in files that it unlinks at once. Their own folder would outlive a killed worker.
    multiprocessing.current_process()._config["tempdir"] = tempfile.gettempdir()  # type: ignore[attr-defined]
    os.chdir("/")  # Celery looks for modules in the working folder, where a user's file could stand in for one.
    languages = _working_languages(settings, proved)
    lower_priority(settings.niceness)  # Any sooner, and on a busy host the proofs would take minutes.
    if not languages:
        raise JudgeFailure("no_languages", "No language works in the sandbox. `tenguess doctor` says what is missing.")
    context = WorkerContext(f"{HOST_PREFIX}{os.getpid()}:{secrets.token_hex(2)}", settings, languages)
    pool = make_worker_app(context).WorkController(
        hostname=context.name,
        pool_cls="prefork",
        concurrency=settings.workers + SPARE_SLOTS,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    signal.signal(signal.SIGTERM, lambda *_: _set_mode(context, RunMode.DRAIN))
    signal.signal(signal.SIGINT, lambda *_: _set_mode(context, RunMode.STOP))
    try:
        _join(context)
        pool.start()
    finally:
        _retire(context)
    return int(pool.exitcode or 0)


def _working_languages(settings: Settings, proved: dict[str, SelfTest]) -> dict[str, str]:
    wanted = [get_language(name) for name in settings.languages.split(",")] if settings.languages else all_languages()
    rest = [language for language in wanted if language.id not in proved]
    proofs = proved | self_test_languages(rest, Sandbox.open(), settings.cache)
    for name, proof in proofs.items():
        if not proof.runtime:
            log.info("A language is not offered.", language=name, cause=proof.problem)
    return {name: proof.runtime for name, proof in proofs.items() if proof.runtime}


def _join(context: WorkerContext) -> None:
    # Both are closed before the pool forks. A SQLite connection that crosses a fork can corrupt the database.
    with closing(context.connect()) as database, closing(Queue(context.settings)) as queue:
        with database.explained(), database.write() as session:
            forget_predecessors(session, HOST_PREFIX)
            context.report(session)
        wake_workers(database, queue)
    log.info("The worker is ready.", worker=context.name, slots=context.settings.workers, languages=context.languages)


def _set_mode(context: WorkerContext, mode: RunMode) -> None:
    if mode <= context.mode.value:
        return
    context.mode.value = mode
    state.should_stop = 0  # type: ignore[assignment]  # The exit status, which Celery's loop looks for.
    if mode is RunMode.STOP:
        deadline = threading.Timer(STOP_SECONDS, _quit, [context])
        deadline.daemon = True
        deadline.start()


def _quit(context: WorkerContext) -> None:
    """For a slot that is slow to notice the stop. The pool and its sandboxes die with us."""
    _retire(context)
    os._exit(0)


def _retire(context: WorkerContext) -> None:
    try:
        with closing(context.connect()) as database, database.write() as session:
            retire_worker(session, context.name)
    except SQLAlchemyError as error:
        log.warning("Could not hand back the leases. They will expire.", cause=str(error))
