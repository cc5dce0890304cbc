"""Plays a contest's final after its deadline, and decides the contest.

Nothing is remembered between steps: each looks at what is stored and does what is missing. So it does not matter
whether the site was up at the deadline, or how many sweepers there are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Select, func, select, update
from sqlalchemy.orm import Session

from judge.contests.freeze import is_frozen
from judge.contests.judging.backlog import TRIES, unsettled_entrants
from judge.contests.leaderboard.selection import View, counted, finals
from judge.games import CaseSet
from judge.scheduling.enqueue import MAX_ENQUEUED, start_evaluation, start_judging
from judge.scheduling.leases import lock_submission
from judge.scheduling.sites import sites_behind
from judge.store.models import Contest, Entrant, Evaluation, Status, Submission, utc_now


@dataclass(frozen=True)
class Outstanding:
    unplayed: list[Submission]
    """Counted submissions that need a final evaluation."""
    playing: bool


def needs_a_try(tries: Sequence[Evaluation]) -> bool:
    return not tries or (tries[-1].status is Status.FAILED and len(tries) < TRIES)


def outstanding(session: Session, view: View, unsettled: frozenset[int] = frozenset()) -> Outstanding:
    """`unsettled` are the entrants whose counted submission may still change."""
    tried = finals(session, view)
    unplayed, playing = [], bool(unsettled)
    for evaluation in counted(session, view, Entrant.baseline.is_(None) | Entrant.is_listed):
        tries = tried.get(evaluation.submission_id, [])
        if evaluation.submission.entrant_id in unsettled or evaluation.submission.entrant.is_orphaned:
            continue
        if needs_a_try(tries):
            unplayed.append(evaluation.submission)
        else:
            playing |= not tries[-1].status.is_settled
    return Outstanding(unplayed, playing)


def last_deadline(session: Session, contest: Contest, ends_at: datetime) -> datetime:
    """The latest of that time and all extensions."""
    extended = session.scalar(select(func.max(Entrant.ends_at)).where(Entrant.contest_id == contest.id))
    return max(ends_at, extended or ends_at)


def has_passed(session: Session, deadline: datetime, grace: timedelta) -> bool:
    """Whether every upload that came before it has been stored."""
    return utc_now() >= deadline + grace and not sites_behind(session, deadline)


def takes_late_work(session: Session, contest: Contest, grace: timedelta) -> bool:
    ends_at = contest.late_until or contest.ends_at
    return ends_at is not None and not has_passed(session, last_deadline(session, contest, ends_at), grace)


def step_final(session: Session, contest: Contest, grace: timedelta, *, apply: bool) -> bool:
    """Whether there is a step to take. With `apply`, which needs the contest's exclusive lock, it is taken."""
    deadline, now = contest.ends_at, utc_now()
    if deadline and is_frozen(contest, now):
        deadline = last_deadline(session, contest, deadline)
    if contest.decided_at or deadline is None or now < deadline:
        return False
    unsettled = unsettled_entrants(session, contest)  # First, so that what fails meanwhile is seen by one of the two.
    if step_failed(session, contest, late=False, apply=apply):
        return True
    left = outstanding(session, View(contest), unsettled)
    if left.unplayed:
        for submission in left.unplayed[:MAX_ENQUEUED] if apply else ():
            start_evaluation(session, submission, CaseSet.FINAL)
        return True
    if left.playing or not has_passed(session, deadline, grace):
        return False
    if apply:
        contest.decided_at, contest.takes_late_work = now, takes_late_work(session, contest, grace)
    return True


def step_failed(session: Session, contest: Contest, *, late: bool, apply: bool) -> bool:
    """Whether there is a submission to judge once more."""
    failed = session.scalars(_failed_after_deadline(contest).where(Submission.late == late).limit(MAX_ENQUEUED)).all()
    for submission in failed if apply else ():
        own = update(Evaluation).where(Evaluation.submission_id == lock_submission(session, submission.id).id)
        session.execute(own.values(live=False))
        start_judging(session, submission)
    return bool(failed)


def _failed_after_deadline(contest: Contest) -> Select[Submission]:
    """Submissions that the judge failed on after the deadline, when their owners could not send them again."""
    tries = select(func.count()).where(Evaluation.submission_id == Submission.id, Evaluation.rejudge_id.is_(None))
    tries = tries.where(Evaluation.case_set == CaseSet.PRACTICE)
    failed = (
        select(Submission).join(Entrant).where(Entrant.contest_id == contest.id, Submission.status == Status.FAILED)
    )
    late = failed.where(
        Submission.finished_at >= contest.ends_at, tries.scalar_subquery() < TRIES, ~Entrant.is_orphaned
    )
    return late.order_by(Submission.id)
