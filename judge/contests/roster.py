"""Making a class's accounts, and entering them in a contest."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import select, true
from sqlalchemy.orm import Session

from judge.accounts import users
from judge.accounts.audit import record
from judge.contests import access, teams
from judge.contests.entrants import describe_member
from judge.contests.membership import enrol, member_of
from judge.contests.roster_file import RosterRow
from judge.errors import BadInput
from judge.schemas import Enrolled
from judge.store.models import Contest, Member, User


def import_roster(session: Session, actor: User, contest: Contest, rows: Sequence[RosterRow]) -> list[Enrolled]:
    """Needs the contest's lock alone. A bad row raises, and the caller's rollback then undoes the others.

    Someone who is known already keeps their account and password, so a roster can be mended and imported again.
    """
    members: dict[int, tuple[Member, str | None]] = {}
    seen: dict[int, int] = {}
    # Usernames that are asked for come first, so that none of them has just been made up for someone else.
    for row in sorted(rows, key=lambda row: not row.username):
        with _blaming(row):
            user, password = _known_user(session, actor, contest, row, seen), None
            if user is None:
                user, password = _new_user(session, actor, row)
            elif row.display_name and access.may_reset(actor, user):
                user.display_name = users.checked_display_name(row.display_name)
            if seen.setdefault(user.id, row.line) != row.line:
                raise BadInput("bad_roster", f"It is the same person as row {seen[user.id]}.")
            member = enrol(session, contest, user)
            member.roster_name, member.roster_id = row.name or member.roster_name, row.roster_id or member.roster_id
            if row.team and contest.team_size > 1:
                teams.place(session, contest, member, row.team)
        members[row.line] = member, password
    for row in reversed(rows):
        if row.team:
            with _blaming(row):
                teams.require_room(contest, members[row.line][0].entrant)
    enrolled = [
        Enrolled(**dict(describe_member(member)), team=member.entrant.team, password=password)
        for member, password in (members[row.line] for row in rows)
    ]
    made = sum(person.password is not None for person in enrolled)
    record(session, actor, contest, "roster_imported", f"Rows: {len(rows)}. New accounts: {made}.")
    return enrolled


@contextmanager
def _blaming(row: RosterRow) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput("bad_roster", f"Row {row.line}: {error.message} Nothing was imported.", "file") from None


def _known_user(session: Session, actor: User, contest: Contest, row: RosterRow, taken: Collection[int]) -> User | None:
    named = users.find_user(session, row.username) if row.username else None
    if named and named.made_by_id != actor.id and member_of(session, contest, named) is None:
        # It may be a stranger's, who would get into the contest while the pupil got no password.
        advice = "Choose another username, or add that account to the contest first."
        raise BadInput("bad_roster", f"The account {named.name!r} exists, and no roster of yours made it. {advice}")
    listed = select(User).join(Member).order_by(Member.id)
    here = listed.where(Member.contest_id == contest.id)
    if row.roster_id and (same := session.scalar(here.where(Member.roster_id == row.roster_id))):
        if row.username and same is not named:
            raise BadInput("bad_roster", f"The id {row.roster_id!r} already belongs to the account {same.name!r}.")
        return same
    if row.username:
        return named
    # The file may have gained its column of ids since the last import, or lost it.
    namesakes = here.where(Member.roster_name == row.name, Member.roster_id == "" if row.roster_id else true())
    found = [user for user in session.scalars(namesakes) if user.id not in taken]
    if len(found) > 1:
        raise BadInput("bad_roster", f"The contest has {len(found)} people of that name. Add their usernames.")
    if found or not row.roster_id:
        return found[0] if found else None
    earlier = listed.where(User.made_by_id == actor.id, Member.roster_id == row.roster_id)
    return session.scalar(earlier.where(Member.roster_name == row.name))


def _new_user(session: Session, actor: User, row: RosterRow) -> tuple[User, str]:
    user = users.add_user(session, row.username or users.free_name(session, row.name))
    user.display_name = users.checked_display_name(row.display_name or row.name or row.username)
    user.made_by_id = actor.id
    return user, users.give_password(user)
