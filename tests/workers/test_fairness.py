"""Real workers whose every process is held by a bot that would not end within a test."""

import pytest

from judge.games import Limits
from judge.store.models import BatchState
from tests.support.rows import FIRST_FIT, add_contest, add_entrant, get_batches
from tests.workers.test_worker import ONE_BATCH, SLOW, bench, embedded  # noqa: F401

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
