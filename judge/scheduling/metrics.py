"""Counting what the workers of all hosts have done, by watching evaluations change.

A sum over the tables would take longer as they grow, and would fall when trials are deleted. So each reading looks only
at the evaluations that are new or in play, and adds what they have gained since the last one.
"""

import threading
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from judge.outcomes import Verdict
from judge.store.database import Database, database_now
from judge.store.models import Batch, BatchState, Evaluation, Status

WINDOW = timedelta(minutes=1)
AT_ONCE = 10_000
"""The most new evaluations that one reading takes in. The rest wait for the next."""
LATECOMERS = 1_000
"""On PostgreSQL an id can be committed after a higher one. So gaps among this many newest are looked at again."""

_RETRIES, _FAILURES = "retries", "failures"


@dataclass(frozen=True)
class Reading:
    verdicts: dict[Verdict, int]
    retries: int
    failures: int
    cases_a_second: float
    """Over the last WINDOW."""


class Meter:
    """Its counts start at `since`, and never go down."""

    def __init__(self, since: datetime) -> None:
        self._since = since
        self._lock = threading.Lock()
        self._totals: Counter[str] = Counter()
        self._seen_up_to: int | None = None
        self._watched: dict[int, Counter[str]] = {}
        """What has been counted of each."""

    def read(self, database: Database) -> Reading:
        # The snapshot is taken under the lock, so that it is never older than the last one.
        with self._lock, database.read() as session:
            recent_cases = self._catch_up(session)
            verdicts = {verdict: self._totals[verdict] for verdict in Verdict}
            rate = recent_cases / WINDOW.total_seconds()
            return Reading(verdicts, self._totals[_RETRIES], self._totals[_FAILURES], rate)

    def _catch_up(self, session: Session) -> int:
        """The cases of the last WINDOW. Nothing is changed unless all could be read."""
        lately = database_now(session) - WINDOW
        start = self._start(session) if self._seen_up_to is None else self._seen_up_to
        new = session.scalars(select(Evaluation.id).where(Evaluation.id > start).order_by(Evaluation.id).limit(AT_ONCE))
        known = {number: Counter[str]() for number in new}
        end = max(known, default=start)
        known |= {number: Counter() for number in range(max(start, end - LATECOMERS) + 1, end)} | self._watched
        # One from before the start, or from a restored backup, counts from when it is first seen in play.
        unfinished = Batch.state.in_((BatchState.WAITING, BatchState.LEASED))
        in_play = session.scalars(select(Batch.evaluation_id).where(unfinished, Batch.evaluation_id <= end).distinct())
        watched = {number: counted for number, counted in known.items() if number > end - LATECOMERS}
        gained, recent_cases = Counter[str](), 0
        for row in _progress(session, {*known, *in_play}, lately):
            counts = _counts(row)
            before = known.get(row.id, counts)
            gained += counts - before
            recent_cases += row.recent_cases
            watched[row.id] = counts | before
            if row.status.is_settled and row.finished_at <= lately:
                del watched[row.id]
        self._totals, self._watched, self._seen_up_to = self._totals + gained, watched, end
        return recent_cases

    def _start(self, session: Session) -> int:
        newest = select(Evaluation.id, Evaluation.created_at).order_by(Evaluation.id.desc()).limit(AT_ONCE).subquery()
        before = func.max(newest.c.id).filter(newest.c.created_at < self._since)
        return session.scalar(select(func.coalesce(before, func.min(newest.c.id) - 1))) or 0


def _progress(session: Session, ids: Collection[int], lately: datetime) -> Iterator[Any]:
    query = select(
        Evaluation.id,
        Evaluation.status,
        Evaluation.finished_at,
        Evaluation.tally,
        func.sum(case((Batch.attempts > 1, Batch.attempts - 1), else_=0)).label("retries"),
        func.sum(case((Batch.finished_at > lately, Batch.cases), else_=0)).label("recent_cases"),
    )
    query, ordered = query.join(Batch).group_by(Evaluation.id), sorted(ids)
    for start in range(0, len(ordered), AT_ONCE):  # A statement can take only so many parameters.
        yield from session.execute(query.where(Evaluation.id.in_(ordered[start : start + AT_ONCE])))


def _counts(row: Any) -> Counter[str]:
    counts = Counter({_RETRIES: row.retries, _FAILURES: int(row.status is Status.FAILED)})
    for (verdict, _), cases in row.tally.counts.items():
        counts[verdict] += cases
    return counts
