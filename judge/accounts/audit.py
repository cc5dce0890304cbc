"""The audit log: what organisers and admins have done."""

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, joinedload

from judge.schemas.management import AuditEventInfo
from judge.store.models import AuditEvent, Contest, User

PAGE_SIZE = 100


def record(
    session: Session, actor: User, contest: Contest | None, kind: str, detail: str = "", subject: User | None = None
) -> None:
    """Adds an audit event in the transaction of the change itself, so that neither is stored without the other."""
    contest_id, subject_id = contest.id if contest else None, subject.id if subject else None
    session.add(AuditEvent(actor_id=actor.id, contest_id=contest_id, kind=kind, detail=detail, subject_id=subject_id))


def read_log(session: Session, which: ColumnElement[bool], before: int | None = None) -> list[AuditEventInfo]:
    """One page, newest first. `before` is the last id of the previous page."""
    query = (
        select(AuditEvent, Contest.slug)
        .outerjoin(AuditEvent.contest)
        .options(joinedload(AuditEvent.actor), joinedload(AuditEvent.subject))
    )
    if before is not None:
        query = query.where(AuditEvent.id < before)
    return [
        AuditEventInfo(
            id=event.id,
            at=event.created_at,
            actor=event.actor.name,
            contest=slug,
            act=event.kind,
            subject=event.subject.name if event.subject else None,
            detail=event.detail,
        )
        for event, slug in session.execute(query.where(which).order_by(AuditEvent.id.desc()).limit(PAGE_SIZE))
    ]
