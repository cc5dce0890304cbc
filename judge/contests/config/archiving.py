"""An archived contest is off the lists, read-only for entrants, and starts no round. Both need the exclusive lock."""

from sqlalchemy.orm import Session

from judge.accounts.audit import record
from judge.contests.state import is_closed, start_period
from judge.schemas.refusals import Conflict
from judge.store.models import Contest, User, utc_now


def archive_refusal(contest: Contest) -> Conflict | None:
    """A deadline would pass while entrants were shut out, and a final cannot be taken back."""
    if contest.ends_at and not is_closed(contest):
        return Conflict(
            "not_final",
            "A contest with a deadline can be archived once its final has been played and nobody can submit.",
        )
    return None


def archive(session: Session, actor: User, contest: Contest) -> None:
    """What is queued is still judged, and a changeover that has begun is finished."""
    if contest.archived_at:
        return
    if refusal := archive_refusal(contest):
        raise refusal
    contest.archived_at = utc_now()
    record(session, actor, contest, "contest_archived")


def unarchive(session: Session, actor: User, contest: Contest) -> None:
    if contest.archived_at:
        contest.archived_at = None
        start_period(contest, utc_now())
        record(session, actor, contest, "contest_unarchived")
