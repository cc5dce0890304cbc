"""The sweeper's step that advances finals, late work, rejudges and rounds."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from itertools import product

from sqlalchemy import and_, or_, select
from sqlalchemy.orm import Session

from judge.contests.access import find_contest
from judge.contests.judging.backlog import step_catch_up
from judge.contests.judging.finals import step_final
from judge.contests.judging.late_work import step_late_work
from judge.contests.judging.rejudges import latest_rejudge, step_rejudge
from judge.contests.judging.rounds import step_round
from judge.schemas.refusals import NotFound
from judge.store.database import Database
from judge.store.models import Contest, Rejudge, RejudgeState, utc_now
from judge.store.models.snapshots import ContestRevision

Step = Callable[..., bool]

_settled: dict[int, int] = {}
"""By contest, a revision at which nothing was left to play. Finding that out reads all of its submissions."""


def advance_contests(database: Database, grace_seconds: float) -> None:
    """A contest that fails does not hold up the others: the first error is raised once all have had their step."""
    now, grace = utc_now(), timedelta(seconds=grace_seconds)
    past_deadline = and_(Contest.ends_at <= now, Contest.decided_at.is_(None))
    rejudged = Contest.id.in_(select(Rejudge.contest_id).where(Rejudge.state == RejudgeState.OPEN))
    round_over = and_(Contest.ends_at.is_(None), Contest.round_ends_at <= now, Contest.archived_at.is_(None))
    changing = and_(Contest.next_key.is_not(None), Contest.decided_at.is_(None))
    with database.read() as session:
        slugs = session.scalars(select(Contest.slug).where(or_(past_deadline, rejudged, round_over, changing))).all()
        revisions = select(Contest.id, Contest.slug, Contest.takes_late_work, ContestRevision.revision)
        revisions = revisions.join(ContestRevision).where((Contest.round > 1) | Contest.decided_at.is_not(None))
        rows = session.execute(revisions)
        changed = [row.slug for row in rows if row.takes_late_work or _settled.get(row.id) != row.revision]
    steps: list[Step] = [partial(step_final, grace=grace), _step_rejudge, step_round]
    errors = []
    for slug, step in [*product(changed, [partial(_step_unplayed, grace=grace)]), *product(slugs, steps)]:
        try:
            _take(database, slug, step)
        except NotFound:  # It has been deleted meanwhile.
            continue
        except Exception as error:
            error.add_note(f"In the contest {slug}.")
            errors.append(error)
    if errors:
        raise errors[0]


def _take(database: Database, slug: str, step: Step) -> None:
    # Most sweeps find nothing to do, and should then take no lock.
    with database.read() as session:
        needed = step(session, find_contest(session, slug), apply=False)
    if needed:
        with database.write() as session:
            step(session, find_contest(session, slug, "exclusive"), apply=True)


def _step_rejudge(session: Session, contest: Contest, *, apply: bool) -> bool:
    rejudge = latest_rejudge(session, contest)
    return rejudge is not None and step_rejudge(session, rejudge, apply=apply)


def _step_unplayed(session: Session, contest: Contest, grace: timedelta, *, apply: bool) -> bool:
    needed = step_catch_up(session, contest, apply=apply) or step_late_work(session, contest, grace, apply=apply)
    if not (needed or apply):
        _settled[contest.id] = session.get_one(ContestRevision, contest.id).revision
    return needed
