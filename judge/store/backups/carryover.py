"""Carries over what a restore must not undo: revoked access, deletions, opened keys, and the closing of contests."""

import secrets
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update
from sqlalchemy.orm import Session

from judge.errors import BadInput
from judge.games import KEY_BYTES
from judge.store.models import (
    Batch,
    BatchState,
    Board,
    Contest,
    DeletedContest,
    Entrant,
    Evaluation,
    Member,
    Role,
    Round,
    Site,
    SiteProcess,
    Staff,
    Status,
    Submission,
    Token,
    User,
    utc_now,
)
from judge.store.models.accounts import Identity
from judge.store.models.snapshots import StoredSnapshot
from judge.store.presence import is_present
from judge.store.revisions import raise_revisions

_BY_PRIVILEGE = (Role.ENTRANT, Role.ORGANISER, Role.ADMIN)
_RESTRICTIONS = (
    Contest.key,
    Contest.invitation,
    Contest.open_sources,
    Contest.board,
    Contest.decided_at,
    Contest.late_key,
)
_ACCOUNTS = select(User.id, User.name, User.created_at, User.password_hash, User.email, User.role, User.deleted_at)
_IDENTITIES = select(*(column for column in Identity.__table__.c if column.name != "id")).order_by(Identity.id)


@dataclass(frozen=True)
class PreviousState:
    """The database before the restore."""

    accounts: dict[int, Any]
    tokens: frozenset[bytes]
    contests: dict[bytes, Any]
    """By each key that they have had."""
    removed: list[Any]
    """Entrants."""
    signup_closed: bool
    staff: frozenset[tuple[int, int]]
    """The ids of each contest and member of its staff."""
    deleted_slugs: frozenset[str]
    identities: list[Any]


@dataclass(frozen=True)
class CarriedOver:
    new_passwords: tuple[str, ...] = ()
    """The accounts whose password is not the backup's."""
    lowered: tuple[str, ...] = ()
    """The accounts whose role is not both the backup's and the one before the restore."""
    deleted: tuple[int, ...] = ()
    """Accounts that were deleted since the backup. They are locked, and the caller must erase them again."""


def read_previous_state(connection: Connection) -> PreviousState:
    extended = select(Entrant.id).where(Entrant.contest_id == Contest.id, Entrant.ends_at > utc_now()).exists()
    passed = (func.coalesce(Contest.late_until, Contest.ends_at) <= utc_now()) & ~extended
    is_over = ((Contest.decided_at.is_not(None) & ~Contest.takes_late_work) | passed).label("is_over")
    contests = select(*_RESTRICTIONS, Contest.ends_at, Contest.late_until, Contest.reopened_at, is_over)
    past = contests.add_columns(Round.key.label("opened")).join(Round)
    removed = select(Entrant.id, Entrant.created_at, Entrant.removed_at).where(Entrant.removed_at.is_not(None))
    return PreviousState(
        {row.id: row for row in connection.execute(_ACCOUNTS)},
        frozenset(connection.scalars(select(Token.digest))),
        {row.key: row for row in connection.execute(contests)} | {row.opened: row for row in connection.execute(past)},
        list(connection.execute(removed)),
        connection.scalar(select(Site.signup_open)) is False,
        frozenset((post.contest_id, post.user_id) for post in connection.execute(select(Staff))),
        frozenset(connection.scalars(select(DeletedContest.slug))),
        list(connection.execute(_IDENTITIES)),
    )


def carry_over(connection: Connection, previous: PreviousState) -> CarriedOver:
    """Call it once the backup is loaded. An account is the same one if its id and its time of creation are."""
    pairs = [(old, previous.accounts[old.id]) for old in connection.execute(_ACCOUNTS) if old.id in previous.accounts]
    same = [(old, new) for old, new in pairs if old.created_at == new.created_at]
    if len(same) < len(pairs):
        _require_no_site(connection)
    roles = {old.id: min(old.role, new.role, key=_BY_PRIVILEGE.index) for old, new in same}
    if Role.ADMIN not in roles.values():  # The admin has changed since the backup, and the site needs one.
        roles |= {new.id: new.role for _, new in same if new.role is Role.ADMIN}
    for old, new in same:
        role = roles[old.id]
        if (role, new.password_hash) != (old.role, old.password_hash) and not old.deleted_at:
            connection.execute(update(User).where(User.id == old.id).values(role=role, password_hash=new.password_hash))
    owners = {None, *(old.id for old, _ in same)}  # The set-up link has none.
    for token in connection.execute(select(Token.id, Token.user_id, Token.digest)).all():
        if token.user_id in owners and token.digest not in previous.tokens:
            connection.execute(delete(Token).where(Token.id == token.id))
    _carry_over_sign_in(connection, previous, [(old, new) for old, new in same if not old.deleted_at])
    _carry_over_restrictions(connection, previous)
    connection.execute(delete(StoredSnapshot))  # They may name accounts that have been deleted since.
    raise_revisions(connection, connection.scalars(select(Contest.id)).all())
    living = [(old, new) for old, new in same if not old.deleted_at]
    return CarriedOver(
        tuple(old.name for old, new in living if not new.deleted_at and old.password_hash != new.password_hash),
        tuple(old.name for old, new in living if not new.deleted_at and not roles[old.id] == old.role == new.role),
        tuple(old.id for old, new in living if new.deleted_at),
    )


