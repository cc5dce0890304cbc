"""The route `/metrics`, in Prometheus's text format. It is read from the database, so it covers all hosts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from hmac import compare_digest
from typing import Annotated, get_args

from fastapi import APIRouter, Depends, Response
from fastapi.responses import PlainTextResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from sqlalchemy.orm import Session

from judge.accounts.tokens import user_for_token
from judge.contests import access
from judge.scheduling import monitoring
from judge.scheduling.metrics import WorkMetrics, read_counts
from judge.schemas.monitoring import WorkerState
from judge.schemas.refusals import NotSignedIn
from judge.store.database import database_now
from judge.web.api.common import refusals
from judge.web.backend import Backend, TheBackend

router = APIRouter(tags=["Site"])

_bearer = HTTPBearer(auto_error=False, scheme_name="MetricsToken", description="TENGUESS_METRICS_TOKEN, or an admin's.")


@dataclass(frozen=True)
class _Scrape:
    metrics: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.metrics


@router.get("/metrics", response_class=PlainTextResponse, responses=refusals(401, 403, 503))
def get_metrics(
    backend: TheBackend, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Response:
    """For Prometheus: the queue, the workers and what they have done."""
    _require_scraper(backend, given.credentials if given else None)
    with backend.database.read() as session:
        scrape = _Scrape([*_queue(session), *_workers(session), *_work(read_counts(session))])
    return Response(generate_latest(scrape), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def _require_scraper(backend: Backend, token: str | None) -> None:
    if token is None:
        raise NotSignedIn("no_token", "Send `Authorization: Bearer TOKEN`, with TENGUESS_METRICS_TOKEN or an admin's.")
    own = backend.settings.metrics_token
    # A header's bytes come as Latin-1.
    if not own or not compare_digest(token.encode("latin-1"), own.encode(errors="surrogateescape")):
        with backend.database.read() as session:
            access.require_admin(user_for_token(session, token))


def _queue(session: Session) -> Iterator[Metric]:
    queue, oldest, now = monitoring.read_queue(session), monitoring.oldest_unfinished(session), database_now(session)
    ages = {work.kind: max(0, (now - oldest.get(work.kind, now)).total_seconds()) for work in queue}
    yield _gauge("batches_waiting", "Batches in the queue.", "kind", {work.kind: work.waiting for work in queue})
    yield _gauge("batches_playing", "Batches that a worker holds.", "kind", {work.kind: work.playing for work in queue})
    yield _gauge("cases_waiting", "Cases in the queue.", "kind", {work.kind: work.waiting_cases for work in queue})
    yield _gauge("oldest_work_seconds", "The age of the oldest batch that waits or is played.", "kind", ages)


def _workers(session: Session) -> Iterator[Metric]:
    workers = monitoring.read_workers(session)
    states = Counter(worker.state for worker in workers)
    working = [worker for worker in workers if worker.takes_work]
    idle = sum(max(0, worker.slots - worker.playing) for worker in working)
    slots = {"busy": sum(worker.slots for worker in working) - idle, "idle": idle}
    unserved = len(monitoring.unserved_languages(session, workers))
    yield _gauge("workers", "Those of the last day.", "state", {each: states[each] for each in get_args(WorkerState)})
    yield _gauge("slots", "Of the workers that take work.", "state", slots)
    yield GaugeMetricFamily("tenguess_unserved_languages", "Those with work waiting and no worker.", unserved)


def _work(reading: WorkMetrics) -> Iterator[Metric]:
    verdicts = CounterMetricFamily("tenguess_verdicts", "Cases played, by verdict.", labels=["verdict"])
    for verdict, cases in reading.verdicts.items():
        verdicts.add_metric([verdict.value], cases)
    yield verdicts
    yield CounterMetricFamily("tenguess_cases", "Cases played.", sum(reading.verdicts.values()))
    yield GaugeMetricFamily("tenguess_cases_per_second", "Over the last minute.", reading.cases_a_second)
    yield CounterMetricFamily("tenguess_retries", "Batches queued again after a failed attempt.", reading.retries)
    yield CounterMetricFamily("tenguess_failures", "Evaluations that the judge gave up on.", reading.failures)


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"tenguess_{name}", meaning, labels=[label])
    for each, value in values.items():
        gauge.add_metric([each], value)
    return gauge
