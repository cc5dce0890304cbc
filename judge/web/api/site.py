"""What the site offers, and its accounts."""

from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import select

from judge.accounts import administration, audit
from judge.accounts.users import require_user
from judge.contests import access
from judge.contests.access.accounts import resettable_user
from judge.contests.games import describe_games
from judge.contests.languages import describe_languages
from judge.contests.privacy.deletion import delete_other_account
from judge.contests.site_status import site_status
from judge.schemas.accounts import Account, AccountList, NewPassword, NewRole, SiteChange, SiteInfo
from judge.schemas.contests import Confirmation, Deleted
from judge.schemas.games import GameList
from judge.schemas.languages import LanguageList
from judge.schemas.management import AuditEventList
from judge.schemas.monitoring import Health, SiteStatus
from judge.store.models import Contest, Role
from judge.web.api.common import Admin, Before, Caller, refusals
from judge.web.backend import TheBackend

health = APIRouter(tags=["Site"], responses=refusals(503))
router = APIRouter(tags=["Site"])


@health.get("/healthz")
def get_health(backend: TheBackend) -> Health:
    """Succeeds when the site can take submissions. For that it needs its database, and no worker or broker."""
    with backend.database.read() as session:
        session.execute(select(Contest.id).limit(1))
    return Health()


@router.get("/games")
def list_games() -> GameList:
    """Every game, with its rules and what a contest can set."""
    return GameList(games=describe_games())


@router.get("/languages")
def list_languages(backend: TheBackend) -> LanguageList:
    """Every language, with the versions that the workers have proved, or what to install."""
    with backend.database.read() as session:
        return LanguageList(languages=describe_languages(session))


@router.get("/site")
def get_site(backend: TheBackend) -> SiteInfo:
    """Whether anyone can sign up."""
    with backend.database.read() as session:
        return SiteInfo(signup_open=administration.is_signup_open(session))


@router.put("/site", responses=refusals(401, 403, 413))
def change_site(wanted: SiteChange, caller: Admin, backend: TheBackend) -> SiteInfo:
    """For admins: open or close sign-up."""
    with backend.database.write() as session:
        administration.set_signup(session, caller, wanted.signup_open)
    return get_site(backend)


@router.get("/site/status", responses=refusals(401, 403))
def get_site_status(caller: Caller, backend: TheBackend) -> SiteStatus:
    """For admins and organisers: the workers, the queue, and what the judge failed on."""
    with backend.database.read() as session:
        return site_status(session, caller)


@router.get("/users", responses=refusals(401, 403))
def list_users(
    _: Admin,
    backend: TheBackend,
    search: Annotated[str, Query(max_length=100, description="A part of the name or the display name.")] = "",
    after: Annotated[str, Query(max_length=100, description="The last name of the previous page.")] = "",
) -> AccountList:
    """For admins: a page of accounts, by name."""
    with backend.database.read() as session:
        return AccountList(users=administration.list_accounts(session, search, after))


@router.put("/users/{name}/role", responses=refusals(401, 403, 404, 409, 413))
def set_role(name: str, wanted: NewRole, caller: Admin, backend: TheBackend) -> Account:
    """For admins."""
    with backend.database.write() as session:
        user = require_user(session, name)
        administration.set_role(session, caller, user, Role(wanted.role))
    return administration.describe_account(user)


@router.post("/users/{name}/reset-password", responses=refusals(401, 403, 404))
def reset_password(name: str, caller: Caller, backend: TheBackend) -> NewPassword:
    """For admins, and for an organiser whose roster made the account. Its sessions and API tokens end."""
    with backend.database.write() as session:
        return administration.reset_password(session, caller, resettable_user(session, caller, name))


@router.post("/users/{name}/delete", responses=refusals(401, 403, 404, 409, 413))
def delete_user(name: str, given: Confirmation, caller: Admin, backend: TheBackend) -> Deleted:
    """For admins: delete someone else's account, as its owner could. It cannot be undone."""
    with backend.database.read() as session:
        user = require_user(session, name)
    delete_other_account(backend.database, caller, user, given.confirm, backend.scratch())
    return Deleted(deleted=user.name)


@router.get("/log", responses=refusals(401, 403))
def get_site_log(caller: Caller, backend: TheBackend, before: Before = None) -> AuditEventList:
    """Every logged act for an admin, and their own for an organiser."""
    with backend.database.read() as session:
        return AuditEventList(acts=audit.read_log(session, access.visible_audit_events(caller), before))
