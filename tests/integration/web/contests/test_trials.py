"""A trial is played like a submission, and shows nowhere but to its author."""

from datetime import timedelta

import pytest
from sqlalchemy import select, update

from judge.contests.submissions import trials
from judge.games import PRACTICE_KEY
from judge.scheduling.completion import store_result
from judge.scheduling.leases import lease_next
from judge.scheduling.sweep import TRIALS_KEPT, delete_expired
from judge.store.models import Batch, Contest, Entrant, Evaluation, Submission, Trial, utc_now
from tests.support import bots
from tests.support.playing import play_all, play_batch, prepared, solved
from tests.support.rows import FIRST_FIT
from workers.execute import play

sqlite_only = pytest.mark.parametrize("backend", ["sqlite"])


def send(web, who, **fields):
    return web.post("/api/v1/contests/test/trials", files={"file": ("bot.py", FIRST_FIT)}, data=fields, headers=who)


def age(database, span, *numbers):
    then = utc_now() - span
    with database.write() as session:
        session.execute(update(Submission).where(Submission.id.in_(numbers)).values(created_at=then, finished_at=then))


def test_a_trial_ends_after_practice_counts_nowhere_and_is_tidied_away(web, database, ada, bob, admin):
    number = send(web, ada).json()["id"]
    assert play_batch(database, [], [solved(3)])
    assert not play_batch(database, [solved(1)])
    trial = web.get(f"/api/v1/trials/{number}", headers=ada).json()
    assert (trial["status"], trial["summary"]["cost"], len(trial["cases"])) == ("judged", 3, 2)
    assert web.get("/api/v1/contests/test/entry", headers=ada).json()["allowance"]["left_today"] == 100
    assert web.get("/api/v1/contests/test/leaderboard").json()["rows"] == []
    for who in (ada, bob, admin):
        assert web.get(f"/api/v1/trials/{number}", headers=who).status_code == (200 if who is ada else 404)
        assert [each["slug"] for each in web.get("/api/v1/contests", headers=who).json()["contests"]] == ["test"]
        assert web.get("/api/v1/submissions", headers=who).json() == {"submissions": []}
        for path in (f"submissions/{number}/source", "contests/~guess-the-word", "contests/~guess-the-word/entry"):
            assert web.get(f"/api/v1/{path}", headers=who).status_code == 404

    real = web.post("/api/v1/contests/test/submissions", files={"file": ("a.py", FIRST_FIT)}, headers=ada).json()["id"]
    assert web.get(f"/api/v1/trials/{real}", headers=ada).status_code == 404
    fresh = send(web, bob).json()["id"]
    play_all(database, [solved(1)])
    age(database, TRIALS_KEPT + timedelta(minutes=1), number, real)
    delete_expired(database)
    with database.read() as session:
        assert set(session.scalars(select(Submission.id))) == {real, fresh}
        assert set(session.scalars(select(Evaluation.submission_id).join(Batch))) == {real, fresh}
        assert session.scalars(select(Trial.submission_id)).all() == [fresh]
        assert session.scalars(select(Contest.slug)).all() == ["test"]


@sqlite_only
def test_a_worker_plays_the_own_list_and_secret(web, database, ada):
    number = send(web, ada, words="ccbazz, eiowzz\r\nacckzz abcczz", secret=" ACCKZZ ").json()["id"]
    with database.write() as session:
        job = lease_next(session, "test", ["python"], 60)
        assert job.key == PRACTICE_KEY
        store_result(
            session, job.lease, play(job, prepared(session, job), bots.sandbox(), bots.compiled, lambda _: None)
        )
    [case] = web.get(f"/api/v1/trials/{number}", headers=ada).json()["cases"]
    assert (case["secret"], case["moves"]) == ("acckzz", [["ccbazz", 3], ["acckzz", 6]])


@sqlite_only
def test_a_trial_is_refused_with_its_cause(web, database, ada):
    def refusal(**fields):
        error = send(web, ada, **fields).json()["error"]
        return error["code"], error.get("field")

    assert refusal(words="abc abd", secret="abe") == ("bad_secret", "secret")
    assert refusal(secret="abc") == ("bad_secret", "secret")
    assert refusal(words="abc abd a1c") == ("bad_words", "words")
    assert refusal(words="a" * (trials.MAX_LIST_BYTES + 1)) == ("bad_words", "words")
    with database.write() as session:
        session.execute(update(Contest).values(starts_at=utc_now() + timedelta(days=1)))
    assert refusal() == ("contest_not_open", "starts_at")
    with database.write() as session:
        session.execute(update(Contest).values(starts_at=None))
    web.post("/api/v1/contests/test/join", json={"code": "any"}, headers=ada).raise_for_status()
    with database.write() as session:
        session.execute(update(Entrant).values(disqualified="Copied."))
    assert refusal() == ("disqualified", None)


@sqlite_only
def test_trials_have_limits_of_their_own(web, database, ada, bob, monkeypatch):
    monkeypatch.setattr(trials, "RATES", ((4, timedelta(minutes=10), "a while"),))
    numbers = [send(web, ada).json()["id"] for _ in range(trials.MOST_PENDING)]
    assert "3 tries waiting" in send(web, ada).json()["error"]["message"]
    play_all(database, [])
    assert send(web, ada).status_code == 202
    refused = send(web, ada)
    assert (refused.status_code, "retry-after" in refused.headers) == (429, True)
    assert send(web, bob).status_code == 202
    age(database, timedelta(minutes=10), numbers[0])
    assert send(web, ada).status_code == 202
