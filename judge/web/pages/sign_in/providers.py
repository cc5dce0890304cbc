"""Signing in through a provider, and linking one. The routes wait for it without a thread."""

from urllib.parse import quote, unquote

from fastapi import APIRouter, Response
from starlette.concurrency import run_in_threadpool

from judge.accounts import identities
from judge.accounts.identities import Profile
from judge.accounts.self_service import lock_account
from judge.contests.participants.roster.provider_sign_in import link_to, sign_in_with
from judge.errors import BadInput
from judge.web.auth.openid import STATE_SECONDS, Flow
from judge.web.auth.passwords import confirm_own_password
from judge.web.auth.sessions import own_path, remember_guest, set_cookie, sign_in
from judge.web.forms import Text
from judge.web.pages.account import account
from judge.web.pages.login import form_page
from judge.web.ratelimit.decorators import client_ip
from judge.web.ratelimit.rates import Rate
from judge.web.rendering import Page, PageRequest, SignedInRequest, UserPage, see_other

NEXT_COOKIE = "tenguess_next"
"""Not in the state, which the provider reads: a path can hold an invitation."""
PREFIX = "/login/with"

router = APIRouter()


@router.get(PREFIX + "/{provider}")
async def start_sign_in(provider: str, page: Page) -> Response:
    """A link and not a form, whose redirect to another origin the content security policy would stop."""
    target = own_path(page.request.query_params.get("next", "/"))
    flow = Flow.of(page.backend.settings, provider, page.secret)
    if page.user:
        return see_other(target)
    try:
        await _count(page)
        response = see_other(await flow.start("login"))
    except BadInput as error:
        return await run_in_threadpool(_refused, page, error, target)
    remember_guest(page.request, response, page)
    set_cookie(page.request, response, NEXT_COOKIE, quote(target, safe=""), STATE_SECONDS, PREFIX)
    return response


@router.get(PREFIX + "/{provider}/callback")
async def finish_sign_in(provider: str, page: Page) -> Response:
    flow, query = Flow.of(page.backend.settings, provider, page.secret), page.request.query_params
    target = own_path(unquote(page.request.cookies.get(NEXT_COOKIE, "/")))
    try:
        await _count(page)
        profile = await flow.finish("link" if page.user else "login", query)
        return await run_in_threadpool(_admit, page, profile, target)
    except BadInput as error:
        return await run_in_threadpool(_refused, page, error, target)


@router.post("/account/identities")
async def start_linking(page: UserPage, provider: Text = "", password: Text = "") -> Response:
    """Its response is a page that goes on by itself, since a form may not be redirected to another origin."""
    try:
        flow = Flow.of(page.backend.settings, provider, page.secret)
        await confirm_own_password(request=page.request, user=page.user, password=password)
        url = await flow.start("link")
    except BadInput as error:
        return await run_in_threadpool(_refused, page, error)
    return page.render("account/leaving.html", url=url, label=flow.provider.label)


@router.post("/account/identities/{identity_id}/unlink")
def unlink(identity_id: int, page: UserPage) -> Response:
    try:
        with page.backend.database.write() as session:
            identities.unlink(session, lock_account(session, page.user), identity_id)
    except BadInput as error:
        return _refused(page, error)
    return see_other("/account", "The link is removed.")


async def _count(page: PageRequest) -> None:
    await run_in_threadpool(page.backend.rates.spend, (Rate.PROVIDER_REQUESTS, client_ip(page.request)))


def _admit(page: PageRequest, profile: Profile, target: str) -> Response:
    rates = page.backend.rates
    rates.spend((Rate.SIGN_INS, (profile.issuer, profile.subject)))
    with page.backend.database.write() as session:
        if page.user:
            done = link_to(session, page.user, profile)
        else:
            done = sign_in_with(session, profile, lambda: rates.spend((Rate.SIGN_UPS, client_ip(page.request))))
    response = see_other("/account" if page.user else target, done.notice)
    sign_in(page.request, response, done.user)
    set_cookie(page.request, response, NEXT_COOKIE, "", 0, PREFIX)
    return response


def _refused(page: PageRequest, error: BadInput, target: str = "/") -> Response:
    if page.user:
        return account(SignedInRequest.of(page.request, page).showing(refusal=error, form="identities"))
    next_query = f"?next={quote(target)}" * (target != "/")
    return form_page(page, "login", name="", provider_refusal=True, refusal=error, next_query=next_query)
