"""How often an entrant may submit, retried uploads, and the wait in the queue."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest

from judge.scheduling.workers import record_heartbeat
from judge.store.models import Quotas
from tests.support.cup import bot, refused
from tests.support.playing import reject_next

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def at_once(function, arguments):
    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(function, arguments))


@on_sqlite
def test_the_defaults_let_a_newcomer_send_ten_at_once(cup):
    for _ in range(10):
        cup.submit("ada")
    assert refused(cup.upload("ada")) == (429, "over_quota", "quotas.gap_seconds")


@on_sqlite
@pytest.mark.parametrize(
    ("quotas", "name", "seconds"),
    [({"per_day": 1}, "per_day", 24 * 3600), ({"gap_seconds": 600}, "gap_seconds", 600)],
)
def test_a_refusal_says_when_the_next_is_allowed(cup, quotas, name, seconds):
    cup.edit(quotas=quotas)
    sent = datetime.fromisoformat(cup.upload("ada").json()["submitted_at"])
    response = cup.upload("ada")
    assert refused(response) == (429, "over_quota", f"quotas.{name}")
    error = response.json()["error"]
    allowed = datetime.fromisoformat(error["retry_at"])
    assert timedelta(seconds=seconds) <= allowed - sent < timedelta(seconds=seconds + 1)
    assert f"{allowed:%Y-%m-%d %H:%M:%S} UTC" in error["message"]
    assert seconds - 300 < int(response.headers["retry-after"]) <= seconds + 1
    assert cup.get("/entry", "ada")["allowance"]["next_at"] == error["retry_at"]
    cup.submit("bob")
    cup.wait(seconds=seconds)
    cup.submit("ada")


@on_sqlite
def test_our_failures_and_cancelled_work_use_no_quota(cup):
    cup.set(quotas=Quotas(per_day=2, gap_seconds=600, gap_after=1, pending=1))
    cancelled = cup.submit("ada")
    assert cup.send("POST", f"//submissions/{cancelled}/cancel", "bob").status_code == 404
    assert cup.do("POST", f"//submissions/{cancelled}/cancel", "ada")["status"] == "cancelled"
    running = cup.submit("ada")
    job = cup.lease()
    assert refused(cup.send("POST", f"//submissions/{running}/cancel", "ada"))[:2] == (409, "not_queued")
    cup.fail(job)
    assert cup.get("/entry", "ada")["allowance"] == {"left_today": 2, "next_at": None, "pending": 0}
    cup.submit("ada")
    reject_next(cup.database, "SyntaxError")
    assert cup.get("/entry", "ada")["allowance"] == {"left_today": 1, "next_at": None, "pending": 0}


def test_quotas_hold_under_concurrent_uploads_and_a_team_shares_them(cup):
    cup.set(quotas=Quotas(pending=2), team_size=2)
    code = cup.do("PUT", "/entry/team", "ada", name="Owls")["team_code"]
    cup.do("POST", "/entry/team/join", "bob", code=code)
    cup.user("new")
    answers = at_once(cup.upload, ["ada", "bob"] * 2 + ["new"] * 4)
    for group in (answers[:4], answers[4:]):
        assert sorted(answer.status_code for answer in group) == [202, 202, 429, 429]
    assert {refused(answer)[2] for answer in answers if answer.is_error} == {"quotas.pending"}
    cup.finish(cup.lease(), rejection="It crashed.")
    assert sorted(cup.upload(who).status_code for who in ("bob", "new")) == [202, 429]


def test_a_retried_upload_is_one_submission(cup):
    cup.set(quotas=Quotas(per_day=1))
    cup.user("ada")
    (number,) = {answer.json()["id"] for answer in at_once(lambda _: cup.upload("ada", key="k"), range(4))}
    assert refused(cup.upload("ada", bot(3), key="k")) == (409, "key_reused", "Idempotency-Key")
    assert cup.upload("bob", key="k").json()["id"] != number
    cup.close()
    assert cup.upload("ada", key="k").json()["id"] == number
    assert len(cup.get("//submissions", "ada")["submissions"]) == 1


@on_sqlite
def test_a_waiting_submission_shows_its_place_or_that_no_worker_runs(cup):
    numbers = [cup.submit(who) for who in ("ada", "ada", "ada", "bob")]

    def told(name):
        return [cup.submission(number)["progress"][name] for number in numbers]

    assert (told("place"), told("no_worker")) == ([1, 3, 4, 2], [True] * 4)
    with cup.database.write() as session:
        record_heartbeat(session, "test", {"python": "3"}, 1, 3600)
    cup.lease()
    assert (told("place"), told("no_worker")) == ([None, 2, 3, 1], [False] * 4)
