"""A statement's attachments. Whoever sees the statement sees all of them. A change needs the exclusive lock."""

from hashlib import sha256

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.accounts.audit import record
from judge.contests import access
from judge.games.rules import MIB
from judge.schemas.attachments import (
    MAX_ATTACHMENTS,
    MAX_TOTAL_BYTES,
    AttachmentInfo,
    checked_attachment,
    normalised_name,
    url_of,
)
from judge.schemas.refusals import Conflict, NotFound
from judge.store.files import delete_unused_files, read_content, store_content
from judge.store.models import Attachment, Contest, User


def list_attachments(session: Session, viewer: access.Viewer, contest: Contest) -> list[AttachmentInfo]:
    access.require_task(viewer, contest)
    return [
        AttachmentInfo(
            name=each.name, size=each.size, sha256=each.sha256, url=f"/api/v1{url_of(contest.slug, each.name)}"
        )
        for each in _attachments(session, contest)
    ]


def find_attachment(session: Session, viewer: access.Viewer, contest: Contest, name: str) -> Attachment:
    access.require_task(viewer, contest)
    if attachment := session.get(Attachment, (contest.id, normalised_name(name))):
        return attachment
    raise NotFound("unknown_attachment", f"{contest.title} has no attachment called {name[:100]!r}.")


def attach(session: Session, actor: User, contest: Contest, name: str, content: bytes) -> None:
    """Replaces the one with that name, if there is one."""
    name, digest = checked_attachment(name, content), sha256(content).hexdigest()
    others = {each.name: each for each in _attachments(session, contest)}
    old = others.pop(name, None)
    if old and old.sha256 == digest:
        return
    if len(others) >= MAX_ATTACHMENTS or sum(each.size for each in others.values()) + len(content) > MAX_TOTAL_BYTES:
        limit = f"a contest has at most {MAX_ATTACHMENTS} attachments, of {MAX_TOTAL_BYTES // MIB} MiB together"
        raise Conflict("too_many_attachments", f"There is no room for {name!r}: {limit}. Remove one first.", "file")
    _store(session, contest, name, digest, content)
    record(session, actor, contest, "attachment_replaced" if old else "attachment_added", name)


def detach(session: Session, actor: User, contest: Contest, name: str) -> None:
    attachment = find_attachment(session, actor, contest, name)
    session.delete(attachment)
    delete_unused_files(session)
    record(session, actor, contest, "attachment_removed", attachment.name)


def copy_attachments(session: Session, source: Contest, target: Contest) -> None:
    for each in _attachments(session, source):
        _store(session, target, each.name, each.sha256, read_content(session, each.sha256))


def _store(session: Session, contest: Contest, name: str, digest: str, content: bytes) -> None:
    store_content(session, digest, content)
    session.merge(Attachment(contest_id=contest.id, name=name, size=len(content), sha256=digest))


def _attachments(session: Session, contest: Contest) -> list[Attachment]:
    return sorted(session.scalars(select(Attachment).filter_by(contest_id=contest.id)), key=lambda each: each.name)
