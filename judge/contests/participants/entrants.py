"""An organiser's view of the entrants, and what they do to one. Each change needs the contest's exclusive lock."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session, joinedload

from judge.accounts.audit import record
from judge.accounts.users import find_user, require_user
from judge.contests.participants import teams
from judge.contests.participants.identities import describe_member
from judge.contests.participants.membership import enrol, entrant_of, member_of
from judge.contests.participants.search import matches, plain
from judge.contests.sections import entrants_in
from judge.schemas.fields import MAX_ID
from judge.schemas.management import EntrantInfo
from judge.schemas.refusals import NotFound
from judge.store.models import Contest, Entrant, Member, Submission, User, utc_now


def all_entrants(session: Session, contest: Contest, section: str = "") -> list[Entrant]:
    """With their members, and without the baselines and those who were removed.

    The oldest account comes first, which for a roster's pupils is the order of the class list.
    """
    query = select(Entrant).where(Entrant.contest_id == contest.id, Entrant.baseline.is_(None))
    query = query.where(Entrant.removed_at.is_(None), entrants_in(session, contest, section)).order_by(Entrant.id)
    query = query.options(joinedload(Entrant.user), joinedload(Entrant.members).joinedload(Member.user))
    found = session.scalars(query).unique()
    return sorted(found, key=lambda entrant: min((member.user_id for member in entrant.members), default=0))


def search_entrants(session: Session, contest: Contest, search: str, section: str = "") -> list[Entrant]:
    """By name, those that have `search` in any of their names or ids."""

    def names(entrant: Entrant) -> list[str]:
        return [entrant.name, *(name for member in entrant.members for _, name in describe_member(member))]

    wanted = plain(search)
    everyone = all_entrants(session, contest, section)
    found = (each for each in everyone if any(matches(wanted, name) for name in names(each)))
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


def find_member(session: Session, contest: Contest, username: str) -> Member:
    user = find_user(session, username)
    member = member_of(session, contest, user) if user else None
    if member is None or member.entrant.removed_at:
        raise NotFound("unknown_entrant", f"{username} is not in this contest.")
    return member


def add_entrant(session: Session, actor: User, contest: Contest, username: str) -> Entrant:
    user = require_user(session, username)
    if entrant_of(session, contest, user) is None:
        record(session, actor, contest, "entrant_added", subject=user)
    return enrol(session, contest, user).entrant


def place_member(session: Session, actor: User, contest: Contest, username: str, team: str | None) -> Entrant:
    member = find_member(session, contest, username)
    if team is None:
        teams.set_alone(session, member)
    else:
        teams.place(session, contest, {member: team})
    teams.require_room(contest, member.entrant)
    record(session, actor, contest, "member_placed", f"In the team {team}." if team else "On their own.", member.user)
    return member.entrant


def remove(session: Session, actor: User, entrant: Entrant) -> None:
    """Their accounts and submissions are kept, and the entry comes back if one of them enters again."""
    record_about(session, actor, entrant, "entrant_removed", "")
    members, entrant.ends_at = list(entrant.members), None  # The key would stay hidden for their extension.
    for member in members:
        member.ends_at = member.section_ends_at = None
    if not teams.has_submitted(session, entrant.id) and not entrant.disqualified:
        for member in members:  # This frees the team's name.
            teams.set_alone(session, member)
    for member in members:
        member.entrant.removed_at = utc_now()


def disqualify(session: Session, actor: User, entrant: Entrant, reason: str) -> None:
    """They leave the board and cannot submit. Their entry still plays the final, so they can be restored after it."""
    entrant.disqualified = reason
    record_about(session, actor, entrant, "disqualified", reason)


def restore(session: Session, actor: User, entrant: Entrant) -> None:
    if entrant.disqualified:
        entrant.disqualified = None
        record_about(session, actor, entrant, "restored", "")


def record_about(session: Session, actor: User, entrant: Entrant, kind: str, detail: str) -> None:
    team = f"The team {entrant.team}. " if entrant.team else ""
    record(session, actor, entrant.contest, kind, f"{team}{detail}".strip(), entrant.user)
