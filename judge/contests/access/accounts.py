"""Who may reset a password, and which contests an account with a handed-out password may join."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.accounts.self_service import lock_account
from judge.accounts.users import find_user, require_own_password, unknown_user
from judge.contests.access import is_public, require_organiser
from judge.schemas.refusals import Forbidden
from judge.store.models import (
    Contest,
    Member,
    Role,
    Staff,
    User,
)


def resettable_user(session: Session, actor: User, name: str) -> User:
    require_organiser(actor)
    user = find_user(session, name)
    if user is None:
        raise unknown_user(name) if actor.role is Role.ADMIN else _not_their_account()
    user = lock_account(session, user)  # So that it enters no contest between the check and the reset.
    if refusal := reset_refusal(session, actor, user):
        raise refusal
    return user


def reset_refusal(session: Session, actor: User, user: User) -> Forbidden | None:
    """Whoever resets a password can sign in with it, so that must open no other organiser's contest to them."""
    if actor.role is Role.ADMIN:
        return None
    if user.made_by_id != actor.id or user.role is not Role.ENTRANT:
        return _not_their_account()
    entered = session.scalars(select(Contest).join(Member).where(Member.user_id == user.id))
    served = session.scalars(select(Contest.organiser_id).join(Staff).where(Staff.user_id == user.id))
    if any(_is_foreign(contest, user) for contest in entered) or any(owner != actor.id for owner in served):
        message = f"{user.name} is also in another organiser's contest, so only an admin can reset this password."
        return Forbidden("not_your_account", message)
    return None


def require_may_enter(session: Session, user: User, contest: Contest) -> None:
    """A roster's account enters another organiser's contest only once its own organiser can no longer sign in as it."""
    if _is_foreign(contest, user):
        require_own_password(session, user, "enter this contest")


def require_may_assist(session: Session, user: User, contest: Contest) -> None:
    if contest.organiser_id != user.made_by_id:
        require_own_password(session, user, "be on this contest's staff")


def _is_foreign(contest: Contest, user: User) -> bool:
    """Whether it is not the contest of the organiser who made the account. The site's own public ones are nobody's."""
    return contest.organiser_id != user.made_by_id and (contest.organiser_id is not None or not is_public(contest))


def is_roster_account(user: User, contest: Contest, actor: User) -> bool:
    """Whether the actor's or the organiser's roster made the account, so that a reset of the class covers it."""
    return (
        user.role is Role.ENTRANT
        and user.made_by_id is not None
        and user.made_by_id in (actor.id, contest.organiser_id)
    )


def _not_their_account() -> Forbidden:
    return Forbidden("not_your_account", "An organiser can reset only the accounts that their rosters made.")
