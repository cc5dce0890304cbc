"""The first page of a contest's desk: what needs attention, the deadline and the freeze, and how people get in."""

from functools import partial

from fastapi import APIRouter, Response
from sqlalchemy.orm import Session

from judge.contests import attention
from judge.contests.config import edits
from judge.errors import BadInput
from judge.scheduling.workers import offered_languages
from judge.schemas.organising import NewDeadline
from judge.store.models import Contest
from judge.web.deadline_retries import retried_near_deadline
from judge.web.forms import checked
from judge.web.pages.organise.context import PREFIX, OrganiserRequest, TheOrganiserRequest
from judge.web.pages.organise.times import read_time, time_fields

router = APIRouter(prefix=PREFIX)


@router.get("")
def overview(visit: TheOrganiserRequest) -> Response:
    return _page(visit)


def _page(visit: OrganiserRequest, refusal: BadInput | None = None) -> Response:
    with visit.desk.reading() as (session, contest):
        return visit.show(
            session,
            contest,
            "overview",
            refusal,
            time_fields("ends_at", contest.ends_at),
            counts=attention.counts_of(session, [contest])[contest.slug],
            attention=attention.attention_of(session, contest),
            has_workers=bool(offered_languages(session)),
            invitation=contest.invitation,
            unfrozen_at=contest.unfrozen_at,
        )


@router.post("/deadline")
@retried_near_deadline
def move_deadline(visit: TheOrganiserRequest) -> Response:
    def move(session: Session, contest: Contest) -> Response:
        visit.require_unchanged(contest.ends_at, "The deadline was moved")
        if (ends_at := read_time(visit.typed, "ends_at")) is None:
            raise BadInput("bad_field", "ends_at: give a day and a time.", "ends_at")
        wanted = checked(NewDeadline, ends_at=ends_at, shorten=bool(visit.text("shorten")))
        moved = wanted.ends_at != contest.ends_at
        edits.move_deadline(session, visit.desk.user, contest, wanted.ends_at, shorten=wanted.shorten)
        return visit.done("", "The deadline has been moved." if moved else "The deadline stays as it was.")

    return visit.act(move, partial(_page, visit))


@router.post("/unfreeze")
def unfreeze(visit: TheOrganiserRequest) -> Response:
    def lift(session: Session, contest: Contest) -> Response:
        edits.unfreeze(session, visit.desk.user, contest)
        return visit.done("", "The freeze is lifted. Everyone now sees the latest results.")

    return visit.act(lift, partial(_page, visit))


@router.post("/invitation")
def renew_invitation(visit: TheOrganiserRequest) -> Response:
    def renew(session: Session, contest: Contest) -> Response:
        visit.require_unchanged(contest.invitation, "A new code was made")
        edits.renew_invitation(session, visit.desk.user, contest)
        return visit.done("", "There is a new code. The old code and its link no longer work.")

    return visit.act(renew, partial(_page, visit))
