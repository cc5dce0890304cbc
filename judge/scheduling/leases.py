"""Leases batches to workers.

A lease is a random name stored on the batch, with an expiry time. Only the attempt that knows the name can renew the
lease or store a result, and requeueing the batch clears the name. So a worker that was presumed dead, and then
resumes, changes nothing.

Whatever changes an evaluation locks its submission first and the batch second, which prevents deadlocks.
"""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy import select, update
from sqlalchemy.exc import NoResultFound
from sqlalchemy.orm import Session

from judge.games import CaseSet, Limits, Rules
from judge.scheduling.order import batch_to_preempt, next_batch, read_load
from judge.scheduling.programs import read_program
from judge.scheduling.shares import LEASE_CHARGE, charge
from judge.settings import MAX_ATTEMPTS
from judge.store.database import database_now
from judge.store.files import Manifest, read_manifest
from judge.store.models import Batch, BatchState, Status, Submission, Trial, Worker
from submissions.intake import Source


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
    program: Source | None = field(repr=False)
    """None until a worker has prepared it."""
    source: bytes = field(repr=False)
    """The main file to prepare. Empty if there is a program."""
    filename: str
    """With `files`, the main one's path."""
    files: Manifest = field(repr=False)
    """Those beside the main one. A worker fetches them unless it has them."""
    language: str
    style: str
    game: str
    game_version: int
    rules: Rules = field(repr=False)
    limits: Limits
    isolated: bool
    every_secret: bool
    luck_adjusted: bool
    key: bytes = field(repr=False)
    case_set: CaseSet
    indexes: range
    secret: str | None = None
    """The one that a trial's author chose."""


def lease_next(
    session: Session, worker: str, languages: Collection[str], seconds: float, max_attempts: int = MAX_ATTEMPTS
) -> Job | None:
    """Lease the next batch that is in one of `languages`."""
    batch = next_batch(session, languages, read_load(session, worker, lock=True), max_attempts)
    if batch is None:
        return None
    evaluation = batch.evaluation
    submission = evaluation.submission
    if evaluation.live and submission.status is Status.QUEUED:
        # This is against the order of locks, so it must not wait. Whoever has the lock may be cancelling.
        own = select(Submission.id).where(Submission.id == submission.id)
        if session.scalar(own.with_for_update(key_share=True, skip_locked=True)) is None:
            return None
        submission.status = Status.RUNNING
    batch.leased_at = now = database_now(session)
    batch.lease_expires_at = now + timedelta(seconds=seconds)
    batch.state, batch.worker, batch.lease = BatchState.LEASED, worker, secrets.token_hex(16)
    batch.attempts += 1
    charge(session, batch.id, LEASE_CHARGE)
    owner, scoring = submission.owner, evaluation.scoring
    contest = owner.contest
    program = read_program(session, evaluation)
    return Job(
        lease=Lease(submission.id, batch.id, batch.lease),
        attempt=batch.attempts,
        program=program,
        source=b"" if program else submission.source,
        filename=submission.entry or submission.filename,
        files=read_manifest(session, submission),
        language=submission.language,
        style=submission.style,
        game=contest.game,
        game_version=contest.game_version,
        rules=scoring.rules,
        limits=scoring.limits,
        isolated=evaluation.is_isolated,
        every_secret=evaluation.plays_every_secret,
        luck_adjusted=scoring.luck_adjusted,
        key=evaluation.key,
        case_set=evaluation.case_set,
        indexes=range(batch.first_case, batch.first_case + batch.cases),
        secret=owner.secret if isinstance(owner, Trial) else None,
    )


def preempt(session: Session, lease: Lease, worker: str, languages: Collection[str], max_attempts: int) -> bool:
    """Put the batch back in the queue, if it is the one that should make room. The attempt is not counted."""
    if batch_to_preempt(session, worker, languages, max_attempts) != lease.batch_id:
        return False
    own = select(Batch).where(Batch.id == lease.batch_id, Batch.lease == lease.name)
    if batch := session.scalar(own.with_for_update(skip_locked=True)):  # A locked one is being stored or dropped.
        batch.preempted = True
        _requeue(batch)
    return batch is not None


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
        _requeue(batch)


def _requeue(batch: Batch) -> None:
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
