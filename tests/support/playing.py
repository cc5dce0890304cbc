"""Results of a test's choosing, stored the way a worker stores them."""

import threading
from contextlib import contextmanager

from sqlalchemy import event

from judge.games import CaseSet
from judge.outcomes import Move, Outcome, Verdict
from judge.scheduling.completion import prepare_result, store_program, store_rejection, store_result
from judge.scheduling.leases import lease_next
from judge.store.files import open_files
from submissions.intake import read_entry
from submissions.intake.entry import Entry
from submissions.intake.fingerprint import program_fingerprint
from workers.files import without_files


def solved(cost):
    return Outcome(Verdict.SOLVED, cost, (Move("abcdef", 0),) * cost)


def prepared(session, job):
    """The job's program, which is prepared and stored if there is none yet."""
    if job.program:
        return job.program
    files = open_files(session, job.files)
    source = read_entry(Entry(job.filename, job.source, files), language=job.language, style=job.style, args_style=True)
    stored = without_files(source, {path: file.read() for path, file in files.items()})
    store_program(session, job.lease, stored, program_fingerprint(source))
    return source


def play_batch(database, hidden, practice=None):
    """Gives case i of the next batch outcome i of the list, which repeats. False if no batch was waiting."""
    with database.write() as session:
        job = lease_next(session, "test", ["python"], 60)
        if job is None:
            return False
        chosen = (practice or [solved(5)]) if job.case_set is CaseSet.PRACTICE else hidden
        outcomes = [chosen[index % len(chosen)] for index in job.indexes]
        prepared(session, job)
        return store_result(session, job.lease, prepare_result(job, outcomes, 0.0, "test"))


def play_all(database, hidden, practice=None):
    while play_batch(database, hidden, practice):
        pass


def reject_next(database, message):
    with database.write() as session:
        store_rejection(session, lease_next(session, "test", ["python"], 60).lease, message)


@contextmanager
def statements(database):
    """A list that collects the SQL that is run, but for that of the queue's own thread, which runs at any time."""
    seen = []

    def note(connection, cursor, statement, *_):
        if threading.current_thread().name != "wake":
            seen.append(statement)

    event.listen(database.engine, "before_cursor_execute", note)
    try:
        yield seen
    finally:
        event.remove(database.engine, "before_cursor_execute", note)
