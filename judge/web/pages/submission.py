"""A submission, from the queue to its result, and an entrant's own submissions."""

from functools import partial
from urllib.parse import urlencode

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.access.submissions import (
    SubmissionAccess,
    detailed_access,
    own_submission,
    owned_by,
    submission_access,
)
from judge.contests.games import installed_game
from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import ready_rows
from judge.contests.marks.scale import own_mark
from judge.contests.participants.identities import senders
from judge.contests.participants.membership import entrant_of
from judge.contests.state import state_at
from judge.contests.submissions import cases, details, sources, uploads
from judge.contests.submissions.losses import practice_losses
from judge.contests.submissions.pins import shown_pin
from judge.contests.submissions.scorecards import baseline_summaries, baselines_waiting, scorecards
from judge.games import CaseSet
from judge.scheduling.results import progress, rounds_played
from judge.schemas.refusals import NotFound, NotSignedIn
from judge.schemas.submissions import CaseResult
from judge.store.models import Contest, Entrant, Submission, User, utc_now
from judge.web import downloads, live
from judge.web.api.common import Before
from judge.web.auth.sessions import SignedIn
from judge.web.backend import TheBackend
from judge.web.deadline_retries import retried_near_deadline
from judge.web.forms import Text
from judge.web.pages.contest import contest_events
from judge.web.ratelimit.decorators import costly
from judge.web.rendering import Page, UserPage, see_other
from judge.web.views import charts
from judge.web.views.layout import entry_values, layout_state, layout_values
from judge.web.views.sources import highlighted

WORST_SHOWN = 3
PLAYING_SECONDS, LIST_SECONDS, SETTLED_SECONDS = 0.3, 2.0, 3.0
"""How often a stream polls."""

router = APIRouter()


@router.get("/submissions/{submission_id}")
def submission(submission_id: int, page: Page, file: str = "") -> Response:
    with page.backend.database.read() as session:
        allowed = _access(session, page.user, submission_id)
        found, contest = allowed.submission, allowed.submission.entrant.contest
        # Before the rest is read, so that a change in between is fetched and not missed.
        stamp = live.stamp_of(_state(session, page.user, submission_id)) if allowed.details else None
        layout = layout_values(session, contest, page.user) | entry_values(session, contest, page.user)
        info = details.describe_submission(session, allowed) if allowed.details else None
        people = senders(found) if access.runs(page.user, contest) else []
        cards = scorecards(session, allowed)
        own = details.own_submissions(session, page.user, contest) if page.user and allowed.owner else []
        practice = info.practice if info else _public_practice(session, allowed)
        losses = practice_losses(session, allowed) if cards else None
        # A live page asks only for the parts that change.
        is_whole = "hx-request" not in page.request.headers
        shown = sources.shown_file(session, allowed, file) if allowed.source and is_whole else None
        sizes = sources.file_sizes(session, allowed)
    baselines = cards[-1].baselines if cards else {}
    return page.render(
        "submit/submission.html",
        **layout,
        allowed=allowed,
        info=info,
        people=people,
        stamp=stamp,
        cards=[(card, charts.histogram(card.summary, card.baselines)) for card in cards],
        history=charts.history(own, baselines),
        previous=next((each for each in own if each.id < submission_id and each.summary), None),
        practice=practice,
        losses=losses,
        best_known=min(cards[0].rivals if cards else (), key=lambda row: row.score or 0, default=None),
        worst=sorted(practice, key=lambda case: (case.verdict.is_fault, case.cost), reverse=True)[:WORST_SHOWN],
        file=shown,
        source=shown and shown.text and highlighted(shown.text, shown.language),
        sizes=sizes,
        file_links={path: "" if path == (file or found.entry) else f"?{urlencode({'file': path})}" for path in sizes},
    )


@router.get("/submissions/{submission_id}/events")
def events(submission_id: int, user: SignedIn, backend: TheBackend) -> Response:
    with backend.database.read() as session:
        settled = detailed_access(session, user, submission_id).submission.status.is_settled
    poll = partial(_state, viewer=user, submission_id=submission_id)
    every = SETTLED_SECONDS if settled else PLAYING_SECONDS
    return backend.hub.stream(("submission", submission_id, user.id, settled), poll, every)


@router.get("/submissions/{submission_id}/source")
def plain_source(submission_id: int, page: Page) -> Response:
    with page.backend.database.read() as session:
        return PlainTextResponse(sources.source_text(_access(session, page.user, submission_id)))


