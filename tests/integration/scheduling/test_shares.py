"""No test here waits: seconds are charged by hand, and time passes by moving the stored times back."""

from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from judge.games import CaseSet
from judge.scheduling.enqueue import start_evaluation, start_judging
from judge.scheduling.leases import lease_next, preempt
from judge.scheduling.shares import Priority, charge, open_share
from judge.scheduling.sweep import delete_expired
from judge.scheduling.workers import record_heartbeat, wanted_wakes
from judge.store.database import Database
from judge.store.models import Batch, BatchState, Entrant, Evaluation, Share, Status, Submission
from tests.integration.store.test_populated import open_as_it_was
from tests.support.rows import FIRST_FIT, add_contest, get_batches, get_submission


def pass_time(desk, seconds):
    with desk.database.write() as session:
        for model, column in (Share, "clear_at"), (Batch, "leased_at"), (Evaluation, "created_at"):
            for row in session.scalars(select(model).where(getattr(model, column).is_not(None))):
                setattr(row, column, getattr(row, column) - timedelta(seconds=seconds))


def play_for(desk, seconds, *jobs):
    pass_time(desk, seconds)
    for job in jobs:
        desk.do(charge, job.lease.batch_id, seconds)


def serve(desk, seconds, count=1000):
    """As `Desk.serve`, where a submission's batches take the given seconds each, or none."""
    order = []
    while len(order) < count and (job := desk.lease()):
        order.append(job.lease.submission_id)
        play_for(desk, seconds.get(order[-1], 0), job)
        assert desk.finish(job)
    return order


def giving_way(desk, *jobs):
    return [job for job in jobs if desk.do(preempt, job.lease, "w", ["python"], 3)]


def worker(desk, slots):
    desk.do(record_heartbeat, "w", {"python": "3"}, slots, 3600)


def queue_final(desk, submission):
    with desk.database.write() as session:
        start_evaluation(session, session.get_one(Submission, submission), CaseSet.FINAL)


def submit_elsewhere(desk, name, slug, **contest):
    """The same user's upload for a team in another contest."""
    contest_id = add_contest(desk.database, slug, **contest)
    with desk.database.write() as session:
        submission = Submission(
            entrant=Entrant(contest_id=contest_id, team=slug),
            user_id=session.get_one(Entrant, desk.entrants[name]).user_id,
            source=FIRST_FIT,
            filename="bot.py",
            language="python",
            style="function",
        )
        start_judging(session, submission)
    return submission.id


def test_a_share_is_of_seconds_and_not_of_batches(desk):
    slow, quick = desk.submit("ada"), [desk.submit("bob") for _ in range(3)]
    order = serve(desk, {slow: 100} | dict.fromkeys(quick, 2))
    assert [each == slow for each in order] == [True] + [False] * 12 + [True] * 3


def test_a_user_has_one_share_over_all_contests_and_teams(desk):
    desk.submit("ada")
    for number in range(4):
        submit_elsewhere(desk, "ada", f"other-{number}")
    bob = desk.submit("bob")
    assert [each == bob for each in desk.serve(8)] == [False, True] * 4


def test_the_spare_slot_is_not_for_a_users_second_contest(desk):
    worker(desk, 1)
    desk.submit("ada"), submit_elsewhere(desk, "ada", "other")
    assert desk.lease()
    assert desk.do(wanted_wakes) == {}
    assert desk.lease() is None


def test_a_practice_set_waits_for_none_of_its_owners_hidden_sets(desk):
    worker(desk, 1)
    desk.submit("ada")
    desk.serve(1)
    assert desk.lease().case_set is CaseSet.PROVISIONAL
    tried = desk.submit("ada")
    assert desk.lease().lease.submission_id == tried


def test_seconds_are_remembered_between_uploads_and_forgotten_in_an_hour(desk):
    serve(desk, {desk.submit("ada"): 100})
    delete_expired(desk.database)
    again, other = desk.submit("ada"), desk.submit("bob")
    assert desk.serve() == [other] * 4 + [again] * 4
    pass_time(desk, 3600)
    veteran, _ = desk.submit("ada"), desk.submit("cy")
    assert veteran in desk.serve(2)


def test_the_released_databases_queue_is_served_after_the_upgrade(settings):
    with closing(Database(settings)) as database:
        open_as_it_was(database, "0001")
        with database.write() as session:
            session.execute(update(Batch).where(Batch.state == BatchState.LEASED).values(state=BatchState.WAITING))
            waiting = session.scalars(select(Batch).where(Batch.state == BatchState.WAITING)).all()
            languages, served = {batch.language for batch in waiting}, set()
            while job := lease_next(session, f"w{len(served)}", languages, 60):
                served.add(job.lease.batch_id)
            assert served == {batch.id for batch in waiting} != set()
            for batch in waiting:
                assert batch.share == open_share(session, batch.evaluation.submission, Priority(batch.priority))


