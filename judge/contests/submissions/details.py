"""A submission's details, for a viewer whom `access` allows to see them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeGuard

from sqlalchemy import ColumnElement, bindparam, select, true
from sqlalchemy.orm import Session, contains_eager

from judge.contests.access import is_final
from judge.contests.access.submissions import SubmissionAccess, owned_by
from judge.contests.games import installed_game
from judge.contests.leaderboard.selection import View, marked_id, select_chosen
from judge.contests.leaderboard.snapshot import ready_rows
from judge.contests.sections import entrants_in
from judge.contests.submissions.cases import list_cases
from judge.contests.submissions.pins import shown_pin
from judge.games import CaseSet
from judge.scheduling.results import latest_evaluation, progress
from judge.schemas.fields import MAX_ID
from judge.schemas.submissions import Progress, SubmissionBrief, SubmissionInfo, Summary
from judge.store.models import Contest, Entrant, Evaluation, Status, Submission, User

PAGE_SIZE = 50

Evaluations = Mapping[CaseSet, Evaluation]

# Built once: a client asks it each time it polls, and building it takes longer than running it.
_LIVE = (
    select(Evaluation)
    .join(Submission)
    .where(Submission.id.in_(bindparam("ids", expanding=True)))
    .where(Evaluation.live | (Evaluation.on_late_key & Submission.late))
    .order_by(Evaluation.id)
)


def own_submissions(
    session: Session, user: User, contest: Contest | None = None, *, before: int | None = None
) -> list[SubmissionBrief]:
    """One page, newest first. `before` is the last id of the previous page."""
    return _page(session, owned_by(user) & (Entrant.contest_id == contest.id if contest else true()), before)


def contest_submissions(
    session: Session, contest: Contest, entrant_id: int | None = None, *, before: int | None = None, section: str = ""
) -> list[SubmissionBrief]:
    whose = Entrant.id == entrant_id if entrant_id else Entrant.removed_at.is_(None)
    whose &= entrants_in(session, contest, section)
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
    catching_up, failure = _catch_up(session, submission, evaluations) if judged else (False, [])
    return SubmissionInfo(
        **dict(_brief(submission, evaluations, _senders(session, [submission]), CaseSet.FINAL in allowed.totals)),
        notes=submission.notes + failure,
        entry=submission.entry,
        catching_up=catching_up,
        progress=_progress(session, submission, evaluations),
        counted=judged and marked_id(session, contest, submission.entrant) == submission.id,
        pinned=judged and shown_pin(session, submission.entrant) == submission.id,
        rank=row.rank if row else None,
        rank_range=row.rank_range if row else None,
        entrants=len(ranked) if row else None,
        # Only the game can say what the secrets were.
        practice=list_cases(session, allowed, CaseSet.PRACTICE).cases if practised and installed_game(contest) else [],
    )


def _catch_up(session: Session, submission: Submission, evaluations: Evaluations) -> tuple[bool, list[str]]:
    """Whether it is to play the current round, and a note if it could not."""
    contest, result = submission.entrant.contest, evaluations.get(CaseSet.PROVISIONAL)
    if result is None or result.round == contest.round or submission.entrant.is_orphaned:
        return False, []
    last = latest_evaluation(session, submission, CaseSet.PROVISIONAL)
    if last and last.round == contest.round and last.status.is_settled:
        return False, [f"It could not play round {contest.round}, and does not count until it has. {last.message}"]
    return session.scalar(select_chosen(contest, submission.entrant)) == submission.id, []


def _latest_evaluations(session: Session, submissions: Sequence[Submission]) -> Mapping[int, Evaluations]:
    latest: defaultdict[int, dict[CaseSet, Evaluation]] = defaultdict(dict)
    for evaluation in session.scalars(_LIVE, {"ids": [submission.id for submission in submissions]}):
        own = latest[evaluation.submission_id]
        if evaluation.status is Status.JUDGED or not _is_result(own.get(evaluation.case_set)):
            own[evaluation.case_set] = evaluation  # A result stays until there is one of a later round.
    return latest


def _is_result(evaluation: Evaluation | None) -> TypeGuard[Evaluation]:
    return evaluation is not None and evaluation.status is Status.JUDGED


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
        late=submission.late,
        status=submission.status.value,
        message=submission.message or "",
        summary=summarise(evaluations.get(CaseSet.PROVISIONAL), entrant.contest),
        final=summarise(evaluations.get(CaseSet.FINAL), entrant.contest) if final else None,
    )


def summarise(evaluation: Evaluation | None, contest: Contest) -> Summary | None:
    if not _is_result(evaluation):
        return None
    # A rejudge under new rules replaces every live result, but not one that stood at the end of a round.
    tally, penalty = evaluation.tally, (contest if evaluation.live else evaluation.scoring).rules.penalty
    return Summary(
        round=evaluation.round,
        games=tally.games,
        solved=tally.solved,
        score=tally.score,
        score_interval=tally.score_interval(penalty),
        exact=tally.exact,
        cost=tally.cost,
        interval=tally.interval(penalty),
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
