"""Lending a batch to a worker, and getting it back.

A lease is a random name written on the batch, with a time at which it ends. Only the attempt that knows the name can
renew the lease or store a result, and whoever takes the batch away wipes the name. So a worker that was given up for
dead, and then goes on, changes nothing.

Whatever changes an evaluation locks its submission first and the batch second, so no two can wait for each other.
"""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache

from sqlalchemy import ColumnElement, and_, select, update
from sqlalchemy.exc import NoResultFound
from sqlalchemy.orm import Session, aliased

from judge.games import PRACTICE_KEY, CaseSet, Limits, Rules
from judge.scheduling.enqueue import Priority
from judge.settings import MAX_ATTEMPTS
from judge.store.database import database_now
from judge.store.models import Batch, BatchState, Evaluation, Status, Submission, Trial, Worker

SPARE_SLOTS = 1
"""A batch is never interrupted, and one of a final can take minutes. So a worker whose slots are all busy has this
many more, only for entrants who have nothing in play."""


@dataclass(frozen=True)
class Lease:
    submission_id: int
    batch_id: int
    name: str


@dataclass(frozen=True)
class Job:
    """A leased batch, with all that a worker needs to play it."""

    lease: Lease
    attempt: int
    source: bytes = field(repr=False)
    filename: str
    language: str
    style: str
    game: str
    game_version: int
    rules: Rules = field(repr=False)
    limits: Limits
    isolated: bool
    every_secret: bool
    key: bytes = field(repr=False)
    case_set: CaseSet
    indexes: range
    secret: str | None = None
    """The one that a trial's author chose."""


def lease_next(
    session: Session, worker: str, languages: Collection[str], seconds: float, max_attempts: int = MAX_ATTEMPTS
) -> Job | None:
    """Lease the first waiting batch that is in one of `languages`."""
    waiting = select(Batch).where(Batch.state == BatchState.WAITING, Batch.language.in_(languages))
    # A worker's slots take turns here, or two would each find the last one free.
    slots = session.scalar(select(Worker.slots).where(Worker.name == worker).with_for_update(key_share=True))
    held = session.scalars(select(Batch.attempts).where(Batch.state == BatchState.LEASED, Batch.worker == worker)).all()
    if slots is not None and len(held) >= slots:
        waiting = waiting.where(for_spare_slot())
    batch = session.scalar(
        waiting.order_by(Batch.priority, Batch.turn, Batch.id).limit(1).with_for_update(skip_locked=True)
    )
    if batch is None:
        return None
    # A batch that kills its worker takes its neighbours with it. So a last attempt has its worker to itself.
    if held and max(*held, batch.attempts + 1) >= max_attempts > 1:
        return None
    evaluation = batch.evaluation
    submission = evaluation.submission
    if evaluation.live and submission.status is Status.QUEUED:
        # This is against the order of locks, so it must not wait. Whoever has the lock may be cancelling.
        own = select(Submission.id).where(Submission.id == submission.id)
        if session.scalar(own.with_for_update(key_share=True, skip_locked=True)) is None:
            return None
        submission.status = Status.RUNNING
    batch.lease_expires_at = database_now(session) + timedelta(seconds=seconds)
    batch.state, batch.worker, batch.lease = BatchState.LEASED, worker, secrets.token_hex(16)
    batch.attempts += 1
    trial = session.get_one(Trial, submission.id) if submission.entrant.contest.for_trials else None
    contest, scoring = (trial.contest, trial) if trial else (submission.entrant.contest, evaluation.scoring)
    hidden = evaluation.case_set is not CaseSet.PRACTICE
    return Job(
        lease=Lease(submission.id, batch.id, batch.lease),
        attempt=batch.attempts,
        source=submission.source,
        filename=submission.filename,
        language=submission.language,
        style=submission.style,
        game=contest.game,
        game_version=contest.game_version,
        rules=scoring.rules,
        limits=scoring.limits,
        isolated=scoring.isolated,
        every_secret=scoring.every_secret and hidden,
        key=contest.key if hidden else PRACTICE_KEY,
        case_set=evaluation.case_set,
        indexes=range(batch.first_case, batch.first_case + batch.cases),
        secret=trial.secret if trial else None,
    )


@cache
def for_spare_slot() -> ColumnElement[bool]:
    """The condition on `Batch` for an entrant's own work, when none of it is in play."""
    playing = aliased(Batch)
    busy = (
        select(Submission.entrant_id)
        .join(Evaluation)
        .join(playing)
        .where(playing.state == BatchState.LEASED, playing.priority == int(Priority.ENTRANT))
    )
    owner = select(Submission.entrant_id).join(Evaluation).where(Evaluation.id == Batch.evaluation_id)
    return and_(Batch.priority == int(Priority.ENTRANT), owner.correlate(Batch).scalar_subquery().not_in(busy))


def renew(session: Session, lease: Lease, seconds: float) -> bool:
    """Make the lease last `seconds` from now. False if it has been lost."""
    renewal = (
        update(Batch)
        .where(Batch.id == lease.batch_id, Batch.lease == lease.name)
        .values(lease_expires_at=database_now(session) + timedelta(seconds=seconds))
    )
    return session.scalar(renewal.returning(Batch.id)) is not None


def retire_worker(session: Session, name: str) -> None:
    """Note that a worker was stopped on purpose, and put its batches back without counting the attempts."""
    now = database_now(session)
    session.execute(update(Worker).where(Worker.name == name).values(alive_until=now, retired_at=now))
    # A batch that is locked is being stored or dropped. If that fails, its lease expires like any other.
    held = select(Batch).where(Batch.state == BatchState.LEASED, Batch.worker == name)
    for batch in session.scalars(held.with_for_update(skip_locked=True)).all():
        batch.attempts -= 1
        end_lease(batch, BatchState.WAITING)


def lock_submission(session: Session, submission_id: int) -> Submission:
    return session.get_one(Submission, submission_id, with_for_update={"key_share": True}, populate_existing=True)


def lock_batch(session: Session, submission_id: int, batch_id: int) -> Batch:
    lock_submission(session, submission_id)
    return session.get_one(Batch, batch_id, with_for_update=True, populate_existing=True)


def lock_leased(session: Session, lease: Lease) -> Batch | None:
    """The batch, or None if the lease has been lost."""
    try:
        batch = lock_batch(session, lease.submission_id, lease.batch_id)
    except NoResultFound:  # A backup has been restored, or an old trial deleted.
        return None
    return batch if batch.lease == lease.name else None


def end_lease(batch: Batch, state: BatchState) -> None:
    batch.state, batch.lease, batch.lease_expires_at = state, None, None
    if state is not BatchState.DONE:
        batch.worker = None
