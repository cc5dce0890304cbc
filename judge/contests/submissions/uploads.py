"""Taking an upload, and what its owner can do with it."""

import secrets
import time
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from hashlib import sha256

import structlog
from sqlalchemy import bindparam, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.access.submissions import own_submission
from judge.contests.languages import require_accepted
from judge.contests.leaderboard.selection import note_choice
from judge.contests.participants.membership import enrol, entrant_of, entry_refusal, upload_refusal
from judge.contests.request_time import request_time
from judge.contests.state import closing_of, deadline_of, is_late
from judge.contests.submissions.enqueue import CheckedUpload, Upload, check_upload, enqueue, entry_limits
from judge.contests.submissions.pins import pinned_id, set_pin
from judge.contests.submissions.quotas import usage
from judge.errors import BadInput
from judge.queue import Queue
from judge.scheduling.completion import cancel_evaluations
from judge.scheduling.leases import lock_submission
from judge.scheduling.workers import look_for_wakes
from judge.schemas.refusals import Conflict
from judge.store.database import Database, is_transient
from judge.store.models import Contest, Entrant, Evaluation, Status, Submission, User, utc_now

# Built once: building it takes longer than running it.
_SAME_KEY = select(Submission.id, Submission.source, Submission.upload_digest).where(
    Submission.entrant_id == bindparam("entrant"), Submission.idempotency_key == bindparam("key")
)

TIME_TO_RESEND = timedelta(minutes=1)
"""This close to the deadline, or past it, an upload waits for a failing database instead of being refused."""
LONGEST_WAIT = timedelta(minutes=10)

log = structlog.get_logger()


def submit(database: Database, queue: Queue, user: User, slug: str, upload: Upload, received: datetime) -> int:
    """The id of the submission. On return it is committed, and will be judged whatever the broker does.

    The deadline is held against `received`, so that no wait of ours can make an upload late.
    """
    with database.read() as session:
        contest = access.visible_contest(session, user, slug)
        entrant = entrant_of(session, contest, user)
    try:
        if refusal := upload_refusal(contest, entrant, received):
            raise refusal
        checked = check_upload(contest, upload, entry_limits(contest))
    except BadInput:  # A repeat is accepted after the deadline too, and a used quota is reported before a bad file.
        with database.read() as session:
            if earlier := _admit(session, contest, entrant, upload, received):
                return earlier
        raise
    deadline = deadline_of(contest, entrant)
    deadline = closing_of(contest, entrant) if deadline and deadline <= received else deadline
    if deadline and not upload.idempotency_key:  # A commit that seems to fail may have worked.
        upload = replace(upload, idempotency_key=secrets.token_hex(16))
    while True:
        try:
            return _store(database, queue, user, slug, upload, checked, received)
        except DBAPIError as error:
            is_urgent = deadline and deadline - TIME_TO_RESEND < utc_now() < received + LONGEST_WAIT
            if not (is_urgent and is_transient(error)):
                raise
            time.sleep(1)


def _store(
    database: Database, queue: Queue, user: User, slug: str, upload: Upload, checked: CheckedUpload, received: datetime
) -> int:
    submission = checked.submission(received)
    submission.idempotency_key = upload.idempotency_key
    with database.write() as session:
        contest = access.visible_contest(session, user, slug, "shared")
        entrant = _lock(session, enrol(session, contest, user).entrant)
        if earlier := _admit(session, contest, entrant, upload, submission.created_at):
            return earlier
        require_accepted(session, contest, submission.language)
        submission.behind_pin = pinned_id(session, entrant) is not None
        submission.late = is_late(contest, entrant, received)
        submission.entrant, submission.user_id = entrant, user.id
        enqueue(session, submission, checked)
    log.info("A submission was accepted.", submission=submission.id, contest=slug, language=submission.language)
    queue.wake_for(partial(look_for_wakes, database))
    return submission.id


def _lock(session: Session, entrant: Entrant) -> Entrant:
    return session.get_one(Entrant, entrant.id, with_for_update={"key_share": True}, populate_existing=True)


def repeated(session: Session, entrant: Entrant | None, upload: Upload) -> int | None:
    """The submission that has this upload's idempotency key, if any."""
    if not (entrant and upload.idempotency_key):
        return None
    earlier = session.execute(_SAME_KEY, {"entrant": entrant.id, "key": upload.idempotency_key}).first()
    if earlier and (earlier.upload_digest or sha256(earlier.source).digest()) != upload.digest():
        message = f"This idempotency key was used for another file, which is submission {earlier.id}."
        raise Conflict("key_reused", message, "Idempotency-Key")
    return int(earlier.id) if earlier else None


def _admit(session: Session, contest: Contest, entrant: Entrant | None, upload: Upload, at: datetime) -> int | None:
    """The submission that this upload repeats, if any. Otherwise raises unless a new one is allowed."""
    if earlier := repeated(session, entrant, upload):
        return earlier
    if refusal := upload_refusal(contest, entrant, at) or usage(session, contest.quotas, entrant, at).refusal:
        raise refusal
    return None


def cancel(session: Session, submission: Submission) -> None:
    """Only while it is queued: once a bot has been played, its owner may have learnt something."""
    _require_changeable(session, submission.entrant)
    if not submission.late and is_late(submission.entrant.contest, submission.entrant, request_time()):
        raise Conflict("contest_closed", f"Submission {submission.id} came before the deadline, and now stays.")
    submission = lock_submission(session, submission.id)
    if submission.status is Status.CANCELLED:
        return
    # One that a rejudge has sent back to the queue has been played before.
    replaced = select(Evaluation.id).where(Evaluation.submission_id == submission.id, Evaluation.live.is_(False))
    if submission.status is not Status.QUEUED or session.scalar(replaced.where(Evaluation.status == Status.JUDGED)):
        raise Conflict("not_queued", f"Submission {submission.id} has begun to play, and can no longer be cancelled.")
    cancel_evaluations(session, Evaluation.submission_id == submission.id, "Cancelled by its owner.")
    if pinned_id(session, submission.entrant) is None:  # It would have replaced a score that they know.
        note_choice(submission.entrant)


def pin(session: Session, user: User, contest: Contest, submission_id: int | None) -> None:
    """Make a submission count in place of the latest, or with None undo that."""
    entrant, submission = entrant_of(session, contest, user), None
    if submission_id is not None:
        submission = own_submission(session, user, submission_id)
        if submission.entrant is not entrant:
            raise Conflict("other_contest", f"Submission {submission_id} was sent to another contest.", "submission")
        if submission.status is not Status.JUDGED:
            message = f"Only a judged submission can be pinned, and {submission_id} is {submission.status}."
            raise Conflict("not_judged", message, "submission")
    if entrant is None:
        return
    _require_changeable(session, entrant)
    set_pin(session, entrant, submission)


def _require_changeable(session: Session, entrant: Entrant) -> None:
    """Once their uploads have closed, a pin or a cancellation would be a late choice of what plays the final."""
    contest = access.find_contest(session, entrant.contest.slug, "shared")
    if refusal := entry_refusal(contest, _lock(session, entrant), request_time()):
        raise refusal
