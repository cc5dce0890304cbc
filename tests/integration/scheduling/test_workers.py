from datetime import timedelta

from sqlalchemy import select

from judge.scheduling.leases import retire_worker
from judge.scheduling.sweep import delete_expired
from judge.scheduling.workers import live_workers, offered_languages, record_heartbeat, wanted_wakes
from judge.store.models import Token, TokenKind, Worker, utc_now


def test_only_idle_slots_of_live_workers_are_woken(desk):
    for name in "abc":
        desk.submit(name)
    desk.submit("d", language="java")
    desk.do(record_heartbeat, "dead", {"python": "3", "java": "17"}, 8, 0)
    assert desk.do(wanted_wakes) == {}
    desk.do(record_heartbeat, "w", {"python": "3", "cpp": "12"}, 2, 3600)
    assert desk.do(wanted_wakes) == {"python": 2}
    desk.lease("w")
    assert desk.do(wanted_wakes) == {"python": 1}
    desk.lease("w")
    assert desk.do(wanted_wakes) == {"python": 1}  # The spare slot, for the entrant who has nothing in play.
    desk.lease("w")
    desk.submit("e")
    assert desk.do(wanted_wakes) == {}
    desk.do(record_heartbeat, "large", {"python": "3", "java": "17"}, 8, 3600)
    assert desk.do(wanted_wakes) == {"python": 1, "java": 1}


def test_a_language_stays_on_offer_for_a_day_after_its_worker_stops(desk):
    desk.do(record_heartbeat, "old", {"python": "3.11", "java": "17"}, 1, 3600)
    desk.do(record_heartbeat, "new", {"python": "3.13"}, 1, 3600)
    desk.do(retire_worker, "old")
    assert [worker.name for worker in desk.do(live_workers)] == ["new"]
    assert desk.do(offered_languages) == {"java": ["17"], "python": ["3.11", "3.13"]}
    with desk.database.write() as session:
        session.get_one(Worker, "old").heartbeat_at -= timedelta(hours=25)
    assert desk.do(offered_languages) == {"python": ["3.13"]}
    delete_expired(desk.database)
    with desk.database.read() as session:
        assert session.scalars(select(Worker.name)).all() == ["new"]


def test_only_expired_tokens_are_deleted(database):
    ends = {b"past": utc_now() - timedelta(minutes=1), b"future": utc_now() + timedelta(hours=1), b"never": None}
    with database.write() as session:
        session.add_all(Token(kind=TokenKind.SETUP, digest=digest, expires_at=end) for digest, end in ends.items())
    delete_expired(database)
    with database.read() as session:
        assert set(session.scalars(select(Token.digest))) == {b"future", b"never"}
