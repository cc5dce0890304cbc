"""Templates, and the responses that are made from them."""

import math
import secrets
from typing import Any
from urllib.parse import quote, unquote

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from judge.accounts import MIN_PASSWORD
from judge.contests.access import may_organise
from judge.errors import BadInput
from judge.schemas.refusals import TooMany, status_of
from judge.store.models import utc_now
from judge.web.auth.sessions import Visitor, own_path, remember_guest, whereabouts
from judge.web.forms.stale import stamp_of
from judge.web.views.formats import FILTERS
from judge.web.views.pictures import picture

NOTICE_COOKIE = "tenguess_notice"
MAX_NOTICE = 300


def page(
    request: Request,
    visitor: Visitor,
    template: str,
    *,
    status: int = 200,
    refusal: BadInput | None = None,
    **values: Any,
) -> HTMLResponse:
    """`refusal` is why the form on this page was not taken. It sets the status, and `parts.problem` shows it."""
    whole = "hx-request" not in request.headers
    shared = {
        "user": visitor.user,
        "may_organise": may_organise(visitor.user),
        "csrf_token": visitor.csrf_token,
        "form_id": secrets.token_urlsafe(16),
        "posted": request.method == "POST",
        "site_url": str(request.base_url).rstrip("/"),
        "path": request.scope["path"],
        "come_back": come_back(request),
        "refusal": refusal,
        "notice": unquote(request.cookies.get(NOTICE_COOKIE, ""))[:MAX_NOTICE] if whole else "",
    }
    html = _templates.get_template(template).render(shared | values)
    response = HTMLResponse(html.encode(errors="replace"), status_of(refusal) if refusal else status)
    response.headers.update(retry_after(refusal))
    remember_guest(request, response, visitor)
    if shared["notice"]:
        response.delete_cookie(NOTICE_COOKIE)
    return response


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


def come_back(request: Request) -> str:
    """The query that makes the sign-in or sign-up page lead back to where the visitor was."""
    if request.scope["path"] in ("/login", "/signup"):
        here = own_path(request.query_params.get("next", "/"))
    else:
        here = whereabouts(request)
    return "" if here == "/" else f"?next={quote(here)}"


_templates = Environment(
    loader=PackageLoader("judge.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals["MIN_PASSWORD"] = MIN_PASSWORD
_templates.globals["picture"] = picture
_templates.globals["stamp_of"] = stamp_of
_templates.filters.update(FILTERS)
