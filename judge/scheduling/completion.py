"""Completes an attempt at a batch: with a result, a rejection or a failure of the judge.

Each function that takes a lease returns False or None, and changes nothing, if the lease has been lost.
"""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from judge.games import CaseSet
from judge.outcomes import Outcome
from judge.ranking import Tally
from judge.scheduling.enqueue import start_evaluation
from judge.scheduling.exact import confirm_or_isolate
from judge.scheduling.leases import Job, Lease, end_lease, lock_leased
from judge.scheduling.metrics import FAILURES, count_work
from judge.scheduling.programs import add_notes, add_program, program_of, read_program
from judge.store.database import database_now
from judge.store.models import Batch, BatchState, Evaluation, Status
from judge.store.packing import Packed, keep_worst_logs, moves_digest, pack
from submissions.intake import Source

MAX_MESSAGE = 16_000
FAILED_MESSAGE = (
    "The judge failed on this submission and has given up. This is not a verdict on the bot. "
    "Submit it again, and tell the organiser if it happens again."
)


@dataclass(frozen=True)
class PackedResult:
    """A batch's result, ready to store."""

    packed: Packed
    moves_digest: bytes
    tally: Tally
    cpu_seconds: float
    game_version: int
    runtime: str
    notes: tuple[str, ...] = ()
    rejection: str | None = None


def prepare_result(
    job: Job,
    outcomes: list[Outcome],
    cpu_seconds: float,
    runtime: str,
    notes: tuple[str, ...] = (),
    rejection: str | None = None,
) -> PackedResult:
    """The slow half of storing, done before any lock is taken."""
    if len(outcomes) != len(job.indexes):
        raise ValueError(f"{len(outcomes)} outcomes for {len(job.indexes)} cases")
    kept = outcomes if job.case_set is CaseSet.PRACTICE else keep_worst_logs(outcomes)
    return PackedResult(
        pack(kept), moves_digest(kept), Tally.of(outcomes), cpu_seconds, job.game_version, runtime, notes, rejection
    )


def store_program(session: Session, lease: Lease, source: Source, fingerprint: bytes) -> Source | None:
    """The program to play, which is another worker's if that was stored first."""
    batch = lock_leased(session, lease)
    if batch and not program_of(session, batch.evaluation):
        add_program(session, batch.evaluation, source, fingerprint)
    return read_program(session, batch.evaluation) if batch else None


def store_result(session: Session, lease: Lease, played: PackedResult) -> bool:
    batch = lock_leased(session, lease)
    if batch is None:
        return False
    now = database_now(session)
    end_lease(batch, BatchState.DONE)
    batch.format, batch.costs, batch.outcomes = played.packed
    batch.moves_digest = played.moves_digest
    batch.game_version, batch.runtime, batch.finished_at = played.game_version, played.runtime, now
    evaluation = batch.evaluation
    submission = evaluation.submission
    evaluation.tally += played.tally
    evaluation.cpu_seconds += played.cpu_seconds
    count_work(session, ((verdict, cases) for (verdict, _), cases in played.tally.counts.items()), now)
    add_notes(session, evaluation, played.notes)
    if evaluation.tally.games < evaluation.cases:
        return True
    if evaluation.plays_every_secret and not confirm_or_isolate(session, evaluation):
        return True
    evaluation.status, evaluation.finished_at = Status.JUDGED, now
    if played.rejection is not None:
        evaluation.message = played.rejection[:MAX_MESSAGE]
        _settle_submission(evaluation, Status.REJECTED)
    elif evaluation.case_set is CaseSet.PRACTICE and submission.entrant:
        start_evaluation(session, submission, CaseSet.PROVISIONAL, evaluation.rejudge)
    else:
        _settle_submission(evaluation, Status.JUDGED)
    return True


def store_rejection(session: Session, lease: Lease, message: str) -> bool:
    """The bot did not compile or load. It had been sent no case, so its owner may read `message`."""
    batch = lock_leased(session, lease)
    if batch is not None:
        abort(session, batch.evaluation, Status.REJECTED, message)
    return batch is not None


def store_failure(session: Session, lease: Lease, error: str, *, max_attempts: int, pause_seconds: float) -> bool:
    """The judge failed. The sweep requeues the batch after a pause, so a brief fault costs one attempt."""
    batch = lock_leased(session, lease)
    if batch is None:
        return False
    if not fail_if_out_of_attempts(session, batch, error, max_attempts):
        end_lease(batch, BatchState.LEASED)
        batch.lease_expires_at = database_now(session) + timedelta(seconds=pause_seconds)
    return True


def fail_if_out_of_attempts(session: Session, batch: Batch, error: str, max_attempts: int) -> bool:
    batch.error = error[:MAX_MESSAGE]
    if batch.attempts < max_attempts:
        return False
    # The error may quote a hidden case or the host's paths, so the entrant is not shown it.
    abort(session, batch.evaluation, Status.FAILED, FAILED_MESSAGE)
    return True


def abort(session: Session, evaluation: Evaluation, status: Status, message: str) -> None:
    unfinished = select(Batch).where(Batch.evaluation_id == evaluation.id, Batch.state != BatchState.DONE)
    for batch in session.scalars(unfinished.with_for_update().execution_options(populate_existing=True)).all():
        end_lease(batch, BatchState.DROPPED)
    evaluation.status, evaluation.finished_at = status, database_now(session)
    if status is Status.FAILED:
        count_work(session, [(FAILURES, 1)], evaluation.finished_at)
    evaluation.message = message[:MAX_MESSAGE]
    _settle_submission(evaluation, status)


def cancel_evaluations(session: Session, which: ColumnElement[bool], message: str) -> None:
    """Cancel the running evaluations that meet the condition. Their submissions must be locked."""
    running = select(Evaluation).where(which, Evaluation.status == Status.RUNNING)
    for evaluation in session.scalars(running.execution_options(populate_existing=True)).all():
        abort(session, evaluation, Status.CANCELLED, message)


def _settle_submission(evaluation: Evaluation, status: Status) -> None:
    submission = evaluation.submission
    # A later evaluation, such as a final, leaves the submission's status alone.
    if evaluation.live and not submission.status.is_settled:
        submission.status, submission.finished_at = status, evaluation.finished_at
        submission.message = evaluation.message
