"""A signed-in user's drafts. Only their author sees them. static/drafts.js is the browser's side."""

from base64 import b64encode
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session, undefer

from judge.accounts.self_service import lock_account
from judge.contests.access import find_contest
from judge.contests.submissions.editor import text_of
from judge.errors import BadInput
from judge.store.models import Contest, SavedDraft, User
from submissions.languages import find_language

MOST_DRAFTS = 50
"""For one user in one contest. The oldest goes first, but never the newest in a language."""
MAX_DRAFT_BYTES = 256 * 1024


def save_draft(
    session: Session, user: User, contest: Contest, draft: SavedDraft, base: tuple[str, datetime] | None
) -> None:
    """`base` is the key and time of the draft that this one continues. That goes, unless it was edited since.

    Saves may arrive twice or out of order.
    """
    if len(draft.source) > MAX_DRAFT_BYTES:
        raise BadInput("too_large", f"A draft can have at most {MAX_DRAFT_BYTES // 1024} KiB.", "file")
    if find_language(draft.language) is None:
        raise BadInput("unknown_language", f"There is no language called {draft.language[:60]!r}.", "language")
    find_contest(session, contest.slug, "shared")  # It may be being deleted.
    lock_account(session, user)
    own = _owned(user, contest)
    if session.scalar(select(SavedDraft.id).where(own, SavedDraft.key == draft.key, _after(draft.edited_at))):
        return
    twin = (SavedDraft.language == draft.language) & (SavedDraft.filename == draft.filename)
    superseded = (SavedDraft.key == draft.key) | (twin & (SavedDraft.source == draft.source) & ~_after(draft.edited_at))
    if base:
        superseded |= (SavedDraft.key == base[0]) & ~_after(base[1])
    session.execute(delete(SavedDraft).where(own, superseded))
    draft.user_id, draft.contest_id = user.id, contest.id
    session.add(draft)
    session.flush()
    oldest = select(SavedDraft.id).where(own).order_by(*_NEWEST_FIRST).offset(MOST_DRAFTS)
    session.execute(delete(SavedDraft).where(SavedDraft.id.in_(oldest), ~_is_current(own)))


def drafts_of(session: Session, user: User, contest: Contest, *, earlier: bool) -> Sequence[SavedDraft]:
    """Newest first. Without `earlier`, only the newest in each language."""
    own = _owned(user, contest)
    query = select(SavedDraft).where(own if earlier else _is_current(own)).options(undefer(SavedDraft.source))
    return session.scalars(query.order_by(*_NEWEST_FIRST)).all()


def describe_draft(draft: SavedDraft) -> dict[str, Any]:
    """As the editor's script holds it."""
    facts = {"key": draft.key, "language": draft.language, "at": round(draft.edited_at.timestamp() * 1000)}
    if not draft.filename:
        return facts | {"text": draft.source.decode(errors="replace")}
    return facts | {"text": text_of(draft.source), "name": draft.filename, "bytes": b64encode(draft.source).decode()}


_NEWEST_FIRST = SavedDraft.edited_at.desc(), SavedDraft.id.desc()


def _owned(user: User, contest: Contest) -> ColumnElement[bool]:
    return (SavedDraft.user_id == user.id) & (SavedDraft.contest_id == contest.id)


def _after(time: datetime) -> ColumnElement[bool]:
    return SavedDraft.edited_at > time


def _is_current(own: ColumnElement[bool]) -> ColumnElement[bool]:
    age = func.row_number().over(partition_by=SavedDraft.language, order_by=_NEWEST_FIRST).label("age")
    aged = select(SavedDraft.id, age).where(own).subquery()
    return SavedDraft.id.in_(select(aged.c.id).where(aged.c.age == 1))
