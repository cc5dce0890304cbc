"""The pages of Organise that watch the whole site: workers and queue, and the log."""

from fastapi import APIRouter, Request, Response

from judge.accounts import audit
from judge.contests import access
from judge.contests.languages import language_names
from judge.contests.site_status import site_status
from judge.scheduling.monitoring import MOST_FAILURES
from judge.store.database import database_now
from judge.web import live
from judge.web.api.common import Before
from judge.web.auth.sessions import SignedIn, TheVisitor
from judge.web.backend import TheBackend
from judge.web.rendering import page

LOOK_SECONDS = 1

router = APIRouter(prefix="/organise")


@router.get("/site")
def site(request: Request, visitor: TheVisitor, user: SignedIn, backend: TheBackend) -> Response:
    with backend.database.read() as session:
        status, now = site_status(session, user), database_now(session)
    languages = language_names()
    return page(
        request,
        visitor,
        "people/site.html",
        site=status,
        stamp=live.stamp(status),
        now=now,
        languages=languages,
        unserved=[languages.get(each, each) for each in status.unserved],
        sees_hosts=access.sees_hosts(user),
        most_failures=MOST_FAILURES,
    )


@router.get("/site/events")
def site_events(user: SignedIn, backend: TheBackend) -> Response:
    access.require_organiser(user)
    return backend.hub.stream(("site", user.id, user.role), lambda session: site_status(session, user), LOOK_SECONDS)


@router.get("/log")
def log(request: Request, visitor: TheVisitor, user: SignedIn, backend: TheBackend, before: Before = None) -> Response:
    with backend.database.read() as session:
        acts = audit.read_log(session, access.visible_acts(user), before)
    older = acts[-1].id if len(acts) == audit.PAGE_SIZE else None
    return page(request, visitor, "people/log.html", acts=acts, before=before, older=older)
