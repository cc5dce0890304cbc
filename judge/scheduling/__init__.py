"""Evaluations, leases and the sweep. The database holds the work; docs/development/queue.md says how.

To have a submission judged, commit and then send:

    with database.write() as session:
        start_judging(session, submission)
    wake_workers(database, queue)
"""
