"""The sweep's steps, which find dropped work with nothing but the database. Any number may run at once."""

from collections.abc import Sequence
from datetime import timedelta

import structlog
from sqlalchemy import delete, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from judge.scheduling.completion import abort, fail_if_out_of_attempts
from judge.scheduling.leases import end_lease, lock_batch
from judge.scheduling.metrics import RETRIES, count_work
from judge.scheduling.shares import Priority, forget_idle_shares
from judge.scheduling.workers import REMEMBERED, live_workers, offered_languages, unserved_message
from judge.store.database import Database, database_now, is_lock_timeout
from judge.store.files import delete_unused_files
from judge.store.models import Batch, BatchState, Evaluation, SentForm, Status, Submission, Token, Trial, Worker

TIME_TO_JOIN = timedelta(seconds=30)
"""How much later than the first worker the others may report, when several hosts start together."""
TRIALS_KEPT = timedelta(hours=1)
_TRIALS_AT_ONCE = 10_000

log = structlog.get_logger()


def expire_leases(database: Database, max_attempts: int) -> None:
    """Put each batch whose lease has run out back in its old place, or give up on it."""
    with database.read() as session:
        leased = select(Evaluation.submission_id, Batch.id).join(Batch).where(Batch.state == BatchState.LEASED)
        overdue = session.execute(leased.where(Batch.lease_expires_at <= database_now(session))).all()
    for submission_id, batch_id in overdue:
        try:
            with database.write() as session:
                _expire(session, submission_id, batch_id, max_attempts)
        except DBAPIError as error:
            if not is_lock_timeout(error):  # Its worker may have frozen in the middle of storing.
                raise


def _expire(session: Session, submission_id: int, batch_id: int, max_attempts: int) -> None:
    batch = lock_batch(session, submission_id, batch_id)
    if batch.lease_expires_at is None or batch.lease_expires_at > database_now(session):
        return  # Stored, renewed or swept since it was read.
    if batch.worker is not None:  # Otherwise its worker reported a failure, and this was the pause after it.
        error = f"The worker {batch.worker} stopped renewing its lease."
        log.warning(error, submission=submission_id, batch=batch_id, attempt=batch.attempts)
        if fail_if_out_of_attempts(session, batch, error, max_attempts):
            return
    end_lease(batch, BatchState.WAITING)
    count_work(session, [(RETRIES, 1)], database_now(session))


def fail_unserved(database: Database) -> None:
    """End the evaluations in a language that the workers turn out not to have, or they would wait for ever."""
    with database.read() as session:
        if not any(worker.started_at + TIME_TO_JOIN <= database_now(session) for worker in live_workers(session)):
            return
        offered = offered_languages(session)
        unserved = session.execute(
            select(Evaluation.submission_id, Batch.id)
            .join(Batch)
            .where(Batch.state == BatchState.WAITING, Batch.priority != int(Priority.BASELINE))
            .where(Batch.language.not_in(offered))
        ).all()
    for submission_id, batch_id in unserved:
        with database.write() as session:
            batch = lock_batch(session, submission_id, batch_id)
            if batch.state is BatchState.WAITING:
                abort(session, batch.evaluation, Status.FAILED, unserved_message(batch.language, offered))


def delete_expired(database: Database) -> None:
    """Delete expired tokens and form responses, long-gone workers, old trials, unused files and idle shares."""
    with database.write() as session:
        now = database_now(session)
        session.execute(delete(Token).where(Token.expires_at < now))
        session.execute(delete(SentForm).where(SentForm.expires_at < now))
        session.execute(delete(Worker).where(Worker.heartbeat_at < now - REMEMBERED))
        old = select(Trial.submission_id).join(Submission).where(Submission.finished_at < now - TRIALS_KEPT)
        delete_trials(session, session.scalars(old.limit(_TRIALS_AT_ONCE)).all())
        delete_unused_files(session)
        forget_idle_shares(session)


def delete_trials(session: Session, ids: Sequence[int]) -> None:
    played = Evaluation.submission_id.in_(ids)
    session.execute(delete(Batch).where(Batch.evaluation_id.in_(select(Evaluation.id).where(played))))
    session.execute(delete(Evaluation).where(played))
    session.execute(delete(Trial).where(Trial.submission_id.in_(ids)))
    session.execute(delete(Submission).where(Submission.id.in_(ids)))
