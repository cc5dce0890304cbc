"""Leaderboard snapshots: how one is built from a revision, stored, and read.

The sweeper stores the snapshots of every contest whose revision has risen. A reader who finds none of the current
revision builds it with the same function, and stores nothing, so reading never takes a lock. Each process caches
snapshots by their revision, and asks the database for the revision in every request.
"""

import threading
import zlib
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from cachetools import LRUCache, cached
from pydantic import BaseModel, TypeAdapter
from sqlalchemy import and_, bindparam, delete, func, select
from sqlalchemy.orm import Session

from judge.contests.leaderboard.history import history
from judge.contests.leaderboard.rows import board_rows
from judge.contests.leaderboard.selection import View
from judge.contests.state import state_at
from judge.games import CaseSet
from judge.schemas.contests import ContestState
from judge.schemas.standings import History, Leaderboard, Row
from judge.store.database import Database, insert_if_missing
from judge.store.models import Contest, utc_now
from judge.store.models.snapshots import ContestRevision, StoredSnapshot
from judge.store.revisions import WriteSession

FORMAT = 4
"""Raise it when `Snapshot`, `Row` or the ranking changes. Stored snapshots are then built again."""
MAX_AWAITED_ROWS = 300
"""A page waits for a board of up to this many rows to be built. Of a longer one it shows the last that was stored."""
CACHED_ROWS = 20_000
PODIUM = 3
ANONYMOUS = "Anonymous"

_ROWS = TypeAdapter(list[Row])


class Podium(BaseModel):
    """What the front page shows of a board."""

    entrants: int
    leaders: list[Row]
    baseline: Row | None
    """The best of them."""


class Snapshot(BaseModel):
    """One leaderboard at one revision. It is shared between requests, and must not be altered."""

    rows: list[Row]
    history: History

    @cached_property
    def rows_json(self) -> bytes:
        return _ROWS.dump_json(self.rows)

    @cached_property
    def digest(self) -> str:
        """Of its content alone. Its revision would give away what happens behind a freeze."""
        return sha256(self.rows_json + self.history.model_dump_json().encode()).hexdigest()

    @cached_property
    def podium(self) -> Podium:
        entrants = [row for row in self.rows if not row.baseline]
        baseline = next((row for row in self.rows if row.baseline and row.games), None)
        leaders = [row for row in entrants[:PODIUM] if row.games]
        return Podium(entrants=len(entrants), leaders=leaders, baseline=baseline)


def anonymised(snapshot: Snapshot, own: int | None) -> Snapshot:
    """Nothing is left that could tell whose a row is, but for the baselines' and that entrant's."""
    hidden: dict[str, Any] = {"name": ANONYMOUS, "organiser": False, "submission": 0, "language": "", "bytes": 0}
    hidden |= {"submitted_at": datetime.fromtimestamp(0, UTC), "provisional_rank": None}
    rows = [
        row if row.baseline or row.entrant == own else row.model_copy(update=hidden | {"entrant": -place})
        for place, row in enumerate(snapshot.rows, 1)
    ]
    trails = [trail for trail in snapshot.history.leaders if trail.entrant == own]
    return Snapshot(rows=rows, history=History(leaders=trails))


def build_snapshot(session: Session, view: View, case_set: CaseSet) -> Snapshot:
    rows = board_rows(session, view, case_set)
    return Snapshot(rows=rows, history=history(session, view, rows))


class _Status(NamedTuple):
    """A contest's revision, and what is stored of one of its boards."""

    revision: int
    stored_revision: int | None
    schedule: str | None
    row_count: int

    def is_current(self) -> bool:
        return self.stored_revision == self.revision

    def may_lag(self, view: View) -> bool:
        """Whether the stored snapshot may be shown in place of the current one."""
        return self.row_count > MAX_AWAITED_ROWS and self.schedule == _schedule(view.contest)


_OF_CONTEST = and_(StoredSnapshot.contest_id == ContestRevision.contest_id, StoredSnapshot.format == FORMAT)
_OF_BOARD = and_(StoredSnapshot.frozen == bindparam("frozen"), StoredSnapshot.case_set == bindparam("set"))
_STATUS = select(
    ContestRevision.revision,
    StoredSnapshot.revision,
    StoredSnapshot.schedule,
    func.coalesce(StoredSnapshot.row_count, 0),
)
_ONE_STATUS = _STATUS.outerjoin(StoredSnapshot, _OF_CONTEST & _OF_BOARD).where(
    ContestRevision.contest_id == bindparam("contest")
)
_CONTENT = select(StoredSnapshot.content).where(StoredSnapshot.contest_id == bindparam("contest"), _OF_BOARD)


def snapshot_of(session: Session, view: View, case_set: CaseSet | None = None, *, exact: bool = False) -> Snapshot:
    """Check access first. Unless `exact`, a long board may be as old as the last sweep."""
    case_set = case_set or view.case_set
    if view.rejudge:
        return build_snapshot(session, view, case_set)
    status = _status(session, view, case_set)
    if view.past:
        return _cached(build_snapshot, session, view, case_set, status.revision)
    may_lag = not exact and status.may_lag(view)
    if isinstance(session, WriteSession):  # It sees changes that have no revision yet, which must not be cached.
        return (_load if may_lag else build_snapshot)(session, view, case_set)
    if may_lag or status.is_current():
        return _cached(_load, session, view, case_set, status.stored_revision)
    return _cached(build_snapshot, session, view, case_set, status.revision)


