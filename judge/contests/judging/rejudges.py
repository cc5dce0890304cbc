"""Rejudging: submissions play again beside the live results, and the organiser applies or drops what came of it.

Each function that changes something needs the contest's exclusive lock.
"""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, delete, func, select, true, update
from sqlalchemy.orm import Session

from judge.accounts.audit import record
from judge.contests.config.rule_changes import as_markdown, change_rules, rule_changes
from judge.contests.config.spec import copy_scoring, require_same_contest
from judge.contests.judging.finals import outstanding
from judge.contests.leaderboard.selection import View, rejudged_ids
from judge.contests.messages import post_announcement
from judge.errors import BadInput
from judge.games import CaseSet
from judge.scheduling.completion import cancel_evaluations
from judge.scheduling.enqueue import MAX_ENQUEUED, start_evaluation, start_judging
from judge.scheduling.programs import make_live
from judge.schemas.management import RuleChange
from judge.schemas.refusals import Conflict, NotFound
from judge.store.models import Contest, Entrant, Evaluation, Program, Rejudge, RejudgeState, Status, Submission, User

_REPLACED = "Replaced by a rejudge."


def latest_rejudge(session: Session, contest: Contest) -> Rejudge | None:
    return session.scalar(select(Rejudge).where(Rejudge.contest_id == contest.id).order_by(Rejudge.id.desc()).limit(1))


def has_open_rejudge(session: Session, contest: Contest) -> bool:
    return (latest := latest_rejudge(session, contest)) is not None and latest.state is RejudgeState.OPEN


def require_no_open_rejudge(session: Session, contest: Contest) -> None:
    if has_open_rejudge(session, contest):
        raise Conflict("rejudge_open", "A rejudge is under way. Apply it or drop it first.")


def start_rejudge(
    session: Session, actor: User, contest: Contest, reason: str, draft: Contest | None, only: int | None
) -> Rejudge:
    """Of every submission so far, since any can be pinned, under the draft's rules. Or of `only` that one."""
    require_no_open_rejudge(session, contest)
    if draft:
        require_same_contest(contest, draft)
    changes = rule_changes(contest, draft or contest)
    changed = [change.name for change in changes]
    if changed and only:
        raise BadInput("bad_field", "submission: new rules need a rejudge of everyone. Leave it out.", "submission")
    newest = _of_contest(contest).where(Submission.id == only if only else true()).order_by(Submission.id.desc())
    last = session.scalar(newest.limit(1))
    if last is None:
        raise NotFound("unknown_submission", "This contest has no such submission to rejudge.", "submission")
    rejudge = Rejudge(contest=contest, reason=reason, changed_rules=changed, everyone=not only, last_submission=last.id)
    copy_scoring(draft if draft and changed else contest, rejudge, contest.limits.source_bytes)
    session.add(rejudge)
    session.flush()
    record(session, actor, contest, "rejudge_started", _summary(rejudge, changes))
    step_rejudge(session, rejudge, apply=True)
    return rejudge


def _of_contest(contest: Contest) -> Select[Submission]:
    own = select(Submission).join(Entrant).where(Entrant.contest_id == contest.id)
    return own.where(Submission.status != Status.CANCELLED, ~Entrant.is_orphaned)


def scope_of(rejudge: Rejudge) -> Select[Submission]:
    last = rejudge.last_submission
    if rejudge.changed_rules and rejudge.state is RejudgeState.OPEN:
        # Uploads that come during it are played too, or the preview would lack results that count once it is applied.
        return _of_contest(rejudge.contest)
    return _of_contest(rejudge.contest).where(Submission.id <= last if rejudge.everyone else Submission.id == last)


def step_rejudge(session: Session, rejudge: Rejudge, *, apply: bool) -> bool:
    """Whether there is more to queue. With `apply`, some of it is queued."""
    if rejudge.state is not RejudgeState.OPEN:
        return False
    waiting = scope_of(rejudge).where(Submission.id.not_in(rejudged_ids(rejudge))).order_by(Submission.id.desc())
    case_set, submissions = CaseSet.PRACTICE, list(session.scalars(waiting.limit(MAX_ENQUEUED)))
    # Before the contest is decided, its own final follows whatever is applied.
    if not submissions and rejudge.contest.decided_at and not _is_playing(session, rejudge):
        case_set, submissions = CaseSet.FINAL, outstanding(session, View(rejudge.contest, rejudge=rejudge)).unplayed
    for submission in submissions[:MAX_ENQUEUED] if apply else ():
        start_evaluation(session, submission, case_set, rejudge)
    return bool(submissions)


def _is_playing(session: Session, rejudge: Rejudge) -> bool:
    running = select(Evaluation.id).where(Evaluation.rejudge_id == rejudge.id, Evaluation.status == Status.RUNNING)
    return session.scalar(running.limit(1)) is not None


