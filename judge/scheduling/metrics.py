"""Counts what the workers of all hosts have done, in the transactions that store it.

A sum over the results would take longer as they grow, and would fall when trials are deleted.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session

from judge.outcomes import Verdict
from judge.store.database import Database, database_now
from judge.store.models import WorkCount

WINDOW = timedelta(minutes=1)
RETRIES, FAILURES = "retries", "failures"
"""The counters besides those named for a verdict."""


@dataclass(frozen=True)
class WorkMetrics:
    verdicts: dict[Verdict, int]
    retries: int
    failures: int
    cases_a_second: float
    """Over the last WINDOW."""


def count_work(session: Session, amounts: Iterable[tuple[str, int]], at: datetime) -> None:
    totals = Counter[str]()
    for name, amount in amounts:
        totals[name] += amount
    session.add_all(WorkCount(name=name, amount=amount, counted_at=at) for name, amount in totals.items())


def read_counts(session: Session) -> WorkMetrics:
    def sums(*conditions: ColumnElement[bool]) -> Counter[str]:
        query = select(WorkCount.name, func.sum(WorkCount.amount)).where(*conditions).group_by(WorkCount.name)
        return Counter({name: int(amount) for name, amount in session.execute(query)})

    totals, recent = sums(), sums(WorkCount.counted_at > database_now(session) - WINDOW)
    rate = sum(recent[verdict] for verdict in Verdict) / WINDOW.total_seconds()
    return WorkMetrics({verdict: totals[verdict] for verdict in Verdict}, totals[RETRIES], totals[FAILURES], rate)


def merge_counts(database: Database) -> None:
    """Replaces the rows from before the WINDOW with one for each counter."""
    with database.write() as session:
        before = database_now(session) - WINDOW
        old = delete(WorkCount).where(WorkCount.counted_at <= before).returning(WorkCount.name, WorkCount.amount)
        count_work(session, [(name, amount) for name, amount in session.execute(old)], before)
