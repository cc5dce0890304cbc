"""Taking part in a contest."""

from fastapi import APIRouter, Request

from judge.contests import access, messages
from judge.contests.participants import membership, teams
from judge.contests.submissions import uploads
from judge.schemas.entries import Code, EntryInfo, NewTeam, NewText, Pin, QuestionInfo, QuestionList
from judge.web.api.common import Before, Caller, Viewer, refusals
from judge.web.backend import TheBackend
from judge.web.deadline_retries import retried_near_deadline
from judge.web.ratelimit.decorators import limit_code_attempts

router = APIRouter(prefix="/contests/{slug}", tags=["Taking part"], responses=refusals(401, 403, 404, 409, 413))


@router.get("/entry")
def get_entry(slug: str, caller: Caller, backend: TheBackend) -> EntryInfo:
    """The caller's team, deadline, quota and counted submission."""
    with backend.database.read() as session:
        return membership.describe_entry(session, access.visible_contest(session, caller, slug), caller)


@router.post("/join", responses=refusals(429))
def join_contest(slug: str, given: Code, request: Request, caller: Caller, backend: TheBackend) -> EntryInfo:
    """With an invitation code. A public contest needs no joining."""
    with limit_code_attempts(request, caller), backend.database.write() as session:
        membership.join(session, caller, slug, given.code)
    return get_entry(slug, caller, backend)


@router.put("/entry/pin")
@retried_near_deadline
def pin_submission(slug: str, wanted: Pin, caller: Caller, backend: TheBackend) -> EntryInfo:
    """Make a judged submission count in place of the latest. Only before the deadline."""
    with backend.database.write() as session:
        uploads.pin(session, caller, access.visible_contest(session, caller, slug, "shared"), wanted.submission)
    return get_entry(slug, caller, backend)


@router.put("/entry/team")
@retried_near_deadline
def name_team(slug: str, wanted: NewTeam, caller: Caller, backend: TheBackend) -> EntryInfo:
    """Start a team, or rename one's own. The response has the code that teammates join with."""
    with backend.database.write() as session:
        teams.name_team(session, caller, access.visible_contest(session, caller, slug, "exclusive"), wanted.name)
    return get_entry(slug, caller, backend)


@router.post("/entry/team/join", responses=refusals(429))
@retried_near_deadline
def join_team(slug: str, given: Code, request: Request, caller: Caller, backend: TheBackend) -> EntryInfo:
    """With the team's code. Someone who is alone brings their submissions and their used quota."""
    with limit_code_attempts(request, caller), backend.database.write() as session:
        teams.join_team(session, caller, access.visible_contest(session, caller, slug, "exclusive"), given.code)
    return get_entry(slug, caller, backend)


@router.delete("/entry/team")
@retried_near_deadline
def leave_team(slug: str, caller: Caller, backend: TheBackend) -> EntryInfo:
    """Before the team has submitted, or as its last member."""
    with backend.database.write() as session:
        teams.leave_team(session, caller, access.visible_contest(session, caller, slug, "exclusive"))
    return get_entry(slug, caller, backend)


@router.get("/questions")
def list_questions(slug: str, viewer: Viewer, backend: TheBackend, before: Before = None) -> QuestionList:
    """A page of the caller's own and of those answered to all. The organiser sees every one."""
    with backend.database.read() as session:
        contest = access.visible_contest(session, viewer, slug)
        return QuestionList(questions=messages.questions(session, viewer, contest, before))


@router.post("/questions", status_code=201, responses=refusals(429))
def ask_question(slug: str, given: NewText, caller: Caller, backend: TheBackend) -> QuestionInfo:
    """Ask the organiser."""
    with backend.database.write() as session:
        return messages.ask(session, caller, access.visible_contest(session, caller, slug), given.text)
