"""A newcomer's wait on a worker of one slot, behind two accounts that have each sent a slow bot to two contests."""

import tempfile
from pathlib import Path
from statistics import median

from sqlalchemy import func, select

from judge.games import Sizes
from judge.store.models import Batch, BatchState
from tests.benchmarks import peers
from tests.benchmarks.engine import FIRST_FIT
from tests.benchmarks.figures import Figure, on_cores, seconds
from tests.benchmarks.judging import Entrant
from tests.chaos.rigs import running
from tests.support.rows import add_contest
from tests.support.waiting import wait_for

SLEEPER = Path(__file__).with_name("bots") / "sleeper.py"
CASES = 1_000
MOST_SECONDS = 60


def _wait_behind(source, cases_in_play, expected):
    """The newcomer uploads as soon as both of the worker's processes play a batch of that many cases."""
    with on_cores(2), tempfile.TemporaryDirectory() as folder, running("up", Path(folder), workers=1) as rig:
        newcomer = Entrant(rig)
        slugs = [newcomer.contest(CASES), "second"]
        add_contest(rig.database, "second", sizes=Sizes())
        for name in "first", "second":
            token = rig.site.add_user(name)
            for slug in slugs:
                rig.site.submit(token, source, contest=slug)

        def is_full():
            playing = select(func.count()).where(Batch.state == BatchState.LEASED, Batch.cases == cases_in_play)
            with rig.database.read() as session:
                return session.scalar(playing) == 2

        wait_for(is_full, patience=600)
        return seconds(newcomer.get_ranked, slugs[0], expected)


def sleepers(repeats):
    expected, source = peers.in_one_process(FIRST_FIT, CASES), SLEEPER.read_text()
    moments = {
        "Upload to rank, 1,000 cases, one slot, behind two accounts' sleeping bots": Sizes().practice,
        "- once they are in their hidden sets": Sizes().batch,
    }
    for label, cases in moments.items():
        took = median(_wait_behind(source, cases, expected) for _ in range(repeats))
        yield Figure(label, took, "s", at_most=MOST_SECONDS)
