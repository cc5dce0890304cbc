"""A submission's cases, and the replay of one of them or of a try's."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.access.submissions import SubmissionAccess, submission_access
from judge.contests.submissions import cases, replays, trials
from judge.games import CaseSet
from judge.scheduling.results import rounds_played
from judge.schemas.replays import Replay
from judge.schemas.specs import MAX_CASES
from judge.schemas.submissions import CaseList
from judge.web.api.common import InRound
from judge.web.ratelimit.decorators import costly
from judge.web.rendering import Page, PageRequest, UserPage
from judge.web.views import pictures
from judge.web.views.layout import layout_values

PAGE_SIZE = 25
ROUNDS_LINKED = 10

router = APIRouter()


@router.get("/submissions/{submission_id}/cases")
@costly
def case_list(
    submission_id: int,
    page: Page,
    case_set: Annotated[CaseSet, Query(alias="set")] = CaseSet.PRACTICE,
    offset: Annotated[int, Query(ge=0, le=MAX_CASES)] = 0,
    in_round: InRound = None,
) -> Response:
    with page.backend.database.read() as session:
        allowed = submission_access(session, page.user, submission_id, in_round)
        values = _submission_values(session, allowed, page.user)
        listed = CaseList(set=case_set, total=0, cases=[])
        if values["game"] and case_set in allowed.moves:
            listed = cases.list_cases(session, allowed, case_set, "worst", offset, PAGE_SIZE)
        played = rounds_played(session, allowed.submission) if allowed.details else []
    ended = [number for number in played if number < values["contest"].round]
    return page.render("replay/cases.html", listed=listed, past_rounds=ended[-ROUNDS_LINKED:], offset=offset, **values)


@router.get("/submissions/{submission_id}/cases/{case_set}/{index}")
@costly
def case_replay(submission_id: int, case_set: CaseSet, index: int, page: Page, in_round: InRound = None) -> Response:
    with page.backend.database.read() as session:
        allowed = submission_access(session, page.user, submission_id, in_round)
        replay = replays.replay_case(session, allowed, case_set, index)
        values = _submission_values(session, allowed, page.user)
        if case_set is CaseSet.PROVISIONAL and (
            past := access.past_round(session, allowed.submission.entrant.contest, allowed.round)
        ):
            values["rules"] = past.rules
    return _replay_page(page, replay, sees_log=case_set in allowed.logs, **values)


@router.get("/contests/{slug}/try/{trial_id}/cases/{case_set}/{index}")
@costly
def trial_replay(slug: str, trial_id: int, case_set: Literal["practice"], index: int, page: UserPage) -> Response:
    with page.backend.database.read() as session:
        trial = trials.trial_in(session, page.user, slug, trial_id)
        replay = replays.replay_trial(session, trial, index)
        layout = layout_values(session, trial.contest, page.user)
    about = {"tried": True, "past": None, "home": f"/contests/{slug}/try/{trial_id}/cases", "rules": trial.rules}
    return _replay_page(page, replay, sees_log=True, **layout, **about)


def _replay_page(page: PageRequest, replay: Replay, **values: Any) -> Response:
    case = replay.case
    rows, logs = pictures.rows(values["game"], case.secret, case.moves), replays.log_parts(case)
    board = pictures.board(values["game"], case.secret, case.moves)
    return page.render("replay/case.html", replay=replay, rows=rows, board=board, logs=logs, **values)


def _submission_values(session: Session, allowed: SubmissionAccess, viewer: access.Viewer) -> dict[str, Any]:
    entrant = allowed.submission.entrant
    return layout_values(session, entrant.contest, viewer) | {
        "tried": False,
        "home": f"/submissions/{allowed.submission.id}/cases",
        "number": allowed.submission.id,
        "entrant": entrant.name,
        "details": allowed.details,
        "open_sets": allowed.moves,
        "past": allowed.round if allowed.round < entrant.contest.round else None,
        "rules": entrant.contest.rules,
        "page_size": PAGE_SIZE,
    }
