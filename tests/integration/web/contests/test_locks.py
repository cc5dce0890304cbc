"""Two things at once on PostgreSQL, where no single write lock puts them in order."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from sqlalchemy import text

from judge.accounts.users import find_user
from judge.contests.access import find_contest
from judge.contests.participants.membership import enrol
from judge.scheduling.completion import prepare_result, store_result
from judge.scheduling.enqueue import start_judging
from judge.scheduling.leases import lease_next, lock_leased, lock_submission
from judge.store.models import Submission, utc_now
from tests.support.cup import bot, refused
from tests.support.playing import solved
from tests.support.waiting import wait_for

pytestmark = pytest.mark.parametrize("backend", ["postgresql"])


@contextmanager
def race(cup):
    """A transaction, and a function that starts a call beside it and returns once the call waits for a lock."""

    def is_waiting():
        with cup.database.read() as session:
            waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
            return session.scalar(text(waiting))

    def blocked(*call):
        future = pool.submit(*call)
        wait_for(lambda: future.done() or is_waiting())
        assert not future.done(), future.result()
        return future

    with ThreadPoolExecutor(1) as pool, cup.database.write() as session:
        yield session, blocked


def store_upload(session):
    contest = find_contest(session, "test", "shared")
    entrant = enrol(session, contest, find_user(session, "ada")).entrant
    start_judging(
        session, Submission(entrant=entrant, source=bot(4), filename="a.py", language="python", style="function")
    )


def test_a_cancellation_and_a_lease(cup):
    number = cup.submit("ada")
    with cup.database.write() as session:
        lock_submission(session, number)
        assert cup.lease() is None
    with race(cup) as (session, blocked):
        assert lease_next(session, "w", ["python"], 60)
        cancelling = blocked(cup.send, "POST", f"//submissions/{number}/cancel", "ada")
    assert refused(cancelling.result())[1] == "not_queued"


def test_a_result_that_is_stored_while_a_rejudge_is_applied_is_set_aside(cup):
    cup.judged("ada", 5)
    cup.do("POST", "/rejudge", reason="Fewer.", contest=cup.get("/spec") | {"provisional_games": 3})
    cup.play()
    cup.submit("bob", 4)
    job = cup.lease()
    cup.settle()
    with race(cup) as (session, blocked):
        lock_leased(session, job.lease)
        applying = blocked(cup.do, "POST", "/rejudge/apply")
        assert store_result(session, job.lease, prepare_result(job, [solved(1)] * 2, 0, "test"))
    applying.result()
    assert cup.play() == []
    assert cup.board() == [(1, "bob", 4), (2, "ada", 5)]


def test_an_upload_that_is_being_stored_locks_the_rules_and_holds_the_final_back(cup):
    cup.user("ada")
    spec = cup.get("/spec")
    with race(cup) as (session, blocked):
        store_upload(session)
        editing = blocked(lambda: cup.send("PUT", **spec | {"final_games": 3}))
    assert refused(editing.result())[1] == "rejudge_needed"
    cup.fail(cup.lease())
    cup.close()
    with race(cup) as (session, blocked):
        store_upload(session)
        deciding = blocked(cup.advance)
    deciding.result()
    assert cup.state() == "judging"
    cup.settle()
    assert (cup.state(), cup.board()) == ("final", [(1, "ada", 4)])


def test_an_upload_that_waits_while_the_contest_is_decided_is_refused(cup):
    cup.user("ada")
    with race(cup) as (session, blocked):
        find_contest(session, "test", "exclusive").decided_at = utc_now()
        uploading = blocked(cup.upload, "ada")
    assert refused(uploading.result())[1] == "contest_closed"
