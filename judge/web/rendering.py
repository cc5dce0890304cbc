"""Templates, and the responses that are made from them."""

import math
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Self
from urllib.parse import quote, unquote

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from judge.accounts.users import MIN_PASSWORD
from judge.contests.access import may_organise
from judge.errors import BadInput
from judge.schemas.refusals import TooMany, status_of
from judge.store.models import User, utc_now
from judge.web.auth.sessions import SignedIn, TheVisitor, Visitor, current_page, own_path, remember_guest
from judge.web.backend import Backend, backend_of
from judge.web.live import stamp_of
from judge.web.views.formats import FILTERS, play_url
from judge.web.views.pictures import picture
from judge.web.views.sources import link_lines
from submissions.intake.entry import SOURCE_BYTES

NOTICE_COOKIE = "tenguess_notice"
MAX_NOTICE = 300


@dataclass(frozen=True)
class PageRequest(Visitor):
    """A browser's request, with its visitor."""

    request: Request
    overrides: Mapping[str, Any] = field(default_factory=dict)
    """Template values that replace the route's own."""

    @classmethod
    def of(cls, request: Request, visitor: Visitor) -> Self:
        return cls(visitor.user, visitor.secret, request)

    @property
    def backend(self) -> Backend:
        return backend_of(self.request)

    def showing(self, **values: Any) -> Self:
        """For a form's route to pass to the route of its page, with the result or with what was typed."""
        return replace(self, overrides=values)

    def render(self, template: str, status: int = 200, **values: Any) -> HTMLResponse:
        """The value `refusal` is why the page's form was refused. It sets the status, and `parts.problem` shows it."""
        request = self.request
        is_full_page = "hx-request" not in request.headers
        shared = {
            "user": self.user,
            "may_organise": may_organise(self.user),
            "csrf_token": self.csrf_token,
            "form_id": secrets.token_urlsafe(16),
            "posted": request.method == "POST",
            "site_url": str(request.base_url).rstrip("/"),
            "path": request.scope["path"],
            "next_query": next_query(request),
            "status": status,
            "refusal": None,
            "notice": unquote(request.cookies.get(NOTICE_COOKIE, ""))[:MAX_NOTICE] if is_full_page else "",
        }
        values = {**shared, **values, **self.overrides}
        html, refusal = _templates.get_template(template).render(values), values["refusal"]
        response = HTMLResponse(html.encode(errors="replace"), status_of(refusal) if refusal else status)
        response.headers.update(retry_after(refusal))
        remember_guest(request, response, self)
        if shared["notice"]:
            response.delete_cookie(NOTICE_COOKIE)
        return response


class SignedInRequest(PageRequest):
    user: User


async def _page(request: Request, visitor: TheVisitor) -> PageRequest:
    return PageRequest.of(request, visitor)


async def _user_page(request: Request, visitor: TheVisitor, _: SignedIn) -> SignedInRequest:
    return SignedInRequest.of(request, visitor)


Page = Annotated[PageRequest, Depends(_page)]
UserPage = Annotated[SignedInRequest, Depends(_user_page)]


def retry_after(refusal: BadInput | None) -> dict[str, str]:
    if isinstance(refusal, TooMany) and refusal.retry_at:
        return {"Retry-After": str(max(1, math.ceil((refusal.retry_at - utc_now()).total_seconds())))}
    return {}


def see_other(path: str, notice: str = "") -> RedirectResponse:
    """`notice` says on the next page what has just been done."""
    response = RedirectResponse(path, 303)
    if notice:
        response.set_cookie(NOTICE_COOKIE, quote(notice[:MAX_NOTICE], errors="replace"), max_age=60, httponly=True)
    return response


def next_query(request: Request) -> str:
    """The query that makes the sign-in or sign-up page lead back to where the visitor was."""
    if request.scope["path"] in ("/login", "/signup"):
        here = own_path(request.query_params.get("next", "/"))
    else:
        here = current_page(request)
    return "" if here == "/" else f"?next={quote(here)}"


_templates = Environment(
    loader=PackageLoader("judge.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(MIN_PASSWORD=MIN_PASSWORD, SOURCE_BYTES=SOURCE_BYTES)
_templates.globals.update(link_lines=link_lines, picture=picture, play_url=play_url, stamp_of=stamp_of)
_templates.filters.update(FILTERS)
