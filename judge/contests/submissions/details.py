"""A submission's details, for a viewer whom `access` allows to see them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, bindparam, select, true
from sqlalchemy.orm import Session, contains_eager

from judge.contests.access import SubmissionAccess, is_final, owned_by
from judge.contests.games import installed_game
from judge.contests.leaderboard.selection import View, counted_id
from judge.contests.leaderboard.snapshot import ready_rows
from judge.contests.submissions.cases import list_cases
from judge.games import CaseSet
from judge.scheduling.results import progress
from judge.schemas.fields import MAX_ID
from judge.schemas.submissions import Progress, SubmissionBrief, SubmissionInfo, Summary
from judge.store.models import Contest, Entrant, Evaluation, Status, Submission, User
from submissions.intake.decoding import decode

PAGE_SIZE = 50

Evaluations = Mapping[CaseSet, Evaluation]

# Built once: a client asks it each time it polls, and building it takes longer than running it.
_LIVE = (
    select(Evaluation)
    .where(Evaluation.submission_id.in_(bindparam("ids", expanding=True)), Evaluation.live)
    .order_by(Evaluation.id)
)


def own_submissions(
    session: Session, user: User, contest: Contest | None = None, *, before: int | None = None
) -> list[SubmissionBrief]:
    """One page, newest first. `before` is the last id of the previous page."""
    return _page(session, owned_by(user) & (Entrant.contest_id == contest.id if contest else true()), before)


def contest_submissions(
    session: Session, contest: Contest, entrant_id: int | None = None, *, before: int | None = None
) -> list[SubmissionBrief]:
    whose = Entrant.id == entrant_id if entrant_id else Entrant.removed_at.is_(None)
    return _page(session, (Entrant.contest_id == contest.id) & whose, before)


def _page(session: Session, whose: ColumnElement[bool], before: int | None) -> list[SubmissionBrief]:
    entrant = contains_eager(Submission.entrant)
    query = select(Submission).join(Entrant).where(whose, Submission.id < (before or MAX_ID))
    query = query.options(entrant.selectinload(Entrant.contest), entrant.joinedload(Entrant.user))
    submissions = session.scalars(query.order_by(Submission.id.desc()).limit(PAGE_SIZE)).all()
    evaluations = _latest_evaluations(session, submissions)
    senders = _senders(session, submissions)
    return [_brief(each, evaluations[each.id], senders, is_final(each.entrant.contest)) for each in submissions]


def describe_submission(session: Session, allowed: SubmissionAccess) -> SubmissionInfo:
    submission = allowed.submission
    contest, judged = submission.entrant.contest, submission.status is Status.JUDGED
    evaluations = _latest_evaluations(session, [submission])[submission.id]
    board = ready_rows(session, View.public(contest)) if judged else []
    ranked = {row.submission: row for row in board if not row.baseline}
    row = ranked.get(submission.id)
    practised = CaseSet.PRACTICE in evaluations and evaluations[CaseSet.PRACTICE].status is Status.JUDGED
    return SubmissionInfo(
        **dict(_brief(submission, evaluations, _senders(session, [submission]), CaseSet.FINAL in allowed.totals)),
        notes=submission.notes,
        progress=_progress(session, submission, evaluations),
        counted=judged and counted_id(session, View(contest), submission.entrant) == submission.id,
        pinned=submission.pinned,
        rank=row.rank if row else None,
        rank_range=row.rank_range if row else None,
        entrants=len(ranked) if row else None,
        # Only the game can say what the secrets were.
        practice=list_cases(session, allowed, CaseSet.PRACTICE).cases if practised and installed_game(contest) else [],
    )


def source_text(allowed: SubmissionAccess) -> str:
    """The upload as it was written, before any repair."""
    allowed.require_source()
    text, _ = decode(allowed.submission.source, "source code")
    return text


def _latest_evaluations(session: Session, submissions: Sequence[Submission]) -> Mapping[int, Evaluations]:
    latest: defaultdict[int, dict[CaseSet, Evaluation]] = defaultdict(dict)
    for evaluation in session.scalars(_LIVE, {"ids": [submission.id for submission in submissions]}):
        latest[evaluation.submission_id][evaluation.case_set] = evaluation
    return latest


def _senders(session: Session, submissions: Sequence[Submission]) -> Mapping[int | None, str]:
    """By the user's id. A lone entrant is their own sender, which takes no query."""
    senders = {each.user_id: each.entrant.name for each in submissions if not each.entrant.baseline}
    if in_teams := {each.user_id for each in submissions if each.entrant.team}:
        senders.update(session.execute(select(User.id, User.display_name).where(User.id.in_(in_teams))).all())
    return senders


def _brief(
    submission: Submission, evaluations: Evaluations, senders: Mapping[int | None, str], final: bool
) -> SubmissionBrief:
    entrant = submission.entrant
    return SubmissionBrief(
        id=submission.id,
        contest=entrant.contest.slug,
        name=entrant.name,
        sender=senders.get(submission.user_id),
        filename=submission.filename,
        language=submission.language,
        style=submission.style,
        bytes=submission.source_bytes,
        submitted_at=submission.created_at,
        status=submission.status.value,
        message=submission.message or "",
        summary=summarise(evaluations.get(CaseSet.PROVISIONAL), entrant.contest),
        final=summarise(evaluations.get(CaseSet.FINAL), entrant.contest) if final else None,
    )


def summarise(evaluation: Evaluation | None, contest: Contest) -> Summary | None:
    if evaluation is None or evaluation.status is not Status.JUDGED:
        return None
    tally = evaluation.tally
    return Summary(
        games=tally.games,
        solved=tally.solved,
        score=tally.score,
        score_interval=tally.score_interval(contest.rules.penalty),
        exact=tally.exact,
        cost=tally.cost,
        interval=tally.interval(contest.rules.penalty),
        verdicts=tally.verdicts,
        histogram=tally.histogram,
    )


def _progress(session: Session, submission: Submission, evaluations: Evaluations) -> Progress:
    sizes = submission.entrant.contest.sizes
    played = sum(
        evaluations[name].tally.games for name in (CaseSet.PRACTICE, CaseSet.PROVISIONAL) if name in evaluations
    )
    return describe_progress(session, submission, played, sizes.practice + sizes.provisional)


def describe_progress(session: Session, submission: Submission, played: int, total: int) -> Progress:
    now = progress(session, submission)
    return Progress(
        played=played,
        total=total,
        no_worker=bool(now and not now.has_worker),
        place=None if now is None or now.ahead is None else now.ahead + 1,
    )
