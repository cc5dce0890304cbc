"""An organiser's view of the entrants, and what they do to one. Each change needs the contest's exclusive lock."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session, joinedload

from judge.accounts.audit import record
from judge.accounts.users import require_user
from judge.contests.participants import teams
from judge.contests.participants.identities import describe_member
from judge.contests.participants.membership import enrol, entrant_of, member_of
from judge.contests.participants.search import matches, plain
from judge.contests.request_time import request_time
from judge.contests.state import deadline_of, in_utc, is_over_for
from judge.errors import BadInput
from judge.schemas.fields import MAX_ID
from judge.schemas.management import EntrantInfo
from judge.schemas.refusals import Conflict, NotFound
from judge.store.models import Contest, Entrant, Member, Submission, User, utc_now


def all_entrants(session: Session, contest: Contest) -> list[Entrant]:
    """With their members, and without the baselines and those who were removed.

    The oldest account comes first, which for a roster's pupils is the order of the class list.
    """
    query = select(Entrant).where(Entrant.contest_id == contest.id, Entrant.baseline.is_(None))
    query = query.where(Entrant.removed_at.is_(None)).order_by(Entrant.id)
    query = query.options(joinedload(Entrant.user), joinedload(Entrant.members).joinedload(Member.user))
    found = session.scalars(query).unique()
    return sorted(found, key=lambda entrant: min((member.user_id for member in entrant.members), default=0))


def search_entrants(session: Session, contest: Contest, search: str) -> list[Entrant]:
    """By name, those that have `search` in any of their names or ids."""

    def names(entrant: Entrant) -> list[str]:
        return [entrant.name, *(name for member in entrant.members for _, name in describe_member(member))]

    wanted = plain(search)
    found = (each for each in all_entrants(session, contest) if any(matches(wanted, name) for name in names(each)))
    return sorted(found, key=lambda entrant: entrant.name.casefold())


def submission_counts(session: Session, entrants: Sequence[Entrant]) -> dict[int, int]:
    own = Submission.entrant_id.in_([entrant.id for entrant in entrants])
    return dict(session.execute(select(Submission.entrant_id, func.count()).where(own).group_by("entrant_id")).all())


def describe_entrant(entrant: Entrant) -> EntrantInfo:
    return EntrantInfo(
        id=entrant.id,
        name=entrant.name,
        team=entrant.team is not None,
        members=[describe_member(member) for member in entrant.members],
        ends_at=entrant.ends_at,
        disqualified=entrant.disqualified,
    )


def find_entrant(session: Session, contest: Contest, entrant_id: int) -> Entrant:
    entrant = session.get(Entrant, entrant_id) if 0 < entrant_id <= MAX_ID else None
    if entrant is None or entrant.contest_id != contest.id or entrant.baseline or entrant.removed_at:
        raise NotFound("unknown_entrant", "This contest has no entrant with that id.")
    return entrant


def add_entrant(session: Session, actor: User, contest: Contest, username: str) -> Entrant:
    user = require_user(session, username)
    if entrant_of(session, contest, user) is None:
        record(session, actor, contest, "entrant_added", subject=user)
    return enrol(session, contest, user).entrant


def place_member(session: Session, actor: User, contest: Contest, username: str, team: str | None) -> Entrant:
    member = member_of(session, contest, require_user(session, username))
    if member is None or member.entrant.removed_at:
        raise NotFound("unknown_entrant", f"{username} is not in this contest.")
    if team is None:
        teams.set_alone(session, member)
    else:
        teams.place(session, contest, {member: team})
    teams.require_room(contest, member.entrant)
    record(session, actor, contest, "member_placed", f"In the team {team}." if team else "On their own.", member.user)
    return member.entrant


def extend(session: Session, actor: User, contest: Contest, entrant: Entrant, ends_at: datetime | None) -> None:
    if contest.ends_at is None:
        raise Conflict("no_deadline", "ends_at: this contest has no deadline to extend.", "ends_at")
    if is_over_for(contest, entrant, request_time()):
        message = f"ends_at: their deadline passed at {in_utc(deadline_of(contest, entrant))}, and cannot be moved."
        raise Conflict("deadline_passed", message, "ends_at")
    if ends_at and ends_at <= max(contest.ends_at, request_time()):
        message = f"ends_at: it must be in the future, and after the contest's deadline of {in_utc(contest.ends_at)}."
        raise BadInput("bad_field", message, "ends_at")
    _set_extension(entrant, ends_at)
    _record(session, actor, entrant, "deadline_extended", f"To {in_utc(ends_at)}." if ends_at else "Taken back.")


def _set_extension(entrant: Entrant, ends_at: datetime | None) -> None:
    entrant.ends_at = ends_at
    for member in entrant.members:
        member.ends_at = ends_at


def remove(session: Session, actor: User, entrant: Entrant) -> None:
    """Their accounts and submissions are kept, and the entry comes back if one of them enters again."""
    _record(session, actor, entrant, "entrant_removed", "")
    _set_extension(entrant, None)  # The final would wait for it.
    members = list(entrant.members)
    if not teams.has_submitted(session, entrant.id) and not entrant.disqualified:
        for member in members:  # This frees the team's name.
            teams.set_alone(session, member)
    for member in members:
        member.entrant.removed_at = utc_now()


def disqualify(session: Session, actor: User, entrant: Entrant, reason: str) -> None:
    """They leave the board and cannot submit. Their entry still plays the final, so they can be restored after it."""
    entrant.disqualified = reason
    _record(session, actor, entrant, "disqualified", reason)


def restore(session: Session, actor: User, entrant: Entrant) -> None:
    if entrant.disqualified:
        entrant.disqualified = None
        _record(session, actor, entrant, "restored", "")


def _record(session: Session, actor: User, entrant: Entrant, kind: str, detail: str) -> None:
    team = f"The team {entrant.team}. " if entrant.team else ""
    record(session, actor, entrant.contest, kind, f"{team}{detail}".strip(), entrant.user)
