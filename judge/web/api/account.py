"""The caller's own account."""

from fastapi import APIRouter, Response

from judge.accounts import administration, identities, self_service, tokens
from judge.contests.participants import names
from judge.contests.privacy import deletion
from judge.schemas.accounts import (
    Account,
    Consent,
    IssuedToken,
    NewDisplayName,
    NewToken,
    PasswordChange,
    SignInMethods,
    TokenList,
)
from judge.web import downloads
from judge.web.api.common import ZIP, Bearer, Caller, refusals
from judge.web.backend import TheBackend
from judge.web.ratelimit.decorators import costly, limit_password_hashes
from judge.web.ratelimit.rates import Rate

router = APIRouter(prefix="/account", tags=["Account"], responses=refusals(401))


@router.get("")
def get_account(caller: Caller) -> Account:
    """Whose token this is."""
    return administration.describe_account(caller)


@router.put("/display-name", responses=refusals(409, 413))
def set_display_name(wanted: NewDisplayName, caller: Caller, backend: TheBackend) -> Account:
    """It cannot be a baseline's name, one that someone else signs in with, or that of a fellow entrant or team."""
    with backend.database.write() as session:
        user = names.lock_for_renaming(session, caller)
        return administration.describe_account(names.set_display_name(session, user, wanted.display_name))


@router.put("/password", responses=refusals(403, 413, 429))
@limit_password_hashes
def change_password(wanted: PasswordChange, caller: Caller, given: Bearer, backend: TheBackend) -> Account:
    """Every browser is signed out. API tokens go on working, unless the old password was handed out."""
    backend.rates.spend((Rate.OWN_PASSWORD, caller.id))
    self_service.change_password(
        backend.database, caller, wanted.old_password, wanted.new_password, given.credentials if given else ""
    )
    return administration.describe_account(caller)


@router.get("/sign-in")
def get_sign_in_methods(caller: Caller, backend: TheBackend) -> SignInMethods:
    """The ways into the account, beside its API tokens. They are changed on the page `/account`."""
    with backend.database.read() as session:
        return identities.describe_methods(session, caller)


@router.get("/tokens")
def list_tokens(caller: Caller, backend: TheBackend) -> TokenList:
    """The caller's API tokens, without their text."""
    with backend.database.read() as session:
        return TokenList(tokens=tokens.describe_tokens(session, caller))


@router.post("/tokens", status_code=201, responses=refusals(409, 413))
def make_token(wanted: NewToken, caller: Caller, backend: TheBackend) -> IssuedToken:
    """An account has at most 50."""
    with backend.database.write() as session:
        text = tokens.issue_token(session, self_service.lock_account(session, caller), wanted.label)
        return IssuedToken(**dict(tokens.describe_tokens(session, caller)[0]), token=text)


@router.delete("/tokens/{id}", responses=refusals(404))
def revoke_token(id: int, caller: Caller, backend: TheBackend) -> TokenList:
    """The response has those that are left."""
    with backend.database.write() as session:
        tokens.revoke_token(session, caller, id)
    return list_tokens(caller, backend)


@router.get("/data.zip", response_class=Response, responses=ZIP | refusals(429))
@costly
def download_own_data(caller: Caller, backend: TheBackend) -> Response:
    """The account, its memberships, questions, trials and submissions, with the results that the caller may see."""
    return downloads.own_data(backend, caller)


@router.post("/delete", status_code=204, responses=refusals(403, 409, 413, 429))
@limit_password_hashes
def delete_account(given: Consent, caller: Caller, backend: TheBackend) -> None:
    """For good. Results stay in their contests, without the name. The page `/account/delete` lists all that goes."""
    backend.rates.spend((Rate.OWN_PASSWORD, caller.id))
    deletion.delete_account(backend.database, caller, given.password, given.name, backend.scratch())
