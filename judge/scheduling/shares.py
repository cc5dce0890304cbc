"""Fair shares: whose work a batch is, and how many seconds of the workers' slots that owner has had lately.

All of a user's uploads and tries are one share, whatever the contest or team. A contest's baselines, its final, its
rejudge and its next round are one each. The share with the fewest seconds is served first.

Seconds halve every HALF_LIFE, so a share that waits comes to the front in the end. A row stores the time at which its
seconds will have fallen to 1. That time orders the shares as their seconds do, and changes only when one is charged.
"""

import math
from datetime import datetime, timedelta
from enum import IntEnum

from sqlalchemy import ColumnElement, bindparam, delete, select
from sqlalchemy.orm import Session

from judge.store.database import database_now, insert_if_missing
from judge.store.models import Batch, BatchState, Share, Submission

HALF_LIFE = timedelta(minutes=5)
LEASE_CHARGE = 1
"""The seconds that a batch costs its share at once, so that slots which come free together go to different shares."""
_MOST_HALVINGS = 24
"""More can only come from a clock that was set back."""
_FORGOTTEN_AT_ONCE = 10_000
# This lock keeps out only `forget_idle_shares`, so queueing never waits for a charge.
_KEEP = select(Share.name).where(Share.name == bindparam("name")).with_for_update(read=True, key_share=True)


class Priority(IntEnum):
    """The kinds of work, most urgent first."""

    ENTRANT = 10
    BASELINE = 20
    FINAL = 30
    REJUDGE = 40
    ROUND = 50


LEAST_SECONDS = {
    Priority.ENTRANT: 1,
    Priority.BASELINE: 30,
    Priority.FINAL: 60,
    Priority.REJUDGE: 120,
    Priority.ROUND: 120,
}
"""What a share starts with. So a final waits for most users, and not for one who has had a slot for minutes."""


def open_share(session: Session, submission: Submission, priority: Priority) -> str:
    """The name of the share that this work belongs to. Its row exists until the caller's transaction ends."""
    entrant = submission.entrant
    if priority is not Priority.ENTRANT:
        name = f"{priority.name.lower()}:{entrant.contest_id}"
    elif user_id := submission.user_id or entrant.user_id:
        name = f"user:{user_id}"
    else:
        name = f"entrant:{entrant.id}"  # A team's upload, whose sender's account is gone.
    while session.scalar(_KEEP, {"name": name}) is None:
        insert_if_missing(session, Share, name=name, clear_at=clear_at(LEAST_SECONDS[priority], database_now(session)))
    return name


def is_users_share() -> ColumnElement[bool]:
    """The condition on `Share` for not being a contest's own."""
    return Share.name.startswith("user:") | Share.name.startswith("entrant:")


def charge(session: Session, batch_id: int, seconds: float) -> None:
    """Add the seconds for which a batch held a slot to its share. Take no other lock after this."""
    own = select(Share, Batch.priority).join(Batch, Batch.share == Share.name).where(Batch.id == batch_id)
    if row := session.execute(own.with_for_update(key_share=True, of=Share)).first():
        share, priority = row
        now = database_now(session)
        share.clear_at = clear_at(
            max(recent_seconds(share.clear_at, now), LEAST_SECONDS[Priority(priority)]) + seconds, now
        )


def recent_seconds(clears_at: datetime, now: datetime) -> float:
    return math.pow(2, min((clears_at - now) / HALF_LIFE, _MOST_HALVINGS))


def clear_at(seconds: float, now: datetime) -> datetime:
    """The inverse of `recent_seconds`."""
    return now + HALF_LIFE * math.log2(max(seconds, 2**-_MOST_HALVINGS))


def forget_idle_shares(session: Session) -> None:
    """Those with no work and under a second, which the search for the next batch would have to pass."""
    work = select(Batch.id).where(Batch.state.in_((BatchState.WAITING, BatchState.LEASED)), Batch.share == Share.name)
    idle = select(Share.name).where(Share.clear_at < database_now(session), ~work.exists())
    locked = session.scalars(idle.limit(_FORGOTTEN_AT_ONCE).with_for_update(skip_locked=True)).all()
    # Work that was committed while the rows were being locked is seen only by a new statement.
    session.execute(delete(Share).where(Share.name.in_(locked), ~work.exists()))
