"""A contest's staff."""

from fastapi import APIRouter, Response

from judge.accounts.users import require_user
from judge.contests.participants import staff
from judge.contests.participants.membership import entrant_of
from judge.schemas.management import NewEntrant
from judge.web.forms import checked
from judge.web.pages.organise.context import PREFIX, TheOrganiserRequest

router = APIRouter(prefix=f"{PREFIX}/staff")


@router.get("")
def list_staff(managed: TheOrganiserRequest) -> Response:
    with managed.read() as (session, contest):
        return managed.render(session, contest, "staff", staff=staff.describe_staff(session, contest).staff)


@router.post("")
def add_staff(managed: TheOrganiserRequest) -> Response:
    with managed.change(list_staff) as (session, contest):
        username = checked(NewEntrant, username=managed.text("username")).username
        staff.add_staff(session, managed.user, contest, username)
        entered = entrant_of(session, contest, require_user(session, username))
        warning = " They are also an entrant here, and now see the hidden cases and the references." * bool(entered)
        return managed.redirect("/staff", f"{username} is on the staff.{warning}")


@router.post("/remove")
def remove_staff(managed: TheOrganiserRequest) -> Response:
    with managed.change(list_staff) as (session, contest):
        username = checked(NewEntrant, username=managed.text("member")).username
        staff.remove_staff(session, managed.user, contest, username)
        return managed.redirect("/staff", f"{username} is no longer on the staff.")
