"""Entries whose last member has deleted their account. They keep their results, and have no source to play or show."""

from sqlalchemy import ColumnElement

from judge.store.models import Entrant, User


def is_owner_deleted(entrant: Entrant) -> bool:
    return entrant.user is not None and entrant.user.deleted_at is not None


def owner_deleted() -> ColumnElement[bool]:
    """The same, as a condition on `Entrant`."""
    return Entrant.user.has(User.deleted_at.is_not(None))
