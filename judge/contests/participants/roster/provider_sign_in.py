"""Which account someone gets who has signed in at a provider."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.accounts import identities
from judge.accounts.administration import is_signup_open
from judge.accounts.audit import record
from judge.accounts.identities import Profile
from judge.accounts.self_service import lock_account
from judge.accounts.users import add_user, free_name, has_issued_password
from judge.contests.participants.roster import claims
from judge.schemas.refusals import Conflict, Forbidden
from judge.store.models import Member, User


@dataclass(frozen=True)
class SignIn:
    user: User
    notice: str
    """What has happened to the account, for its owner."""


def sign_in_with(session: Session, profile: Profile, before_sign_up: Callable[[], None]) -> SignIn:
    """The linked account, or the one with that confirmed address, or a roster's, or else a new one."""
    rows = _locked_rows(session, profile, _known_user(session, profile))
    notice = ""
    if not (user := _known_user(session, profile)):
        if row := _own_row(session, profile, rows):
            user, notice = row.user, _take_over(session, row.user, profile)
            record(session, user, row.entrant.contest, "account_linked", f"With {profile.provider}.", user)
        else:
            user, notice = _sign_up(session, profile, before_sign_up)
    return _link(session, user, profile, rows, notice)


def link_to(session: Session, user: User, profile: Profile) -> SignIn:
    """For a user who is signed in, and has asked for it."""
    rows = _locked_rows(session, profile, user)
    password_hash, user = user.password_hash, lock_account(session, user)
    if user.password_hash != password_hash:  # It was reset or handed over while the provider was asked.
        raise Conflict("changed_meanwhile", "The account's password has just changed. Sign in, and link again.")
    linked = f"You can now sign in with {profile.provider}."
    notice = _take_over(session, user, profile) if has_issued_password(user) else linked
    return _link(session, user, profile, rows, notice)


def _known_user(session: Session, profile: Profile) -> User | None:
    if identity := identities.find_identity(session, profile):
        return identity.user
    # A reset link to that address would open the account too.
    confirmed = session.scalars(select(User).where(User.email == profile.email).limit(2)).all()
    return confirmed[0] if len(confirmed) == 1 else None


def _locked_rows(session: Session, profile: Profile, user: User | None) -> list[Member]:
    locked = {row.user_id for row in claims.rows_with(session, profile.email, profile.roster_id)}
    locked |= {user.id} if user else set()
    claims.lock_accounts(session, locked)
    return [row for row in claims.rows_with(session, profile.email, profile.roster_id) if row.user_id in locked]


def _own_row(session: Session, profile: Profile, rows: Sequence[Member]) -> Member | None:
    """None if no roster lists them. Of several accounts, they keep one that they have used."""
    clear = claims.unambiguous(rows, profile.roster_id)
    if free := [row for row in clear if claims.hands_over(session, row)]:
        return min(free, key=lambda row: not row.user.first_signed_in_at)
    if clear:
        message = (
            "A class list has your address or id, for an account that is already in use. Sign in to that account as "
            f"before, and link {profile.provider} on its Account page. If it is not yours, tell your organiser."
        )
        raise Conflict("account_in_use", message)
    if rows:
        message = (
            "Class lists have your address or id for more than one person, so the site cannot tell which you are. "
            "Ask your organiser to correct that, or use your slip or invitation."
        )
        raise Conflict("ambiguous_roster", message)
    return None


def _take_over(session: Session, user: User, profile: Profile) -> str:
    identities.take_over(session, user)
    return f"From now on, sign in with {profile.provider}. Any earlier password or API token of this account has ended."


def _sign_up(session: Session, profile: Profile, before: Callable[[], None]) -> tuple[User, str]:
    if profile.email or profile.roster_id:
        cause = f"No class list has {' or '.join(filter(None, (profile.email, profile.roster_id)))}."
    else:
        cause = f"{profile.provider} gave no verified e-mail address, so no class list can be matched."
    if not is_signup_open(session):
        raise Forbidden("signup_closed", f"{cause} Sign-up is closed on this site, so ask your organiser.")
    before()
    user = add_user(session, free_name(session, profile.name or profile.email.partition("@")[0]), aliased=True)
    return user, f"You have a new account, shown as {user.display_name}. {cause}"


def _link(session: Session, user: User, profile: Profile, rows: Sequence[Member], notice: str) -> SignIn:
    identities.link(session, user, profile)
    for row in claims.unambiguous(rows, profile.roster_id):
        if claims.hands_over(session, row) and claims.move_places(session, row, user):
            notice += f" You are also in {row.entrant.contest.title}."
    return SignIn(user, notice.strip())
