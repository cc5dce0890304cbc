"""Making a class's accounts, and entering them in a contest."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager, joinedload

from judge.accounts import users
from judge.accounts.audit import record
from judge.contests import access, teams
from judge.contests.entrants import describe_member
from judge.contests.roster_file import RosterRow
from judge.errors import BadInput
from judge.schemas import Enrolled
from judge.store.models import Contest, Entrant, Member, User


def import_roster(session: Session, actor: User, contest: Contest, rows: Sequence[RosterRow]) -> list[Enrolled]:
    """Needs the contest's lock alone. A bad row raises, and the caller's rollback then undoes the others.

    Someone who is known already keeps their account and password, so a roster can be mended and imported again.
    """
    members: dict[int, tuple[Member, str | None]] = {}
    seen: dict[int, int] = {}
    known = _Known(session, actor, contest)
    # Usernames that are asked for come first, so that none of them has just been made up for someone else.
    for row in sorted(rows, key=lambda row: not row.username):
        with _blaming(row):
            user, password = known.user(row, seen), None
            if user is None:
                user, password = _new_user(session, actor, row)
            elif row.display_name and access.may_reset(actor, user):
                user.display_name = users.checked_display_name(row.display_name)
            if seen.setdefault(user.id, row.line) != row.line:
                raise BadInput("bad_roster", f"It is the same person as row {seen[user.id]}.")
            team = row.team if contest.team_size > 1 else ""
            if (member := known.members.get(user.id)) is None:
                member = _enter(session, contest, user, team)
            elif team:
                teams.place(session, contest, member, team)
            member.roster_name = row.name or member.roster_name or ""
            member.roster_id = row.roster_id or member.roster_id or ""
        members[row.line] = member, password
    session.flush()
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


class _Known:
    """Who a row may be. Read once, since on SQLite an import holds the only write lock for as long as it takes."""

    def __init__(self, session: Session, actor: User, contest: Contest) -> None:
        self._session, self._actor = session, actor
        listed = select(Member).join(User).options(contains_eager(Member.user)).order_by(Member.id)
        here = session.scalars(listed.where(Member.contest_id == contest.id).options(joinedload(Member.entrant)))
        self.members = {member.user_id: member for member in here}
        self._by_id = {member.roster_id: member for member in self.members.values() if member.roster_id}
        self._by_name: defaultdict[str, list[Member]] = defaultdict(list)
        for member in self.members.values():
            self._by_name[member.roster_name].append(member)
        earlier = session.scalars(listed.where(User.made_by_id == actor.id, Member.roster_id != ""))
        self._earlier = {(member.roster_id, member.roster_name): member.user for member in earlier}

    def user(self, row: RosterRow, taken: Collection[int]) -> User | None:
        named = users.find_user(self._session, row.username) if row.username else None
        if named and named.made_by_id != self._actor.id and named.id not in self.members:
            # It may be a stranger's, who would get into the contest while the pupil got no password.
            advice = "Choose another username, or add that account to the contest first."
            raise BadInput("bad_roster", f"The account {named.name!r} exists, and no roster of yours made it. {advice}")
        if (same := self._by_id.get(row.roster_id)) and same.roster_id == row.roster_id:
            if row.username and same.user is not named:
                message = f"The id {row.roster_id!r} already belongs to the account {same.user.name!r}."
                raise BadInput("bad_roster", message)
            return same.user
        if row.username:
            return named
        # The file may have gained its column of ids since the last import, or lost it.
        namesakes = (member for member in self._by_name[row.name] if not (row.roster_id and member.roster_id))
        found = [member.user for member in namesakes if member.user_id not in taken]
        if len(found) > 1:
            raise BadInput("bad_roster", f"The contest has {len(found)} people of that name. Add their usernames.")
        return found[0] if found else self._earlier.get((row.roster_id, row.name))


def _enter(session: Session, contest: Contest, user: User, team: str) -> Member:
    """Straight into their team. With the contest's lock held alone, nobody else can be entering them."""
    entrant = teams.team_called(session, contest, team) if team else Entrant(contest_id=contest.id, user=user)
    member = Member(contest_id=contest.id, user=user, entrant=entrant)
    session.add(member)
    return member


def _new_user(session: Session, actor: User, row: RosterRow) -> tuple[User, str]:
    user = users.add_user(session, row.username or users.free_name(session, row.name))
    user.display_name = users.checked_display_name(row.display_name or row.name or row.username)
    user.made_by_id = actor.id
    return user, users.give_password(user)
