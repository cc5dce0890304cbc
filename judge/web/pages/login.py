"""Signing up, in and out, and the first admin."""

from typing import Any

from fastapi import APIRouter, Request, Response

from judge.accounts.administration import is_signup_open, require_signup_open
from judge.accounts.setup import check_setup_token, claim_admin
from judge.accounts.users import add_user
from judge.contests.participants.names import require_unreserved
from judge.errors import BadInput
from judge.schemas.refusals import NotFound
from judge.store.models import User
from judge.web.auth.passwords import check_login, remember_browser
from judge.web.auth.sessions import own_path, sign_in, sign_in_options, sign_out
from judge.web.forms import Text
from judge.web.ratelimit.decorators import client_ip, limit_password_hashes
from judge.web.ratelimit.rates import Rate
from judge.web.rendering import Page, PageRequest, see_other

router = APIRouter()


@router.get("/signup")
def signup_form(page: Page) -> Response:
    return _redirect_to_next(page.request) if page.user else form_page(page, "signup", name="")


@router.post("/signup")
@limit_password_hashes
def signup(page: Page, name: Text = "", password: Text = "") -> Response:
    try:
        with page.backend.database.read() as session:
            require_signup_open(session)
            require_unreserved(session, name, "name")  # It is their name on the board too.
        address = client_ip(page.request)
        page.backend.rates.require((Rate.SIGN_UPS, address))
        page.backend.rates.spend((Rate.PASSWORDS_FROM_IP, address))
        with page.backend.rates.successes((Rate.SIGN_UPS, address)), page.backend.database.write() as session:
            user = add_user(session, name, password=password)
    except BadInput as error:
        return form_page(page, "signup", refusal=error, name=name)
    return signed_in(page.request, user, _redirect_to_next(page.request))


@router.get("/login")
def login_form(page: Page) -> Response:
    return _redirect_to_next(page.request) if page.user else form_page(page, "login", name="")


@router.post("/login")
@limit_password_hashes
def login(page: Page, name: Text = "", password: Text = "") -> Response:
    try:
        user = check_login(page.request, name, password)
    except BadInput as error:
        return form_page(page, "login", refusal=error, name=name)
    return signed_in(page.request, user, _redirect_to_next(page.request))


@router.post("/logout")
def logout(request: Request) -> Response:
    response = see_other("/")
    sign_out(request, response)
    return response


@router.get("/setup/{token}")
def setup_form(token: str, page: Page) -> Response:
    with page.backend.database.read() as session:
        check_setup_token(session, token)
    return page.render("account/setup.html", name="")


@router.post("/setup/{token}")
@limit_password_hashes
def setup(token: str, page: Page, name: Text = "", password: Text = "") -> Response:
    with page.backend.database.read() as session:
        check_setup_token(session, token)
    try:
        with page.backend.database.write() as session:
            user = claim_admin(session, token, name, password)
    except NotFound:
        raise
    except BadInput as error:
        return page.render("account/setup.html", refusal=error, name=name)
    notice = "You are this site's admin. Enter a contest below, or open your own under Organise."
    return signed_in(page.request, user, see_other("/", notice))


def form_page(page: PageRequest, template: str, **values: Any) -> Response:
    values |= sign_in_options(page.backend.settings)
    with page.backend.database.read() as session:
        return page.render(f"account/{template}.html", signup_open=is_signup_open(session), **values)


def signed_in(request: Request, user: User, response: Response) -> Response:
    sign_in(request, response, user)
    remember_browser(request, response, user)
    return response


def _redirect_to_next(request: Request) -> Response:
    return see_other(own_path(request.query_params.get("next", "/")))
