"""Real workers whose every process is held by a bot that would not end within a test."""

from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import update

from judge.games import PRACTICE_KEY, CaseSet, Limits, get_game, make_cases
from judge.store.models import Batch, BatchState, Evaluation, Submission, utc_now
from tests.integration.workers.test_worker import ONE_BATCH, SLOW, bench, embedded  # noqa: F401
from tests.support.rows import FIRST_FIT, KEY, add_contest, add_entrant, add_submission, get_batches, get_submission

ENDLESS = Limits(case_seconds=600, average_seconds=600, load_seconds=600)
HOGS = {
    "sleeps in a case": SLOW.replace(b"0.25", b"500"),
    "spins in a case": FIRST_FIT.replace(b"        while words:", b"        while True: pass\n        while words:"),
    "hangs on load": b"import time\ntime.sleep(500)\n" + FIRST_FIT,
}


@embedded
@pytest.mark.parametrize("hog", HOGS)
def test_a_newcomer_is_judged_while_two_users_hold_the_worker(bench, hog):  # noqa: F811
    contest = add_contest(bench.database, "endless", sizes=ONE_BATCH, limits=ENDLESS)
    hogs = [bench.submit(HOGS[hog], add_entrant(bench.database, contest, name)) for name in ("bob", "cy")]
    with bench.worker(slots=1) as worker:
        worker.wait_for(lambda: all(get_batches(bench.database, each)[0].state is BatchState.LEASED for each in hogs))
        bench.assert_undisturbed(bench.settled(worker, bench.submit()))
    assert all(get_batches(bench.database, each)[0].error is None for each in hogs)


SLOW_COMPILE = b"""
constexpr long spin(long sum) { for (int i = 0; i < 200000; i++) sum += i % 7; return sum; }
template <int n> constexpr long many = many<n - 1> + spin(n);
template <> constexpr long many<0> = 0;
int main() { return many<800> == 1; }
"""


@embedded
def test_a_newcomer_is_judged_while_two_users_wait_for_a_slow_compile(bench):  # noqa: F811
    bench.settings = bench.settings.model_copy(update={"languages": "python,cpp"})
    contest = add_contest(bench.database, "endless", sizes=ONE_BATCH, limits=replace(ENDLESS, compile_seconds=600))
    hogs = [
        add_submission(bench.database, add_entrant(bench.database, contest, name), SLOW_COMPILE, "cpp") for name in "bc"
    ]
    with bench.database.write() as session:
        session.execute(update(Submission).values(filename="bot.cpp", style="stdio"))
    with bench.worker(slots=1) as worker:
        worker.wait_for(lambda: all(get_batches(bench.database, each)[0].state is BatchState.LEASED for each in hogs))
        bench.assert_undisturbed(bench.settled(worker, bench.submit()))
        assert not any(get_submission(bench.database, each).status.is_settled for each in hogs)


@embedded
def test_a_preempted_batch_has_the_outcomes_of_an_undisturbed_run(bench):  # noqa: F811
    """Its bot remembers its cases, and plays otherwise if it is resumed in a new sandbox or goes on in the old one."""
    remembering = b"import time\nplayed = []\n" + FIRST_FIT.replace(
        b"        while words:",
        b"        played.append(words[0])\n"
        b"        assert played[0] in FIRSTS and played.count(words[0]) == 1\n"
        b"        time.sleep(1.5 * (played[0] == FIRSTS[1]))\n"
        b"        while words:",
    )
    game = get_game("guess-the-word")
    sets = (PRACTICE_KEY, CaseSet.PRACTICE), (KEY, CaseSet.PROVISIONAL)
    firsts = [next(make_cases(game, game.rules, key, name, [0])).lists.words[0] for key, name in sets]
    blocker = add_entrant(
        bench.database, add_contest(bench.database, "endless", sizes=ONE_BATCH, limits=ENDLESS), "bob"
    )
    blocking = bench.submit(HOGS["hangs on load"], blocker)
    with bench.worker(slots=1) as worker:
        worker.wait_for(lambda: get_batches(bench.database, blocking)[0].state is BatchState.LEASED)
        slow = bench.submit(f"FIRSTS = {firsts}\n".encode() + remembering)
        bench.playing(worker, slow)
        newcomer = bench.submit(entrant=add_entrant(bench.database, 1, "cy"))
        with bench.database.write() as session:  # So the test does not race the slow bot.
            session.execute(update(Evaluation).values(created_at=utc_now() - timedelta(minutes=1)))
            session.execute(update(Batch).values(leased_at=utc_now() - timedelta(minutes=1)))
        for submission in newcomer, slow:
            bench.assert_undisturbed(bench.settled(worker, submission))
    batch = get_batches(bench.database, slow)[-1]
    assert (batch.preempted, batch.attempts) == (True, 1)
