from dataclasses import replace
from datetime import timedelta

import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import func, select, update

from judge.outcomes import Verdict
from judge.scheduling.completion import store_failure
from judge.scheduling.leases import retire_worker
from judge.scheduling.metrics import RETRIES, count_work, merge_counts, read_counts
from judge.scheduling.sweep import delete_expired, expire_leases
from judge.scheduling.workers import record_heartbeat
from judge.store.models import Batch, Evaluation, Role, Submission, Trial, WorkCount, utc_now
from judge.web import create_app
from tests.support.cup import bot
from tests.support.servers import bearer

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def scrape(cup):
    response = cup.web.get("/metrics", headers=cup.user("root"))
    assert response.headers["content-type"] == "text/plain; version=0.0.4; charset=utf-8"
    samples = [sample for family in text_string_to_metric_families(response.text) for sample in family.samples]
    return {
        " ".join([each.name.removeprefix("tenguess_"), *each.labels.values()]): each.value
        for each in samples
        if each.value
    }


@on_sqlite
def test_it_takes_an_admins_token_or_its_own(cup, web, settings):
    own = "a-token-for-the-scraper"

    def status(headers, path="/metrics"):
        return web.get(path, headers=headers).status_code

    assert [status({}), status(bearer(own)), status(cup.user("olga", Role.ORGANISER))] == [401, 401, 403]
    web.app.state.backend = replace(web.app.state.backend, settings=settings.model_copy(update={"metrics_token": own}))
    assert [status(bearer(own)), status(cup.user("root"))] == [200, 200]
    assert [status(bearer(own[:-1])), status({"Authorization": b"Bearer \xe9"})] == [401, 401]
    assert status(bearer(own), "/api/v1/site/status") == 401


def test_the_figures_follow_the_work_and_outlive_tidying(cup, database):
    assert scrape(cup) == {}
    cup.do("POST", "/trials", "ada", files={"file": ("bot.py", bot(5))})
    cup.play()
    for who in ("ada", "bob"):
        cup.submit(who)
    cup.fail(cup.lease())
    again = cup.lease()
    with database.write() as session:
        store_failure(session, again.lease, "ours", max_attempts=3, pause_seconds=0)
        for name in ("busy", "idle", "draining", "dead", "stopped"):
            record_heartbeat(
                session, name, {"python": "3"}, 2, -1 if name == "dead" else 60, draining=name == "draining"
            )
        retire_worker(session, "stopped")
    expire_leases(database, 3)
    held = cup.lease("busy")
    cup.submit("cy")
    found = scrape(cup)
    assert 0 < found.pop("oldest_work_seconds entrant") < 600
    listed = [(each["name"], each["state"]) for each in cup.get("//site/status")["workers"]]
    assert listed == [(state, state) for state in ("busy", "draining", "idle", "dead", "stopped")]
    counts = {"cases_total": 2, "verdicts_total solved": 2, "retries_total": 1, "failures_total": 1}
    workers = {f"workers {state}": 1 for state in ("busy", "idle", "draining", "dead", "stopped")}
    queue = {"batches_waiting entrant": 1, "batches_playing entrant": 1, "cases_waiting entrant": 2}
    assert found == counts | workers | queue | {"slots busy": 1, "slots idle": 3, "cases_per_second": 2 / 60}

    cup.finish(held)
    cup.play()
    counts |= {"cases_total": 30, "verdicts_total solved": 30}
    assert scrape(cup).items() >= (counts | {"cases_per_second": 0.5}).items()
    with database.write() as session:
        for table in (Submission, Evaluation, Batch):
            session.execute(update(table).values(finished_at=utc_now() - timedelta(hours=2)))
        session.execute(update(WorkCount).values(counted_at=utc_now() - timedelta(hours=2)))
    delete_expired(database)
    merge_counts(database)
    with database.read() as session:
        assert session.scalar(select(func.count()).select_from(Trial)) == 0
    for _ in range(2):
        assert scrape(cup) == counts | {"slots idle": 4, "workers idle": 2} | {
            f"workers {state}": 1 for state in ("draining", "dead", "stopped")
        }


def test_every_process_reports_the_same_counters(cup, web, settings):
    cup.judged("ada")
    first = scrape(cup)
    assert first["cases_total"] == 14
    with TestClient(create_app(settings)) as cup.web:
        assert scrape(cup) == first


def test_merging_keeps_the_totals_and_the_rate_in_few_rows(database):
    now = utc_now()
    with database.write() as session:
        for at in [now] + [now - timedelta(minutes=minutes) for minutes in range(2, 12)]:
            count_work(session, [(Verdict.SOLVED, 2**31), (RETRIES, 1)], at)
    for _ in range(2):
        merge_counts(database)
        with database.read() as session:
            reading = read_counts(session)
            assert session.scalar(select(func.count()).select_from(WorkCount)) == 4
        assert (reading.verdicts[Verdict.SOLVED], reading.retries) == (11 * 2**31, 11)
        assert reading.cases_a_second == 2**31 / 60
