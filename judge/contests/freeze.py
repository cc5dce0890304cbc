"""The freeze: from `freeze_at` until it is lifted, the public board leaves out what is sent or pinned."""

from datetime import datetime

from sqlalchemy import ColumnElement, false, or_, true
from sqlalchemy.orm import InstrumentedAttribute, Session

from judge.accounts.audit import record
from judge.schemas.refusals import Conflict
from judge.store.models import Contest, Entrant, Submission, User, utc_now


def is_frozen(contest: Contest, time: datetime) -> bool:
    return contest.freeze_at is not None and time >= contest.freeze_at and contest.unfrozen_at is None


def is_shown(frozen_at: datetime | None) -> ColumnElement[bool]:
    """The condition on `Submission` and `Entrant` for a board that is frozen at that time, or is live."""
    return or_(Submission.created_at < frozen_at, Entrant.baseline.is_not(None)) if frozen_at else true()


def is_pinned(frozen_at: datetime | None) -> InstrumentedAttribute[bool]:
    return Submission.pinned_in_public if frozen_at else Submission.pinned


def was_hidden(contest: Contest) -> ColumnElement[bool]:
    """The condition on `Submission` for having been sent during a freeze that has been lifted."""
    if contest.freeze_at and contest.unfrozen_at:
        return Submission.created_at.between(contest.freeze_at, contest.unfrozen_at)
    return false()


def unfreeze(session: Session, actor: User, contest: Contest) -> None:
    if not is_frozen(contest, utc_now()):
        raise Conflict("not_frozen", "The board is not frozen.")
    contest.unfrozen_at = utc_now()
    record(session, actor, contest, "freeze_lifted")
