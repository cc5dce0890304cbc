"""How far a rejudge is, and what it would change."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from judge.contests.config.rule_changes import rule_changes
from judge.contests.judging.rejudges import is_ready, latest_rejudge, scope_of
from judge.contests.leaderboard.selection import View, rejudged_ids
from judge.contests.leaderboard.snapshot import leaderboard
from judge.schemas.management import Change, RejudgeInfo
from judge.schemas.refusals import Conflict, NotFound
from judge.schemas.standings import Leaderboard, Row
from judge.schemas.terms import digest_of
from judge.store.models import Contest, Evaluation, RejudgeState, Status, Submission


def describe_rejudge(session: Session, contest: Contest) -> RejudgeInfo:
    rejudge = latest_rejudge(session, contest)
    if rejudge is None:
        raise NotFound("no_rejudge", "This contest has had no rejudge.")

    def having(status: Status) -> set[int]:
        own = select(Evaluation.submission_id).where(Evaluation.rejudge_id == rejudge.id, Evaluation.status == status)
        return set(session.scalars(own))

    scope = scope_of(rejudge).with_only_columns(func.count())
    begun = session.execute(scope.where(Submission.id.in_(rejudged_ids(rejudge)))).scalar_one()
    is_open = rejudge.state is RejudgeState.OPEN
    preview = leaderboard(session, View(contest, rejudge=rejudge)) if is_open and is_ready(session, rejudge) else None
    return RejudgeInfo.model_validate(
        {
            "id": rejudge.id,
            "state": "ready" if preview else "running" if is_open else rejudge.state.value,
            "reason": rejudge.reason,
            "submission": None if rejudge.everyone else rejudge.last_submission,
            "changed_rules": rejudge.changed_rules,
            "rule_changes": rule_changes(contest, rejudge) if is_open else [],
            "submissions": session.execute(scope).scalar_one(),
            "finished": max(0, begun - len(having(Status.RUNNING))),
            "failed": len(having(Status.FAILED)),
            "created_at": rejudge.created_at,
            "changes": _changes(leaderboard(session, View(contest)), preview) if preview else [],
            "preview_id": preview and _id_of(rejudge.id, preview),
            "preview": preview,
        }
    )


def require_preview(session: Session, contest: Contest, preview_id: str) -> None:
    """Refuses to apply a rejudge whose preview is no longer the one that the organiser saw."""
    if preview_id and describe_rejudge(session, contest).preview_id not in (None, preview_id):
        message = "New results changed the preview after you saw it. Nothing was applied. Look at it again first."
        raise Conflict("stale_preview", message)


def _id_of(rejudge_id: int, preview: Leaderboard) -> str:
    return digest_of([rejudge_id, *((row.submission, row.rank, row.score) for row in preview.rows)])[:12]


def _changes(live: Leaderboard, preview: Leaderboard) -> list[Change]:
    def score(row: Row | None) -> object:
        return row and (row.rank, row.score, row.cost, row.solved, row.games, row.submission)

    before, after = ({row.entrant: row for row in board.rows} for board in (live, preview))
    return [
        Change(entrant=entrant, name=row.name, before=before.get(entrant), after=after.get(entrant))
        for entrant, row in (after | before).items()
        if score(before.get(entrant)) != score(after.get(entrant))
    ]
