"""An upload under its rate limits, for the API and the editor alike."""

from contextlib import ExitStack
from datetime import datetime

from sqlalchemy import select

from judge.contests import access
from judge.contests.participants.membership import entrant_of
from judge.contests.submissions import uploads
from judge.contests.submissions.enqueue import Upload
from judge.schemas.refusals import TooMany
from judge.store.models import Submission, User
from judge.web.backend import Backend
from judge.web.ratelimit.rates import Rate


def submit(backend: Backend, user: User, slug: str, upload: Upload, received: datetime) -> int:
    """Nothing is counted by address: a neighbour could otherwise shut a class out at its deadline."""
    with ExitStack() as counted:
        try:
            counted.enter_context(backend.rates.cpu((Rate.INTAKE, user.id)))
            counted.enter_context(backend.rates.successes((Rate.UPLOADS, user.id), (Rate.UPLOADS_HOURLY, user.id)))
        except TooMany:
            if not _is_repeat(backend, user, slug, upload):
                raise
        return uploads.submit(backend.database, backend.queue, user, slug, upload, received)


def _is_repeat(backend: Backend, user: User, slug: str, upload: Upload) -> bool:
    """A repeat is neither parsed nor stored, and its sender may not have had the first answer."""
    if not upload.idempotency_key:
        return False
    with backend.database.read() as session:
        entrant = entrant_of(session, access.visible_contest(session, user, slug), user)
        same_key = select(Submission.id).where(Submission.idempotency_key == upload.idempotency_key)
        return entrant is not None and session.scalar(same_key.where(Submission.entrant_id == entrant.id)) is not None
