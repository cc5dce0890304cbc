"""Keeps names unique within a contest: none may look like another entrant's username, display name or team name.

Names are compared by `name_key`. A name that is being chosen is refused if it is taken. An account that enters with a
taken name is shown with a number in that contest, so that no upload is refused because of a name.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.accounts.self_service import lock_account
from judge.accounts.users import DELETED, checked_display_name, find_user, key_of
from judge.games import all_games
from judge.schemas.refusals import Conflict
from judge.store.models import Contest, Entrant, Member, User, name_key


def set_display_name(session: Session, user: User, name: str) -> User:
    """`user` is what `lock_for_renaming` returned."""
    name = checked_display_name(name)
    if name == user.display_name:
        return user
    require_unreserved(session, name, "display_name")
    if find_user(session, name) not in (None, user):
        raise Conflict("name_taken", f"Someone else signs in as {name!r}. Choose another name.", "display_name")
    for member in _memberships(session, user):
        require_free(session, member.contest_id, name, [member], "display_name")
    rename(session, user, name)
    return user


def lock_for_renaming(session: Session, user: User) -> User:
    """Locks the user's contests and then the account, in the order that entering a contest does."""
    entered = Contest.id.in_(select(Member.contest_id).where(Member.user_id == user.id))
    session.execute(select(Contest.id).where(entered).order_by(Contest.id).with_for_update(key_share=True))
    return lock_account(session, user)


def rename(session: Session, user: User, name: str) -> None:
    user.display_name = name
    for member in _memberships(session, user):
        number_if_taken(session, member)


def _memberships(session: Session, user: User) -> Sequence[Member]:
    return session.scalars(select(Member).where(Member.user_id == user.id)).all()


def number_if_taken(session: Session, member: Member) -> None:
    """Sets the name under which a member is shown while they are in no team."""
    name = member.user.display_name
    member.entrant.numbered_name = None
    if not member.entrant.team and TakenNames(session, member.contest_id, name).is_taken(name, [member]):
        taken = TakenNames(session, member.contest_id)
        numbered = (f"{name} ({number})" for number in count(2))
        member.entrant.numbered_name = next(each for each in numbered if not taken.is_taken(each, [member]))


def require_free(session: Session, contest_id: int, name: str, owners: Collection[Member], field: str) -> None:
    TakenNames(session, contest_id, name).require_free(name, owners, field)


class TakenNames:
    """Who has which name in a contest. A removed entrant keeps theirs, as they may come back."""

    def __init__(self, session: Session, contest_id: int, only: str | None = None) -> None:
        """With `only`, it reads just what is needed to check that name."""
        people = select(Member.id, User.name_key, User.display_key).join(User).where(Member.contest_id == contest_id)
        teams = Entrant.team_key.is_not(None) if only is None else Entrant.team_key == name_key(only)
        if only is not None:
            people = people.where((User.name_key == name_key(only)) | (User.display_key == name_key(only)))
        named = select(Entrant.id, Entrant.team_key, Entrant.numbered_name).where(Entrant.contest_id == contest_id)
        self._members: defaultdict[str, set[int]] = defaultdict(set)
        self._entrants: defaultdict[str, set[int]] = defaultdict(set)
        for member_id, *keys in session.execute(people):
            for key in keys:
                self._members[key].add(member_id)
        for entrant_id, team_key, numbered in session.execute(named.where(teams | Entrant.numbered_name.is_not(None))):
            self._entrants[team_key or name_key(numbered or "")].add(entrant_id)

    def is_taken(self, name: str, owners: Collection[Member]) -> bool:
        """Whether anyone but `owners` and their teams has it."""
        members = self._members[name_key(name)] - {member.id for member in owners}
        return bool(members or self._entrants[name_key(name)] - {member.entrant_id for member in owners})

    def require_free(self, name: str, owners: Collection[Member], field: str) -> None:
        if self.is_taken(name, owners):
            message = f"Another entrant has the name {name!r}, or one that looks the same. Choose another name."
            raise Conflict("name_taken", message, field)


def require_unreserved(session: Session, name: str, field: str) -> None:
    require_not_among(reserved_names(session), name, field)


def reserved_names(session: Session) -> set[str]:
    """The names of the baselines, of both installed games and stored contests, which may outlive their games."""
    entered = session.scalars(
        select(Entrant.baseline).where(Entrant.baseline.is_not(None), ~Entrant.is_reference).distinct()
    )
    installed = (baseline.name for game in all_games() for baseline in game.baselines)
    return {_letters(each) for each in (*entered, *installed) if each}


def require_not_among(reserved: Collection[str], name: str, field: str) -> None:
    """Whatever the case, spaces and punctuation."""
    letters = _letters(name)
    if "baseline" in letters or letters in reserved:
        message = f"On a leaderboard, {name!r} would pass for one of the site's own bots. Choose another name."
        raise Conflict("name_taken", message, field)
    if letters.startswith(_letters(DELETED)):
        raise Conflict("name_taken", f"{name!r} would pass for a deleted account. Choose another name.", field)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, key_of(name)))
