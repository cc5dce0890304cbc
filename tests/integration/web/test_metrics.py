from dataclasses import replace
from datetime import timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import func, select, update

from judge.scheduling import metrics
from judge.scheduling.completion import store_failure
from judge.scheduling.leases import retire_worker
from judge.scheduling.metrics import Meter
from judge.scheduling.sweep import expire_leases, tidy
from judge.scheduling.workers import record_heartbeat
from judge.store.models import Batch, Evaluation, Role, Submission, Trial, utc_now
from judge.store.sequences import skip_to
from judge.web.api import metrics as route
from tests.support.cup import bot
from tests.support.servers import bearer

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


@pytest.fixture(autouse=True)
def new_site(database):
    """The database is one that other tests have used, with the same ids."""
    route._meters.pop(database, None)


def scrape(cup):
    response = cup.web.get("/metrics", headers=cup.user("root"))
    assert response.headers["content-type"] == "text/plain; version=0.0.4; charset=utf-8"
    samples = [sample for family in text_string_to_metric_families(response.text) for sample in family.samples]
    return {
        " ".join([each.name.removeprefix("tenguess_"), *each.labels.values()]): each.value
        for each in samples
        if each.value
    }


def cases(reading):
    return sum(reading.verdicts.values())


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
    tidy(database)
    with database.read() as session:
        assert session.scalar(select(func.count()).select_from(Trial)) == 0
    for _ in range(2):
        assert scrape(cup) == counts | {"slots idle": 4, "workers idle": 2} | {
            f"workers {state}": 1 for state in ("draining", "dead", "stopped")
        }


@on_sqlite
def test_a_reading_looks_only_at_what_is_new_or_in_play(cup, database, monkeypatch):
    cup.judged("ada")
    cup.submit("bob")
    counter, looked_at, progress = Meter(utc_now()), [], metrics._progress
    monkeypatch.setattr(metrics, "_progress", lambda *given: looked_at.append(given[1]) or progress(*given))
    monkeypatch.setattr(metrics, "WINDOW", timedelta(microseconds=1))
    assert cases(counter.read(database)) == 0
    cup.play()
    assert [cases(counter.read(database)) for _ in range(2)] == [14, 14]
    assert looked_at == [{3}, {3, 4}, set()]


@on_sqlite
def test_an_evaluation_that_is_committed_after_a_higher_one_is_counted(cup, database):
    counter = Meter(utc_now())
    cup.judged("ada")
    with database.write() as session:
        skip_to(session.connection(), "evaluations", 4)
    cup.judged("bob")
    assert cases(counter.read(database)) == 28
    with database.write() as session:
        first = session.get_one(Evaluation, 1)
        late = Evaluation(id=3, submission=first.submission, case_set=first.case_set, cases=2, tally=first.tally)
        session.add(Batch(evaluation=late, first_case=0, cases=2, language="python", priority=10, turn=1))
    assert cases(counter.read(database)) == 30