def is_ready(session: Session, rejudge: Rejudge) -> bool:
    return not _is_playing(session, rejudge) and not step_rejudge(session, rejudge, apply=False)


def apply_rejudge(session: Session, actor: User, contest: Contest) -> Rejudge:
    rejudge = _open_rejudge(session, contest)
    if not is_ready(session, rejudge):
        message = "The rejudge is still being played, with any uploads since it began. Apply it when it is ready."
        raise Conflict("rejudge_running", message)
    submissions = _lock(session, scope_of(rejudge))
    own = Evaluation.rejudge_id == rejudge.id
    _retire(session, contest, Evaluation.submission_id.in_(rejudged_ids(rejudge)))
    session.execute(update(Evaluation).where(own).values(live=True))
    make_live(session, Program.submission_id.in_(rejudged_ids(rejudge)))
    endings: defaultdict[int, list[Evaluation]] = defaultdict(list)
    for evaluation in session.scalars(select(Evaluation).where(own, Evaluation.case_set != CaseSet.FINAL)):
        endings[evaluation.submission_id].append(evaluation)
    for submission in submissions:
        last = max(endings[submission.id], key=lambda evaluation: evaluation.id)
        submission.status = Status.REJECTED if last.status is Status.JUDGED and last.message else last.status
        submission.message, submission.finished_at = last.message, last.finished_at
    changes = rule_changes(contest, rejudge)
    _end(session, rejudge, RejudgeState.APPLIED)
    if rejudge.changed_rules:
        change_rules(contest, rejudge, rejudge.reason)
        requeue_submissions(session, contest, after=rejudge.last_submission)
    record(session, actor, contest, "rejudge_applied", _summary(rejudge, changes))
    if rejudge.everyone:
        news = ["Every submission has been judged again.", rejudge.reason, *([as_markdown(changes)] if changes else [])]
        post_announcement(session, contest, "\n\n".join(news))
    return rejudge


def _end(session: Session, rejudge: Rejudge, state: RejudgeState) -> None:
    """Later uploads are no longer in its scope."""
    last = session.scalar(scope_of(rejudge).with_only_columns(func.max(Submission.id)))
    rejudge.last_submission, rejudge.state = max(rejudge.last_submission, last or 0), state


def drop_rejudge(session: Session, actor: User, contest: Contest) -> Rejudge:
    rejudge = _open_rejudge(session, contest)
    _lock(session, _of_contest(contest))
    cancel_evaluations(session, Evaluation.rejudge_id == rejudge.id, "Its rejudge was dropped.")
    session.execute(delete(Program).where(Program.submission_id.in_(rejudged_ids(rejudge)), ~Program.live))
    _end(session, rejudge, RejudgeState.DROPPED)
    record(session, actor, contest, "rejudge_dropped", _summary(rejudge, rule_changes(contest, rejudge)))
    return rejudge


def requeue_submissions(session: Session, contest: Contest, after: int = 0) -> None:
    """The rules have changed: queue again the submissions that came after this id, and set their results aside."""
    for submission in _lock(session, _of_contest(contest).where(Submission.id > after)):
        _retire(session, contest, Evaluation.submission_id == submission.id)
        start_judging(session, submission)
    # Those without a source cannot play again, and their old results cannot be ranked beside the new.
    sourceless = select(Submission).join(Entrant).where(Entrant.contest_id == contest.id, Entrant.is_orphaned)
    for submission in _lock(session, sourceless):
        _retire(session, contest, Evaluation.submission_id == submission.id)
        submission.status = Status.CANCELLED


def _lock(session: Session, submissions: Select[Submission]) -> Sequence[Submission]:
    locking = submissions.order_by(Submission.id).with_for_update(key_share=True, of=Submission)
    return session.scalars(locking.execution_options(populate_existing=True)).all()


def _retire(session: Session, contest: Contest, which: ColumnElement[bool]) -> None:
    """What they have played of the next round or on the late key goes too, and the sweeper has it played again."""
    ahead = (Evaluation.round > contest.round) | Evaluation.on_late_key
    cancel_evaluations(session, which & (Evaluation.live | ahead), _REPLACED)
    session.execute(update(Evaluation).where(which, ahead).values(status=Status.CANCELLED))
    if contest.next_key:
        contest.changeover_passes = 0
    session.execute(update(Evaluation).where(which).values(live=False))


def _open_rejudge(session: Session, contest: Contest) -> Rejudge:
    rejudge = latest_rejudge(session, contest)
    if rejudge is None or rejudge.state is not RejudgeState.OPEN:
        raise Conflict("no_rejudge", "No rejudge is under way.")
    return rejudge


def _summary(rejudge: Rejudge, changes: list[RuleChange]) -> str:
    scope = "Of everyone" if rejudge.everyone else f"Of submission {rejudge.last_submission}"
    return "\n".join([f"{scope}: {rejudge.reason}", *map(str, changes)])
