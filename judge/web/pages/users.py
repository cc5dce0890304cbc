"""An admin's page of accounts: roles, forgotten passwords, deletion, and whether anyone can sign up."""

from dataclasses import asdict, dataclass
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, Query, Response

from judge.accounts import administration
from judge.accounts.users import require_user
from judge.contests import access
from judge.contests.access.accounts import resettable_user
from judge.contests.privacy.deletion import delete_other_account
from judge.errors import BadInput
from judge.schemas.accounts import NewRole
from judge.store.models import Role
from judge.web.forms import Text, checked, require_unchanged
from judge.web.rendering import SignedInRequest, UserPage, see_other

router = APIRouter(prefix="/organise")


async def _admin(page: UserPage) -> SignedInRequest:
    access.require_admin(page.user)
    return page


@dataclass(frozen=True)
class ListPosition:
    """Where in the list the admin is, and stays after a change."""

    search: Annotated[str, Query(max_length=100)] = ""
    after: Annotated[str, Query(max_length=100)] = ""

    @property
    def query(self) -> str:
        return f"?{urlencode(asdict(self))}" if self.search or self.after else ""


AdminPage = Annotated[SignedInRequest, Depends(_admin)]
TheListPosition = Annotated[ListPosition, Depends()]


@router.get("/users")
def users(page: AdminPage, position: TheListPosition) -> Response:
    with page.backend.database.read() as session:
        accounts = administration.list_accounts(session, position.search.strip(), position.after)
        signup_open = administration.is_signup_open(session)
    return page.render(
        "people/users.html",
        accounts=accounts,
        search=position.search,
        after=position.after,
        query=position.query,
        last=accounts[-1].name if len(accounts) == administration.PAGE_SIZE else None,
        signup_open=signup_open,
        new_password=None,
    )


@router.post("/users/{name}/role")
def set_role(name: str, page: AdminPage, position: TheListPosition, role: Text = "", seen: Text = "") -> Response:
    try:
        with page.backend.database.write() as session:
            user = require_user(session, name)
            require_unchanged(seen, user.role, f"{user.name} became an {user.role}")
            administration.set_role(session, page.user, user, Role(checked(NewRole, role=role).role))
    except BadInput as error:
        return users(page.showing(refusal=error), position)
    stepped_down = user.id == page.user.id and user.role is not Role.ADMIN
    back = "/account" if stepped_down else f"/organise/users{position.query}"
    return see_other(back, f"{user.name} is now an {role}.")


@router.post("/users/{name}/reset-password")
def reset_password(name: str, page: AdminPage, position: TheListPosition) -> Response:
    with page.backend.database.write() as session:
        new = administration.reset_password(session, page.user, resettable_user(session, page.user, name))
    # No redirect: the password would have to travel in the URL.
    return users(page.showing(new_password=new), position)


@router.get("/users/{name}/delete")
def deletion_page(name: str, page: AdminPage, position: TheListPosition) -> Response:
    with page.backend.database.read() as session:
        account = require_user(session, name)
    return page.render("people/delete_user.html", account=account, query=position.query)


@router.post("/users/{name}/delete")
def delete_user(name: str, page: AdminPage, position: TheListPosition, confirm: Text = "", seen: Text = "") -> Response:
    with page.backend.database.read() as session:
        user = require_user(session, name)
    try:
        require_unchanged(seen, user.id, f"Someone else took the name {user.name}")
        delete_other_account(page.backend.database, page.user, user, confirm, page.backend.scratch())
    except BadInput as error:
        return deletion_page(name, page.showing(refusal=error), position)
    return see_other(f"/organise/users{position.query}", f"The account {user.name} is deleted.")


@router.post("/signup")
def set_signup(page: AdminPage, state: Annotated[Literal["open", "closed"], Form()]) -> Response:
    with page.backend.database.write() as session:
        administration.set_signup(session, page.user, state == "open")
    return see_other("/organise/users", f"Sign-up is now {state}.")
