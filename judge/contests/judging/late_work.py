"""Late work: uploads in a late window or under an extension. They earn marks, and change no rank.

The contest is decided without them, but its key stays hidden until nobody can submit. A late bot plays the final once
its owners' uploads have closed, so that they cannot try one after another on it.

An extension can come after the key has been published. What is sent from then on plays a final on a second key, and so
do the references that it is marked against.
"""

import secrets
from collections import defaultdict
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.contests.judging.finals import needs_a_try, step_failed, takes_late_work
from judge.contests.leaderboard.selection import View, finals, marked
from judge.contests.state import closing_of, in_utc, is_over_for, is_published
from judge.contests.submissions.quotas import PENDING
from judge.games import KEY_BYTES, CaseSet
from judge.scheduling.enqueue import MAX_ENQUEUED, start_evaluation
from judge.schemas.refusals import Conflict
from judge.store.models import Contest, Entrant, Evaluation, Status, Submission, utc_now


def reopen(contest: Contest, until: datetime | None) -> None:
    """Call it when someone is given until that time to submit."""
    now = utc_now()
    if contest.decided_at is None or until is None or until <= now:
        return
    if is_published(contest, now) and contest.late_key is None:
        contest.late_key, contest.reopened_at = secrets.token_bytes(KEY_BYTES), now
    contest.takes_late_work = True


def require_none_left_out(session: Session, contest: Contest, field: str) -> None:
    """Call it when time is taken away. No work that was accepted may come after its owners' uploads have closed."""
    late = (
        select(Entrant, Submission.id, Submission.created_at).join(Submission).where(Entrant.contest_id == contest.id)
    )
    late = late.where(Submission.late, Submission.status != Status.CANCELLED, Entrant.removed_at.is_(None))
    for entrant, number, sent in session.execute(late.order_by(Submission.created_at.desc())):
        if (closing := closing_of(contest, entrant)) and sent >= closing:
            message = f"{field}: {entrant.name} sent submission {number} at {in_utc(sent)}, so it cannot be earlier."
            raise Conflict("too_late", message, field)


def step_late_work(session: Session, contest: Contest, grace: timedelta, *, apply: bool) -> bool:
    """Whether there is a step to take in a decided contest. With `apply`, under its exclusive lock, it is taken."""
    if contest.decided_at is None:
        return False
    if step_failed(session, contest, late=True, apply=apply):
        return True
    if unplayed := _unplayed(session, contest):
        for submission, on_late_key in unplayed[:MAX_ENQUEUED] if apply else ():
            start_evaluation(session, submission, CaseSet.FINAL, on_late_key=on_late_key)
        return True
    if not contest.takes_late_work or takes_late_work(session, contest, grace):
        return False
    if apply:
        contest.takes_late_work = False
    return True


def _unplayed(session: Session, contest: Contest) -> list[tuple[Submission, bool]]:
    """The submissions that need a final, each with whether that is on the late key.

    They are late work, and the baselines and references that were entered after the contest was decided.
    """
    own = select(Entrant.id).join(Submission).where(Entrant.contest_id == contest.id)
    waiting, now = set(session.scalars(own.where(Submission.status.in_(PENDING)))), utc_now()
    wanted, references = [], []
    for evaluation in marked(session, View(contest), ~Entrant.is_orphaned & Entrant.removed_at.is_(None)):
        submission, entrant = evaluation.submission, evaluation.submission.entrant
        if entrant.baseline:
            wanted.append((submission, False))
            references += [(submission, True)] * (entrant.baseline in contest.marks)
        elif submission.late and is_over_for(contest, entrant, now) and entrant.id not in waiting:
            wanted.append(
                (submission, contest.reopened_at is not None and submission.created_at >= contest.reopened_at)
            )
    wanted += references * any(on_late_key for _, on_late_key in wanted)
    tries = defaultdict(list, {(number, False): each for number, each in finals(session, View(contest)).items()})
    on_late_key = select(Evaluation).join(Submission).join(Entrant).where(Entrant.contest_id == contest.id)
    on_late_key = on_late_key.where(Evaluation.on_late_key, Evaluation.status != Status.CANCELLED)
    for evaluation in session.scalars(on_late_key.order_by(Evaluation.id)):
        tries[evaluation.submission_id, True].append(evaluation)
    return [(submission, key) for submission, key in wanted if needs_a_try(tries[submission.id, key])]
