"""Real workers, started with `tenguess worker`. The tests sweep by hand, so no lease expires behind their back."""

import signal
from contextlib import closing, suppress

import psutil
import pytest
from sqlalchemy import select

from judge.games import CaseSet, Limits, Sizes, get_game, make_cases
from judge.queue import Queue
from judge.scheduling.completion import cancel_evaluations
from judge.scheduling.enqueue import start_evaluation
from judge.scheduling.results import latest_evaluation, read_outcomes
from judge.scheduling.sweep import expire_leases
from judge.scheduling.workers import live_workers, wake_workers
from judge.store.models import BatchState, Evaluation, Status, Submission, Worker
from tests.support.rows import (
    FIRST_FIT,
    KEY,
    add_contest,
    add_entrant,
    add_submission,
    first_fit_moves,
    get_batches,
    get_submission,
)
from tests.support.servers import Running, is_alive
from tests.support.waiting import wait_for
from workers.sweeper import Sweeper

ONE_BATCH = Sizes(practice=1, provisional=10, batch=10)
PATIENT = Limits(case_seconds=600, average_seconds=600)
SLOW = FIRST_FIT.replace(b"        while words:", b"        __import__('time').sleep(0.25)\n        while words:")

embedded = pytest.mark.parametrize("backend", ["sqlite"])


class Bench:
    def __init__(self, settings, database, queue, folder):
        self.settings, self.database, self.queue, self.folder = settings, database, queue, folder
        self.entrant = add_entrant(database, add_contest(database, sizes=ONE_BATCH, limits=PATIENT), "ada")

    def worker(self, slots=1):
        return Running(self.settings, self.folder, "worker", "--workers", slots)

    def submit(self, source=FIRST_FIT, entrant=None):
        submission = add_submission(self.database, entrant or self.entrant, source)
        wake_workers(self.database, self.queue)
        return submission

    def playing(self, worker, submission):
        """Its hidden batch, once that is leased."""

        def leased():
            batch = get_batches(self.database, submission)[-1]
            return batch.state is BatchState.LEASED and batch.cases == ONE_BATCH.batch and batch

        return worker.wait_for(leased)

    def expire(self, submission):
        def is_back():
            expire_leases(self.database, self.settings.max_attempts)
            return get_batches(self.database, submission)[-1].state is BatchState.WAITING

        wait_for(is_back)

    def settled(self, worker, submission, *, sweeping=False):
        def settled():
            if sweeping:
                Sweeper(self.settings, self.database, self.queue).sweep()
            found = get_submission(self.database, submission)
            return found.status.is_settled and found

        return worker.wait_for(settled)

    def assert_undisturbed(self, submission):
        """The stored moves are those of the same strategy, played here."""
        assert submission.status is Status.JUDGED
        with self.database.read() as session:
            evaluation = latest_evaluation(session, submission, CaseSet.PROVISIONAL)
            stored = [list(outcome.moves) for outcome in read_outcomes(session, evaluation)]
        game = get_game("guess-the-word")
        assert stored == list(map(first_fit_moves, make_cases(game, game.rules, KEY, CaseSet.PROVISIONAL, range(10))))
        assert evaluation.tally.games == 10


@pytest.fixture
def bench(server_settings, database, tmp_path):
    settings = server_settings.model_copy(update={"lease_seconds": 1})
    with closing(Queue(settings)) as queue:
        yield Bench(settings, database, queue, tmp_path)


def test_messages_alone_get_bots_judged_or_rejected(bench):
    bench.settings = bench.settings.model_copy(update={"lease_seconds": 3600})
    early = bench.submit()
    with bench.worker() as worker:
        bench.assert_undisturbed(bench.settled(worker, early))
        bench.queue.wake("python", 5)  # Spare messages do no harm.
        broken = bench.settled(worker, bench.submit(b"1 / 0\n" + FIRST_FIT))
        crashing = bench.settled(worker, bench.submit(FIRST_FIT.replace(b"words[0]", b"words[100]")))
        with bench.database.read() as session:
            assert "python" in live_workers(session)[0].languages
        assert worker.stop(signal.SIGTERM) == 0
    assert (broken.status, crashing.status) == (Status.REJECTED, Status.REJECTED)
    assert "ZeroDivisionError" in broken.message
    assert "IndexError" in crashing.message
    assert [batch.attempts for batch in get_batches(bench.database, early)] == [1, 1]
    with bench.database.read() as session:
        assert live_workers(session) == []


@embedded
def test_a_killed_workers_batch_is_played_by_another(bench):
    submission = bench.submit(SLOW)
    with bench.worker() as victim:
        bench.playing(victim, submission)
        family = victim.family()
        victim.stop(signal.SIGKILL)
        wait_for(lambda: not any(map(is_alive, family)))
    bench.expire(submission)
    with bench.worker() as heir:
        bench.assert_undisturbed(bench.settled(heir, submission))
    assert get_batches(bench.database, submission)[-1].attempts == 2


def is_draining(database):
    with database.read() as session:
        return session.scalar(select(Worker.draining))


