"""A contest's entrants, and what an organiser does to one of them."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from sqlalchemy.orm import Session

from judge.accounts import administration
from judge.contests import access
from judge.contests.participants import entrants, identities
from judge.contests.state import is_over_for
from judge.contests.submissions import details
from judge.errors import BadInput
from judge.schemas.accounts import NewPassword
from judge.schemas.fields import MAX_ID
from judge.schemas.organising import Extension, NewEntrant, Placement, Reason
from judge.schemas.refusals import NotFound
from judge.store.models import Contest, Entrant, utc_now
from judge.web.deadline_retries import retried_near_deadline
from judge.web.forms import checked
from judge.web.pages.organise.context import PREFIX, OrganiserRequest, TheOrganiserRequest
from judge.web.pages.organise.times import read_time, time_fields

PAGE_SIZE = 50

router = APIRouter(prefix=f"{PREFIX}/entrants")


@router.get("")
def list_entrants(
    visit: TheOrganiserRequest,
    search: Annotated[str, Query(max_length=100)] = "",
    offset: Annotated[int, Query(ge=0, le=MAX_ID)] = 0,
) -> Response:
    return _list_page(visit, None, search, offset)


def _list_page(visit: OrganiserRequest, refusal: BadInput | None, search: str = "", offset: int = 0) -> Response:
    with visit.desk.reading() as (session, contest):
        found = entrants.search_entrants(session, contest, search)
        offset = min(offset, max(0, len(found) - 1) // PAGE_SIZE * PAGE_SIZE)
        shown = found[offset : offset + PAGE_SIZE]
        return visit.show(
            session,
            contest,
            "entrants",
            refusal,
            entrants=shown,
            sent=entrants.submission_counts(session, shown),
            total=len(found),
            search=search,
            offset=offset,
            size=PAGE_SIZE,
        )


@router.post("")
def add_entrant(visit: TheOrganiserRequest) -> Response:
    def add(session: Session, contest: Contest) -> Response:
        username = checked(NewEntrant, username=visit.text("username")).username
        entrants.add_entrant(session, visit.desk.user, contest, username)
        return visit.done("/entrants", f"{username} is in the contest.")

    return visit.act(add, partial(_list_page, visit))


@router.get("/{id}")
def show_entrant(id: int, visit: TheOrganiserRequest) -> Response:
    return _entrant_page(visit, id, None)


def _entrant_page(
    visit: OrganiserRequest, id: int, refusal: BadInput | None, password: NewPassword | None = None
) -> Response:
    with visit.desk.reading() as (session, contest):
        everyone = entrants.all_entrants(session, contest)
        entrant = entrants.find_entrant(session, contest, id)
        return visit.show(
            session,
            contest,
            "entrant",
            refusal,
            time_fields("ends_at", entrant.ends_at),
            entrant=entrant,
            teams=sorted(each.team for each in everyone if each.team and len(each.members) < contest.team_size),
            resettable=[
                each.id for each in entrant.members if not access.reset_refusal(session, visit.desk.user, each.user)
            ],
            over=is_over_for(contest, entrant, utc_now()),
            submissions=identities.with_senders(session, details.contest_submissions(session, contest, id)),
            password=password,
        )


def _act(visit: OrganiserRequest, id: int, do: Callable[[Session, Entrant], str]) -> Response:
    """`do` returns what to tell the organiser."""

    def act(session: Session, contest: Contest) -> Response:
        return visit.done(f"/entrants/{id}", do(session, entrants.find_entrant(session, contest, id)))

    return visit.act(act, partial(_entrant_page, visit, id))


@router.post("/{id}/deadline")
@retried_near_deadline
def extend(id: int, visit: TheOrganiserRequest) -> Response:
    def do(session: Session, entrant: Entrant) -> str:
        ends_at = checked(Extension, ends_at=read_time(visit.typed, "ends_at")).ends_at
        if ends_at != entrant.ends_at:
            visit.require_unchanged(entrant.ends_at, "Their deadline was changed")
            entrants.extend(session, visit.desk.user, entrant.contest, entrant, ends_at)
        return "Their deadline is extended." if ends_at else "They have the same deadline as everyone else."

    return _act(visit, id, do)


@router.post("/{id}/disqualify")
def disqualify(id: int, visit: TheOrganiserRequest) -> Response:
    def do(session: Session, entrant: Entrant) -> str:
        visit.require_unchanged(entrant.disqualified, "They were disqualified")
        entrants.disqualify(session, visit.desk.user, entrant, checked(Reason, reason=visit.text("reason")).reason)
        return "They have left the leaderboard, and cannot submit."

    return _act(visit, id, do)


@router.post("/{id}/restore")
def restore(id: int, visit: TheOrganiserRequest) -> Response:
    def do(session: Session, entrant: Entrant) -> str:
        visit.require_unchanged(entrant.disqualified, "Their disqualification was changed")
        entrants.restore(session, visit.desk.user, entrant)
        return "They are back in the contest."

    return _act(visit, id, do)


@router.post("/{id}/remove")
def remove(id: int, visit: TheOrganiserRequest) -> Response:
    def do(session: Session, contest: Contest) -> Response:
        entrant = entrants.find_entrant(session, contest, id)
        visit.require_unchanged([member.id for member in entrant.members], "The members of this entry changed")
        notice = f"Removed: {', '.join(member.user.name for member in entrant.members)}. Add them again to undo it."
        entrants.remove(session, visit.desk.user, entrant)
        return visit.done("/entrants", notice)

    return visit.act(do, partial(_entrant_page, visit, id))


@router.post("/{id}/move")
def move_member(id: int, visit: TheOrganiserRequest) -> Response:
    def move(session: Session, contest: Contest) -> Response:
        username = _member_name(session, contest, id, visit)
        team = checked(Placement, team=visit.text("team").strip() or None).team
        entrant = entrants.place_member(session, visit.desk.user, contest, username, team)
        session.flush()
        where = f"in the team {entrant.team}" if team else "on their own"
        return visit.done(f"/entrants/{entrant.id}", f"{username} is now {where}.")

    return visit.act(move, partial(_entrant_page, visit, id))


@router.post("/{id}/password")
def reset_password(id: int, visit: TheOrganiserRequest) -> Response:
    try:
        with visit.desk.acting() as (session, contest):
            user = access.resettable_user(session, visit.desk.user, _member_name(session, contest, id, visit))
            if user.id == visit.desk.user.id:
                raise BadInput("own_account", "This is your own account. Change its password on your account page.")
            password = administration.reset_password(session, visit.desk.user, user)
    except BadInput as refusal:
        return _entrant_page(visit, id, refusal)
    return _entrant_page(visit, id, None, password)


def _member_name(session: Session, contest: Contest, id: int, visit: OrganiserRequest) -> str:
    if all(member.user.name != visit.text("member") for member in entrants.find_entrant(session, contest, id).members):
        raise NotFound("unknown_entrant", "That person is no longer a member here.")
    return visit.text("member")
