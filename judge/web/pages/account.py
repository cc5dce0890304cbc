"""Signing up, in and out, the first admin, and API tokens."""

from typing import Any

from fastapi import APIRouter, Request, Response

from judge import accounts
from judge.accounts.managing import require_signup_open
from judge.errors import BadInput
from judge.schemas.refusals import NotFound
from judge.store.models import User
from judge.web.backend import TheBackend, backend_of
from judge.web.forms import Text
from judge.web.rendering import page, see_other
from judge.web.visitors import SignedIn, TheVisitor, Visitor, own_path, sign_in, sign_out

router = APIRouter()


@router.get("/signup")
def signup_form(request: Request, visitor: TheVisitor) -> Response:
    if visitor.user:
        return _onwards(request)
    _require_signup(request)
    return page(request, visitor, "account/signup.html", name="")


@router.post("/signup")
def signup(
    request: Request, visitor: TheVisitor, backend: TheBackend, name: Text = "", password: Text = ""
) -> Response:
    _require_signup(request)
    try:
        with backend.database.write() as session:
            user = accounts.add_user(session, name, password=password)
    except BadInput as error:
        return page(request, visitor, "account/signup.html", refusal=error, name=name)
    return _welcome(request, user)


@router.get("/login")
def login_form(request: Request, visitor: TheVisitor) -> Response:
    return _onwards(request) if visitor.user else page(request, visitor, "account/login.html", name="")


@router.post("/login")
def login(request: Request, visitor: TheVisitor, backend: TheBackend, name: Text = "", password: Text = "") -> Response:
    with backend.database.read() as session:
        found = accounts.find_user(session, name)
    try:
        user = accounts.check_password(found, password)
    except BadInput as error:
        return page(request, visitor, "account/login.html", refusal=error, name=name)
    return _welcome(request, user)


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
    return _welcome(request, user)


@router.get("/account")
def account(request: Request, visitor: TheVisitor, user: SignedIn) -> Response:
    return _account_page(request, visitor, user)


@router.post("/account/tokens")
def make_token(
    request: Request, visitor: TheVisitor, user: SignedIn, backend: TheBackend, label: Text = ""
) -> Response:
    try:
        with backend.database.write() as session:
            token = accounts.issue_token(session, user, label)
    except BadInput as error:
        return _account_page(request, visitor, user, refusal=error, label=label)
    # No redirect: the token would have to travel in the address, or be stored.
    return _account_page(request, visitor, user, new_token=token)


@router.post("/account/tokens/{token_id}/revoke")
def revoke_token(token_id: int, user: SignedIn, backend: TheBackend) -> Response:
    with backend.database.write() as session:
        accounts.revoke_token(session, user, token_id)
    return see_other("/account")


def _account_page(request: Request, visitor: Visitor, user: User, **values: Any) -> Response:
    with backend_of(request).database.read() as session:
        tokens = accounts.api_tokens(session, user)
    values = {"tokens": tokens, "new_token": None, "label": "", **values}
    return page(request, visitor, "account/account.html", **values)


def _require_signup(request: Request) -> None:
    with backend_of(request).database.read() as session:
        require_signup_open(session)


def _welcome(request: Request, user: User) -> Response:
    response = _onwards(request)
    sign_in(request, response, user)
    return response


def _onwards(request: Request) -> Response:
    return see_other(own_path(request.query_params.get("next", "/")))
