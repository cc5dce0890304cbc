"""What a restore must not take back, of the database that it replaces: lost access, deletions and published keys."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, delete, select, update
from sqlalchemy.orm import Session

from judge.errors import BadInput
from judge.store.models import Contest, Entrant, Role, SiteProcess, Token, User, utc_now
from judge.store.presence import is_present

_BY_POWER = (Role.ENTRANT, Role.ORGANISER, Role.ADMIN)
_ACCOUNTS = select(User.id, User.name, User.created_at, User.password_hash, User.role, User.deleted_at)


@dataclass(frozen=True)
class Present:
    """The database before the restore."""

    accounts: dict[int, Any]
    tokens: frozenset[bytes]
    deadlines: dict[bytes, datetime | None]
    """Of the contests that have been decided, by their keys."""


@dataclass(frozen=True)
class Kept:
    new_passwords: tuple[str, ...] = ()
    """The accounts whose password is not the backup's."""
    deleted: tuple[int, ...] = ()
    """Accounts that were deleted since the backup. They are locked, and the caller must erase them again."""


def read_present(connection: Connection) -> Present:
    decided = select(Contest.key, Contest.ends_at).where(Contest.decided_at.is_not(None))
    return Present(
        {row.id: row for row in connection.execute(_ACCOUNTS)},
        frozenset(connection.scalars(select(Token.digest))),
        {row.key: row.ends_at for row in connection.execute(decided)},
    )


def keep_present(connection: Connection, present: Present) -> Kept:
    """Call it once the backup is loaded. An account is the same one if its id and its time of creation are."""
    pairs = [(old, present.accounts[old.id]) for old in connection.execute(_ACCOUNTS) if old.id in present.accounts]
    same = [(old, new) for old, new in pairs if old.created_at == new.created_at]
    if len(same) < len(pairs):
        _require_no_site(connection)
    for old, new in same:
        role = min(old.role, new.role, key=_BY_POWER.index)
        if (role, new.password_hash) != (old.role, old.password_hash) and not old.deleted_at:
            connection.execute(update(User).where(User.id == old.id).values(role=role, password_hash=new.password_hash))
    owners = {None, *(old.id for old, _ in same)}  # The set-up link has none.
    for token in connection.execute(select(Token.id, Token.user_id, Token.digest)).all():
        if token.user_id in owners and token.digest not in present.tokens:
            connection.execute(delete(Token).where(Token.id == token.id))
    _keep_closed(connection, present.deadlines)
    living = [(old, new) for old, new in same if not old.deleted_at]
    return Kept(
        tuple(old.name for old, new in living if not new.deleted_at and old.password_hash != new.password_hash),
        tuple(old.id for old, new in living if new.deleted_at),
    )


def _require_no_site(connection: Connection) -> None:
    """A request that is under way would act for whoever has its user's id in the backup."""
    with Session(connection) as session:
        if any(is_present(session, name) for name in session.scalars(select(SiteProcess.name)).all()):
            message = "The backup is of another site, whose ids are other people's. Stop this site, and restore again."
            raise BadInput("site_running", f"{message} Nothing was restored.")


def _keep_closed(connection: Connection, deadlines: dict[bytes, datetime | None]) -> None:
    """A decided contest's key may have been published, so the contest must take no more uploads."""
    undecided = select(Contest.id, Contest.key).where(Contest.decided_at.is_(None))
    for contest in connection.execute(undecided).all():
        if ends_at := deadlines.get(contest.key):
            connection.execute(update(Contest).where(Contest.id == contest.id).values(ends_at=ends_at))
            extended = Entrant.contest_id == contest.id, Entrant.ends_at > utc_now()
            connection.execute(update(Entrant).where(*extended).values(ends_at=None))
