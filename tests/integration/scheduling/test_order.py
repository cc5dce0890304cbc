"""Each submission here has four batches: its practice set, then three provisional ones."""

from concurrent.futures import ThreadPoolExecutor

from judge.games import CaseSet
from judge.scheduling.enqueue import start_evaluation
from judge.scheduling.results import latest_evaluation, read_samples
from judge.scheduling.workers import record_heartbeat
from judge.store.models import Status, Submission
from tests.support.rows import get_batches, get_submission


def test_entrants_take_turns(desk):
    submissions = [desk.submit(name) for name in ("ada", "bob", "cy")]
    assert desk.serve() == submissions * 4


def test_a_pile_does_not_hold_up_a_newcomer_nor_does_the_newcomer_stop_the_pile(desk):
    for _ in range(6):
        desk.submit("ada")
    desk.serve(7)
    newcomers = [desk.submit("bob") for _ in range(6)]
    served = [each in newcomers for each in desk.serve(14)]
    assert all(served[:4])
    assert sum(served[8:]) == 3


def test_baselines_wait_for_entrants_and_finals_for_both(desk):
    early = desk.submit("ada")
    desk.serve()
    with desk.database.write() as session:
        start_evaluation(session, session.get_one(Submission, early), CaseSet.FINAL)
    baseline = desk.submit("random", baseline=True)
    assert desk.serve(2) == [baseline] * 2
    entrant = desk.submit("bob")
    assert desk.serve() == [entrant] * 4 + [baseline] * 2 + [early]


def test_a_worker_gets_only_its_own_languages(desk):
    java, python = desk.submit("ada", language="java"), desk.submit("bob")
    assert desk.lease(languages=()) is None
    assert desk.serve() == [python] * 4
    assert desk.lease(languages=("python", "java")).lease.submission_id == java


def test_workers_at_once_play_each_batch_once(desk):
    submissions = [desk.submit(f"user{number % 3}") for number in range(6)]
    with ThreadPoolExecutor(5) as pool:
        served = [submission for order in pool.map(desk.serve, [1000] * 5) for submission in order]
    assert sorted(served) == sorted(submissions * 4)
    for submission_id in submissions:
        submission = get_submission(desk.database, submission_id)
        assert submission.status is Status.JUDGED
        assert [batch.attempts for batch in get_batches(desk.database, submission_id)] == [1] * 4
        with desk.database.read() as session:
            evaluation = latest_evaluation(session, submission, CaseSet.PROVISIONAL)
            assert (evaluation.tally.games, list(next(read_samples(session, [evaluation])).costs)) == (
                10,
                list(range(1, 11)),
            )


def test_the_spare_slot_is_for_an_entrant_who_has_nothing_in_play(desk):
    desk.do(record_heartbeat, "w", {"python": "3"}, 1, 3600)
    pile = [desk.submit("ada") for _ in range(2)]
    desk.submit("random", baseline=True)
    assert desk.lease().lease.submission_id == pile[0]
    assert desk.lease() is None
    newcomer = desk.submit("bob")
    assert desk.serve() == [newcomer] * 4
