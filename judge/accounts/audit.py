"""The log of what organisers and admins do."""

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, joinedload

from judge.schemas.organising import ActInfo
from judge.store.models import AuditEvent, Contest, User

PAGE_SIZE = 100


def record(
    session: Session, actor: User, contest: Contest | None, kind: str, detail: str = "", subject: User | None = None
) -> None:
    """In the transaction of the act itself, so that neither happens without the other."""
    contest_id, subject_id = contest.id if contest else None, subject.id if subject else None
    session.add(AuditEvent(actor_id=actor.id, contest_id=contest_id, kind=kind, detail=detail, subject_id=subject_id))


def read_log(session: Session, which: ColumnElement[bool], before: int | None = None) -> list[ActInfo]:
    """One page, newest first. `before` is the last id of the previous page."""
    query = (
        select(AuditEvent, Contest.slug)
        .outerjoin(AuditEvent.contest)
        .options(joinedload(AuditEvent.actor), joinedload(AuditEvent.subject))
    )
    if before is not None:
        query = query.where(AuditEvent.id < before)
    return [
        ActInfo(
            id=act.id,
            at=act.created_at,
            actor=act.actor.name,
            contest=slug,
            act=act.kind,
            subject=act.subject.name if act.subject else None,
            detail=act.detail,
        )
        for act, slug in session.execute(query.where(which).order_by(AuditEvent.id.desc()).limit(PAGE_SIZE))
    ]
