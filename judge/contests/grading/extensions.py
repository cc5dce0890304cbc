"""Giving an entrant or a section more time. Each function needs the contest's exclusive lock."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy.orm import Session

from judge.accounts.audit import record
from judge.contests.access import require_not_archived, require_not_own
from judge.contests.judging.late_work import reopen, require_none_left_out
from judge.contests.participants.entrants import record_about
from judge.contests.participants.teams import follow_extensions
from judge.contests.request_time import request_time
from judge.contests.sections import members_in
from judge.contests.state import in_utc
from judge.errors import BadInput
from judge.schemas.refusals import Conflict
from judge.store.models import Contest, Entrant, User


def extend(session: Session, actor: User, contest: Contest, entrant: Entrant, ends_at: datetime | None) -> None:
    _check(contest, ends_at)
    require_not_own(actor, entrant)
    for member in entrant.members:
        member.ends_at = ends_at
    _apply(session, contest, [entrant], ends_at)
    record_about(session, actor, entrant, "deadline_extended", _detail(ends_at))


def extend_section(session: Session, actor: User, contest: Contest, section: str, ends_at: datetime | None) -> None:
    """For those who are in it now. Anyone's own extension stays, and the later of the two holds."""
    _check(contest, ends_at)
    members = members_in(session, contest, section)
    for member in members:
        member.section_ends_at = ends_at
    _apply(session, contest, {member.entrant for member in members}, ends_at)
    record(session, actor, contest, "section_extended", f"{section}. {_detail(ends_at)}")


def _check(contest: Contest, ends_at: datetime | None) -> None:
    require_not_archived(contest)
    if contest.ends_at is None:
        raise Conflict("no_deadline", "ends_at: this contest has no deadline to extend.", "ends_at")
    # With a late window, a time that has passed can still excuse what was sent late.
    earliest = contest.ends_at if contest.late_until else max(contest.ends_at, request_time())
    if ends_at and ends_at <= earliest:
        when = "after" if contest.late_until else "in the future, and after"
        message = f"ends_at: it must be {when} the contest's deadline of {in_utc(contest.ends_at)}."
        raise BadInput("bad_field", message, "ends_at")


def _apply(session: Session, contest: Contest, entrants: Iterable[Entrant], ends_at: datetime | None) -> None:
    for entrant in entrants:
        follow_extensions(entrant)
    require_none_left_out(session, contest, "ends_at")
    reopen(contest, ends_at)


def _detail(ends_at: datetime | None) -> str:
    return f"To {in_utc(ends_at)}." if ends_at else "Taken back."
