"""Every failure as a response that names its cause: the error body for the API, a page for a browser."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from http import HTTPStatus
from typing import Any

import structlog
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy import exc
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from judge.errors import BadInput
from judge.schemas.fields import field_of, reason_of
from judge.schemas.refusals import NotSignedIn, Problem, Refusal, TooMany, status_of
from judge.web.auth.sessions import Visitor, current_page, guest, identify
from judge.web.forms.idempotency import EarlyResponse
from judge.web.middleware.http import SECURITY_HEADERS
from judge.web.rendering import PageRequest, next_query, retry_after, see_other

MAX_MESSAGE = 2000
EXPLANATIONS = {
    403: ("Not allowed", "If you should be able to do this, check which account you use, or ask the organiser."),
    404: ("Not found", "Check the URL for a typo, or start again from the contests."),
    408: ("Too slow", "Nothing was saved. Check your connection, go back, and send it again."),
    409: ("Not right now", "Things may have changed since you opened the page. Reload it to see how they stand."),
    413: ("Too large", "Nothing was saved. Go back and send something smaller."),
    429: ("Not so fast", "Nothing was lost. Wait a little, and try again."),
    500: ("Our fault", "It is nothing that you did. Try again, and tell the organiser if it happens twice."),
    503: ("Back in a moment", "What you sent before is safe. If this lasts, tell the organiser."),
}
"""For a browser: a heading for each status, and what to do next."""
DEFAULT_EXPLANATION = "That did not work", "Nothing was changed. Go back, check the URL or the form, and try again."
DATABASE_ERRORS = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)

log = structlog.get_logger()


def install(app: FastAPI) -> None:
    app.exception_handler(BadInput)(_bad_input)
    app.exception_handler(EarlyResponse)(_early_response)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(HTTPException)(_http_error)
    app.exception_handler(ClientDisconnect)(_disconnected)
    for kind in DATABASE_ERRORS:
        app.exception_handler(kind)(_no_database)
    app.exception_handler(Exception)(_internal_error)


def _early_response(_: Request, early: EarlyResponse) -> Response:
    return early.response


def _bad_input(request: Request, error: BadInput) -> Response:
    if isinstance(error, NotSignedIn):
        if not _wants_json(request):
            return _redirect(request, f"/login{next_query(request)}")
        return _error_response(request, 401, error.code, error.message, {"WWW-Authenticate": "Bearer"})
    if error.code == "invitation_needed" and "slug" in request.path_params and not _wants_json(request):
        return _redirect(request, f"/contests/{request.path_params['slug']}/join")
    retry_at = error.retry_at if isinstance(error, TooMany) else None
    return _error_response(
        request, status_of(error), error.code, error.message, retry_after(error), error.field, retry_at
    )


def _redirect(request: Request, path: str) -> Response:
    """htmx would follow a redirect by itself, and put the whole page where a part belongs."""
    if "hx-current-url" in request.headers:
        return Response(status_code=204, headers={"HX-Redirect": path})
    return see_other(path)


def _invalid(request: Request, error: RequestValidationError) -> Response:
    problems = error.errors()
    if problems[0]["loc"][0] == "path":
        return _http_error(request, HTTPException(404))
    if problems[0]["type"] == "json_invalid":
        cause = f"{problems[0]['ctx']['error']} at character {problems[0]['loc'][1]}"
        return _error_response(request, 422, "bad_body", f"The body is not valid JSON: {cause}.")
    message = " ".join(_explain(problem) for problem in problems[:10])
    return _error_response(request, 422, "bad_field", message, field=field_of(problems[0]["loc"][1:]) or None)


def _explain(problem: Mapping[str, Any]) -> str:
    field, reason = field_of(problem["loc"][1:]), reason_of(problem)
    if field == "file":
        reason = "send it as a file in a multipart form, as with curl -F file=@bot.py"
    elif not field and problem["type"] in ("missing", "model_attributes_type"):
        reason = "The body must be a JSON object, sent with Content-Type: application/json"
    return f"{field}: {reason}." if field else f"{reason}."


def _http_error(request: Request, error: HTTPException) -> Response:
    # FastAPI wraps what is raised while a body is read, and the sender of a large one is checked then.
    if isinstance(error.__cause__, BadInput):
        return _bad_input(request, error.__cause__)
    if isinstance(error.__cause__, DATABASE_ERRORS):
        return _no_database(request, error.__cause__)
    status, code, message = {
        400: (422, "bad_body", f"The body cannot be read. {error.detail.rstrip('.')}."),
        404: (404, "not_found", "There is nothing at this URL."),
        405: (405, "method_not_allowed", f"This URL does not take {request.method} requests."),
        408: (408, "too_slow", error.detail),
        413: (413, "too_large", error.detail),
    }.get(error.status_code, (error.status_code, HTTPStatus(error.status_code).name.lower(), error.detail))
    return _error_response(request, status, code, message, error.headers)


def _disconnected(request: Request, _: ClientDisconnect) -> Response:
    return _error_response(request, 422, "bad_body", "The connection was closed before the body ended.")


def _no_database(request: Request, error: Exception) -> Response:
    log.warning("The database cannot be used.", cause=str(getattr(error, "orig", error)))
    message = "The site cannot use its database just now. Try again in a moment."
    return _error_response(request, 503, "database_unavailable", message, {"Retry-After": "5"})


def _internal_error(request: Request, _: Exception) -> Response:
    """The server logs the traceback. This response bypasses the middleware, so it brings its own headers."""
    message = "Something broke on our side. The site's log has the cause."
    return _error_response(request, 500, "internal_error", message, SECURITY_HEADERS)


def _error_response(
    request: Request,
    status: int,
    code: str,
    message: str,
    headers: Mapping[str, str] | None = None,
    field: str | None = None,
    retry_at: datetime | None = None,
) -> Response:
    message = message[:MAX_MESSAGE].encode(errors="replace").decode()  # It can quote a lone surrogate from JSON.
    response: Response
    if _wants_json(request):
        field = field and field.encode(errors="replace").decode()
        refusal = Refusal(error=Problem(code=code, message=message, field=field, retry_at=retry_at))
        response = JSONResponse(refusal.model_dump(mode="json", exclude_none=True), status)
    else:
        heading, advice = EXPLANATIONS.get(status, DEFAULT_EXPLANATION)
        if code in ("bad_csrf", "bad_setup_link", "contest_not_open", "stale_form"):  # They say what to do.
            advice = ""
        back = "/" if request.method == "GET" else current_page(request)
        response = PageRequest.of(request, _visitor(request, status)).render(
            "error.html", status, heading=heading, message=message, advice=advice, retry_at=retry_at, back=back
        )
    response.headers.update(headers or {})
    return response


def _visitor(request: Request, status: int) -> Visitor:
    """An error page must not fail in its turn because the database is down."""
    with suppress(*DATABASE_ERRORS):
        if status < 500:
            return identify(request)
    return guest(request)


def _wants_json(request: Request) -> bool:
    return request.scope["path"].split("/")[1:2] in (["api"], ["healthz"], ["metrics"], ["openapi.json"])
