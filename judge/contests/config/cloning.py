"""Cloning a contest for the next term. It goes through the description, so every field of that comes along."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy.orm import Session

from judge.accounts.audit import record
from judge.contests.config.attachments import copy_attachments
from judge.contests.config.creation import create_contest
from judge.contests.config.spec import spec_of
from judge.errors import BadInput
from judge.schemas.contests import NewClone
from judge.schemas.fields import checked
from judge.schemas.specs import NewContest
from judge.store.models import Contest, User, utc_now


def clone_spec(source: Contest, wanted: NewClone) -> NewContest:
    """Every time keeps its distance from the start. A contest without one began in the hour of its creation."""
    if wanted.starts_at <= utc_now():
        raise BadInput("bad_field", "starts_at: it must be in the future.", "starts_at")
    fields = spec_of(source).model_dump()
    began = source.starts_at or source.created_at.replace(minute=0, second=0, microsecond=0)
    try:
        fields = _shifted(fields, wanted.starts_at - began)
    except OverflowError:
        raise BadInput("bad_field", "starts_at: it puts the deadline too far ahead.", "starts_at") from None
    return checked(NewContest, **fields | wanted.model_dump(exclude_none=True))


def store_clone(session: Session, actor: User, source: Contest, draft: Contest) -> None:
    """It is the actor's own. The caller commits, then wakes the workers."""
    create_contest(session, draft, actor)
    copy_attachments(session, source, draft)
    record(session, actor, draft, "contest_cloned", f"From {source.slug}.")


def _shifted(value: Any, shift: timedelta) -> Any:
    match value:
        case datetime():
            return value + shift
        case dict():
            return {key: _shifted(each, shift) for key, each in value.items()}
        case list():
            return [_shifted(each, shift) for each in value]
    return value
