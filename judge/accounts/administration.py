"""Administration of other people's accounts, and of the site. `contests.access` decides who may."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.accounts.audit import record
from judge.accounts.tokens import revoke_access
from judge.accounts.users import issue_password, require_own_password
from judge.schemas.accounts import Account, NewPassword
from judge.schemas.refusals import Conflict, Forbidden
from judge.store.models import Member, Role, Site, User, name_key

PAGE_SIZE = 100


def describe_account(user: User) -> Account:
    return Account(name=user.name, display_name=user.display_name, role=user.role.value, admin=user.role is Role.ADMIN)


def list_accounts(session: Session, search: str = "", after: str = "") -> list[Account]:
    """One page, by name. `after` is the last name of the previous page."""
    found = User.name_key.contains(name_key(search), autoescape=True)
    found |= User.display_key.contains(name_key(search), autoescape=True)
    found |= User.id.in_(select(Member.user_id).where(Member.roster_name.icontains(search, autoescape=True)))
    query = select(User).where(found, User.deleted_at.is_(None))
    query = query.where(User.name_key > name_key(after)).order_by(User.name_key).limit(PAGE_SIZE)
    return [describe_account(user) for user in session.scalars(query)]


def set_role(session: Session, actor: User, user: User, role: Role) -> None:
    if role is user.role:
        return
    require_other_admin(session, user)
    if role is not Role.ENTRANT:
        require_own_password(session, user, f"be an {role}")
    record(session, actor, None, "role_changed", f"From {user.role} to {role}.", user)
    user.role = role


def is_last_admin(session: Session, user: User) -> bool:
    return list(session.scalars(select(User.id).where(User.role == Role.ADMIN).limit(2))) == [user.id]


def require_other_admin(session: Session, user: User) -> None:
    # Locked, or two admins could each step down at once.
    admins = select(User.id).where(User.role == Role.ADMIN).order_by(User.id).with_for_update(key_share=True)
    if list(session.scalars(admins)) == [user.id]:
        raise Conflict("last_admin", f"{user.name} is the only admin. Make another one first.")


def reset_password(session: Session, actor: User, user: User) -> NewPassword:
    """Also revokes the account's sessions, API tokens, providers and address, in case someone else had access."""
    revoke_access(session, user)
    record(session, actor, None, "password_reset", subject=user)
    return NewPassword(name=user.name, password=issue_password(user))


def is_signup_open(session: Session) -> bool:
    return session.scalar(select(Site.signup_open)) is not False


def require_signup_open(session: Session) -> None:
    if not is_signup_open(session):
        raise Forbidden("signup_closed", "Sign-up is closed on this site. Ask its organiser for an account.")


def set_signup(session: Session, actor: User, is_open: bool) -> None:
    if is_open != is_signup_open(session):
        session.merge(Site(id=1, signup_open=is_open))
        record(session, actor, None, "signup_opened" if is_open else "signup_closed")
