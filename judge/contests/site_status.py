"""The workers, the queue and the failures, as an organiser or an admin may see them."""

from sqlalchemy.orm import Session

from judge.contests import access
from judge.scheduling import monitoring
from judge.schemas.monitoring import SiteStatus
from judge.store.models import User


def site_status(session: Session, viewer: User) -> SiteStatus:
    failures = monitoring.read_failures(session, access.visible_failures(viewer))
    workers = monitoring.read_workers(session)
    if not access.sees_hosts(viewer):
        for number, worker in enumerate(workers, 1):
            worker.name = f"Worker {number}"
        for failure in failures:
            failure.error = None
    unserved = monitoring.unserved_languages(session, workers)
    return SiteStatus(workers=workers, queue=monitoring.read_queue(session), unserved=unserved, failures=failures)
