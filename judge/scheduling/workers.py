"""Which workers there are, what they can run, and which of them to wake."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import timedelta

import structlog
from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from judge.queue import Queue
from judge.scheduling.order import has_work, read_load
from judge.settings import SPARE_SLOTS
from judge.store.database import Database, database_now
from judge.store.models import Batch, BatchState, Worker
from submissions.languages import find_language
from submissions.languages.toolchain import how_to_install

REMEMBERED = timedelta(days=1)

# Built once: every upload runs these, and building one takes longer than running it.
_LIVE = select(Worker).where(Worker.alive_until > bindparam("now")).order_by(Worker.name)
_RECENT = select(Worker.languages).where(Worker.heartbeat_at > bindparam("since"))

log = structlog.get_logger()


def record_heartbeat(
    session: Session, name: str, languages: Mapping[str, str], slots: int, seconds: float, *, draining: bool = False
) -> None:
    """Count the worker as alive for `seconds` more."""
    now = database_now(session)
    worker = session.get(Worker, name, with_for_update={"key_share": True}) or Worker(name=name, started_at=now)
    if worker.retired_at:
        return  # A slot's last heartbeat can come after its worker's goodbye.
    worker.languages, worker.slots, worker.draining = dict(languages), slots, draining
    worker.heartbeat_at, worker.alive_until = now, now + timedelta(seconds=seconds)
    session.add(worker)


def forget_predecessors(session: Session, host_prefix: str) -> None:
    """A worker that starts on a host replaces those that have ended there, and so do its languages."""
    ended = Worker.alive_until <= database_now(session)
    session.execute(delete(Worker).where(Worker.name.startswith(host_prefix, autoescape=True), ended))


def live_workers(session: Session) -> list[Worker]:
    return list(session.scalars(_LIVE, {"now": database_now(session)}))


def offered_languages(session: Session) -> dict[str, list[str]]:
    """The runtime versions of each language that a worker has proved. Empty until the first worker has reported.

    Workers heard from in the last day count, so that an upload is not refused while its worker restarts.
    """
    recent = session.scalars(_RECENT, {"since": database_now(session) - REMEMBERED})
    offered: dict[str, list[str]] = {}
    for language, version in sorted({pair for languages in recent for pair in languages.items()}):
        offered.setdefault(language, []).append(version)
    return offered


def unserved_message(language_id: str, offered: Iterable[str]) -> str:
    language = find_language(language_id)
    message = f"No worker here can run {language.name if language else language_id}. They run: {', '.join(offered)}."
    if language:
        message += f" The organiser can add it with `{how_to_install(language)}` and a restart of the worker."
    return message


def wake_workers(database: Database, queue: Queue) -> None:
    """Wake idle workers for what is waiting. Call it after the commit. It waits for no broker and raises nothing."""
    for language, count in look_for_wakes(database).items():
        queue.wake(language, count)


def look_for_wakes(database: Database) -> dict[str, int]:
    try:
        with database.read() as session:
            return wanted_wakes(session)
    except SQLAlchemyError as error:
        log.warning("Could not look for idle workers. The sweeper will.", cause=str(error))
        return {}


def wanted_wakes(session: Session) -> dict[str, int]:
    """For each language, the lesser of its waiting batches and its idle slots.

    A busy slot needs no message, as it looks for more work when its batch ends. So messages do not pile up.
    """
    busy = Counter(session.scalars(select(Batch.worker).where(Batch.state == BatchState.LEASED)))
    idle: Counter[str] = Counter()
    spare: Counter[str] = Counter()
    for worker in live_workers(session):
        if worker.draining:
            continue
        free = worker.slots - busy[worker.name]
        if free > 0:
            idle += Counter(dict.fromkeys(worker.languages, free))
        elif free + SPARE_SLOTS > 0:
            load = read_load(session, worker.name)
            spare += Counter(language for language in worker.languages if has_work(session, language, load))
    return Counter({language: _waiting(session, language, slots) for language, slots in idle.items()}) + spare


def _waiting(session: Session, language: str, most: int) -> int:
    waiting = select(Batch.id).where(Batch.state == BatchState.WAITING, Batch.language == language)
    return session.execute(select(func.count()).select_from(waiting.limit(most).subquery())).scalar_one()
