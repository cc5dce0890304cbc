"""Accounts at OpenID providers. One is known by its issuer and subject alone, since addresses change hands."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from judge.accounts.tokens import revoke_access
from judge.schemas.accounts import IdentityInfo, SignInMethods
from judge.schemas.refusals import Conflict, NotFound
from judge.store.models import User
from judge.store.models.accounts import Identity

MAX_IDENTITIES = 10


@dataclass(frozen=True)
class Profile:
    """What a provider says of the person who has just signed in there."""

    provider: str
    """Its label."""
    issuer: str
    subject: str
    name: str = ""
    email: str = ""
    """In lower case. Empty unless it is verified."""
    roster_id: str = ""
    """In lower case."""


def find_identity(session: Session, profile: Profile) -> Identity | None:
    found = select(Identity).where(Identity.issuer == profile.issuer, Identity.subject == profile.subject)
    return session.scalar(found)


def identities_of(session: Session, user: User) -> list[Identity]:
    return list(session.scalars(select(Identity).where(Identity.user_id == user.id).order_by(Identity.id)))


def describe_methods(session: Session, user: User) -> SignInMethods:
    linked = [IdentityInfo.model_validate(each, from_attributes=True) for each in identities_of(session, user)]
    return SignInMethods(password=bool(user.password_hash), email=user.email, identities=linked)


def take_over(session: Session, user: User) -> None:
    """For an account that passes to its owner. Whoever had its slip may have made any password or token that it has."""
    revoke_access(session, user)
    user.password_hash = None


def link(session: Session, user: User, profile: Profile) -> None:
    """Adds the identity to the locked account, or brings it up to date."""
    taken = Conflict(
        "identity_taken",
        f"That account at {profile.provider} is linked to another account here. Sign in with it, and unlink or delete "
        "that one first.",
    )
    identity = find_identity(session, profile)
    if identity is None and len(identities_of(session, user)) >= MAX_IDENTITIES:
        raise Conflict("too_many_identities", f"An account has at most {MAX_IDENTITIES} links. Unlink one first.")
    identity = identity or Identity(user_id=user.id, issuer=profile.issuer, subject=profile.subject)
    if identity.user_id != user.id:
        raise taken
    identity.email, identity.roster_id = profile.email, profile.roster_id
    try:
        with session.begin_nested():
            session.add(identity)
    except IntegrityError:
        raise taken from None


def unlink(session: Session, user: User, identity_id: int) -> None:
    """From the locked account."""
    own = {each.id: each for each in identities_of(session, user)}
    if identity_id not in own:
        raise NotFound("unknown_identity", "You have no such link. It may have been removed already.")
    if len(own) == 1 and not user.password_hash:
        raise Conflict("last_sign_in", "This is your only way to sign in. Set a password first.")
    session.delete(own[identity_id])
