"""A lease of 0 seconds has run out as soon as it is given."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice

import pytest

from judge.scheduling.completion import FAILED_MESSAGE, store_failure, store_rejection
from judge.scheduling.leases import lock_submission, renew, retire_worker
from judge.scheduling.sweep import expire_leases
from judge.store.database import Database
from judge.store.models import BatchState, Status
from tests.support.rows import get_batches, get_submission


def test_a_lease_holds_until_it_runs_out(desk):
    desk.submit()
    job = desk.lease(seconds=0)
    assert desk.do(renew, job.lease, 3600)
    expire_leases(desk.database, 3)
    assert desk.lease("other") is None
    assert desk.finish(job)


def test_an_expired_batch_keeps_its_place_among_its_owners(desk):
    first, _ = desk.submit("ada"), desk.submit("ada")
    desk.lease(seconds=0)
    expire_leases(desk.database, 3)
    again = desk.lease()
    assert (again.lease.submission_id, again.attempt) == (first, 2)


def test_a_stale_attempt_can_change_nothing(desk):
    submission = desk.submit()
    stale = desk.lease(seconds=0)
    expire_leases(desk.database, 3)
    assert not desk.finish(stale)
    fresh = desk.lease()
    assert not desk.do(renew, stale.lease, 3600)
    assert not desk.finish(stale, rejection="stale")
    assert not desk.do(store_rejection, stale.lease, "stale")
    assert not desk.do(store_failure, stale.lease, "stale", max_attempts=1, pause_seconds=0)
    assert desk.finish(fresh)
    assert not desk.finish(fresh)
    assert desk.serve() == [submission] * 3
    assert get_submission(desk.database, submission).status is Status.JUDGED


def test_a_batch_that_keeps_losing_its_worker_fails_and_the_queue_goes_on(desk):
    doomed = desk.submit("ada")
    desk.serve(1)
    sibling = desk.lease()
    for attempt in (1, 2, 3):
        assert get_submission(desk.database, doomed).status is Status.RUNNING
        assert desk.lease("unlucky", seconds=0).attempt == attempt
        expire_leases(desk.database, 3)
    assert not desk.finish(sibling)
    assert get_submission(desk.database, doomed).status is Status.FAILED
    _, *provisional = get_batches(desk.database, doomed)
    assert [batch.state for batch in provisional] == [BatchState.DROPPED] * 3
    assert "unlucky" in provisional[1].error
    other = desk.submit("bob")
    assert desk.serve() == [other] * 4


def test_a_failure_of_ours_is_retried_and_its_cause_is_kept_from_the_entrant(desk):
    submission = desk.submit()
    for _ in range(2):
        assert desk.do(store_failure, desk.lease().lease, "secret\0acckzz", max_attempts=2, pause_seconds=0)
        expire_leases(desk.database, 2)
    failed = get_submission(desk.database, submission)
    assert (failed.status, failed.message) == (Status.FAILED, FAILED_MESSAGE)
    assert get_batches(desk.database, submission)[0].error == "secret\ufffdacckzz"


def test_a_retry_waits_for_its_pause(desk):
    desk.submit()
    job = desk.lease()
    desk.do(store_failure, job.lease, "disk full", max_attempts=3, pause_seconds=3600)
    expire_leases(desk.database, 3)
    assert desk.lease() is None
    assert not desk.do(renew, job.lease, 0)


def test_a_worker_that_is_stopped_hands_back_its_own_batch_at_no_cost(desk):
    first, _ = desk.submit("ada"), desk.submit("bob")
    stopped, going = desk.lease("stopped"), desk.lease("going")
    desk.do(retire_worker, "stopped")
    again = desk.lease("stopped")
    assert (again.lease.submission_id, again.attempt) == (first, 1)
    assert not desk.finish(stopped)
    assert desk.finish(going)


@pytest.mark.parametrize(("backend", "slots"), [("sqlite", 2), ("postgresql", 4)])
def test_the_neighbours_of_a_batch_that_kills_its_worker_outlive_it(desk, slots):
    before, *poison, after = map(desk.submit, ("ada", "bob", "bob's twin", "cy"))
    while held := list(islice(iter(partial(desk.lease, seconds=0), None), slots)):
        if all(job.lease.submission_id not in poison for job in held):
            assert all(desk.finish(job) for job in held)
        expire_leases(desk.database, 3)
    statuses = [get_submission(desk.database, each).status for each in (before, *poison, after)]
    assert statuses == [Status.JUDGED, Status.FAILED, Status.FAILED, Status.JUDGED]


def test_an_attempt_whose_rows_are_gone_has_lost_its_lease(desk):
    desk.submit()
    job = desk.lease()
    assert not desk.finish(replace(job, lease=replace(job.lease, submission_id=99)))


@pytest.mark.parametrize("backend", ["postgresql"])
def test_a_row_that_a_lost_worker_keeps_locked_holds_up_no_other_lease(desk, settings):
    locked, free = desk.submit("ada"), desk.submit("bob")
    desk.lease(seconds=0), desk.lease(seconds=0)
    with desk.database.write() as lost, closing(Database(settings, lock_seconds=0.05)) as sweepers:
        lock_submission(lost, locked)
        expire_leases(sweepers, 3)
    states = [get_batches(desk.database, each)[0].state for each in (locked, free)]
    assert states == [BatchState.LEASED, BatchState.WAITING]
