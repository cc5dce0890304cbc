"""Raises a contest's revision in every transaction that may change its leaderboards.

`Database.write` watches what its session flushes and its bulk updates and deletes, so no writer has to remember. The
revision's row is the last that a transaction locks, just before it commits.
"""

import time
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, case, event, inspect, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import InstrumentedAttribute, ORMExecuteState, Session

from judge.games import CaseSet
from judge.store.models import Contest, Entrant, Evaluation, Member, Role, Staff, Submission, User
from judge.store.models.snapshots import ContestRevision

_CONTESTS = select(Entrant.contest_id)

# For each table that a leaderboard reads: a column that leads to its contests, and the queries that follow it there.
_WATCHED: dict[type, tuple[InstrumentedAttribute[int], list[tuple[Any, Any]]]] = {
    Contest: (Contest.id, []),
    Entrant: (Entrant.contest_id, []),
    Member: (Member.contest_id, []),
    Staff: (Staff.contest_id, []),
    Submission: (Submission.entrant_id, [(_CONTESTS, Entrant.id)]),
    Evaluation: (Evaluation.submission_id, [(_CONTESTS.join(Submission), Submission.id)]),
    User: (User.id, [(_CONTESTS, Entrant.user_id), (select(Member.contest_id), Member.user_id)]),
}


class WriteSession(Session):
    @property
    def changed_contests(self) -> set[int]:
        """Those whose revisions its commit will raise, as far as it has flushed."""
        changed: set[int] = self.info.setdefault("changed_contests", set())
        return changed

    def note_change(self, model: type, keys: set[int]) -> None:
        _, paths = _WATCHED[model]
        if not paths:
            self.changed_contests.update(keys)
        for query, column in paths if keys else ():
            self.changed_contests.update(self.scalars(query.where(column.in_(keys))))


@event.listens_for(WriteSession, "after_flush")
def _note_flushed(session: WriteSession, _: object) -> None:
    new = session.new
    rows = [row for row in (*new, *session.dirty, *session.deleted) if _matters(session, row, is_new=row in new)]
    for model, (key, _) in _WATCHED.items():
        session.note_change(model, {getattr(row, key.key) for row in rows if isinstance(row, model)})


@event.listens_for(WriteSession, "do_orm_execute")
def _note_bulk(state: ORMExecuteState) -> None:
    model = state.bind_mapper.class_ if (state.is_update or state.is_delete) and state.bind_mapper else None
    if model in _WATCHED and isinstance(session := state.session, WriteSession):
        keys, condition = select(_WATCHED[model][0]).distinct(), getattr(state.statement, "whereclause", None)
        session.note_change(model, set(session.scalars(keys if condition is None else keys.where(condition))))


def _matters(session: Session, row: object, *, is_new: bool) -> bool:
    """False for the frequent writes that no leaderboard shows, so that uploads and batches never queue for the row."""
    match row:
        case Submission():
            return row.status.is_settled
        case Evaluation():
            return row.status.is_settled and row.case_set is not CaseSet.PRACTICE
        case Member():  # A row shows only whether a member runs the contest.
            return session.get_one(User, row.user_id).role is not Role.ENTRANT
        case Entrant():
            return not is_new and (row in session.deleted or session.is_modified(row, include_collections=False))
        case User():
            return not is_new and any(inspect(row).attrs[name].history.added for name in ("display_name", "role"))
    return isinstance(row, Contest | Staff)


def raise_revisions(connection: Connection, contest_ids: Iterable[int]) -> None:
    """A revision is at least the time in microseconds, so that a restore never brings a number into use again."""
    insert = (sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert)(ContestRevision)
    old, now = ContestRevision.revision, time.time_ns() // 1000
    raised = {"revision": case((old < now, now), else_=old + 1)}
    existing = select(Contest.id).where(Contest.id.in_(contest_ids))  # A rolled back savepoint may have made one.
    for contest_id in connection.scalars(existing.order_by(Contest.id)).all():
        first = insert.values(contest_id=contest_id, revision=now)
        connection.execute(first.on_conflict_do_update(index_elements=["contest_id"], set_=raised))
