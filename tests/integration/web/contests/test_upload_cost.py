"""What an upload asks of the database, which decides how a rush goes."""

import threading

from sqlalchemy import event

from judge.queue import Queue
from judge.scheduling.workers import record_heartbeat
from tests.support.cup import bot
from tests.support.waiting import wait_for


def test_an_upload_looks_its_key_up_once_and_leaves_waking_to_another_thread(cup, monkeypatch):
    cup.judged("ada")
    with cup.database.write() as session:
        record_heartbeat(session, "idle", {"python": "3"}, 1, 60)
    seen, sent = [], []
    monkeypatch.setattr(Queue, "_send", lambda _, *message: sent.append(message))

    def note(connection, cursor, statement, *_):
        if threading.current_thread().name != "wake" and "clock_timestamp" not in statement:
            seen.append(statement)

    event.listen(cup.database.engine, "before_cursor_execute", note)
    assert cup.upload("ada", bot(4), key="once").status_code == 202
    event.remove(cup.database.engine, "before_cursor_execute", note)
    assert sum("submissions.idempotency_key =" in each for each in seen) == 1
    assert len(seen) <= 28
    wait_for(lambda: ("python", 1) in sent)


def test_many_requests_to_wake_share_one_look(settings):
    queue, looks, began, go_on = Queue(settings), [], threading.Event(), threading.Event()
    queue.wake_for(lambda: began.set() or (go_on.wait() and {}))
    began.wait()
    for number in range(50):
        queue.wake_for(lambda number=number: looks.append(number) or {})
    go_on.set()
    queue.close()
    assert looks == [49]
