"""Trying a bot out."""

from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile

from judge.contests.access.submissions import own_trial
from judge.contests.submissions import trials
from judge.contests.submissions.enqueue import Upload
from judge.schemas.fields import MAX_TEXT
from judge.schemas.trials import TrialInfo
from judge.web.api.common import PREFIX, Caller, Entry, Language, Style, refusals
from judge.web.backend import TheBackend
from judge.web.middleware.http import MAX_BODY_BYTES, Received
from judge.web.ratelimit.decorators import costly
from judge.web.ratelimit.large_bodies import large_upload

router = APIRouter(tags=["Submissions"], responses=refusals(401, 403, 404, 409))


@router.post("/contests/{slug}/trials", status_code=202, responses=refusals(413, 429))
@large_upload
@costly
def create_trial(
    slug: str,
    file: UploadFile,
    caller: Caller,
    backend: TheBackend,
    received: Received,
    response: Response,
    language: Language = None,
    style: Style = None,
    entry: Entry = None,
    words: Annotated[
        str, Form(max_length=MAX_BODY_BYTES, description="Possible secrets in place of the contest's, or a test case.")
    ] = "",
    secret: Annotated[str, Form(max_length=MAX_TEXT, description="Plays this one secret.")] = "",
) -> TrialInfo:
    """Plays a bot on the practice set, or on the caller's own list or secret. It uses no quota and counts nowhere."""
    upload, own = Upload(file.file, file.filename or "", language, style, entry=entry), trials.OwnCase(words, secret)
    trial_id = trials.try_out(backend.database, backend.queue, caller, slug, upload, own, received)
    response.headers["Location"] = f"{PREFIX}/trials/{trial_id}"
    return get_trial(trial_id, caller, backend)


@router.get("/trials/{id}")
def get_trial(id: int, caller: Caller, backend: TheBackend) -> TrialInfo:
    """For its author alone. It is kept for an hour after it was played."""
    with backend.database.read() as session:
        return trials.describe_trial(session, own_trial(session, caller, id))
