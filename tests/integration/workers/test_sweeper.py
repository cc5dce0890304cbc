from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import text

from judge.queue import Queue
from judge.scheduling.leases import lease_next
from judge.store.models import BatchState, Contest, utc_now
from tests.support.rows import add_contest, add_entrant, add_submission, get_batches
from workers.sweeper import Sweeper


@pytest.fixture
def overdue(database):
    """A submission whose lease has run out."""
    submission = add_submission(database, add_entrant(database, add_contest(database), "ada"))
    with database.write() as session:
        lease_next(session, "gone", ["python"], 0)
    return submission


@pytest.fixture
def sweeper(settings, database):
    with closing(Queue(settings)) as queue:
        yield Sweeper(settings.model_copy(update={"lease_seconds": 3600}), database, queue)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_broken_contest_holds_up_neither_the_others_nor_the_queue(database, sweeper, overdue):
    _, sound = (add_contest(database, slug, ends_at=utc_now() - timedelta(hours=1)) for slug in ("broken", "sound"))
    with database.write() as session:
        session.execute(text("UPDATE contests SET rules = '[]' WHERE slug = 'broken'"))
    sweeper.sweep()
    with database.read() as session:
        assert session.get_one(Contest, sound).decided_at
    assert get_batches(database, overdue)[0].state is BatchState.WAITING


@pytest.mark.parametrize("backend", ["sqlite"])
def test_after_an_outage_workers_get_time_to_renew(database, sweeper, overdue):
    for old, new in ("batches", "away"), ("away", "batches"):
        with database.write() as session:
            session.execute(text(f"ALTER TABLE {old} RENAME TO {new}"))
        sweeper.sweep()
    assert get_batches(database, overdue)[0].state is BatchState.LEASED
