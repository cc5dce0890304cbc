"""The one-time link that makes the first admin, in place of a default password."""

from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from judge.accounts.tokens import create_token, matches
from judge.accounts.users import add_user
from judge.schemas.refusals import NotFound
from judge.store.models import Role, Token, TokenKind, User

LINK_LIFE = timedelta(days=1)


def setup_token(session: Session) -> str | None:
    """The token of a fresh link, which replaces any earlier one. None once there is an admin."""
    session.execute(delete(Token).where(Token.kind == TokenKind.SETUP))
    return None if _has_admin(session) else create_token(session, TokenKind.SETUP, None, life=LINK_LIFE)


def check_setup_token(session: Session, text: str) -> None:
    if _has_admin(session) or session.scalar(select(Token.id).where(matches(TokenKind.SETUP, text))) is None:
        raise _dead_link()


def claim_admin(session: Session, text: str, name: str, password: str) -> User:
    """Uses the link up. If this raises, the caller's rollback leaves the link as it was."""
    user = add_user(session, name, password=password)
    # Of two claims at once, only one deletes the row.
    used = session.scalar(delete(Token).where(matches(TokenKind.SETUP, text)).returning(Token.id))
    if used is None or _has_admin(session):
        raise _dead_link()
    user.role = Role.ADMIN
    return user


def _has_admin(session: Session) -> bool:
    return session.scalar(select(User.id).where(User.role == Role.ADMIN).limit(1)) is not None


def _dead_link() -> NotFound:
    message = (
        "This link has been used or has expired. While there is no admin, each start of the site prints a new one."
    )
    return NotFound("bad_setup_link", message)
