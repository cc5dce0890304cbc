"""The organiser's overview: what needs attention, the deadline, rounds and the freeze, and how people get in."""

from fastapi import APIRouter, Response

from judge.contests import access, dashboard, freeze
from judge.contests.config import edits
from judge.contests.judging import rounds
from judge.contests.marks.warnings import reference_warnings
from judge.errors import BadInput
from judge.scheduling.workers import offered_languages
from judge.schemas.management import NewDeadline
from judge.web.deadline_retries import retried_near_deadline
from judge.web.forms import checked
from judge.web.pages.organise.context import PREFIX, TheOrganiserRequest, TheStaffRequest
from judge.web.pages.organise.times import read_time, time_fields

router = APIRouter(prefix=PREFIX)


@router.get("")
def overview(managed: TheStaffRequest) -> Response:
    with managed.read() as (session, contest):
        return managed.render(
            session,
            contest,
            "overview",
            time_fields("ends_at", contest.ends_at),
            counts=dashboard.counts_of(session, [contest])[contest.slug],
            alerts=dashboard.alerts_of(session, contest),
            has_workers=bool(offered_languages(session)),
            invitation=contest.invitation if access.owns(managed.user, contest) else None,
            reference_warnings=reference_warnings(session, contest),
            unfrozen_at=contest.unfrozen_at,
        )


@router.post("/deadline")
@retried_near_deadline
def move_deadline(managed: TheOrganiserRequest) -> Response:
    with managed.change(overview) as (session, contest):
        managed.require_unchanged(contest.ends_at, "The deadline was moved")
        if (ends_at := read_time(managed.typed, "ends_at")) is None:
            raise BadInput("bad_field", "ends_at: give a day and a time.", "ends_at")
        wanted = checked(NewDeadline, ends_at=ends_at, shorten=bool(managed.text("shorten")))
        moved = wanted.ends_at != contest.ends_at
        edits.move_deadline(session, managed.user, contest, wanted.ends_at, shorten=wanted.shorten)
        return managed.redirect("", "The deadline has been moved." if moved else "The deadline stays as it was.")


@router.post("/unfreeze")
def unfreeze(managed: TheOrganiserRequest) -> Response:
    with managed.change(overview) as (session, contest):
        freeze.unfreeze(session, managed.user, contest)
        return managed.redirect("", "The freeze is lifted. Everyone now sees the latest results.")


@router.post("/rounds")
def end_round(managed: TheOrganiserRequest) -> Response:
    with managed.change(overview) as (session, contest):
        managed.require_unchanged(contest.round, "A new round began")
        rounds.end_round(session, managed.user, contest)
        return managed.redirect(
            "", f"Round {contest.round + 1} begins as soon as the counted bots have played its cases."
        )


@router.post("/invitation")
def renew_invitation(managed: TheOrganiserRequest) -> Response:
    with managed.change(overview) as (session, contest):
        managed.require_unchanged(contest.invitation, "A new code was made")
        edits.renew_invitation(session, managed.user, contest)
        return managed.redirect("", "There is a new code. The old code and its link no longer work.")
