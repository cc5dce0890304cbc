"""The mailed links at which one chooses a password: a roster's invitations, and resets."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from judge.accounts import links
from judge.accounts.identities import take_over
from judge.accounts.mail import Letter, as_address
from judge.accounts.self_service import lock_account
from judge.accounts.users import find_user
from judge.contests.participants.roster import claims
from judge.schemas.refusals import Conflict
from judge.store.models import Member, Token, TokenKind, User, utc_now

RESET_PAUSE = timedelta(minutes=2)
"""Between two resets of an account, so that a double click sends one."""
MAX_ACCOUNTS = 10
"""In one message. Siblings can share an address."""


@dataclass(frozen=True)
class PasswordLink:
    token: Token
    user: User
    row: Member | None
    """The roster row on whose word it was sent. None if it went to the account's own address."""


def is_invitable(session: Session, row: Member) -> bool:
    """Whether a link to the row's address may open its account. An address that its owner has confirmed comes first."""
    return row.user.email is None and claims.hands_over(session, row)


def find_link(session: Session, text: str) -> PasswordLink:
    """What allowed it to be sent must still hold: the row may have been corrected, or the account entered elsewhere."""
    token, user = links.find_link(session, text, TokenKind.INVITATION, TokenKind.RESET)
    if user.email == token.label:
        return PasswordLink(token, user, None)
    for row in reversed(claims.rows_with(session, token.label)):
        if row.user_id == user.id and is_invitable(session, row):
            return PasswordLink(token, user, row)
    raise links.dead_link()


def choose_password(session: Session, text: str, password_hash: str) -> PasswordLink:
    """Every session, API token and other link of the account ends."""
    link = _use(session, text)
    if link.row:
        take_over(session, link.user)
    else:
        session.execute(delete(Token).where(Token.user_id == link.user.id))
    link.user.password_hash, link.user.email = password_hash, link.token.label
    return link


def add_to_account(session: Session, text: str, user: User) -> Member:
    """Accepts an invitation with an account that one has already."""
    row = _use(session, text, user.id).row
    if row is None:
        raise links.dead_link()
    if not claims.move_places(session, row, lock_account(session, user)):
        raise Conflict("already_entered", f"{user.name} is in that contest already. Ask its organiser which to use.")
    return row


def _use(session: Session, text: str, *others: int) -> PasswordLink:
    claims.lock_accounts(session, {find_link(session, text).user.id, *others})
    link = find_link(session, text)
    links.use_link(session, link.token)
    return link


def reset_recipients(session: Session, typed: str) -> dict[str, list[User]]:
    """By address: the accounts that this name or address may reset. A roster's address serves for a lost slip."""
    if address := as_address(typed):
        users = list(session.scalars(select(User).where(User.email == address).order_by(User.id)))
        rows = claims.rows_with(session, address)
        users += dict.fromkeys(row.user for row in rows if is_invitable(session, row))
        return {address: users[:MAX_ACCOUNTS]} if users else {}
    if (user := find_user(session, typed)) is None:
        return {}
    own = session.scalars(
        select(Member).where(Member.user_id == user.id, Member.email != "").order_by(Member.id.desc())
    )
    listed = (row.email for row in own if not row.entrant.removed_at and is_invitable(session, row))
    address = user.email or as_address(next(listed, ""))
    return {address: [user]} if address else {}


def reset_letter(session: Session, site_url: str, address: str, users: list[User]) -> Letter | None:
    """None if each has just been sent one."""
    recent = select(Token.user_id).where(Token.kind == TokenKind.RESET, Token.created_at > utc_now() - RESET_PAUSE)
    ids = [user.id for user in users]
    session.execute(select(User.id).where(User.id.in_(ids)).order_by(User.id).with_for_update(key_share=True))
    served = set(session.scalars(recent.where(Token.user_id.in_(ids), Token.label == address)))
    parts = [
        f"To choose a new password for {user.name}, open this link:\n\n"
        + links.new_link(session, site_url, TokenKind.RESET, user, address)
        for user in users
        if user.id not in served
    ]
    end = "A link works once, for an hour. If you did not ask for it, ignore this message: nothing has changed.\n"
    return Letter(address, "Reset your password on Tenguess", "\n\n".join([*parts, end])) if parts else None
