"""Extensions and late windows that still run after a contest's deadline, and the times at which its pages change."""

from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum

from sqlalchemy import false, select
from sqlalchemy.orm import Session

from judge.contests.access import Viewer
from judge.contests.access.submissions import owned_by
from judge.contests.state import is_closed, is_over_for
from judge.store.models import Contest, Entrant, utc_now


class Extension(StrEnum):
    """Whose deadline is still to come. Others are told neither whose it is nor when."""

    OWN = "own"
    OTHERS = "others"
    LATE = "late"
    """The late window is open, and the viewer has no extension that still runs."""


def running_extensions(
    session: Session, contests: Iterable[Contest], viewer: Viewer
) -> dict[int, tuple[Extension, datetime | None]]:
    """By the id of each contest that is past its deadline and has one. The time is the viewer's own deadline."""
    now = utc_now()
    closed = {each.id: each for each in contests if each.ends_at and each.ends_at <= now and not is_closed(each)}
    if not closed:
        return {}
    is_own = owned_by(viewer) & Entrant.disqualified.is_(None) if viewer else false()
    query = select(Entrant.contest_id, Entrant.ends_at, is_own).where(Entrant.contest_id.in_(closed))
    rows = session.execute(query.where(Entrant.ends_at > now, Entrant.removed_at.is_(None))).all()
    others: dict[int, tuple[Extension, datetime | None]] = {key: (Extension.OTHERS, None) for key, _, _ in rows}
    windows = {
        key: (Extension.LATE, each.late_until) for key, each in closed.items() if not is_over_for(each, None, now)
    }
    return others | windows | {key: (Extension.OWN, ends_at) for key, ends_at, own in rows if own}


def extension_in(session: Session, contest: Contest, viewer: Viewer) -> Extension | None:
    return running_extensions(session, [contest], viewer).get(contest.id, (None, None))[0]


def seconds_until(*times: datetime | None) -> float | None:
    """Until the first of them that is still to come."""
    now = utc_now()
    return min(((time - now).total_seconds() for time in times if time and time > now), default=None)


def schedule_of(contest: Contest) -> tuple[datetime | None, ...]:
    """The times at which its pages change by themselves."""
    return contest.starts_at, contest.freeze_at, contest.ends_at, contest.late_until
