"""What an organiser looks through or takes away: submissions, flags, exports and the log."""

from fastapi import APIRouter, Response

from judge.accounts import audit
from judge.contests import access
from judge.contests.grading.grades import grades
from judge.contests.grading.similarity import flags
from judge.contests.participants import entrants, identities
from judge.contests.submissions import details
from judge.schemas.refusals import NotFound
from judge.web import downloads
from judge.web.pages.organise.context import PREFIX, Number, TheOrganiserRequest

SHOWN_LINES = 2_000

router = APIRouter(prefix=PREFIX)


@router.get("/submissions")
def list_submissions(visit: TheOrganiserRequest, entrant: Number = None, before: Number = None) -> Response:
    with visit.desk.reading() as (session, contest):
        found = details.contest_submissions(session, contest, entrant, before=before)
        return visit.show(
            session,
            contest,
            "submissions",
            entrant=entrants.find_entrant(session, contest, entrant) if entrant else None,
            submissions=identities.with_senders(session, found),
            size=details.PAGE_SIZE,
            before=before,
        )


@router.get("/flags")
def list_flags(visit: TheOrganiserRequest) -> Response:
    with visit.desk.reading() as (session, contest):
        return visit.show(session, contest, "flags", flags=sorted(flags(session, contest), key=lambda it: it.starter))


@router.get("/submissions/{id}/compare/{other}")
def compare_sources(id: int, other: int, visit: TheOrganiserRequest) -> Response:
    with visit.desk.reading() as (session, contest):
        accesses = [access.submission_access(session, visit.desk.user, number) for number in (id, other)]
        if any(allowed.submission.entrant.contest_id != contest.id for allowed in accesses):
            raise NotFound("unknown_submission", "This contest has no such submission.")
        first, second = sources = [details.source_text(allowed).splitlines() for allowed in accesses]
        return visit.show(
            session,
            contest,
            "sources",
            sides=[(allowed.submission, lines) for allowed, lines in zip(accesses, sources, strict=True)],
            shared=(set(map(str.strip, first)) & set(map(str.strip, second))) - {""},
            most=SHOWN_LINES,
        )


@router.get("/exports")
def list_exports(visit: TheOrganiserRequest) -> Response:
    with visit.desk.reading() as (session, contest):
        return visit.show(session, contest, "exports")


@router.get("/standings.csv")
def export_spreadsheet(visit: TheOrganiserRequest, live: bool = False) -> Response:
    return downloads.spreadsheet(visit.desk, live)


@router.get("/standings.json")
def export_standings(visit: TheOrganiserRequest, live: bool = False) -> Response:
    with visit.desk.reading() as (session, contest):
        found = grades(session, access.visible_view(visit.desk.user, contest, live))
    name = f"{contest.slug}-{'frozen-' * found.frozen}{found.set}.json"
    return Response(found.model_dump_json(indent=2), media_type="application/json", headers=downloads.saved_as(name))


@router.get("/sources.zip")
def export_sources(visit: TheOrganiserRequest, live: bool = False) -> Response:
    return downloads.sources(visit.desk, live)


@router.get("/log")
def show_log(visit: TheOrganiserRequest, before: Number = None) -> Response:
    with visit.desk.reading() as (session, contest):
        acts = audit.read_log(session, access.contest_acts(contest), before)
        return visit.show(session, contest, "contest_log", acts=acts, size=audit.PAGE_SIZE, before=before)
