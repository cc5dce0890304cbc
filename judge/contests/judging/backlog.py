"""What has yet to be played before a round can begin or a contest be decided, and catching up on the current round.

A submission that is pinned from an earlier round, or was still playing when its round ended, has no result that may
count. The sweeper finds it by that alone, so it does not matter how it came to be chosen.
"""

from datetime import datetime

from sqlalchemy import ColumnElement, Select, func, or_, select, true
from sqlalchemy.orm import Session

from judge.contests.leaderboard.selection import select_chosen
from judge.contests.submissions.quotas import PENDING
from judge.games import CaseSet
from judge.scheduling.enqueue import MAX_ENQUEUED, start_evaluation
from judge.scheduling.workers import offered_languages
from judge.store.models import Contest, Entrant, Evaluation, Status, Submission

TRIES = 2
"""A final or a round's set that could not be played is retried once. Then the contest goes on without it."""


def tries_at(contest: Contest, number: int) -> ColumnElement[bool]:
    """The condition on `Evaluation` for a try at the set of the current round or the next."""
    own = (Evaluation.case_set == CaseSet.PROVISIONAL) & (Evaluation.round == number)
    return own & (Evaluation.status != Status.CANCELLED) & (true() if number > contest.round else Evaluation.live)


def select_unplayed(contest: Contest, number: int, *, retry: bool = False) -> Select[Submission]:
    """The chosen submissions that need a try at that round, oldest first. With `retry`, however many they have had."""
    own = Evaluation.submission_id == Submission.id, tries_at(contest, number)
    begun = select(Evaluation.id).where(*own, Evaluation.status.in_((Status.RUNNING, Status.JUDGED))).exists()
    has_tries_left = true() if retry else select(func.count()).where(*own).scalar_subquery() < TRIES
    chosen = select(Submission).join(Entrant).where(Submission.id.in_(select_chosen(contest)), ~Entrant.is_orphaned)
    return chosen.where(~begun, has_tries_left).order_by(Submission.created_at, Submission.id)


def select_playing(contest: Contest, number: int) -> Select[int]:
    """The entrants who have a judged submission at play in that round."""
    own = select(Entrant.id).join(Submission).join(Evaluation).where(Entrant.contest_id == contest.id)
    running = tries_at(contest, number), Evaluation.status == Status.RUNNING
    return own.where(*running, Submission.status == Status.JUDGED).correlate(None)


def step_catch_up(session: Session, contest: Contest, *, apply: bool, retry: bool = False) -> bool:
    """Whether there is something to queue. An entrant has one at a time, so that pins cannot fill the queue."""
    if contest.round == 1:
        return False
    unplayed = select_unplayed(contest, contest.round, retry=retry)
    unplayed = unplayed.where(Entrant.id.not_in(select_playing(contest, contest.round)))
    found = session.scalars(unplayed.limit(MAX_ENQUEUED)).all()
    for submission in found if apply else ():
        start_evaluation(session, submission, CaseSet.PROVISIONAL)
    return bool(found)


def unsettled_entrants(session: Session, contest: Contest, before: datetime | None = None) -> frozenset[int]:
    """Those whose counted submission may still change by itself. `before` leaves out the later uploads."""
    early = Submission.created_at < before if before else true()
    own = select(Entrant.id).join(Submission).where(Entrant.contest_id == contest.id, early, ~Submission.late)
    if offered := offered_languages(session):
        # A baseline waits for ever for a language that no worker has. The contest does not wait with it.
        own = own.where(or_(Entrant.baseline.is_(None), Submission.language.in_(offered)))
    found = frozenset(session.scalars(own.where(Submission.status.in_(PENDING))))
    if contest.round > 1 and not before:
        # In the order in which a submission passes through them, so that one which moves on meanwhile is seen.
        unplayed = select_unplayed(contest, contest.round).with_only_columns(Entrant.id)
        for behind in (unplayed, select_playing(contest, contest.round), unplayed):
            found |= frozenset(session.scalars(own.where(Entrant.id.in_(behind.correlate(None)))))
    return found
