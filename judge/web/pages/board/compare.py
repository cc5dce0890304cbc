"""Two submissions head to head."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.access.submissions import SubmissionAccess, submission_access
from judge.contests.boards import shown_snapshot
from judge.contests.leaderboard.selection import View
from judge.contests.submissions import cases, details
from judge.errors import BadInput
from judge.games import CaseSet
from judge.schemas.refusals import NotFound
from judge.web.api.common import InRound
from judge.web.pages.board.histograms import bins
from judge.web.pages.board.scales import Scale
from judge.web.ratelimit.decorators import costly
from judge.web.rendering import Page
from judge.web.views.layout import layout_values

OFFERED_ROWS = 200

router = APIRouter()


@router.get("/contests/{slug}/compare")
@costly
def compare(
    slug: str,
    page: Page,
    first: int | None = None,
    second: int | None = None,
    pick: Annotated[list[int] | None, Query()] = None,
    case_set: Annotated[CaseSet | None, Query(alias="set")] = None,
    in_round: InRound = None,
) -> Response:
    """`pick` is what the board's tick boxes send."""
    chosen = [number for number in (first, second, *(pick or ())) if number is not None]
    result: dict[str, Any] = {"match": None}
    refusal = None
    with page.backend.database.read() as session:
        contest = access.board_contest(session, page.user, slug)
        layout = layout_values(session, contest, page.user)
        past = access.past_round(session, contest, in_round)
        view = access.visible_view(page.user, contest, past=past)
        if len(chosen) >= 2:
            try:
                result = _compared(session, page.user, view, chosen, case_set)
            except BadInput as error:
                refusal = error
        shown = result["match"].set if result["match"] else case_set
        is_final = shown in (None, CaseSet.FINAL) and access.is_final(contest) and not past
        offers = _offers(session, page.user, view, chosen, CaseSet.FINAL if is_final else CaseSet.PROVISIONAL)
    result |= {"offers": offers, "chosen": chosen, "shown_set": shown or view.case_set, "past": past and past.number}
    return page.render("board/compare.html", refusal=refusal, **layout, **result)


def _compared(
    session: Session, viewer: access.Viewer, view: View, chosen: list[int], case_set: CaseSet | None
) -> dict[str, Any]:
    if len(chosen) > 2:
        raise BadInput("bad_field", f"You ticked {len(chosen)} rows. Choose two of them.", "second")
    if chosen[0] == chosen[1]:
        raise BadInput("bad_field", "That is the same bot twice. Choose two different ones.", "second")
    first, second = (_access(session, viewer, view, number) for number in chosen)
    match = cases.compare_submissions(session, first, second, case_set)
    if match.set is CaseSet.PROVISIONAL:
        first, second = (submission_access(session, viewer, number, match.round) for number in chosen)
    evaluations = (cases.judged_evaluation(session, allowed, match.set) for allowed in (first, second))
    tallies = [evaluation.tally for evaluation in evaluations if evaluation]
    reach = max(map(abs, match.interval)) or 1
    return {"match": match, "tallies": tallies, "bins": bins(*tallies), "scale": Scale.around([-reach, reach])}


def _access(session: Session, viewer: access.Viewer, view: View, number: int) -> SubmissionAccess:
    """One that is hidden, one of another contest and one that never was are refused alike."""
    try:
        allowed = submission_access(session, viewer, number, view.round if view.past else None)
    except NotFound:
        allowed = None
    if allowed is None or allowed.submission.entrant.contest_id != view.contest.id:
        message = "One of the two is not on this leaderboard. A newer bot may have taken its place, so choose again."
        raise NotFound("unknown_submission", message)
    return allowed


def _offers(
    session: Session, viewer: access.Viewer, view: View, chosen: list[int], case_set: CaseSet
) -> dict[str, dict[int, str]]:
    """The submissions to choose from, with their labels, in groups."""
    own = details.own_submissions(session, viewer, view.contest) if viewer and not view.past else []
    wanted = {*chosen, *(each.id for each in own)}
    rows = shown_snapshot(session, viewer, view, case_set).rows
    board = {
        row.submission: f"{row.name} ({'reference' if row.reference else 'baseline'})"
        if row.baseline
        else f"{row.rank}. {row.name}"
        for place, row in enumerate(rows)
        if row.submission and (place < OFFERED_ROWS or row.submission in wanted)
    }
    others = {each.id: f"#{each.id} {each.filename}" for each in own if each.summary and each.id not in board}
    return {f"On the {case_set} leaderboard": board, "Your other submissions": others}
