"""Reading the state of the workers, the queue and our failures. Nothing here asks who may see it."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session, contains_eager

from judge.scheduling.shares import Priority
from judge.schemas.monitoring import FailureInfo, QueueInfo, WorkerInfo, WorkerState
from judge.store.database import database_now
from judge.store.models import Batch, BatchState, Entrant, Evaluation, Status, Submission, Worker

MOST_FAILURES = 50
_UNFINISHED = Batch.state.in_((BatchState.WAITING, BatchState.LEASED))


def read_workers(session: Session) -> list[WorkerInfo]:
    """The running ones first. A dead one holds its batches until their leases run out."""
    now = database_now(session)
    held = Counter(session.scalars(select(Batch.worker).where(Batch.state == BatchState.LEASED)))
    order = Worker.retired_at.is_not(None), Worker.alive_until <= now, Worker.name
    return [
        WorkerInfo(
            name=worker.name,
            state=_state(worker, held[worker.name], now),
            slots=worker.slots,
            playing=held[worker.name],
            languages=worker.languages,
            started_at=worker.started_at,
            heartbeat_at=worker.heartbeat_at,
        )
        for worker in session.scalars(select(Worker).order_by(*order))
    ]


def _state(worker: Worker, playing: int, now: datetime) -> WorkerState:
    if worker.retired_at:
        return "stopped"
    if worker.alive_until <= now:
        return "dead"
    return "draining" if worker.draining else "busy" if playing else "idle"


def read_queue(session: Session) -> list[QueueInfo]:
    """Every kind of work, also one that has none. A batch that pauses after a failure counts as waiting."""
    waits = Batch.worker.is_(None)
    totals = select(
        Batch.priority,
        func.count().filter(waits),
        func.count().filter(~waits),
        func.coalesce(func.sum(Batch.cases).filter(waits), 0),
        func.min(Evaluation.created_at).filter(waits),
    )
    rows = session.execute(totals.join(Batch.evaluation).where(_UNFINISHED).group_by(Batch.priority))
    found: dict[int, Sequence[Any]] = {priority: rest for priority, *rest in rows}
    return [
        QueueInfo(kind=kind.name.lower(), waiting=waiting, playing=playing, waiting_cases=cases, oldest_at=oldest)
        for kind in sorted(Priority)
        for waiting, playing, cases, oldest in [found.get(kind, (0, 0, 0, None))]
    ]


def oldest_unfinished(session: Session) -> dict[str, datetime]:
    """For each kind that has work, when its oldest batch was queued, be that waiting or in play."""
    oldest = select(Batch.priority, func.min(Evaluation.created_at)).join(Batch.evaluation).where(_UNFINISHED)
    return {Priority(kind).name.lower(): at for kind, at in session.execute(oldest.group_by(Batch.priority))}


def unserved_languages(session: Session, workers: Sequence[WorkerInfo]) -> list[str]:
    wanted = session.scalars(select(Batch.language).where(Batch.state == BatchState.WAITING).distinct())
    return sorted(set(wanted).difference(*(worker.languages for worker in workers if worker.takes_work)))


def read_failures(session: Session, contests: ColumnElement[bool]) -> list[FailureInfo]:
    """The newest, in the contests that meet the condition. A trial's is in no contest."""
    retried = Evaluation.id.in_(select(Batch.evaluation_id).where(_UNFINISHED, Batch.error.is_not(None)))
    errors = select(Batch.error).where(Batch.evaluation_id == Evaluation.id, Batch.error.is_not(None))
    error = errors.order_by(Batch.attempts.desc(), Batch.id).limit(1).scalar_subquery()
    entrant = contains_eager(Evaluation.submission).contains_eager(Submission.entrant)
    query = select(Evaluation, error).join(Evaluation.submission).outerjoin(Submission.entrant)
    query = query.outerjoin(Entrant.contest).where(contests, (Evaluation.status == Status.FAILED) | retried)
    query = query.options(entrant.contains_eager(Entrant.contest), entrant.joinedload(Entrant.user))
    return [_failure(*row) for row in session.execute(query.order_by(Evaluation.id.desc()).limit(MOST_FAILURES))]


def _failure(evaluation: Evaluation, error: str | None) -> FailureInfo:
    entrant, sender = evaluation.submission.entrant, evaluation.submission.user
    return FailureInfo(
        submission=evaluation.submission_id,
        contest=entrant.contest.slug if entrant else None,
        name=sender.display_name if sender and not entrant else entrant.name,
        set=evaluation.case_set,
        given_up=evaluation.status is Status.FAILED,
        at=evaluation.finished_at or evaluation.created_at,
        message=evaluation.message or "",
        error=error,
    )
