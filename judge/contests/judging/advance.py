"""The sweeper's step that advances finals and rejudges."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from itertools import product

from sqlalchemy import and_, or_, select
from sqlalchemy.orm import Session

from judge.contests.access import find_contest
from judge.contests.judging.finals import step_final
from judge.contests.judging.rejudges import latest_rejudge, step_rejudge
from judge.store.database import Database
from judge.store.models import Contest, Rejudge, RejudgeState, utc_now


def advance_contests(database: Database, grace_seconds: float) -> None:
    """A contest that fails does not hold up the others: the first error is raised once all have had their step."""
    past_deadline = and_(Contest.ends_at <= utc_now(), Contest.decided_at.is_(None))
    rejudged = Contest.id.in_(select(Rejudge.contest_id).where(Rejudge.state == RejudgeState.OPEN))
    with database.read() as session:
        slugs = session.scalars(select(Contest.slug).where(or_(past_deadline, rejudged))).all()
    steps: list[Callable[..., bool]] = [partial(step_final, grace=timedelta(seconds=grace_seconds)), _step_rejudge]
    errors = []
    for slug, step in product(slugs, steps):
        try:
            # Most sweeps find nothing to do, and should then take no lock.
            with database.read() as session:
                needed = step(session, find_contest(session, slug), apply=False)
            if needed:
                with database.write() as session:
                    step(session, find_contest(session, slug, "exclusive"), apply=True)
        except Exception as error:
            error.add_note(f"In the contest {slug}.")
            errors.append(error)
    if errors:
        raise errors[0]


def _step_rejudge(session: Session, contest: Contest, *, apply: bool) -> bool:
    rejudge = latest_rejudge(session, contest)
    return rejudge is not None and step_rejudge(session, rejudge, apply=apply)
