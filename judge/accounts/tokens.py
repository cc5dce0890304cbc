"""API tokens and browser sessions. Each is 256 random bits, so a plain hash is enough to store it safely."""

import secrets
from datetime import timedelta
from hashlib import sha256

from sqlalchemy import ColumnElement, and_, bindparam, delete, or_, select
from sqlalchemy.orm import Session

from judge.errors import BadInput
from judge.schemas.accounts import TokenInfo
from judge.schemas.fields import MAX_ID
from judge.schemas.refusals import Conflict, NotFound, NotSignedIn
from judge.store.models import Token, TokenKind, User, utc_now
from judge.store.models.accounts import Identity

PREFIX = "tg_"  # Makes a leaked token easy to search for, and keeps it from starting with a dash like an option.
MAX_LABEL = 60
MAX_API_TOKENS = 50
SESSION_LIFE = timedelta(days=30)


def issue_token(session: Session, user: User, label: str) -> str:
    """A new API token. This is the only time that its text is known."""
    label = " ".join(label.split()) or "unnamed"
    if len(label) > MAX_LABEL or not label.isprintable():
        raise BadInput("bad_label", f"A token's label is plain text of at most {MAX_LABEL} characters.", "label")
    if len(api_tokens(session, user)) >= MAX_API_TOKENS:
        raise Conflict("too_many_tokens", f"An account has at most {MAX_API_TOKENS} API tokens. Revoke one first.")
    return create_token(session, TokenKind.API, user, label=label)


def api_tokens(session: Session, user: User) -> list[Token]:
    own = select(Token).where(Token.user_id == user.id, Token.kind == TokenKind.API)
    return list(session.scalars(own.order_by(Token.id.desc())))


def describe_tokens(session: Session, user: User) -> list[TokenInfo]:
    return [TokenInfo.model_validate(token, from_attributes=True) for token in api_tokens(session, user)]


def revoke_token(session: Session, user: User, token_id: int) -> None:
    own = delete(Token).where(Token.id == token_id, Token.user_id == user.id, Token.kind == TokenKind.API)
    if not 0 < token_id <= MAX_ID or session.scalar(own.returning(Token.id)) is None:
        raise NotFound("unknown_token", "You have no such token. It may have been revoked already.")


def user_for_token(session: Session, text: str) -> User:
    user = _owner(session, TokenKind.API, text)
    if user is None:
        raise NotSignedIn("bad_token", "The API token is not valid on this site. Make a new one on the account page.")
    return user


def start_session(session: Session, user: User) -> str:
    if user.first_signed_in_at is None:
        session.get_one(User, user.id).first_signed_in_at = utc_now()
    session.execute(delete(Token).where(Token.user_id == user.id, Token.expires_at <= utc_now()))
    return create_token(session, TokenKind.SESSION, user, life=SESSION_LIFE)


def user_for_session(session: Session, text: str) -> User | None:
    return _owner(session, TokenKind.SESSION, text)


def end_session(session: Session, text: str) -> None:
    session.execute(delete(Token).where(matches(TokenKind.SESSION, text)))


def create_token(
    session: Session, kind: TokenKind, user: User | None, *, label: str = "", life: timedelta | None = None
) -> str:
    text = PREFIX + secrets.token_urlsafe(32)
    user_id, expires_at = user.id if user else None, utc_now() + life if life else None
    session.add(Token(kind=kind, digest=_digest(text), user_id=user_id, label=label, expires_at=expires_at))
    session.flush()
    return text


def revoke_access(session: Session, user: User) -> None:
    """Ends every way into the account but its password, which the caller replaces."""
    session.execute(delete(Token).where(Token.user_id == user.id))
    session.execute(delete(Identity).where(Identity.user_id == user.id))
    user.email = None


def matches(kind: TokenKind, text: str) -> ColumnElement[bool]:
    """The condition for the live token with this text. A token of another kind never matches."""
    return _live(kind, _digest(text), utc_now())


def _live(kind: object, digest: object, now: object) -> ColumnElement[bool]:
    """Each argument is a value or a bind parameter."""
    alive = or_(Token.expires_at.is_(None), Token.expires_at > now)
    return and_(Token.digest == digest, Token.kind == kind, alive)


# Built once: every request asks it, and building it takes longer than running it.
_OWNER = select(User).join(Token).where(_live(bindparam("kind"), bindparam("digest"), bindparam("now")))
# A sign-in that was under way while its account was deleted leaves a token behind.
_OWNER = _OWNER.where(User.deleted_at.is_(None))


def _owner(session: Session, kind: TokenKind, text: str) -> User | None:
    return session.scalar(_OWNER, {"kind": kind, "digest": _digest(text), "now": utc_now()})


def _digest(text: str) -> bytes:
    return sha256(text.encode(errors="surrogatepass")).digest()
