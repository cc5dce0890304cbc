"""Submissions and their results."""

from typing import Annotated

from fastapi import APIRouter, Header, Query, Response, UploadFile
from fastapi.responses import PlainTextResponse

from judge.contests import access
from judge.contests.access.submissions import detailed_access, own_submission, submission_access
from judge.contests.submissions import cases, details, replays, sources, uploads
from judge.contests.submissions.enqueue import Upload
from judge.games import CaseSet
from judge.schemas.fields import MAX_SLUG
from judge.schemas.replays import Replay
from judge.schemas.specs import MAX_CASES
from judge.schemas.standings import ComparisonInfo
from judge.schemas.submissions import CaseList, SubmissionInfo, SubmissionList
from judge.web import downloads, upload_limits
from judge.web.api.common import PREFIX, ZIP, Before, Caller, Entry, InRound, Language, Style, Viewer, refusals
from judge.web.backend import TheBackend
from judge.web.deadline_retries import retried_near_deadline
from judge.web.middleware.http import Received
from judge.web.ratelimit.decorators import costly, limit_uploads
from judge.web.ratelimit.large_bodies import large_upload

router = APIRouter(tags=["Submissions"], responses=refusals(401, 403, 404))


@router.post("/contests/{slug}/submissions", status_code=202, responses=refusals(409, 413, 429))
@large_upload
@limit_uploads
def create_submission(
    slug: str,
    file: UploadFile,
    caller: Caller,
    backend: TheBackend,
    received: Received,
    response: Response,
    language: Language = None,
    style: Style = None,
    entry: Entry = None,
    idempotency_key: Annotated[
        str | None,
        Header(pattern="^[ -~]+$", max_length=200, description="An upload repeated with it is one submission."),
    ] = None,
) -> SubmissionInfo:
    """Stores a bot and queues it. `file` is a source file, a zip or a Jupyter notebook."""
    upload = Upload(file.file, file.filename or "", language, style, idempotency_key, entry)
    submission_id = upload_limits.submit(backend, caller, slug, upload, received)
    response.headers["Location"] = f"{PREFIX}/submissions/{submission_id}"
    return get_submission(submission_id, caller, backend)


@router.get("/submissions")
def list_submissions(
    caller: Caller,
    backend: TheBackend,
    contest: Annotated[
        str | None, Query(max_length=MAX_SLUG, description="Only those to the contest with this slug.")
    ] = None,
    before: Before = None,
) -> SubmissionList:
    """A page of the caller's own submissions, and their teams', newest first."""
    with backend.database.read() as session:
        only = None if contest is None else access.visible_contest(session, caller, contest)
        return SubmissionList(submissions=details.own_submissions(session, caller, only, before=before))


@router.get("/submissions/{id}")
def get_submission(id: int, caller: Caller, backend: TheBackend) -> SubmissionInfo:
    """For its owner and the organiser."""
    with backend.database.read() as session:
        return details.describe_submission(session, detailed_access(session, caller, id))


@router.post("/submissions/{id}/cancel", responses=refusals(409))
@retried_near_deadline
def cancel_submission(id: int, caller: Caller, backend: TheBackend) -> SubmissionInfo:
    """For its owner, while it is queued. It then uses no quota."""
    with backend.database.write() as session:
        uploads.cancel(session, own_submission(session, caller, id))
    return get_submission(id, caller, backend)


@router.get("/submissions/{id}/source", response_class=PlainTextResponse)
def get_source(id: int, viewer: Viewer, backend: TheBackend) -> Response:
    """The main file as it was written, in UTF-8."""
    with backend.database.read() as session:
        return PlainTextResponse(sources.source_text(submission_access(session, viewer, id)))


@router.get("/submissions/{id}/source.zip", response_class=Response, responses=ZIP | refusals(429))
@costly
def get_files(id: int, viewer: Viewer, backend: TheBackend) -> Response:
    """All its files, as they were sent."""
    return downloads.entry(backend, viewer, id)


@router.get("/submissions/{id}/cases", responses=refusals(409, 429))
@costly
def list_cases(
    id: int,
    viewer: Viewer,
    backend: TheBackend,
    case_set: Annotated[CaseSet, Query(alias="set")] = CaseSet.PRACTICE,
    order: cases.Order = "played",
    offset: Annotated[int, Query(ge=0, le=MAX_CASES)] = 0,
    number: InRound = None,
) -> CaseList:
    """A page of secrets and moves. The hidden sets open when the contest is final, or their round has ended."""
    with backend.database.read() as session:
        return cases.list_cases(session, submission_access(session, viewer, id, number), case_set, order, offset)


@router.get("/submissions/{id}/cases/{case_set}/{index}", responses=refusals(409, 429))
@costly
def replay_case(
    id: int, case_set: CaseSet, index: int, viewer: Viewer, backend: TheBackend, number: InRound = None
) -> Replay:
    """One case move by move: the secrets that still fit, a good move at each step, and why it went as it did."""
    with backend.database.read() as session:
        return replays.replay_case(session, submission_access(session, viewer, id, number), case_set, index)


@router.get("/submissions/{id}/compare/{other}", responses=refusals(409, 429))
@costly
def compare_submissions(
    id: int,
    other: int,
    viewer: Viewer,
    backend: TheBackend,
    case_set: Annotated[CaseSet | None, Query(alias="set", description="The default is the board's.")] = None,
    number: InRound = None,
) -> ComparisonInfo:
    """A paired comparison of two submissions, each the caller's own or on the board."""
    with backend.database.read() as session:
        first, second = (submission_access(session, viewer, each, number) for each in (id, other))
        return cases.compare_submissions(session, first, second, case_set)