@embedded
def test_the_lease_is_renewed_and_sigterm_lets_the_batch_finish(bench):
    submission = bench.submit(SLOW)
    with bench.worker() as worker:
        leased = bench.playing(worker, submission)
        worker.process.terminate()
        wait_for(lambda: get_batches(bench.database, submission)[-1].lease_expires_at > leased.lease_expires_at)
        wait_for(lambda: is_draining(bench.database))  # Until then its spare slot would take the next one.
        later = bench.submit()
        assert worker.process.wait() == 0
    bench.assert_undisturbed(get_submission(bench.database, submission))
    assert get_submission(bench.database, later).status is Status.QUEUED


@embedded
def test_sigint_hands_the_batch_back_even_in_the_middle_of_a_case(bench):
    submission = bench.submit(SLOW.replace(b"0.25", b"500"))
    with bench.worker() as worker:
        worker.wait_for(lambda: get_batches(bench.database, submission)[0].state is BatchState.LEASED)
        family = worker.family()
        assert worker.stop(signal.SIGINT) == 0
        wait_for(lambda: not any(map(is_alive, family)))
    (batch,) = get_batches(bench.database, submission)
    assert (batch.state, batch.attempts) == (BatchState.WAITING, 0)


@embedded
def test_a_worker_that_lost_its_lease_stops_playing(bench):
    submission = bench.submit(SLOW)
    with bench.worker() as worker:
        batch = bench.playing(worker, submission)
        with bench.database.write() as session:
            session.get_one(type(batch), batch.id).lease = "of a later attempt"
        worker.wait_for_output("Left a batch unfinished")
    assert get_batches(bench.database, submission)[-1].format is None


@embedded
def test_a_worker_outlives_a_failure_of_ours_and_its_pool_processes(bench):
    other = add_entrant(bench.database, add_contest(bench.database, "future", game_version=99), "bob")
    doomed = bench.submit(entrant=other)
    bench.settings = bench.settings.model_copy(update={"lease_seconds": 6})  # A busy machine must not lose a lease.
    with bench.worker(slots=2) as worker:
        assert bench.settled(worker, doomed, sweeping=True).status is Status.FAILED
        (batch,) = get_batches(bench.database, doomed)
        assert (batch.attempts, "version 99" in batch.error) == (3, True)
        bench.assert_undisturbed(bench.settled(worker, bench.submit()))
        for process in psutil.Process(worker.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        bench.settings = bench.settings.model_copy(update={"max_attempts": 100})
        bench.assert_undisturbed(bench.settled(worker, bench.submit(), sweeping=True))


@pytest.mark.parametrize("backend", ["postgresql"])
def test_a_worker_plays_on_while_redis_is_down_and_hears_again_when_it_is_back(bench, redis_server):
    bench.settings = bench.settings.model_copy(update={"lease_seconds": 3600})  # So only a message can wake it.
    first = bench.submit(SLOW)
    with bench.worker() as worker:
        bench.playing(worker, first)
        redis_server.stop()
        bench.assert_undisturbed(bench.settled(worker, first))
        worker.wait_for_output("Couldn't ack|Connection to broker lost")
        second = bench.submit()
        redis_server.start()
        bench.assert_undisturbed(bench.settled(worker, second, sweeping=True))


@embedded
def test_work_that_no_message_announced_is_found_and_drained(bench):
    with bench.worker() as worker:
        worker.wait_for_output("The worker is ready")
        submission = add_submission(bench.database, bench.entrant, SLOW)
        bench.playing(worker, submission)
        assert worker.stop(signal.SIGTERM) == 0
    bench.assert_undisturbed(get_submission(bench.database, submission))
    with bench.database.read() as session:
        (row,) = session.scalars(select(Worker))
    assert row.draining
    assert row.retired_at


@embedded
def test_a_running_final_does_not_hold_up_a_first_result(bench):
    finalist = add_submission(bench.database, bench.entrant, SLOW.replace(b"0.25", b"500"))
    with bench.database.write() as session:
        cancel_evaluations(session, Evaluation.submission_id == finalist, "Only its final is wanted.")
        start_evaluation(session, session.get_one(Submission, finalist), CaseSet.FINAL)
    with bench.worker(slots=1) as worker:
        worker.wait_for(lambda: get_batches(bench.database, finalist)[1].state is BatchState.LEASED)
        newcomer = bench.submit(entrant=add_entrant(bench.database, 1, "bob"))
        bench.assert_undisturbed(bench.settled(worker, newcomer))
        states = [batch.state for batch in get_batches(bench.database, finalist)[1:]]
    assert states == [BatchState.LEASED] + [BatchState.WAITING] * 9


@embedded
def test_a_worker_removes_the_draft_of_a_sender_that_was_killed(bench):
    draft = bench.settings.data / "queue" / "killed.draft"
    draft.parent.mkdir(exist_ok=True)
    draft.touch()
    with bench.worker() as worker:
        worker.wait_for(lambda: not draft.exists())
    assert not draft.exists()
