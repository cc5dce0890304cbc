"""A contest's staff. Each change needs the contest's exclusive lock. `access.runs` says what they may do."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.accounts.audit import record
from judge.accounts.self_service import lock_account
from judge.accounts.users import require_user
from judge.contests.access.accounts import require_may_assist
from judge.schemas.management import StaffList
from judge.schemas.refusals import Conflict
from judge.store.models import Contest, Staff, User

MAX_STAFF = 100


def describe_staff(session: Session, contest: Contest) -> StaffList:
    names = select(User.name).join(Staff).where(Staff.contest_id == contest.id).order_by(User.name_key)
    return StaffList(staff=list(session.scalars(names)))


def add_staff(session: Session, actor: User, contest: Contest, username: str) -> None:
    user = lock_account(session, require_user(session, username))
    if user.id == contest.organiser_id:
        raise Conflict("is_organiser", f"{user.name} is this contest's organiser already.", "username")
    if user.id in contest.staff_ids:
        return
    if len(contest.staff_ids) >= MAX_STAFF:
        raise Conflict("too_many_staff", f"A contest has at most {MAX_STAFF} members of staff.", "username")
    require_may_assist(session, user, contest)
    session.add(Staff(contest_id=contest.id, user_id=user.id))
    record(session, actor, contest, "staff_added", subject=user)


def remove_staff(session: Session, actor: User, contest: Contest, username: str) -> None:
    user = require_user(session, username)
    if post := session.get(Staff, (contest.id, user.id)):
        session.delete(post)
        record(session, actor, contest, "staff_removed", subject=user)
