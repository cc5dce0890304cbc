"""The pages of Organise that watch the whole site: workers and queue, and the log."""

from fastapi import APIRouter, Response

from judge.accounts import audit
from judge.contests import access
from judge.contests.site_status import site_status
from judge.scheduling.monitoring import MOST_FAILURES
from judge.store.database import database_now
from judge.web import live
from judge.web.api.common import Before
from judge.web.auth.sessions import SignedIn
from judge.web.backend import TheBackend
from judge.web.rendering import UserPage

POLL_SECONDS = 1

router = APIRouter(prefix="/organise")


@router.get("/site")
def site(page: UserPage) -> Response:
    with page.backend.database.read() as session:
        status, now = site_status(session, page.user), database_now(session)
    return page.render(
        "people/site.html",
        site=status,
        stamp=live.stamp_of(status),
        now=now,
        sees_hosts=access.sees_hosts(page.user),
        max_failures=MOST_FAILURES,
    )


@router.get("/site/events")
def site_events(user: SignedIn, backend: TheBackend) -> Response:
    access.require_organiser(user)
    return backend.hub.stream(("site", user.id, user.role), lambda session: site_status(session, user), POLL_SECONDS)


@router.get("/log")
def log(page: UserPage, before: Before = None) -> Response:
    with page.backend.database.read() as session:
        events = audit.read_log(session, access.visible_audit_events(page.user), before)
    older = events[-1].id if len(events) == audit.PAGE_SIZE else None
    return page.render("people/log.html", events=events, before=before, older=older)
