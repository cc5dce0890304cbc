"""Evaluations, leases and the sweep. The database holds the work; docs/development/queue.md says how.

To have a submission judged, commit and then send:

    with database.write() as session:
        start_judging(session, submission)
    wake_workers(database, queue)
"""

from judge.scheduling.enqueue import start_judging
from judge.scheduling.results import (
    Progress,
    latest_evaluation,
    progress,
    read_costs,
    read_moves_digests,
    read_outcomes,
    read_some_outcomes,
)
from judge.scheduling.workers import live_workers, offered_languages, unserved_message, wake_workers

__all__ = [
    "Progress",
    "latest_evaluation",
    "live_workers",
    "offered_languages",
    "progress",
    "read_costs",
    "read_moves_digests",
    "read_outcomes",
    "read_some_outcomes",
    "start_judging",
    "unserved_message",
    "wake_workers",
]