def _require_no_site(connection: Connection) -> None:
    """A request that is under way would act for whoever has its user's id in the backup."""
    with Session(connection) as session:
        if any(is_present(session, name) for name in session.scalars(select(SiteProcess.name)).all()):
            message = "The backup is of another site, whose ids are other people's. Stop this site, and restore again."
            raise BadInput("site_running", f"{message} Nothing was restored.")


def _carry_over_sign_in(connection: Connection, previous: PreviousState, accounts: list[tuple[Any, Any]]) -> None:
    """Like passwords, addresses and providers stay as they were before the restore."""
    for old, new in accounts:
        if old.email != new.email:
            connection.execute(update(User).where(User.id == old.id).values(email=new.email))
    users = {old.id for old, _ in accounts}
    wanted = {(row.issuer, row.subject): row for row in previous.identities if row.user_id in users}
    for row in connection.execute(_IDENTITIES).all():
        if row.user_id in users or (row.issuer, row.subject) in wanted:
            connection.execute(delete(Identity).where(Identity.issuer == row.issuer, Identity.subject == row.subject))
    for row in wanted.values():
        connection.execute(insert(Identity).values(row._asdict()))


def _carry_over_restrictions(connection: Connection, previous: PreviousState) -> None:
    if previous.signup_closed:
        connection.execute(delete(Site))
        connection.execute(insert(Site).values(id=1, signup_open=False))
    for entrant in previous.removed:
        same = Entrant.id == entrant.id, Entrant.created_at == entrant.created_at
        connection.execute(update(Entrant).where(*same).values(removed_at=entrant.removed_at))
    for old in connection.execute(select(Contest.id, Contest.slug, *_RESTRICTIONS)).all():
        if (new := previous.contests.get(old.key)) is None:
            if old.slug in previous.deleted_slugs:  # Its key may have been published before it was deleted.
                connection.execute(update(Contest).where(Contest.id == old.id).values(archived_at=utc_now()))
            continue
        values = {"invitation": new.invitation or old.invitation, "open_sources": old.open_sources and new.open_sources}
        values["board"] = max(old.board, new.board, key=list(Board).index)
        still = [user for contest, user in previous.staff if contest == old.id]
        connection.execute(delete(Staff).where(Staff.contest_id == old.id, Staff.user_id.not_in(still)))
        if new.late_key and not old.late_key:
            values |= {"late_key": new.late_key, "reopened_at": new.reopened_at}
        if new.is_over or new.decided_at:
            values |= {"ends_at": new.ends_at, "late_until": new.late_until}
        if new.is_over:  # Its key may have been published, so it must take no more uploads.
            for time in Entrant.ends_at, Member.ends_at, Member.section_ends_at:
                extended = time.class_.contest_id == old.id, time > utc_now()
                connection.execute(update(time.class_).where(*extended).values({time: None}))
        connection.execute(update(Contest).where(Contest.id == old.id).values(values))
        if new.key != old.key:
            _end_round(connection, old.id)


def _end_round(connection: Connection, contest_id: int) -> None:
    """Its key has been opened since the backup. So may the next one have been, if the backup has one."""
    ahead = select(Evaluation.id).join(Submission).join(Entrant).join(Contest).correlate(None)
    ahead = ahead.where(Contest.id == contest_id, Evaluation.round > Contest.round)
    unfinished = update(Batch).where(Batch.evaluation_id.in_(ahead), Batch.state != BatchState.DONE)
    connection.execute(unfinished.values(state=BatchState.DROPPED, worker=None, lease=None, lease_expires_at=None))
    connection.execute(update(Evaluation).where(Evaluation.id.in_(ahead)).values(status=Status.CANCELLED))
    fresh = {"next_key": secrets.token_bytes(KEY_BYTES), "next_key_made_at": utc_now(), "changeover_passes": 0}
    connection.execute(update(Contest).where(Contest.id == contest_id).values(fresh))
