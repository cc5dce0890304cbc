"""A contest's entrants, and what an organiser does to one of them."""

from dataclasses import replace
from functools import partial
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Response

from judge.accounts import administration
from judge.contests.access.accounts import reset_refusal, resettable_user
from judge.contests.grading import extensions, grades
from judge.contests.leaderboard.selection import View
from judge.contests.marks.scale import marks_of
from judge.contests.participants import entrants, identities
from judge.contests.submissions import details
from judge.errors import BadInput
from judge.schemas.fields import MAX_ID
from judge.schemas.management import Extension, NewEntrant, NewMark, Placement, Reason, SectionExtension
from judge.schemas.refusals import NotFound
from judge.store.models import Entrant
from judge.web.api.common import Section
from judge.web.deadline_retries import retried_near_deadline
from judge.web.forms import checked
from judge.web.pages.organise.context import PREFIX, TheOrganiserRequest, TheStaffRequest
from judge.web.pages.organise.spec_form import read_number
from judge.web.pages.organise.times import read_time, time_fields

PAGE_SIZE = 50

router = APIRouter(prefix=f"{PREFIX}/entrants")


@router.get("")
def list_entrants(
    managed: TheStaffRequest,
    search: Annotated[str, Query(max_length=100)] = "",
    offset: Annotated[int, Query(ge=0, le=MAX_ID)] = 0,
    section: Section = "",
) -> Response:
    with managed.read() as (session, contest):
        found = entrants.search_entrants(session, contest, search, section)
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
            section=section,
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
def show_entrant(id: int, managed: TheStaffRequest) -> Response:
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
            resettable=[each.id for each in entrant.members if not reset_refusal(session, managed.user, each.user)],
            marks=marks_of(session, View(contest), entrant.members),
            submissions=identities.with_senders(session, details.contest_submissions(session, contest, id)),
            password=None,
        )


@router.post("/{id}/deadline")
@retried_near_deadline
def extend(id: int, managed: TheStaffRequest) -> Response:
    with managed.change(partial(show_entrant, id)) as (session, contest):
        entrant = entrants.find_entrant(session, contest, id)
        ends_at = checked(Extension, ends_at=read_time(managed.typed, "ends_at")).ends_at
        if ends_at != entrant.ends_at:
            managed.require_unchanged(entrant.ends_at, "Their deadline was changed")
            extensions.extend(session, managed.user, contest, entrant, ends_at)
        notice = "Their deadline is extended." if ends_at else "Their own extension is taken back."
        return managed.redirect(f"/entrants/{id}", notice)


@router.post("/{id}/mark")
def set_mark(id: int, managed: TheStaffRequest) -> Response:
    with managed.change(partial(show_entrant, id)) as (session, contest):
        username = _require_member(entrants.find_entrant(session, contest, id), managed.text("member"))
        managed.require_unchanged(entrants.find_member(session, contest, username).mark, "Their mark was changed")
        wanted = checked(NewMark, mark=read_number(managed.typed, "mark"), reason=managed.text("reason"))
        grades.set_mark(session, managed.user, contest, username, wanted)
        notice = "They have the mark that their bot earns." if wanted.mark is None else "Their mark is set."
        return managed.redirect(f"/entrants/{id}", notice)


@router.post("/section")
@retried_near_deadline
def extend_section(managed: TheStaffRequest) -> Response:
    with managed.change(list_entrants) as (session, contest):
        ends_at = None if managed.text("take_back") else read_time(managed.typed, "ends_at")
        if ends_at is None and not managed.text("take_back"):
            raise BadInput("bad_field", "ends_at: choose a day and a time.", "ends_at")
        wanted = checked(SectionExtension, section=managed.text("section"), ends_at=ends_at)
        extensions.extend_section(session, managed.user, contest, wanted.section, wanted.ends_at)
        notice = "The section's deadline is extended." if ends_at else "The section's extension is taken back."
        return managed.redirect(f"/entrants?{urlencode({'section': wanted.section})}", notice)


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
        user = resettable_user(session, managed.user, username)
        if user.id == managed.user.id:
            raise BadInput("own_account", "This is your own account. Change its password on your account page.")
        password = administration.reset_password(session, managed.user, user)
    return show_entrant(id, replace(managed, page=managed.page.showing(password=password)))


def _require_member(entrant: Entrant, name: str) -> str:
    if all(member.user.name != name for member in entrant.members):
        raise NotFound("unknown_entrant", "That person is no longer a member here.")
    return name
