"""The sweeper's loop. `tenguess up` and `tenguess serve` start this module."""

import time
from contextlib import closing

import structlog
from sqlalchemy.exc import SQLAlchemyError

from judge.contests.advancing import advance_contests
from judge.queue import Queue
from judge.scheduling.sweep import sweep, tidy
from judge.settings import Settings
from judge.store.database import Database

TIDY_SECONDS = 600

log = structlog.get_logger()


def run(settings: Settings) -> int:
    failing = False
    next_tidy = time.monotonic()
    with closing(Database(settings)) as database, closing(Queue(settings)) as queue:
        while True:
            try:
                advance_contests(database, settings.grace_seconds)
                sweep(database, queue, settings.max_attempts)
                if time.monotonic() >= next_tidy:
                    next_tidy = time.monotonic() + TIDY_SECONDS
                    tidy(database)
                failing = False
            except SQLAlchemyError as error:
                if not failing:
                    log.error("The database failed. The sweeper keeps trying.", cause=str(error))
                failing = True
            time.sleep(settings.sweep_seconds)
