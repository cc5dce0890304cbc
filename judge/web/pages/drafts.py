"""What the editor's script saves and restores."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import JSONResponse

from judge.contests import access
from judge.contests.submissions.drafts import describe_draft, drafts_of, save_draft
from judge.store.models import SavedDraft
from judge.web.auth.sessions import SignedIn
from judge.web.backend import TheBackend
from judge.web.ratelimit.decorators import costly

Name = Annotated[str, Form(max_length=255)]
Milliseconds = Annotated[int, Form(ge=0, le=2**47)]
"""Since 1970, as a browser counts."""

router = APIRouter(prefix="/contests/{slug}/drafts")


@router.get("")
@costly
def list_drafts(slug: str, user: SignedIn, backend: TheBackend) -> Response:
    with backend.database.read() as session:
        found = drafts_of(session, user, access.visible_contest(session, user, slug), earlier=True)
        return JSONResponse(list(map(describe_draft, found)))


@router.post("")
@costly
def save(
    slug: str,
    user: SignedIn,
    backend: TheBackend,
    file: UploadFile,
    language: Name = "python",
    key: Name = "",
    name: Name = "",
    at: Milliseconds = 0,
    base_key: Name = "",
    base_at: Milliseconds = 0,
) -> Response:
    draft = SavedDraft(key=key, language=language, filename=name, source=file.file.read(), edited_at=_time(at))
    with backend.database.write() as session:
        contest = access.visible_contest(session, user, slug)
        save_draft(session, user, contest, draft, (base_key, _time(base_at)) if base_key else None)
    return Response(status_code=204)


def _time(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=milliseconds)