def _status(session: Session, view: View, case_set: CaseSet) -> _Status:
    return _Status(*session.connection().execute(_ONE_STATUS, _board(view, case_set)).one())


def _board(view: View, case_set: CaseSet) -> dict[str, Any]:
    return {"contest": view.contest.id, "frozen": view.frozen_at is not None, "set": case_set}


def _schedule(contest: Contest) -> str:
    times = contest.created_at, contest.freeze_at, contest.unfrozen_at, contest.decided_at
    return " ".join([str(contest.round), *(str(time and time.timestamp()) for time in times)])


@cached(
    LRUCache(CACHED_ROWS, lambda snapshot: 50 + len(snapshot.rows)),
    key=lambda _get, _session, view, case_set, revision: (view.key, case_set, revision),
    condition=threading.Condition(),
)
def _cached(
    get: Callable[..., Snapshot], session: Session, view: View, case_set: CaseSet, revision: int | None
) -> Snapshot:
    """Readers who want the same snapshot wait for the first of them."""
    return get(session, view, case_set)


def _load(session: Session, view: View, case_set: CaseSet) -> Snapshot:
    return Snapshot.model_validate_json(zlib.decompress(session.execute(_CONTENT, _board(view, case_set)).scalar_one()))


def leaderboard(session: Session, view: View, case_set: CaseSet | None = None) -> Leaderboard:
    """Always current, as an export must be."""
    return leaderboard_of(view, case_set, snapshot_of(session, view, case_set, exact=True))


def leaderboard_of(view: View, case_set: CaseSet | None, snapshot: Snapshot) -> Leaderboard:
    contest = view.contest
    return Leaderboard.model_construct(
        contest=contest.slug,
        title=contest.title,
        state=ContestState.FINAL if view.past else state_at(contest, utc_now()),
        round=view.round,
        set=case_set or view.case_set,
        frozen=view.frozen_at is not None,
        rows=snapshot.rows,
    )


def ready_rows(session: Session, view: View, case_set: CaseSet | None = None) -> list[Row]:
    """For the rank beside one's own result, which does not wait: no rows while a long board has no usable snapshot."""
    status = _status(session, view, case_set or view.case_set)
    is_slow = status.row_count > MAX_AWAITED_ROWS and not status.may_lag(view)
    return [] if is_slow else snapshot_of(session, view, case_set).rows


def podiums(session: Session, contests: Sequence[Contest]) -> dict[int, Podium]:
    """Of their public boards, by the contest's id. It takes one query once the sweeper has caught up."""
    views = {contest.id: View.public(contest) for contest in contests}
    query = _STATUS.add_columns(
        ContestRevision.contest_id, StoredSnapshot.frozen, StoredSnapshot.case_set, StoredSnapshot.podium
    )
    found = {}
    for row in session.execute(query.join(StoredSnapshot, _OF_CONTEST).where(ContestRevision.contest_id.in_(views))):
        view, status = views[row.contest_id], _Status(*row[: len(_Status._fields)])
        is_public = (row.frozen, row.case_set) == (view.frozen_at is not None, view.case_set)
        if is_public and (status.is_current() or status.may_lag(view)):
            found[row.contest_id] = Podium.model_validate_json(row.podium)
    return {key: found.get(key) or snapshot_of(session, view).podium for key, view in views.items()}


def store_snapshots(database: Database) -> None:
    """The sweeper's step. A contest that fails holds up no other: the first error is raised at the end."""
    is_current = select(StoredSnapshot).where(_OF_CONTEST, StoredSnapshot.revision == ContestRevision.revision).exists()
    with database.read() as session:
        outdated = session.scalars(select(ContestRevision.contest_id).where(~is_current)).all()
    errors = []
    for contest_id in outdated:
        try:
            _store(database, contest_id)
        except Exception as error:
            error.add_note(f"In the contest with the id {contest_id}.")
            errors.append(error)
    if errors:
        raise errors[0]


def _store(database: Database, contest_id: int) -> None:
    with database.read() as session:
        contest = session.get_one(Contest, contest_id)
        revision = session.get_one(ContestRevision, contest_id).revision
        boards = [(View(contest), CaseSet.PROVISIONAL)]
        boards += [(View(contest), CaseSet.FINAL)] * bool(contest.decided_at)
        # Stored ahead of the freeze, so that it is ready when that begins.
        boards += [(View(contest, contest.freeze_at), CaseSet.PROVISIONAL)] * bool(contest.freeze_at)
        stored = [_stored(*board, revision, build_snapshot(session, *board)) for board in boards]
    own = StoredSnapshot.contest_id == contest_id
    with database.write() as session:
        # Another sweeper may have stored a later revision, which stays.
        session.execute(delete(StoredSnapshot).where(own, StoredSnapshot.revision <= revision))
        for values in stored:
            insert_if_missing(session, StoredSnapshot, **values)


def _stored(view: View, case_set: CaseSet, revision: int, snapshot: Snapshot) -> dict[str, Any]:
    return {
        "contest_id": view.contest.id,
        "frozen": view.frozen_at is not None,
        "case_set": case_set,
        "revision": revision,
        "format": FORMAT,
        "schedule": _schedule(view.contest),
        "row_count": len(snapshot.rows),
        "podium": snapshot.podium.model_dump_json().encode(),
        "content": zlib.compress(snapshot.model_dump_json().encode(), 1),
    }
