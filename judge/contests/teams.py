"""Teams. Each function needs the contest's lock alone.

Nobody can walk away from submissions: that would give them a fresh quota, or carry a team's bot to another.
"""

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.accounts.codes import new_code, tidy_code
from judge.accounts.users import checked_display_name
from judge.contests.membership import enrol, hindrance
from judge.contests.names import require_unreserved
from judge.schemas.refusals import Conflict, Forbidden, NotFound
from judge.store.models import Contest, Entrant, Member, Submission, User, name_key, utc_now


def name_team(session: Session, user: User, contest: Contest, name: str) -> None:
    """A lone entrant becomes a team, and keeps their submissions. A team gets a new name."""
    entrant = _own_member(session, contest, user).entrant
    name = checked_display_name(name, "name")
    require_unreserved(session, name, "name")
    if find_team(session, contest, name) not in (None, entrant):
        raise Conflict("name_taken", f"There is already a team called {name!r}.", "name")
    _make_team(entrant, name)


def join_team(session: Session, user: User, contest: Contest, code: str) -> None:
    member = _own_member(session, contest, user)
    team = session.scalar(select(Entrant).where(Entrant.contest_id == contest.id, Entrant.team_code == tidy_code(code)))
    if team is None:
        raise NotFound("unknown_team", "No team in this contest has that code.", "code")
    if team is not member.entrant:
        if team.disqualified:
            raise Forbidden("disqualified", f"{team.team} is disqualified, and can take no new member.", "code")
        if refusal := hindrance(contest, team, utc_now()):  # An extension is the joiner's alone.
            raise refusal
        _require_free(session, member)
        _move(session, member, team)
        require_room(contest, team)


def leave_team(session: Session, user: User, contest: Contest) -> None:
    member = _own_member(session, contest, user)
    if member.entrant.team:
        _require_free(session, member)
        place(session, contest, member, None)


def place(session: Session, contest: Contest, member: Member, team_name: str | None) -> None:
    """The organiser's way to put a member in a team, new or not, or on their own.

    Call `require_room` once all have moved, so that two full teams can exchange members.
    """
    old = member.entrant
    if team_name is None:
        if old.team:
            _move(session, member, Entrant(contest_id=contest.id, user_id=member.user_id))
        return
    _require_teams(contest)
    team_name = checked_display_name(team_name, "team")
    team = find_team(session, contest, team_name)
    if team is None and len(old.members) == 1:
        _make_team(old, team_name)
    elif team is not old:
        _move(session, member, team or _make_team(Entrant(contest_id=contest.id), team_name))


def team_called(session: Session, contest: Contest, name: str) -> Entrant:
    """It is made if there is none."""
    name = checked_display_name(name, "team")
    return find_team(session, contest, name) or _make_team(Entrant(contest_id=contest.id), name)


def require_room(contest: Contest, team: Entrant) -> None:
    if len(team.members) > contest.team_size:
        raise Conflict("team_full", f"{team.team} is full: a team has at most {contest.team_size} members.", "team")


def find_team(session: Session, contest: Contest, name: str) -> Entrant | None:
    return session.scalar(select(Entrant).where(Entrant.contest_id == contest.id, Entrant.team_key == name_key(name)))


def _own_member(session: Session, contest: Contest, user: User) -> Member:
    _require_teams(contest)
    member = enrol(session, contest, user)
    if refusal := hindrance(contest, member.entrant, utc_now()):
        raise refusal
    return member


def _require_teams(contest: Contest) -> None:
    if contest.team_size == 1:
        raise Conflict("no_teams", "This contest has no teams: its team_size is 1.", "team_size")


def _make_team(entrant: Entrant, name: str) -> Entrant:
    entrant.team, entrant.team_code, entrant.user = name, entrant.team_code or new_code(), None
    return entrant


def has_submitted(session: Session, entrant_id: int) -> bool:
    return session.scalar(select(Submission.id).where(Submission.entrant_id == entrant_id).limit(1)) is not None


def _require_free(session: Session, member: Member) -> None:
    if has_submitted(session, member.entrant.id):
        advice = "Ask the organiser to move you." if member.entrant.team else "Name a team, and let the others join it."
        raise Conflict("has_submitted", f"You cannot change teams once your entry has a submission. {advice}")


def _move(session: Session, member: Member, target: Entrant) -> None:
    old = member.entrant
    last = len(old.members) == 1
    if last and has_submitted(session, old.id):
        raise Conflict("has_submitted", f"The submissions of {old.name} would be left with nobody.", "team")
    session.add(target)
    member.entrant = target
    session.flush()
    if last:
        session.delete(old)
    else:
        old.team_code = new_code()  # With the old one they could come back, and read what the team has sent since.
    session.flush()
