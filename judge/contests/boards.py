"""A leaderboard as one viewer may see it. Check with `access.board_contest` first that they see it at all."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import Snapshot, anonymised, snapshot_of
from judge.contests.participants.membership import entrant_of
from judge.contests.sections import entrants_in
from judge.games import CaseSet
from judge.schemas.standings import History
from judge.store.models import Entrant


def shown_snapshot(
    session: Session, viewer: access.Viewer, view: View, case_set: CaseSet | None = None, section: str = ""
) -> Snapshot:
    """The rows of a section keep the ranks that they have in the whole class."""
    contest, snapshot = view.contest, snapshot_of(session, view, case_set)
    if section:
        access.require_staff(viewer, contest, "filter by section")
        kept = set(session.scalars(select(Entrant.id).where(entrants_in(session, contest, section))))
        rows = [row for row in snapshot.rows if row.baseline or row.entrant in kept]
        trails = [trail for trail in snapshot.history.leaders if trail.entrant in kept]
        return Snapshot(rows=rows, history=History(leaders=trails))
    if not access.is_anonymous(viewer, contest):
        return snapshot
    own = entrant_of(session, contest, viewer) if viewer else None
    return anonymised(snapshot, own.id if own else None)
