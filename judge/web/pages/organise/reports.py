"""What an organiser looks through or takes away: submissions, exports and the log."""

from fastapi import APIRouter, Response

from judge.accounts import audit
from judge.contests import access
from judge.contests.grading.grades import grades
from judge.contests.participants import entrants, identities
from judge.contests.submissions import details
from judge.web import downloads
from judge.web.api.common import Section
from judge.web.pages.organise.context import PREFIX, OptionalId, TheStaffRequest

router = APIRouter(prefix=PREFIX)


@router.get("/submissions")
def list_submissions(
    managed: TheStaffRequest, entrant: OptionalId = None, before: OptionalId = None, section: Section = ""
) -> Response:
    with managed.read() as (session, contest):
        found = details.contest_submissions(session, contest, entrant, before=before, section=section)
        return managed.render(
            session,
            contest,
            "submissions",
            entrant=entrants.find_entrant(session, contest, entrant) if entrant else None,
            submissions=identities.with_senders(session, found),
            size=details.PAGE_SIZE,
            before=before,
            section=section,
        )


@router.get("/exports")
def list_exports(managed: TheStaffRequest, section: Section = "") -> Response:
    with managed.read() as (session, contest):
        return managed.render(session, contest, "exports", section=section)


@router.get("/standings.csv")
def export_spreadsheet(managed: TheStaffRequest, live: bool = False, section: Section = "") -> Response:
    return downloads.spreadsheet(managed, live, section)


@router.get("/standings.json")
def export_standings(managed: TheStaffRequest, live: bool = False, section: Section = "") -> Response:
    with managed.read() as (session, contest):
        found = grades(session, access.visible_view(managed.user, contest, live), section)
    name = f"{contest.slug}-{'frozen-' * found.frozen}{found.set}.json"
    return Response(found.model_dump_json(indent=2), media_type="application/json", headers=downloads.attachment(name))


@router.get("/sources.zip")
def export_sources(managed: TheStaffRequest, live: bool = False, section: Section = "") -> Response:
    return downloads.sources(managed, live, section)


@router.get("/log")
def show_log(managed: TheStaffRequest, before: OptionalId = None) -> Response:
    with managed.read() as (session, contest):
        events = audit.read_log(session, access.contest_audit_events(contest), before)
        return managed.render(session, contest, "contest_log", events=events, size=audit.PAGE_SIZE, before=before)
