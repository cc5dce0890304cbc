"""Links that are mailed: each is a token that works once, and that remembers the address which it went to."""

from datetime import timedelta

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from judge.accounts.mail import Letter, as_address
from judge.accounts.self_service import lock_account
from judge.accounts.tokens import create_token, matches
from judge.accounts.users import has_issued_password
from judge.errors import BadInput
from judge.schemas.refusals import Conflict, NotFound
from judge.store.models import Token, TokenKind, User

LIFE = {
    TokenKind.INVITATION: timedelta(days=7),
    TokenKind.RESET: timedelta(hours=1),
    TokenKind.CONFIRMATION: timedelta(hours=1),
}


def new_link(session: Session, site_url: str, kind: TokenKind, user: User, address: str) -> str:
    path = "/account/email" if kind is TokenKind.CONFIRMATION else "/login/link"
    return f"{site_url}{path}/{create_token(session, kind, user, label=address, life=LIFE[kind])}"


def find_link(session: Session, text: str, *kinds: TokenKind) -> tuple[Token, User]:
    found = select(Token, User).join(User).where(or_(*(matches(kind, text) for kind in kinds)))
    if row := session.execute(found.where(User.deleted_at.is_(None))).first():
        return row[0], row[1]
    raise dead_link()


def use_link(session: Session, token: Token) -> None:
    """Of two uses at once, only one deletes the row."""
    if session.scalar(delete(Token).where(Token.id == token.id).returning(Token.id)) is None:
        raise dead_link()


def dead_link() -> NotFound:
    return NotFound("bad_link", "This link has been used, has expired, or was not copied whole.")


def confirmation_letter(session: Session, site_url: str, user: User, typed: str) -> Letter:
    if not (address := as_address(typed)):
        raise BadInput("bad_address", "That is not an e-mail address such as ada@example.org.", "address")
    if has_issued_password(user):  # Or whoever handed it out could leave an address of theirs behind.
        raise Conflict("password_given", "Your password was handed to you. Choose your own before you add an address.")
    link = new_link(session, site_url, TokenKind.CONFIRMATION, user, address)
    text = (
        f"To let the account {user.name} reset its password through this address, open this link within an hour:\n\n"
        f"{link}\n\nIf that account is not yours, ignore this message.\n"
    )
    return Letter(address, "Confirm your address on Tenguess", text)


def find_confirmation(session: Session, user: User, text: str) -> Token:
    """For its own account alone, so that nobody confirms their address for a stranger."""
    token, owner = find_link(session, text, TokenKind.CONFIRMATION)
    if owner.id != user.id:
        raise Conflict("other_account", f"This link is for another account than {user.name}. Sign in to that one.")
    return token


def confirm_address(session: Session, user: User, text: str) -> None:
    user = lock_account(session, user)
    token = find_confirmation(session, user, text)
    use_link(session, token)
    set_address(session, user, token.label)


def set_address(session: Session, user: User, address: str | None) -> None:
    """Links that went to any other address end."""
    session.execute(delete(Token).where(Token.user_id == user.id, Token.kind.in_(LIFE)))
    user.email = address
