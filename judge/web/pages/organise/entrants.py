"""A contest's entrants, and what an organiser does to one of them."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response

from judge.accounts import administration
from judge.contests import access
from judge.contests.participants import entrants, identities
from judge.contests.state import is_over_for
from judge.contests.submissions import details
from judge.errors import BadInput
from judge.schemas.fields import MAX_ID
from judge.schemas.management import Extension, NewEntrant, Placement, Reason
from judge.schemas.refusals import NotFound
from judge.store.models import Entrant, utc_now
from judge.web.deadline_retries import retried_near_deadline
from judge.web.forms import checked
from judge.web.pages.organise.context import PREFIX, TheOrganiserRequest
from judge.web.pages.organise.times import read_time, time_fields

PAGE_SIZE = 50

router = APIRouter(prefix=f"{PREFIX}/entrants")


@router.get("")
def list_entrants(
    managed: TheOrganiserRequest,
    search: Annotated[str, Query(max_length=100)] = "",
    offset: Annotated[int, Query(ge=0, le=MAX_ID)] = 0,
) -> Response:
    with managed.read() as (session, contest):
        found = entrants.search_entrants(session, contest, search)
        offset = min(offset, max(0, len(found) - 1) // PAGE_SIZE * PAGE_SIZE)
        shown = found[offset : offset + PAGE_SIZE]
        return managed.render(
            session,
            contest,
            "entrants",
            entrants=shown,
            sent=entrants.submission_counts(session, shown),
            total=len(found),
            search=search,
            offset=offset,
            size=PAGE_SIZE,
        )


@router.post("")
def add_entrant(managed: TheOrganiserRequest) -> Response:
    with managed.change(list_entrants) as (session, contest):
        username = checked(NewEntrant, username=managed.text("username")).username
        entrants.add_entrant(session, managed.user, contest, username)
        return managed.redirect("/entrants", f"{username} is in the contest.")


@router.get("/{id}")
def show_entrant(id: int, managed: TheOrganiserRequest) -> Response:
    with managed.read() as (session, contest):
        everyone = entrants.all_entrants(session, contest)
        entrant = entrants.find_entrant(session, contest, id)
        return managed.render(
            session,
            contest,
            "entrant",
            time_fields("ends_at", entrant.ends_at),
            entrant=entrant,
            teams=sorted(each.team for each in everyone if each.team and len(each.members) < contest.team_size),
            resettable=[
                each.id for each in entrant.members if not access.reset_refusal(session, managed.user, each.user)
            ],
            over=is_over_for(contest, entrant, utc_now()),
            submissions=identities.with_senders(session, details.contest_submissions(session, contest, id)),
            password=None,
        )


@router.post("/{id}/deadline")
@retried_near_deadline
def extend(id: int, managed: TheOrganiserRequest) -> Response:
    with managed.change(partial(show_entrant, id)) as (session, contest):
        entrant = entrants.find_entrant(session, contest, id)
        ends_at = checked(Extension, ends_at=read_time(managed.typed, "ends_at")).ends_at
        if ends_at != entrant.ends_at:
            managed.require_unchanged(entrant.ends_at, "Their deadline was changed")
            entrants.extend(session, managed.user, contest, entrant, ends_at)
        notice = "Their deadline is extended." if ends_at else "They have the same deadline as everyone else."
        return managed.redirect(f"/entrants/{id}", notice)


@router.post("/{id}/disqualify")
def disqualify(id: int, managed: TheOrganiserRequest) -> Response:
    with managed.change(partial(show_entrant, id)) as (session, contest):
        entrant = entrants.find_entrant(session, contest, id)
        managed.require_unchanged(entrant.disqualified, "They were disqualified")
        entrants.disqualify(session, managed.user, entrant, checked(Reason, reason=managed.text("reason")).reason)
        return managed.redirect(f"/entrants/{id}", "They have left the leaderboard, and cannot submit.")


@router.post("/{id}/restore")
def restore(id: int, managed: TheOrganiserRequest) -> Response:
    with managed.change(partial(show_entrant, id)) as (session, contest):
        entrant = entrants.find_entrant(session, contest, id)
        managed.require_unchanged(entrant.disqualified, "Their disqualification was changed")
        entrants.restore(session, managed.user, entrant)
        return managed.redirect(f"/entrants/{id}", "They are back in the contest.")


@router.post("/{id}/remove")
def remove(id: int, managed: TheOrganiserRequest) -> Response:
    with managed.change(partial(show_entrant, id)) as (session, contest):
        entrant = entrants.find_entrant(session, contest, id)
        managed.require_unchanged([member.id for member in entrant.members], "The members of this entry changed")
        notice = f"Removed: {', '.join(member.user.name for member in entrant.members)}. Add them again to undo it."
        entrants.remove(session, managed.user, entrant)
        return managed.redirect("/entrants", notice)


@router.post("/{id}/move")
def move_member(id: int, managed: TheOrganiserRequest) -> Response:
    with managed.change(partial(show_entrant, id)) as (session, contest):
        username = _require_member(entrants.find_entrant(session, contest, id), managed.text("member"))
        team = checked(Placement, team=managed.text("team").strip() or None).team
        entrant = entrants.place_member(session, managed.user, contest, username, team)
        session.flush()
        where = f"in the team {entrant.team}" if team else "on their own"
        return managed.redirect(f"/entrants/{entrant.id}", f"{username} is now {where}.")


@router.post("/{id}/password")
def reset_password(id: int, managed: TheOrganiserRequest) -> Response:
    with managed.change(partial(show_entrant, id)) as (session, contest):
        username = _require_member(entrants.find_entrant(session, contest, id), managed.text("member"))
        user = access.resettable_user(session, managed.user, username)
        if user.id == managed.user.id:
            raise BadInput("own_account", "This is your own account. Change its password on your account page.")
        password = administration.reset_password(session, managed.user, user)
    return show_entrant(id, replace(managed, page=managed.page.showing(password=password)))


def _require_member(entrant: Entrant, name: str) -> str:
    if all(member.user.name != name for member in entrant.members):
        raise NotFound("unknown_entrant", "That person is no longer a member here.")
    return name
