"""Teams. Each function needs the contest's exclusive lock.

Submissions stay with their entry while any member does, and go along when all its members move together. Nobody can
walk away from one that was played: that would give them a fresh quota, or carry a team's bot to another.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session

from judge.accounts.codes import new_code, normalise_code
from judge.accounts.users import checked_display_name
from judge.contests.leaderboard.selection import note_choice
from judge.contests.participants import names
from judge.contests.participants.membership import enrol, entry_refusal
from judge.contests.request_time import request_time
from judge.contests.state import is_late, is_over_for
from judge.schemas.refusals import Conflict, Forbidden, NotFound
from judge.store.models import Contest, Entrant, Member, Status, Submission, User, name_key

_UNSCORED = (Status.REJECTED, Status.CANCELLED, Status.FAILED)


def name_team(session: Session, user: User, contest: Contest, name: str) -> None:
    """A lone entrant becomes a team, and keeps their submissions. A team gets a new name."""
    _name(session, _own_member(session, contest, user).entrant, checked_display_name(name, "name"), "name")


def join_team(session: Session, user: User, contest: Contest, code: str) -> None:
    member = _own_member(session, contest, user)
    coded = Entrant.contest_id == contest.id, Entrant.team_code == normalise_code(code), Entrant.removed_at.is_(None)
    team = session.scalar(select(Entrant).where(*coded))
    if team is None:
        raise NotFound("unknown_team", "No team in this contest has that code.", "code")
    if team is not member.entrant:
        if team.disqualified:
            raise Forbidden("disqualified", f"{team.team} is disqualified, and can take no new member.", "code")
        _require_in_time(contest, team)
        _require_may_leave(session, member)
        _move(session, [member], team)
        require_room(contest, team)


def leave_team(session: Session, user: User, contest: Contest) -> None:
    member = _own_member(session, contest, user)
    _require_may_leave(session, member)
    set_alone(session, member)


def set_alone(session: Session, member: Member) -> None:
    entrant = member.entrant
    if not entrant.team:
        return
    if len(entrant.members) > 1:
        _move(session, [member], Entrant(contest_id=entrant.contest_id, user=member.user))
    else:
        entrant.team, entrant.team_code, entrant.user = None, None, member.user
    names.number_if_taken(session, member)


def place(session: Session, contest: Contest, wanted: Mapping[Member, str], *, may_merge: bool = True) -> None:
    """The organiser's way to put members in teams, new or not. Call `require_room` afterwards.

    All move at once, so teams can exchange members or names. Without `may_merge`, each score stays its entry's.
    """
    _require_teams(contest)
    groups: defaultdict[tuple[Entrant, str], list[Member]] = defaultdict(list)
    for member, name in wanted.items():
        groups[member.entrant, name_key(checked_display_name(name, "team"))].append(member)
    whole = {old for (old, _), members in groups.items() if len(members) == len(old.members)}
    for old in {old for old, _ in groups if old.team} - whole:
        scatters = all(member in wanted and name_key(wanted[member]) != old.team_key for member in old.members)
        if scatters and has_submitted(session, old.id):
            message = f"The submissions of {old.name} would be left with nobody. Keep one of its members in it."
            raise Conflict("has_submitted", message, "team")
    for old, key in groups:
        if old in whole and old.team_key != key:
            old.team_key = None  # Its name is free for another.
    for (old, _), members in sorted(groups.items(), key=lambda group: group[0][0] not in whole):
        name = checked_display_name(wanted[members[0]], "team")
        team = find_team(session, contest, name)
        if old in whole and team in (None, old):
            _name(session, old, name, "team")
        elif team is None:
            _move(session, members, team := Entrant(contest_id=contest.id))
            _name(session, team, name, "team")
        elif team.removed_at:
            raise Conflict("name_taken", f"{name!r} is the name of a team that was removed. Choose another.", "team")
        elif team is not old:
            if not may_merge and old in whole and _both_have_submitted(session, old, team):
                message = f"{old.name} and {team.name} have both submitted, and together would keep only one score."
                raise Conflict("has_submitted", f"{message} If that is meant, move them under Entrants first.", "team")
            _move(session, members, team)


def require_room(contest: Contest, team: Entrant) -> None:
    if len(team.members) > contest.team_size:
        raise Conflict("team_full", f"{team.team} is full: a team has at most {contest.team_size} members.", "team")


def find_team(session: Session, contest: Contest, name: str) -> Entrant | None:
    return session.scalar(select(Entrant).where(Entrant.contest_id == contest.id, Entrant.team_key == name_key(name)))


def has_submitted(session: Session, entrant_id: int) -> bool:
    """Whether it has a submission that has a score, or is waiting for one."""
    scored = select(Submission.id).where(Submission.entrant_id == entrant_id, Submission.status.not_in(_UNSCORED))
    return session.scalar(scored.limit(1)) is not None


def _both_have_submitted(session: Session, one: Entrant, other: Entrant) -> bool:
    return has_submitted(session, one.id) and has_submitted(session, other.id)


def _own_member(session: Session, contest: Contest, user: User) -> Member:
    _require_teams(contest)
    member = enrol(session, contest, user)
    _require_in_time(contest, member.entrant)
    return member


def _require_in_time(contest: Contest, entrant: Entrant) -> None:
    if refusal := entry_refusal(contest, entrant, request_time()):
        raise refusal
    if is_late(contest, entrant, request_time()):
        raise Conflict("contest_closed", "After the deadline, only the organiser can change a team.", "ends_at")


def _require_teams(contest: Contest) -> None:
    if contest.team_size == 1:
        raise Conflict("no_teams", "This contest has no teams: its team_size is 1.", "team_size")


def _require_may_leave(session: Session, member: Member) -> None:
    if len(member.entrant.members) > 1 and has_submitted(session, member.entrant.id):
        raise Conflict("has_submitted", "You cannot leave a team that has a submission. Ask the organiser to move you.")


def _name(session: Session, entrant: Entrant, name: str, field: str) -> None:
    if name_key(name) != entrant.team_key:
        names.require_unreserved(session, name, field)
        names.require_free(session, entrant.contest_id, name, entrant.members, field)
    entrant.team, entrant.team_code = name, entrant.team_code or new_code()
    entrant.user, entrant.numbered_name = None, None


def _move(session: Session, members: Sequence[Member], target: Entrant) -> None:
    """`members` share an entry. If they are all of it, it is merged into `target`."""
    old = members[0].entrant
    emptied = len(members) == len(old.members)
    if emptied and old.disqualified:
        raise Conflict("disqualified", f"{old.name} is disqualified. Restore them before you move them.", "team")
    if target.members and is_late(old.contest, target, now := request_time()):
        if is_over_for(old.contest, target, now) and not is_over_for(old.contest, old, now):
            message = f"The deadline of {target.name} has passed, and the extension of {old.name} would reopen it."
            raise Conflict("deadline_passed", message, "team")
        if emptied and _both_have_submitted(session, old, target):
            message = f"The deadline has passed, and {old.name} and {target.name} each have a score. One would be lost."
            raise Conflict("has_submitted", message, "team")
    session.add(target)
    for member in members:
        member.entrant = target
    session.flush()
    if emptied:
        target.chose_at = min(filter(None, (target.chose_at, old.chose_at)), default=None)
        if _both_have_submitted(session, old, target):
            note_choice(target)
        _transfer(session, old, target, true())
        target.created_at = min(target.created_at, old.created_at)
        session.delete(old)
    else:
        if not has_submitted(session, old.id):  # Rejected uploads use quota, so they go with their sender.
            _transfer(session, old, target, Submission.user_id.in_([member.user_id for member in members]))
        old.team_code = new_code()  # With the old one they could come back, and read what the team has sent since.
        follow_extensions(old)
    follow_extensions(target)
    session.flush()


def follow_extensions(entrant: Entrant) -> None:
    given = (time for member in entrant.members for time in (member.ends_at, member.section_ends_at))
    entrant.ends_at = max(filter(None, given), default=None)


def _transfer(session: Session, old: Entrant, target: Entrant, which: ColumnElement[bool]) -> None:
    """An entry has at most one pin, and uses an idempotency key once. Where both have one, the target's stays."""
    both = ((Submission.entrant_id == old.id) & which) | (Submission.entrant_id == target.id)
    found = session.scalars(
        select(Submission).where(both).order_by(Submission.id).with_for_update(key_share=True)
    ).all()
    kept = [each for each in found if each.entrant_id == target.id]
    keys = {each.idempotency_key for each in kept}
    pinned, pinned_in_public = any(each.pinned for each in kept), any(each.pinned_in_public for each in kept)
    for submission in (each for each in found if each.entrant_id == old.id):
        submission.entrant = target
        submission.pinned &= not pinned
        submission.pinned_late &= not any(each.pinned_late for each in kept)
        submission.pinned_in_public &= not pinned_in_public
        if submission.idempotency_key in keys:
            submission.idempotency_key = None
    if any(each.pinned for each in found):
        for submission in found:
            submission.behind_pin |= not submission.status.is_settled
    session.flush()
