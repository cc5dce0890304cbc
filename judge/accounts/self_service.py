"""Changing and deleting one's own account."""

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from judge.accounts.tokens import matches, revoke_access
from judge.accounts.users import DELETED, check_password, has_issued_password, is_named, new_password_hash
from judge.schemas.refusals import Forbidden, NotSignedIn
from judge.store.database import Database
from judge.store.models import Entrant, Member, Role, Staff, Token, TokenKind, User, utc_now
from judge.store.models.accounts import SentInvitation


def change_password(database: Database, user: User, old: str, new: str, credential: str = "") -> None:
    """Every session and mailed link ends but the caller's `credential`. No lock is held while it hashes.

    If the old password was handed out, other API tokens end too: whoever handed it out could have made one.
    """
    confirm_password(user, old, "old_password")
    hashed = new_password_hash(new, "new_password")
    with database.write() as session:
        # A reset or a deletion that came in between must not be undone with the password from before it.
        same = User.id == user.id, User.password_hash == user.password_hash, User.deleted_at.is_(None)
        if session.scalar(update(User).where(*same).values(password_hash=hashed).returning(User.id)) is None:
            raise _wrong_password("old_password")
        for kind in (kind for kind in TokenKind if kind is not TokenKind.API or has_issued_password(user)):
            session.execute(
                delete(Token).where(Token.user_id == user.id, Token.kind == kind, ~matches(kind, credential))
            )


def confirm_deletion(user: User, password: str, name: str) -> None:
    """Deleting an account takes its password, or its name if it has none."""
    if user.password_hash:
        confirm_password(user, password)
    elif not is_named(user, name):
        raise Forbidden("wrong_name", "This account has no password, so give its name to confirm.", "name")


def lock_account(session: Session, user: User) -> User:
    """For a request that adds to an account. It may have been deleted since the request was let in."""
    own = select(User).where(User.id == user.id, User.deleted_at.is_(None))
    if found := session.scalar(own.with_for_update(key_share=True)):
        return found
    raise NotSignedIn("bad_token", "This account has been deleted.")


def erase_account(session: Session, user: User) -> None:
    """Anonymises the row. A username cannot hold `#`, so the placeholder is unique. The old name becomes free."""
    revoke_access(session, user)
    memberships = select(Member.id).where(Member.user_id == user.id)
    session.execute(delete(SentInvitation).where(SentInvitation.member_id.in_(memberships)))
    session.execute(delete(Staff).where(Staff.user_id == user.id))
    session.execute(update(Entrant).where(Entrant.user_id == user.id).values(numbered_name=None))
    user.name, user.display_name = f"deleted #{user.id}", f"{DELETED} #{user.id}"
    user.password_hash, user.role, user.made_by_id, user.deleted_at = None, Role.ENTRANT, None, utc_now()
    user.first_signed_in_at = None


def confirm_password(user: User, password: str, field: str = "password") -> None:
    """An account without one has nothing to confirm."""
    try:
        if user.password_hash:
            check_password(user, password)
    except NotSignedIn:
        raise _wrong_password(field) from None


def _wrong_password(field: str) -> Forbidden:
    return Forbidden("wrong_password", "That is not your current password.", field)
