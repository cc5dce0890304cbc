"""Starting a rejudge, watching it, and applying or dropping it."""

from fastapi import APIRouter, Response
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.judging import rejudges
from judge.contests.judging.rejudge_preview import describe_rejudge, require_preview
from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import leaderboard
from judge.errors import BadInput
from judge.schemas.management import NewRejudge, RejudgeInfo
from judge.schemas.refusals import Conflict
from judge.store.models import Contest
from judge.web import live
from judge.web.forms import checked
from judge.web.pages.organise.context import PREFIX, OptionalId, OrganiserRequest, TheOrganiserRequest

POLL_SECONDS = 1

router = APIRouter(prefix=f"{PREFIX}/rejudge")


@router.get("")
def show_rejudge(managed: TheOrganiserRequest, submission: OptionalId = None) -> Response:
    with managed.read() as (session, contest):
        rejudge = _latest(session, contest)
        rows = leaderboard(session, View(contest)).rows if rejudge and rejudge.preview else []
        return managed.render(
            session,
            contest,
            "rejudge",
            {"submission": str(submission or "")},
            rejudge=rejudge,
            now={row.entrant: row for row in rows},
            stamp=live.stamp_of(_progress(rejudge)),
        )


def _latest(session: Session, contest: Contest) -> RejudgeInfo | None:
    return describe_rejudge(session, contest) if rejudges.latest_rejudge(session, contest) else None


def _progress(rejudge: RejudgeInfo | None) -> object:
    return rejudge and (rejudge.id, rejudge.state, rejudge.submissions, rejudge.finished, rejudge.preview_id)


@router.get("/events")
def rejudge_events(managed: TheOrganiserRequest) -> Response:
    def poll(session: Session) -> object:
        return _progress(_latest(session, access.find_contest(session, managed.slug)))

    return managed.backend.hub.stream(("rejudge", managed.slug), poll, POLL_SECONDS)


@router.post("")
def start(managed: TheOrganiserRequest) -> Response:
    with managed.change(show_rejudge) as (session, contest):
        number = managed.text("submission").strip().removeprefix("#")
        if number and not (number.isdecimal() and len(number) < 20):
            raise BadInput("bad_field", "submission: give its number, or leave this empty.", "submission")
        wanted = checked(NewRejudge, reason=managed.text("reason"), submission=int(number) if number else None)
        rejudges.start_rejudge(session, managed.user, contest, wanted.reason, None, wanted.submission)
        return managed.redirect("/rejudge", "The rejudge has begun.")


@router.post("/apply")
def apply(managed: TheOrganiserRequest) -> Response:
    with managed.change(show_rejudge) as (session, contest):
        _require_the_one_shown(session, contest, managed)
        require_preview(session, contest, managed.text("preview"))
        rejudges.apply_rejudge(session, managed.user, contest)
        return managed.redirect("/rejudge", "The rejudge is applied. Its results are now the ones that count.")


@router.post("/drop")
def drop(managed: TheOrganiserRequest) -> Response:
    with managed.change(show_rejudge) as (session, contest):
        _require_the_one_shown(session, contest, managed)
        rejudges.drop_rejudge(session, managed.user, contest)
        return managed.redirect("/rejudge", "The rejudge is dropped. No result has changed.")


def _require_the_one_shown(session: Session, contest: Contest, managed: OrganiserRequest) -> None:
    """A page that was left open must not decide a rejudge that its reader has never seen."""
    latest = rejudges.latest_rejudge(session, contest)
    if latest and managed.text("rejudge") not in ("", str(latest.id)):
        raise Conflict("other_rejudge", "Another rejudge has begun since you opened the page. Look at it first.")
