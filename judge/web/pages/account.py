"""One's own account: display name, password, API tokens, and the download or deletion of one's data."""

from fastapi import APIRouter, Response

from judge.accounts import identities, self_service, tokens
from judge.accounts.administration import is_last_admin
from judge.accounts.tokens import api_tokens, issue_token
from judge.contests.participants import names
from judge.contests.privacy import deletion
from judge.errors import BadInput
from judge.web import downloads
from judge.web.auth.sessions import SignedIn, sign_in_options, sign_out
from judge.web.backend import TheBackend
from judge.web.forms import Text, require_unchanged
from judge.web.ratelimit.decorators import costly, limit_password_hashes
from judge.web.ratelimit.rates import Rate
from judge.web.rendering import UserPage, see_other

router = APIRouter(prefix="/account")


@router.get("")
def account(page: UserPage) -> Response:
    """`form` names the one that a refusal is about."""
    with page.backend.database.read() as session:
        tokens, methods = api_tokens(session, page.user), identities.describe_methods(session, page.user)
    return page.render(
        "account/account.html",
        tokens=tokens,
        identities=methods.identities,
        labels={each.issuer: each.label for each in page.backend.settings.oidc.values()},
        new_token=None,
        form=None,
        label="",
        address="",
        display_name=page.user.display_name,
        **sign_in_options(page.backend.settings),
    )


@router.post("/name")
def set_name(page: UserPage, display_name: Text = "", seen: Text = "") -> Response:
    try:
        with page.backend.database.write() as session:
            user = names.lock_for_renaming(session, page.user)
            require_unchanged(seen, user.display_name, "Your display name was changed")
            user = names.set_display_name(session, user, display_name)
    except BadInput as error:
        return account(page.showing(refusal=error, form="name", display_name=display_name))
    return see_other("/account", f"Leaderboards now show you as {user.display_name}.")


@router.post("/password")
@limit_password_hashes
def change_password(page: UserPage, old_password: Text = "", new_password: Text = "") -> Response:
    try:
        page.backend.rates.spend((Rate.OWN_PASSWORD, page.user.id))
        self_service.change_password(page.backend.database, page.user, old_password, new_password, page.secret)
    except BadInput as error:
        return account(page.showing(refusal=error, form="password"))
    return see_other("/account", "Your password is changed, and every other browser is signed out.")


@router.post("/tokens")
def make_token(page: UserPage, label: Text = "") -> Response:
    try:
        with page.backend.database.write() as session:
            token = issue_token(session, self_service.lock_account(session, page.user), label)
    except BadInput as error:
        return account(page.showing(refusal=error, form="token", label=label))
    # No redirect: the token would have to travel in the URL.
    return account(page.showing(new_token=token))


@router.post("/tokens/{token_id}/revoke")
def revoke_token(token_id: int, user: SignedIn, backend: TheBackend) -> Response:
    with backend.database.write() as session:
        tokens.revoke_token(session, user, token_id)
    return see_other("/account", "The token is revoked.")


@router.get("/data.zip")
@costly
def download(user: SignedIn, backend: TheBackend) -> Response:
    return downloads.own_data(backend, user)


@router.get("/delete")
def deletion_form(page: UserPage) -> Response:
    with page.backend.database.read() as session:
        return page.render("account/delete.html", last_admin=is_last_admin(session, page.user))


@router.post("/delete")
@limit_password_hashes
def delete(page: UserPage, password: Text = "", name: Text = "") -> Response:
    try:
        page.backend.rates.spend((Rate.OWN_PASSWORD, page.user.id))
        deletion.delete_account(page.backend.database, page.user, password, name, page.backend.scratch())
    except BadInput as error:
        return deletion_form(page.showing(refusal=error))
    response = see_other("/", "Your account is deleted. Thank you for playing.")
    sign_out(page.request, response)
    return response
