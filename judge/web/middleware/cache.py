"""Caches a large board's responses for a second. Routing, a thread and a query would each cost several times more.

A cached response is dropped at the contest's start, freeze and deadline, and when an organiser changes anything.
"""

import time
from dataclasses import dataclass
from datetime import datetime

from fastapi import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from judge.contests.phases import schedule_of
from judge.store.models import Contest, utc_now
from judge.web.auth.sessions import SESSION_COOKIE
from judge.web.backend import backend_of
from judge.web.rendering import NOTICE_COOKIE

FRESH_SECONDS = 1
LONGEST_SECONDS = 3
"""While one reader waits for a fresh answer, the others get the old one, up to this age."""
MOST_ANSWERS = 32


def share_among_guests(request: Request, contest: Contest) -> None:
    """For a route whose response is the same for all guests, and may be a moment old."""
    request.state.shared = True
    request.state.shared_until = min(
        (each for each in schedule_of(contest) if each and each > request.state.began), default=None
    )


def share_with_everyone(request: Request, contest: Contest) -> None:
    """The same, where anybody would get this very response at this URL, so that who asks need not be looked up."""
    share_among_guests(request, contest)
    request.state.for_everyone = True


@dataclass
class _Answer:
    headers: list[tuple[bytes, bytes]]
    body: bytes
    for_everyone: bool
    made_at: float
    renewed_at: float
    edits: int
    until: datetime | None

    def is_outdated(self, edits: int, now: datetime) -> bool:
        return edits != self.edits or (self.until is not None and now >= self.until)


class SharedAnswers:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._answers: dict[str, _Answer] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        address, is_guest, now = str(request.url), _is_guest(request), time.monotonic()
        edits, request.state.began = backend_of(request).edits.count, utc_now()
        if (kept := self._answers.get(address)) and not kept.is_outdated(edits, request.state.began):
            if not (is_guest or kept.for_everyone):
                await self._app(scope, receive, send)
                return
            if now < min(kept.renewed_at + FRESH_SECONDS, kept.made_at + LONGEST_SECONDS):
                await send({"type": "http.response.start", "status": 200, "headers": kept.headers.copy()})
                await send({"type": "http.response.body", "body": kept.body})
                return
            kept.renewed_at = now
        headers: list[tuple[bytes, bytes]] | None = None

        async def send_and_keep(message: Message) -> None:
            nonlocal headers
            for_everyone = getattr(request.state, "for_everyone", False)
            if message["type"] == "http.response.start":
                self._answers.pop(address, None)
                if message["status"] == 200 and getattr(request.state, "shared", False) and (is_guest or for_everyone):
                    headers = [pair for pair in message["headers"] if pair[0] != b"set-cookie"]
            elif headers is not None:
                if not message.get("more_body"):
                    until = request.state.shared_until
                    self._keep(address, _Answer(headers, message["body"], for_everyone, now, now, edits, until))
                headers = None
            await send(message)

        await self._app(scope, receive, send_and_keep)

    def _keep(self, address: str, answer: _Answer) -> None:
        self._answers[address] = answer
        if len(self._answers) > MOST_ANSWERS:
            del self._answers[next(iter(self._answers))]


def _is_guest(request: Request) -> bool:
    """And one whose request adds nothing of its own to a page."""
    has_own_header = "authorization" in request.headers or "hx-current-url" in request.headers
    return not has_own_header and not request.cookies.keys() & {SESSION_COOKIE, NOTICE_COOKIE}
