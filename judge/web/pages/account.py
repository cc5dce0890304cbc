"""One's own account: display name, password, API tokens, and the download or deletion of one's data."""

from typing import Any

from fastapi import APIRouter, Request, Response

from judge import accounts
from judge.accounts import self_service
from judge.accounts.administration import is_last_admin
from judge.contests.participants import names
from judge.contests.privacy import deletion
from judge.errors import BadInput
from judge.store.models import User
from judge.web import downloads
from judge.web.auth.sessions import SignedIn, TheVisitor, Visitor, sign_out
from judge.web.backend import TheBackend, backend_of
from judge.web.forms import Text, require_unchanged
from judge.web.ratelimit.decorators import costly, hashes_a_password
from judge.web.ratelimit.rates import Rate
from judge.web.rendering import page, see_other

router = APIRouter(prefix="/account")


@router.get("")
def account(request: Request, visitor: TheVisitor, user: SignedIn) -> Response:
    return _account_page(request, visitor, user)


@router.post("/name")
def set_name(
    request: Request, visitor: TheVisitor, user: SignedIn, backend: TheBackend, display_name: Text = "", seen: Text = ""
) -> Response:
    try:
        with backend.database.write() as session:
            user = names.lock_for_renaming(session, user)
            require_unchanged(seen, user.display_name, "Your display name was changed")
            user = names.set_display_name(session, user, display_name)
    except BadInput as error:
        return _account_page(request, visitor, user, refusal=error, form="name", display_name=display_name)
    return see_other("/account", f"Leaderboards now show you as {user.display_name}.")


@router.post("/password")
@hashes_a_password
def change_password(
    request: Request,
    visitor: TheVisitor,
    user: SignedIn,
    backend: TheBackend,
    old_password: Text = "",
    new_password: Text = "",
) -> Response:
    try:
        backend.rates.spend((Rate.OWN_PASSWORD, user.id))
        self_service.change_password(backend.database, user, old_password, new_password, visitor.secret)
    except BadInput as error:
        return _account_page(request, visitor, user, refusal=error, form="password")
    return see_other("/account", "Your password is changed, and every other browser is signed out.")


@router.post("/tokens")
def make_token(
    request: Request, visitor: TheVisitor, user: SignedIn, backend: TheBackend, label: Text = ""
) -> Response:
    try:
        with backend.database.write() as session:
            token = accounts.issue_token(session, self_service.lock_account(session, user), label)
    except BadInput as error:
        return _account_page(request, visitor, user, refusal=error, form="token", label=label)
    # No redirect: the token would have to travel in the URL.
    return _account_page(request, visitor, user, new_token=token)


@router.post("/tokens/{token_id}/revoke")
def revoke_token(token_id: int, user: SignedIn, backend: TheBackend) -> Response:
    with backend.database.write() as session:
        accounts.revoke_token(session, user, token_id)
    return see_other("/account", "The token is revoked.")


@router.get("/data.zip")
@costly
def download(user: SignedIn, backend: TheBackend) -> Response:
    return downloads.own_data(backend, user)


@router.get("/delete")
def deletion_form(request: Request, visitor: TheVisitor, user: SignedIn) -> Response:
    return _deletion_page(request, visitor, user)


@router.post("/delete")
@hashes_a_password
def delete(
    request: Request, visitor: TheVisitor, user: SignedIn, backend: TheBackend, password: Text = "", name: Text = ""
) -> Response:
    try:
        backend.rates.spend((Rate.OWN_PASSWORD, user.id))
        deletion.delete_account(backend.database, user, password, name, backend.scratch())
    except BadInput as error:
        return _deletion_page(request, visitor, user, error)
    response = see_other("/", "Your account is deleted. Thank you for playing.")
    sign_out(request, response)
    return response


def _account_page(request: Request, visitor: Visitor, user: User, **values: Any) -> Response:
    """`form` names the one that `refusal` is about."""
    with backend_of(request).database.read() as session:
        tokens = accounts.api_tokens(session, user)
    untouched: dict[str, Any] = {"new_token": None, "form": None, "label": "", "display_name": user.display_name}
    return page(request, visitor, "account/account.html", tokens=tokens, **untouched | values)


def _deletion_page(request: Request, visitor: Visitor, user: User, refusal: BadInput | None = None) -> Response:
    with backend_of(request).database.read() as session:
        return page(request, visitor, "account/delete.html", refusal=refusal, last_admin=is_last_admin(session, user))