def test_only_idle_shares_are_deleted(desk):
    desk.submit("ada")
    desk.serve()
    waiting = desk.submit("bob")
    pass_time(desk, 3600)
    delete_expired(desk.database)
    with desk.database.read() as session:
        assert len(session.scalars(select(Share)).all()) == 1
    assert desk.serve() == [waiting] * 4
    assert [desk.submit("ada")] * 4 == desk.serve()


def test_a_newcomer_does_not_wait_for_a_backlog_in_their_language(desk):
    for _ in range(5):
        desk.submit("ada", language="java"), desk.submit("bob")
    desk.finish(desk.lease(languages=["java"]))
    desk.serve()
    newcomer = desk.submit("cy", language="java")
    assert desk.lease(languages=["java"]).lease.submission_id == newcomer


def test_a_final_is_not_starved_by_a_user_who_always_has_work(desk):
    finalist = desk.submit("ada")
    desk.serve()
    queue_final(desk, finalist)
    pile = [desk.submit("bob") for _ in range(5)]
    assert finalist in serve(desk, dict.fromkeys(pile, 40), count=3)


def test_a_final_takes_the_spare_slot_only_beside_a_heavier_user(desk):
    finalist = desk.submit("ada")
    desk.serve()
    worker(desk, 1)
    queue_final(desk, finalist), desk.submit("bob")
    sleeper = desk.lease()
    assert desk.lease() is None
    play_for(desk, 100, sleeper)
    assert desk.do(wanted_wakes) == {"python": 1}
    assert desk.lease().case_set is CaseSet.FINAL


@pytest.fixture
def sleepers(desk):
    """Two users' batches, which have filled a worker of one slot for a minute."""
    worker(desk, 1)
    desk.submit("ada"), desk.submit("bob")
    jobs = desk.lease(), desk.lease()
    play_for(desk, 60, *jobs)
    return jobs


def test_the_newest_heavy_batch_gives_way_to_a_newcomer_and_loses_nothing(desk, sleepers):
    assert giving_way(desk, *sleepers) == []
    newcomer = desk.submit("cy")
    assert giving_way(desk, *sleepers) == []
    play_for(desk, 5, *sleepers)
    assert giving_way(desk, *sleepers, *sleepers) == [sleepers[1]]
    assert not desk.finish(sleepers[1])
    assert desk.serve(4) == [newcomer] * 4
    assert desk.finish(sleepers[0])
    desk.serve()
    preempted = sleepers[1].lease.submission_id
    assert get_submission(desk.database, preempted).status is Status.JUDGED
    assert [batch.attempts for batch in get_batches(desk.database, preempted)] == [1] * 4


def test_a_batch_gives_way_once_and_such_batches_never_fill_a_worker(desk, sleepers):
    playing, gave_way = list(sleepers), []
    for name in ("cy", "di", "ed"):
        newcomer = desk.submit(name)
        play_for(desk, 5, *playing)
        (job,) = giving_way(desk, *playing)
        playing.remove(job)
        gave_way.append(job.lease.batch_id)
        assert desk.serve(4) == [newcomer] * 4
        if not (following := desk.lease()):  # Both have given way, and one of them is playing.
            desk.submit(f"{name}'s friend")
            following = desk.lease()
        playing.append(following)
    assert len(set(gave_way)) == 3


def test_no_batch_gives_way_to_a_share_that_has_had_nearly_as_much(desk):
    serve(desk, {desk.submit("cy"): 15})
    worker(desk, 1)
    desk.submit("ada"), desk.submit("bob")
    jobs = desk.lease(), desk.lease()
    desk.submit("cy")
    play_for(desk, 60, *jobs)
    assert giving_way(desk, *jobs) == []


def test_one_user_gives_up_slot_after_slot_to_a_class(desk):
    for _ in range(3):
        desk.submit("ada")
    worker(desk, 3)
    held = [desk.lease() for _ in range(3)]
    pupils = [desk.submit(f"pupil{number}") for number in range(5)]
    play_for(desk, 30, *held)
    for pupil in pupils[:3]:
        assert desk.lease().lease.submission_id == pupil
        assert len(giving_way(desk, *held)) == 1


def test_a_light_batch_that_gave_way_does_not_wait_for_the_replay_of_a_heavy_one(desk):
    worker(desk, 1)
    desk.submit("sleeper"), desk.submit("honest")
    with desk.database.write() as session:
        session.execute(update(Batch).values(preempted=True))
    sleeper = desk.lease()
    assert desk.lease() is None
    play_for(desk, 60, sleeper)
    assert giving_way(desk, sleeper) == [sleeper]
    honest = desk.lease()
    assert honest.lease.submission_id == 2
    play_for(desk, 10, honest)
    assert giving_way(desk, honest) == []
