"""Who is calling, and how refusals are described."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import Depends, Form, Query
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy.orm import Session

from judge.accounts.tokens import user_for_token
from judge.contests import access
from judge.schemas.fields import MAX_ID, MAX_ROUND, MAX_SECTION, MAX_SLUG, MAX_TEXT
from judge.schemas.refusals import NotSignedIn, Refusal
from judge.store.models import User
from judge.web.backend import TheBackend

PREFIX = "/api/v1"
REFUSALS = {
    401: "The token is missing or not valid.",
    403: "The caller may not do this.",
    404: "There is no such thing, or none that the caller may see.",
    409: "The state of things does not allow it.",
    413: "The body or the file is too large.",
    422: "A field or the file cannot be used.",
    429: "It will be allowed later.",
    503: "The database cannot be reached.",
}
ZIP: dict[int | str, dict[str, Any]] = {200: {"content": {"application/zip": {}}}}


def refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Refusal, "description": REFUSALS[status]} for status in statuses}


_bearer = HTTPBearer(auto_error=False, description="An API token, from the account page or `tenguess user add`.")
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]


def _caller(backend: TheBackend, given: Bearer) -> User:
    if given is None:
        raise NotSignedIn("no_token", "This route needs an API token, in the header `Authorization: Bearer TOKEN`.")
    with backend.database.read() as session:
        return user_for_token(session, given.credentials)


def viewer_in(session: Session, given: Bearer) -> User | None:
    """A stale token does not shut anyone out of what is public.

    A busy route calls this in its own session, which spares it the thread and the transaction of `Viewer`.
    """
    with suppress(NotSignedIn):
        return user_for_token(session, given.credentials) if given else None
    return None


def _viewer(backend: TheBackend, given: Bearer) -> User | None:
    with backend.database.read() as session:
        return viewer_in(session, given)


Caller = Annotated[User, Depends(_caller)]


async def _organiser(caller: Caller) -> User:
    access.require_organiser(caller)
    return caller


async def _admin(caller: Caller) -> User:
    access.require_admin(caller)
    return caller


# As dependencies, these refuse a caller before any field of the request is checked.
Organiser = Annotated[User, Depends(_organiser)]
Admin = Annotated[User, Depends(_admin)]
Viewer = Annotated[User | None, Depends(_viewer)]
Before = Annotated[int | None, Query(ge=1, le=MAX_ID, description="The last id of the previous page.")]
Language = Annotated[str | None, Form(max_length=MAX_SLUG, description="Overrides the language that is detected.")]
Style = Annotated[str | None, Form(max_length=MAX_SLUG, description="Overrides the style that is detected.")]
Entry = Annotated[str | None, Form(max_length=MAX_TEXT, description="The main file of a zip, if that is unclear.")]
Section = Annotated[str, Query(max_length=MAX_SECTION, description="For staff: only this section of the class.")]
Live = Annotated[bool, Query(description="For staff: look behind a freeze.")]
InRound = Annotated[int | None, Query(alias="round", ge=1, le=MAX_ROUND, description="A past round's number.")]