@router.get("/submissions/{submission_id}/source.zip")
@costly
def all_files(submission_id: int, page: Page) -> Response:
    return downloads.entry(page.backend, page.user, submission_id)


@router.post("/submissions/{submission_id}/cancel")
@retried_near_deadline
def cancel(submission_id: int, user: SignedIn, backend: TheBackend) -> Response:
    with backend.database.write() as session:
        uploads.cancel(session, own_submission(session, user, submission_id))
    return see_other(f"/submissions/{submission_id}", "Cancelled. It uses none of your quota.")


@router.post("/submissions/{submission_id}/pin")
@retried_near_deadline
def pin(submission_id: int, user: SignedIn, backend: TheBackend, undo: Text = "", to_list: Text = "") -> Response:
    with backend.database.write() as session:
        found = own_submission(session, user, submission_id)
        contest = found.entrant.contest
        if (
            shown_pin(session, found.entrant) == found.id or not undo
        ):  # An old page must not take away the pin of another.
            uploads.pin(session, user, contest, None if undo else submission_id)
    done = "is not pinned" if undo else "is pinned. It counts in place of your latest, until you unpin it"
    back = f"/contests/{contest.slug}/submissions" if to_list else f"/submissions/{submission_id}"
    return see_other(back, f"Submission {submission_id} {done}.")


@router.get("/contests/{slug}/submissions")
def own_submissions(slug: str, page: UserPage, before: Before = None) -> Response:
    with page.backend.database.read() as session:
        contest = access.visible_contest(session, page.user, slug)
        stamp = live.stamp_of(_list_state(session, slug, page.user))
        layout = layout_values(session, contest, page.user) | entry_values(session, contest, page.user)
        own = details.own_submissions(session, page.user, contest, before=before)
        baselines = baseline_summaries(session, contest, CaseSet.PROVISIONAL)
    return page.render(
        "submit/submissions.html",
        **layout,
        submissions=own,
        history=charts.history(own, baselines),
        stamp=stamp,
        before=before,
        more=len(own) == details.PAGE_SIZE,
    )


@router.get("/contests/{slug}/submissions/events")
def own_events(slug: str, page: UserPage) -> Response:
    return contest_events(page, slug, _list_state, LIST_SECONDS)


def _access(session: Session, viewer: User | None, submission_id: int) -> SubmissionAccess:
    """An owner whose session has ended is sent to sign in. So is anyone else, whether the submission exists or not."""
    try:
        return submission_access(session, viewer, submission_id)
    except NotFound:
        if viewer is None:
            raise NotSignedIn("not_signed_in", "Sign in first.") from None
        raise


def _public_practice(session: Session, allowed: SubmissionAccess) -> list[CaseResult]:
    shown = CaseSet.PRACTICE in allowed.moves and installed_game(allowed.submission.entrant.contest)
    return cases.list_cases(session, allowed, CaseSet.PRACTICE).cases if shown else []


def _state(session: Session, viewer: User | None, submission_id: int) -> object:
    """It reflects a final only once that is public."""
    found = session.get_one(Submission, submission_id)
    contest = found.entrant.contest
    if not found.status.is_settled:
        return found.status, progress(session, found), state_at(contest, utc_now()), contest.ends_at
    siblings = _statuses(session, Entrant.id == found.entrant_id)
    is_ranked = any(row.submission == found.id for row in ready_rows(session, View.public(contest)))
    return (
        siblings,
        is_ranked,
        rounds_played(session, found),
        baselines_waiting(session, contest),
        layout_state(session, contest.slug, viewer),
    )


def _list_state(session: Session, slug: str, user: User) -> object:
    layout, contest = layout_state(session, slug, user), access.find_contest(session, slug)
    own = entrant_of(session, contest, user)
    return (
        _statuses(session, owned_by(user) & (Contest.slug == slug)),
        own and own_mark(session, own, user),
        layout,
    )


def _statuses(session: Session, whose: ColumnElement[bool]) -> object:
    """It changes when one of those entrants' submissions arrives, is judged or is pinned."""
    kinds = Submission.status, Submission.pinned, Submission.pinned_late
    totals = select(*kinds, func.sum(Submission.id)).join(Entrant).join(Contest).where(whose)
    return session.execute(totals.group_by(*kinds).order_by(*kinds)).all()
