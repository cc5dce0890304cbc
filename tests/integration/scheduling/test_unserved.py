from judge.scheduling.leases import retire_worker
from judge.scheduling.sweep import TIME_TO_JOIN, fail_unserved
from judge.scheduling.workers import forget_predecessors, offered_languages, record_heartbeat
from judge.store.models import Worker
from tests.support.rows import get_submission


def test_a_submission_in_a_language_that_no_worker_has_does_not_wait_for_ever(desk):
    python, java = desk.submit("ada"), desk.submit("bob", language="java")

    def statuses():
        fail_unserved(desk.database)
        return [get_submission(desk.database, submission).status for submission in (python, java)]

    assert statuses() == ["queued", "queued"]
    desk.do(record_heartbeat, "w", {"python": "3"}, 1, 3600)
    assert statuses() == ["queued", "queued"]
    with desk.database.write() as session:
        session.get_one(Worker, "w").started_at -= TIME_TO_JOIN
    assert statuses() == ["queued", "failed"]
    assert "No worker here can run Java" in get_submission(desk.database, java).message


def test_a_restarted_worker_replaces_the_languages_of_its_host(desk):
    for name, language in (("here:1", "java"), ("here:2", "go"), ("there:1", "rust")):
        desk.do(record_heartbeat, name, {language: "1"}, 1, 3600)
    desk.do(retire_worker, "here:1")
    desk.do(retire_worker, "there:1")
    desk.do(forget_predecessors, "here:")
    assert list(desk.do(offered_languages)) == ["go", "rust"]
