"""Makes every form act once. A double click or a reload gets the response that the first request got.

Each page puts a random `form_id` in its forms. `check_form` claims the form before its route runs, and `StoreResponses`
stores the response before it is sent. A refusal releases the claim, since nothing was done and it may succeed later.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from http.cookies import SimpleCookie

import anyio
from fastapi import Request, Response
from markupsafe import Markup
from sqlalchemy.exc import SQLAlchemyError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, Headers, UploadFile
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from judge.accounts.tokens import user_for_session
from judge.contests.submissions.enqueue import Upload
from judge.schemas.refusals import Conflict, TooMany
from judge.store.models import utc_now
from judge.web.auth.sessions import SESSION_COOKIE, identify, require_csrf_token, require_same_origin
from judge.web.backend import backend_of
from judge.web.deadline_retries import retry_near_deadline
from judge.web.forms.receipts import Receipt, StoredResponse
from judge.web.middleware.http import MAX_LARGE_BODY_BYTES
from judge.web.ratelimit.decorators import client_ip
from judge.web.ratelimit.rates import Count, Rate
from judge.web.views import formats

LONGEST_WAIT = timedelta(seconds=60)
"""For the first request to end. After that, its process has probably died."""
_NOTICE_MARKER = b"<!-- repeat -->"


class EarlyResponse(Exception):
    """Ends a request with a response that is ready, from where it cannot be returned."""

    def __init__(self, response: Response) -> None:
        self.response = response


@dataclass(frozen=True)
class _Claim:
    receipt: Receipt
    count: Count


async def check_form(request: Request) -> None:
    """A dependency of every page."""
    if request.method == "GET":
        return
    require_same_origin(request)
    form = await request.form(max_part_size=MAX_LARGE_BODY_BYTES)
    if not form.get("form_id"):
        require_csrf_token(request, form)
        return
    receipt = Receipt(backend_of(request).database, await run_in_threadpool(_digest, request, form))
    pause = 0.02
    while not await run_in_threadpool(_may_run, request, form, receipt):
        await anyio.sleep(pause := min(1, 2 * pause))


def _digest(request: Request, form: FormData) -> bytes:
    """Of the fields and not of the body, since a browser picks a new multipart boundary for each request."""
    fields: list[object] = [request.url.path, request.url.query]
    for name, value in form.multi_items():
        if isinstance(value, UploadFile):
            fields.append((name, value.filename, Upload(value.file, "").digest()))
            value.file.seek(0)
        else:
            fields.append((name, value))
    return sha256(ascii(fields).encode()).digest()


def _may_run(request: Request, form: FormData, receipt: Receipt) -> bool:
    """False while another request with this form is under way."""
    sent = receipt.find()
    if sent is None:
        require_csrf_token(request, form)
        return _claim(request, receipt)
    if sent.response is None:
        if utc_now() - sent.created_at > LONGEST_WAIT:
            message = "This form was sent before, and the site cannot tell whether that worked. Check before you retry."
            raise Conflict("result_unknown", message)
        return False
    first = receipt.decrypt(sent.response)
    # This comes before the CSRF token's check, because signing in or out changes the token.
    if _is_same_session(request, first):
        raise EarlyResponse(_replay(first, sent.created_at))
    require_csrf_token(request, form)
    return True


def _claim(request: Request, receipt: Receipt) -> bool:
    user, rates = identify(request).user, backend_of(request).rates
    count = (Rate.USER_FORMS, user.id) if user else (Rate.GUEST_FORMS, client_ip(request))
    try:
        rates.spend(count)
    except TooMany:
        return True  # It runs without a receipt. A refusal would let one guest shut out everyone at their IP address.
    if claimed := retry_near_deadline(receipt.database, receipt.claim):
        request.state.form_claim = _Claim(receipt, count)
    return claimed


def _is_same_session(request: Request, first: StoredResponse) -> bool:
    """A stored response is never shown once its reader has signed out."""
    if request.cookies.get(SESSION_COOKIE, "") not in (first.session_before, first.session_after):
        return False
    with backend_of(request).database.read() as session:
        return not first.session_after or user_for_session(session, first.session_after) is not None


def _replay(first: StoredResponse, sent_at: datetime) -> Response:
    text = "You sent this form on {}. This is the page that it gave then, and nothing was done twice."
    notice = Markup(f'<p class="notice info">{text}</p>').format(formats.time(sent_at))
    response = Response(first.body.replace(_NOTICE_MARKER, notice.encode(), 1), first.status)
    response.raw_headers += [(name, value) for name, value in first.headers if name != b"content-length"]
    return response


class StoreResponses:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        state = scope.setdefault("state", {})
        held: list[Message] = []

        async def hold(message: Message) -> None:
            if "form_claim" in state:
                held.append(message)
            else:
                await send(message)

        try:
            await self._app(scope, receive, hold)
        finally:
            if claim := state.get("form_claim"):
                with suppress(SQLAlchemyError):  # The form has had its effect, and its sender must learn which.
                    await run_in_threadpool(_finish, Request(scope), claim, held)
        for message in held:
            await send(message)


def _finish(request: Request, claim: _Claim, messages: list[Message]) -> None:
    if not messages or messages[0]["status"] >= 400 or _asks_to_sign_in(messages[0]):
        claim.receipt.release()
        return
    start, *parts = messages
    before = request.cookies.get(SESSION_COOKIE, "")
    cookies = SimpleCookie("\n".join(Headers(raw=start["headers"]).getlist("set-cookie")))
    response = StoredResponse(
        status=start["status"],
        headers=start["headers"],
        body=b"".join(part.get("body", b"") for part in parts),
        session_before=before,
        session_after=cookies[SESSION_COOKIE].value if SESSION_COOKIE in cookies else before,
    )
    backend_of(request).rates.add(claim.count, claim.receipt.store(response) // 1024)


def _asks_to_sign_in(start: Message) -> bool:
    return Headers(raw=start["headers"]).get("location", "").startswith("/login")
