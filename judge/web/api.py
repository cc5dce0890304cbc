"""The JSON API. It takes bearer tokens and never cookies, so another site cannot call it in a visitor's name."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Query, Response, UploadFile
from fastapi.responses import PlainTextResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import select

from judge import accounts, contests
from judge.scheduling import wake_workers
from judge.schemas import (
    Account,
    ContestInfo,
    ContestList,
    GameList,
    Health,
    LanguageList,
    Leaderboard,
    NewContest,
    Refusal,
    SubmissionInfo,
    SubmissionList,
)
from judge.schemas.fields import MAX_ID
from judge.schemas.refusals import NotSignedIn
from judge.store.models import Contest, Role, User
from judge.web.backend import TheBackend

PREFIX = "/api/v1"
REFUSALS = {
    401: "The token is missing or not valid.",
    403: "The caller may not do this.",
    404: "There is no such thing, or none that the caller may see.",
    409: "The contest is not open, or the slug is taken.",
    413: "The body or the file is too large.",
    422: "A field or the file cannot be used.",
    503: "The database cannot be reached.",
}


def _refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Refusal, "description": REFUSALS[status]} for status in statuses}


health = APIRouter(responses=_refusals(503))
router = APIRouter(prefix=PREFIX, responses=_refusals(422, 503))
_bearer = HTTPBearer(auto_error=False, description="An API token, from the account page or `tenguess user add`.")


def _caller(backend: TheBackend, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> User:
    if given is None:
        raise NotSignedIn("no_token", "This route needs an API token, in the header `Authorization: Bearer TOKEN`.")
    with backend.database.read() as session:
        return accounts.user_for_token(session, given.credentials)


Caller = Annotated[User, Depends(_caller)]


def _admin(caller: Caller) -> None:
    contests.require_admin(caller)


@health.get("/healthz")
def get_health(backend: TheBackend) -> Health:
    """Succeeds when the site can take submissions. For that it needs its database, and no worker or broker."""
    with backend.database.read() as session:
        session.execute(select(Contest.id).limit(1))
    return Health()


@router.get("/account", responses=_refusals(401))
def get_account(caller: Caller) -> Account:
    """Whose token this is."""
    return Account(name=caller.name, admin=caller.role is Role.ADMIN)


@router.get("/games")
def list_games() -> GameList:
    """Every game, with its rules and what a contest can set."""
    return GameList(games=contests.describe_games())


@router.get("/languages")
def list_languages(backend: TheBackend) -> LanguageList:
    """Every language, with the versions that the workers have proved, or what to install."""
    with backend.database.read() as session:
        return LanguageList(languages=contests.describe_languages(session))


@router.get("/contests")
def list_contests(backend: TheBackend) -> ContestList:
    with backend.database.read() as session:
        return ContestList(contests=[contests.describe_contest(contest) for contest in contests.all_contests(session)])


@router.post("/contests", status_code=201, dependencies=[Depends(_admin)], responses=_refusals(401, 403, 409, 413))
def create_contest(wanted: NewContest, backend: TheBackend, response: Response) -> ContestInfo:
    """For admins. The game's baselines are entered at once."""
    contest = contests.draft_contest(wanted)
    with backend.database.write() as session:
        contests.create_contest(session, contest)
    wake_workers(backend.database, backend.queue)
    response.headers["Location"] = f"{PREFIX}/contests/{contest.slug}"
    return contests.describe_contest(contest)


@router.get("/contests/{slug}", responses=_refusals(404))
def get_contest(slug: str, backend: TheBackend) -> ContestInfo:
    with backend.database.read() as session:
        return contests.describe_contest(contests.find_contest(session, slug))


@router.get("/contests/{slug}/lists/{name}.txt", response_class=PlainTextResponse, responses=_refusals(404))
def get_list(slug: str, name: str, backend: TheBackend) -> Response:
    """`words` are the possible secrets, and `allowed` the legal guesses where they differ. UTF-8, one a line."""
    with backend.database.read() as session:
        return PlainTextResponse(contests.list_file(contests.find_contest(session, slug), name))


@router.get("/contests/{slug}/leaderboard", responses=_refusals(404))
def get_leaderboard(slug: str, backend: TheBackend) -> Leaderboard:
    """Each entrant's latest judged submission, and the baselines, best first."""
    with backend.database.read() as session:
        return contests.leaderboard(session, contests.find_contest(session, slug))


@router.post("/contests/{slug}/submissions", status_code=202, responses=_refusals(401, 404, 409, 413))
def create_submission(
    slug: str,
    file: UploadFile,
    caller: Caller,
    backend: TheBackend,
    response: Response,
    language: Annotated[str | None, Form(description="Overrides the language that is detected.")] = None,
    style: Annotated[str | None, Form(description="Overrides the style that is detected.")] = None,
) -> SubmissionInfo:
    """Stores a bot and queues it."""
    upload = contests.Upload(file.file.read(), file.filename or "", language, style)
    submission_id = contests.submit(backend.database, backend.queue, caller, slug, upload)
    response.headers["Location"] = f"{PREFIX}/submissions/{submission_id}"
    return get_submission(submission_id, caller, backend)


@router.get("/submissions", responses=_refusals(401, 404))
def list_submissions(
    caller: Caller,
    backend: TheBackend,
    contest: Annotated[str | None, Query(description="Only those to the contest with this slug.")] = None,
    before: Annotated[int | None, Query(ge=1, le=MAX_ID, description="The last id of the previous page.")] = None,
) -> SubmissionList:
    """A page of the caller's own submissions, newest first."""
    with backend.database.read() as session:
        only = None if contest is None else contests.find_contest(session, contest)
        return SubmissionList(submissions=contests.own_submissions(session, caller, only, before=before))


@router.get("/submissions/{id}", responses=_refusals(401, 404))
def get_submission(id: int, caller: Caller, backend: TheBackend) -> SubmissionInfo:
    """For its owner and for admins."""
    with backend.database.read() as session:
        return contests.describe_submission(session, contests.visible_submission(session, caller, id))
