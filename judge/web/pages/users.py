"""An admin's page of accounts: roles, forgotten passwords, and whether anyone can sign up."""

from dataclasses import asdict, dataclass
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, Query, Request, Response

from judge.accounts import administration
from judge.accounts.users import require_user
from judge.contests import access
from judge.errors import BadInput
from judge.schemas.accounts import NewPassword, NewRole
from judge.store.models import Role, User
from judge.web.auth.sessions import SignedIn, TheVisitor, Visitor
from judge.web.backend import TheBackend, backend_of
from judge.web.forms import Text, checked, require_unchanged
from judge.web.rendering import page, see_other

router = APIRouter(prefix="/organise")


async def _admin(user: SignedIn) -> User:
    access.require_admin(user)
    return user


@dataclass(frozen=True)
class Place:
    """Where in the list the admin is, and stays after a change."""

    search: Annotated[str, Query(max_length=100)] = ""
    after: Annotated[str, Query(max_length=100)] = ""

    @property
    def query(self) -> str:
        return f"?{urlencode(asdict(self))}" if self.search or self.after else ""


Admin = Annotated[User, Depends(_admin)]
ThePlace = Annotated[Place, Depends()]


@router.get("/users")
def users(request: Request, visitor: TheVisitor, _: Admin, place: ThePlace) -> Response:
    return _users_page(request, visitor, place)


@router.post("/users/{name}/role")
def set_role(
    name: str,
    request: Request,
    visitor: TheVisitor,
    admin: Admin,
    backend: TheBackend,
    place: ThePlace,
    role: Text = "",
    seen: Text = "",
) -> Response:
    try:
        with backend.database.write() as session:
            user = require_user(session, name)
            require_unchanged(seen, user.role, f"{user.name} became an {user.role}")
            administration.set_role(session, admin, user, Role(checked(NewRole, role=role).role))
    except BadInput as error:
        return _users_page(request, visitor, place, refusal=error)
    stepped_down = user.id == admin.id and user.role is not Role.ADMIN
    return see_other("/account" if stepped_down else f"/organise/users{place.query}", f"{user.name} is now an {role}.")


@router.post("/users/{name}/reset-password")
def reset_password(
    name: str, request: Request, visitor: TheVisitor, admin: Admin, backend: TheBackend, place: ThePlace
) -> Response:
    with backend.database.write() as session:
        new = administration.reset_password(session, admin, access.resettable_user(session, admin, name))
    # No redirect: the password would have to travel in the URL.
    return _users_page(request, visitor, place, new)


@router.post("/signup")
def set_signup(admin: Admin, backend: TheBackend, state: Annotated[Literal["open", "closed"], Form()]) -> Response:
    with backend.database.write() as session:
        administration.set_signup(session, admin, state == "open")
    return see_other("/organise/users", f"Sign-up is now {state}.")


def _users_page(
    request: Request, visitor: Visitor, place: Place, new: NewPassword | None = None, refusal: BadInput | None = None
) -> Response:
    with backend_of(request).database.read() as session:
        accounts = administration.list_accounts(session, place.search.strip(), place.after)
        signup_open = administration.is_signup_open(session)
    return page(
        request,
        visitor,
        "people/users.html",
        refusal=refusal,
        accounts=accounts,
        search=place.search,
        after=place.after,
        query=place.query,
        last=accounts[-1].name if len(accounts) == administration.PAGE_SIZE else None,
        signup_open=signup_open,
        new_password=new,
    )
