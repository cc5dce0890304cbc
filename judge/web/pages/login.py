"""Signing up, in and out, and the first admin."""

from typing import Any

from fastapi import APIRouter, Request, Response

from judge import accounts
from judge.accounts.administration import is_signup_open, require_signup_open
from judge.contests.participants.names import require_unreserved
from judge.errors import BadInput
from judge.schemas.refusals import NotFound
from judge.store.models import User
from judge.web.auth.passwords import check_login, remember_browser
from judge.web.auth.sessions import TheVisitor, Visitor, own_path, sign_in, sign_out
from judge.web.backend import TheBackend, backend_of
from judge.web.forms import Text
from judge.web.ratelimit.decorators import address_of, hashes_a_password
from judge.web.ratelimit.rates import Rate
from judge.web.rendering import page, see_other

router = APIRouter()


@router.get("/signup")
def signup_form(request: Request, visitor: TheVisitor) -> Response:
    return _onwards(request) if visitor.user else _gate(request, visitor, "signup", name="")


@router.post("/signup")
@hashes_a_password
def signup(
    request: Request, visitor: TheVisitor, backend: TheBackend, name: Text = "", password: Text = ""
) -> Response:
    try:
        with backend.database.read() as session:
            require_signup_open(session)
            require_unreserved(session, name, "name")  # It is their name on the board too.
        address = address_of(request)
        backend.rates.require((Rate.SIGN_UPS, address))
        backend.rates.spend((Rate.PASSWORDS_FROM_ADDRESS, address))
        with backend.rates.successes((Rate.SIGN_UPS, address)), backend.database.write() as session:
            user = accounts.add_user(session, name, password=password)
    except BadInput as error:
        return _gate(request, visitor, "signup", refusal=error, name=name)
    return _welcome(request, user, _onwards(request))


@router.get("/login")
def login_form(request: Request, visitor: TheVisitor) -> Response:
    return _onwards(request) if visitor.user else _gate(request, visitor, "login", name="")


@router.post("/login")
@hashes_a_password
def login(request: Request, visitor: TheVisitor, name: Text = "", password: Text = "") -> Response:
    try:
        user = check_login(request, name, password)
    except BadInput as error:
        return _gate(request, visitor, "login", refusal=error, name=name)
    return _welcome(request, user, _onwards(request))


@router.post("/logout")
def logout(request: Request) -> Response:
    response = see_other("/")
    sign_out(request, response)
    return response


@router.get("/setup/{token}")
def setup_form(token: str, request: Request, visitor: TheVisitor, backend: TheBackend) -> Response:
    with backend.database.read() as session:
        accounts.check_setup_token(session, token)
    return page(request, visitor, "account/setup.html", name="")


@router.post("/setup/{token}")
@hashes_a_password
def setup(
    token: str, request: Request, visitor: TheVisitor, backend: TheBackend, name: Text = "", password: Text = ""
) -> Response:
    with backend.database.read() as session:
        accounts.check_setup_token(session, token)
    try:
        with backend.database.write() as session:
            user = accounts.claim_admin(session, token, name, password)
    except NotFound:
        raise
    except BadInput as error:
        return page(request, visitor, "account/setup.html", refusal=error, name=name)
    notice = "You are this site's admin. Enter a contest below, or open your own under Organise."
    return _welcome(request, user, see_other("/", notice))


def _gate(request: Request, visitor: Visitor, name_of_page: str, **values: Any) -> Response:
    with backend_of(request).database.read() as session:
        return page(request, visitor, f"account/{name_of_page}.html", signup_open=is_signup_open(session), **values)


def _welcome(request: Request, user: User, response: Response) -> Response:
    sign_in(request, response, user)
    remember_browser(request, response, user)
    return response


def _onwards(request: Request) -> Response:
    return see_other(own_path(request.query_params.get("next", "/")))
