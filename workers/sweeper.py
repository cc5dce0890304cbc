"""The sweeper's loop. `tenguess up` and `tenguess serve` start this module."""

import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial

import structlog
from sqlalchemy import select
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from judge.contests.grading.similarity.comparison import Comparer, outdated_contests
from judge.contests.judging.advance import advance_contests
from judge.contests.leaderboard.snapshot import store_snapshots
from judge.host import lower_priority
from judge.queue import Queue
from judge.scheduling.metrics import merge_counts
from judge.scheduling.sites import forget_dead_sites
from judge.scheduling.sweep import delete_expired, expire_leases, fail_unserved
from judge.scheduling.workers import wake_workers
from judge.settings import Settings
from judge.store.database import Database

TIDY_SECONDS = 600
LOCK_SECONDS = 2
"""A row that is locked for longer is left for the next sweep."""
COMPARE_SECONDS = 5
"""Between looks for contests whose entries need comparing."""
REST = 4
"""After a comparison, this many times its CPU time is left to the other steps and to judging."""

log = structlog.get_logger()


class Sweeper:
    """Each step stands alone, so one that keeps failing stops no other."""

    def __init__(self, settings: Settings, database: Database, queue: Queue) -> None:
        self._settings, self._database, self._queue = settings, database, queue
        self._comparer = Comparer(database)
        self._failing: set[str] = set()
        self._next_tidy = self._leases_safe_until = 0.0

    def sweep(self) -> None:
        database, settings = self._database, self._settings
        self._step("leases", self._expire_leases)
        self._step("languages", partial(fail_unserved, database))
        self._step("sites", partial(forget_dead_sites, database))
        self._step("contests", partial(advance_contests, database, settings.grace_seconds))
        self._step("workers", partial(wake_workers, database, self._queue))
        if time.monotonic() >= self._next_tidy and self._step("tidying", self._tidy):
            self._next_tidy = time.monotonic() + TIDY_SECONDS

    def _tidy(self) -> None:
        delete_expired(self._database)
        merge_counts(self._database)

    def keep_snapshots_current(self) -> None:
        """Runs in a thread of its own, since ranking a long board takes seconds that leases cannot wait."""
        while True:
            self._step("snapshots", partial(store_snapshots, self._database))
            time.sleep(self._settings.sweep_seconds)

    def keep_comparisons_current(self) -> None:
        """Runs in a thread of its own too."""
        while True:
            time.sleep(COMPARE_SECONDS)
            self._step("comparisons", self.compare_entries)

    def compare_entries(self) -> None:
        for contest_id in outdated_contests(self._database):
            began = time.thread_time()
            self._step(f"comparing contest {contest_id}", partial(self._comparer.compare, contest_id))
            time.sleep(REST * (time.thread_time() - began))

    def _expire_leases(self) -> None:
        try:
            if time.monotonic() >= self._leases_safe_until:
                expire_leases(self._database, self._settings.max_attempts)
            else:
                with self._database.read() as session:
                    session.execute(select(1))
        except OperationalError:
            # No worker could renew a lease either. They get the time to, or an outage would use up attempts.
            self._leases_safe_until = time.monotonic() + 1.5 * self._settings.renewal_seconds
            raise

    def _step(self, name: str, step: Callable[[], None]) -> bool:
        try:
            step()
        except Exception as error:
            if name not in self._failing:
                unexpected = not isinstance(error, SQLAlchemyError)
                log.error(
                    "A step of the sweep failed. It keeps trying.", step=name, cause=str(error), exc_info=unexpected
                )
            self._failing.add(name)
            return False
        self._failing.discard(name)
        return True


def run(settings: Settings) -> int:
    lower_priority(settings.niceness // 2)  # Ranking a long board gives way to pages, and goes before bots.
    with closing(Database(settings, lock_seconds=LOCK_SECONDS)) as database, closing(Queue(settings)) as queue:
        sweeper = Sweeper(settings, database, queue)
        threading.Thread(target=sweeper.keep_snapshots_current, name="snapshots", daemon=True).start()
        threading.Thread(target=sweeper.keep_comparisons_current, name="comparisons", daemon=True).start()
        while True:
            sweeper.sweep()
            time.sleep(settings.sweep_seconds)
