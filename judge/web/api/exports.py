"""Files to take away."""

from typing import Any

from fastapi import APIRouter, Response

from judge.contests import access
from judge.contests.grading.grades import grades
from judge.schemas.management import Grades
from judge.web import downloads
from judge.web.api.common import InRound, Live, Section, Viewer, refusals
from judge.web.api.organiser import TheStaffedContest
from judge.web.backend import TheBackend
from judge.web.ratelimit.decorators import costly

router = APIRouter(prefix="/contests/{slug}", tags=["Exports"], responses=refusals(401, 403, 404))


def _file(kind: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {kind: {}}}}


@router.get("/standings.json")
def export_standings(managed: TheStaffedContest, live: Live = False, section: Section = "") -> Grades:
    """For staff: a line for each person, also for those who never submitted."""
    with managed.read() as (session, contest):
        return grades(session, access.visible_view(managed.user, contest, live), section)


@router.get("/standings.csv", response_class=Response, responses=_file("text/csv"))
def export_spreadsheet(managed: TheStaffedContest, live: Live = False, section: Section = "") -> Response:
    """The same for a spreadsheet."""
    return downloads.spreadsheet(managed, live, section)


@router.get("/sources.zip", response_class=Response, responses=_file("application/zip"))
def export_sources(managed: TheStaffedContest, live: Live = False, section: Section = "") -> Response:
    """For staff: every upload."""
    return downloads.sources(managed, live, section)


@router.get("/archive.zip", response_class=Response, responses=_file("application/zip") | refusals(409, 429))
@costly
def export_archive(slug: str, viewer: Viewer, backend: TheBackend, number: InRound = None) -> Response:
    """What `tenguess verify` checks: of the final, and until then of the last round that has ended."""
    return downloads.archive(backend, viewer, slug, number)
