"""An upload under its rate limits, for the API and the editor alike."""

from datetime import datetime

from judge.contests import access
from judge.contests.participants.membership import entrant_of
from judge.contests.submissions import uploads
from judge.contests.submissions.enqueue import Upload
from judge.schemas.refusals import TooMany
from judge.store.models import User
from judge.web.backend import Backend
from judge.web.ratelimit.rates import Rate


def submit(backend: Backend, user: User, slug: str, upload: Upload, received: datetime) -> int:
    """Nothing is counted by IP address: a neighbour could otherwise shut a class out at its deadline."""
    rates, counts = backend.rates, ((Rate.UPLOADS, user.id), (Rate.UPLOADS_HOURLY, user.id))
    try:
        with (
            rates.cpu((Rate.INTAKE, user.id)),
            rates.successes(*counts),
        ):
            return uploads.submit(backend.database, backend.queue, user, slug, upload, received)
    except TooMany:  # A repeat is exempt, since its sender may not have had the first response.
        with backend.database.read() as session:
            entrant = entrant_of(session, access.visible_contest(session, user, slug), user)
            if earlier := uploads.repeated(session, entrant, upload):
                return earlier
        raise
