"""Who is behind a browser's request, and whether a form really came from one of our pages."""

import hmac
import re
import secrets
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from sqlalchemy.orm import Session
from starlette.datastructures import FormData

from judge.accounts.tokens import SESSION_LIFE, end_session, start_session, user_for_session
from judge.schemas.refusals import Forbidden, NotSignedIn
from judge.settings import Settings
from judge.store.models import User
from judge.web.backend import backend_of

SESSION_COOKIE = "tenguess_session"
GUEST_COOKIE = "tenguess_guest"

# Only what this site's own paths are made of: `//host`, `/\host` and `/<tab>/host` all lead a browser elsewhere.
_OWN_PATH = re.compile(r"(?:/[\w-][\w.-]{0,63}){1,8}(?:\?[\w.=&%+*~-]{1,500})?", re.ASCII)


@dataclass(frozen=True)
class Visitor:
    user: User | None
    secret: str
    """The session's cookie, or before sign-in the guest's."""

    @property
    def csrf_token(self) -> str:
        return _csrf_token(self.secret)


def guest(request: Request) -> Visitor:
    return Visitor(None, _secret(request) or secrets.token_urlsafe(32))


def visitor_in(session: Session, request: Request) -> Visitor:
    """A busy route calls this in its own session, which spares it the thread and the transaction of `TheVisitor`."""
    cookie = request.cookies.get(SESSION_COOKIE)
    return Visitor(user_for_session(session, cookie), cookie) if cookie else guest(request)


def identify(request: Request) -> Visitor:
    with backend_of(request).database.read() as session:
        return visitor_in(session, request)


TheVisitor = Annotated[Visitor, Depends(identify)]


async def _signed_in(visitor: TheVisitor) -> User:
    if visitor.user is None:
        raise NotSignedIn("not_signed_in", "Sign in first.")
    return visitor.user


SignedIn = Annotated[User, Depends(_signed_in)]


def require_same_origin(request: Request) -> None:
    """A page on another port or subdomain can plant a cookie of its choice, but cannot forge this header."""
    if request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
        raise _bad_csrf()


def require_csrf_token(request: Request, form: FormData) -> None:
    secret, token = _secret(request), form.get("csrf")
    if not (secret and isinstance(token, str) and token.isascii() and hmac.compare_digest(token, _csrf_token(secret))):
        raise _bad_csrf()


def _bad_csrf() -> Forbidden:
    message = "The form is out of date or came from another site. Reload its page, with cookies on, and try again."
    return Forbidden("bad_csrf", message)


def remember_guest(request: Request, response: Response, visitor: Visitor) -> None:
    if not _secret(request):
        set_cookie(request, response, GUEST_COOKIE, visitor.secret)


def sign_in(request: Request, response: Response, user: User) -> None:
    with backend_of(request).database.write() as session:
        end_session(session, request.cookies.get(SESSION_COOKIE, ""))
        cookie = start_session(session, user)
    set_cookie(request, response, SESSION_COOKIE, cookie, int(SESSION_LIFE.total_seconds()))


def sign_out(request: Request, response: Response) -> None:
    with backend_of(request).database.write() as session:
        end_session(session, request.cookies.get(SESSION_COOKIE, ""))
    set_cookie(request, response, SESSION_COOKIE, "", 0)


def sign_in_options(settings: Settings) -> dict[str, Any]:
    """For templates: the label of each provider by its name, and whether the site sends mail."""
    return {"providers": {name: each.label for name, each in settings.oidc.items()}, "mails": bool(settings.smtp_url)}


def own_path(target: str) -> str:
    """`target` if it is a path on this site, with or without a query, and otherwise the front page."""
    return target if _OWN_PATH.fullmatch(target) else "/"


def current_page(request: Request) -> str:
    """The page that the visitor is on: for a form or a part of a page, the one that asked."""
    path, query = request.scope["path"], request.scope["query_string"].decode(errors="replace")
    if request.method != "GET" or "hx-current-url" in request.headers:
        asker = request.headers.get("hx-current-url") or request.headers.get("referer", "")
        path, _, query = re.sub(r"^\w+://[^/]*|#.*", "", asker).partition("?")
    if path.startswith(("/setup/", "/login", "/signup")):
        return "/"
    return f"{path}?{query}" if _OWN_PATH.fullmatch(f"{path}?{query}") else own_path(path)


def _secret(request: Request) -> str | None:
    return request.cookies.get(SESSION_COOKIE) or request.cookies.get(GUEST_COOKIE)


def _csrf_token(secret: str) -> str:
    return hmac.digest(secret.encode(), b"csrf", "sha256").hex()


def set_cookie(
    request: Request, response: Response, name: str, value: str, seconds: int | None = None, path: str = "/"
) -> None:
    secure = request.scope["scheme"] == "https"
    response.set_cookie(name, value, max_age=seconds, path=path, httponly=True, samesite="lax", secure=secure)
