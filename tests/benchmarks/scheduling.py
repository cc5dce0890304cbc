"""The queue's own work, with nothing played: a worker's and a sweeper's transactions for each batch."""

import tempfile
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import mean

from sqlalchemy import insert, text

from judge.games import CaseSet, Sizes
from judge.outcomes import Move, Outcome, Verdict
from judge.scheduling.completion import prepare_result, store_result
from judge.scheduling.leases import lease_next
from judge.scheduling.shares import Priority, open_share
from judge.scheduling.sweep import expire_leases
from judge.scheduling.workers import record_heartbeat, wanted_wakes
from judge.settings import Settings
from judge.store.database import Database
from judge.store.migrate import migrate
from judge.store.models import Batch, Evaluation
from tests.benchmarks.figures import Figure, Rounds, seconds
from tests.support.rows import add_contest, add_entrant, add_submission
from tests.support.services import Postgres

ENTRANTS = 30
BATCHES = 2
"""Of a submission."""
_SWEEP_EVERY = 50
_OUTCOME = Outcome(Verdict.SOLVED, 1, (Move("guess", 6),))


def _schedule(database, entrants):
    """All upload first, so the queue is as long as there are entrants."""
    contest = add_contest(database, sizes=Sizes(practice=1, provisional=1))
    for number in range(entrants):
        add_submission(database, add_entrant(database, contest, f"entrant{number}"))
    with database.write() as session:
        record_heartbeat(session, "worker", {"python": "Python"}, 2, 3600)
    _serve(database, entrants * BATCHES)


def _serve(database, batches):
    for number in range(batches):
        with database.write() as session:
            job = lease_next(session, "worker", ["python"], 3600)
        with database.read() as session:
            wanted_wakes(session)
        with database.write() as session:
            assert store_result(session, job.lease, prepare_result(job, [_OUTCOME], 0, "Python"))
        if number % _SWEEP_EVERY == 0:
            expire_leases(database, 3)


@contextmanager
def _database(new_url):
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data=Path(folder), database_url=new_url())
        with closing(Database(settings)) as database:
            migrate(database)
            yield database


def _timed(new_url, entrants):
    with _database(new_url) as database:
        return seconds(_schedule, database, entrants)


def _fill(database, batches):
    """One evaluation with that many waiting."""
    _schedule(database, 1)
    with database.write() as session:
        evaluation = Evaluation(submission_id=1, case_set=CaseSet.FINAL, cases=batches)
        session.add(evaluation)
        session.flush()
        same = {"evaluation_id": evaluation.id, "cases": 1, "language": "python", "priority": int(Priority.FINAL)}
        same |= {"share": open_share(session, evaluation.submission, Priority.FINAL), "turn": 1}
        session.execute(insert(Batch), [same | {"first_case": number} for number in range(batches)])
        if database.engine.dialect.name == "postgresql":
            session.execute(text("ANALYZE"))  # As autovacuum would within a minute.


def _backlog(new_url, repeats):
    """What a batch takes to schedule with 100,000 waiting, against 10,000."""
    with _database(new_url) as short, _database(new_url) as long:
        _fill(short, 10_000)
        _fill(long, 100_000)
        measures = {name: partial(seconds, _serve, each, 20) for name, each in (("short", short), ("long", long))}
        return Rounds(3 * repeats, measures).ratio("long", "short")


def more_entrants(repeats):
    with ExitStack() as stack:
        for label, new_url in ("SQLite", lambda: None), ("PostgreSQL", stack.enter_context(Postgres()).new_database):
            timed = partial(_timed, new_url)
            timed(2)
            small = [timed(ENTRANTS) for _ in range(repeats)]
            large = timed(10 * ENTRANTS)
            small += [timed(ENTRANTS) for _ in range(repeats)]
            what = f"Queueing, leasing and storing for {10 * ENTRANTS} entrants, {label}, once"
            yield Figure(what, 10 * ENTRANTS * BATCHES / large, "batches/s")
            yield Figure(f"- against {ENTRANTS} entrants", large / mean(small), "times as long", at_most=11)
            what = "- a batch of 100,000 waiting, against one of 10,000"
            yield Figure(what, _backlog(new_url, repeats), "times as long", at_most=1.1)
