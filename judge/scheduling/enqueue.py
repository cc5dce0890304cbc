"""Putting work in the queue, in a fair order.

A batch gets its place when it is queued: (priority, turn, id). An entrant's batches take successive turns, starting no
earlier than the turn that is being served. So entrants alternate, and finding the next batch is one look in an index.
"""

from enum import IntEnum

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from judge.games import CaseSet, Sizes, batches
from judge.games.cases import set_and_batch_size
from judge.store.models import Batch, BatchState, Evaluation, Rejudge, Status, Submission, Trial


class Priority(IntEnum):
    """Lowest first."""

    ENTRANT = 10
    BASELINE = 20
    FINAL = 30
    REJUDGE = 40


def start_judging(session: Session, submission: Submission) -> None:
    """Queue a submission's practice set, in the caller's transaction. The provisional set follows by itself."""
    submission.status, submission.message, submission.finished_at = Status.QUEUED, None, None
    session.add(submission)
    session.flush()
    start_evaluation(session, submission, CaseSet.PRACTICE)


def start_trial(session: Session, trial: Trial) -> None:
    """Queue a trial's cases, which take the place of a practice set. Nothing follows them."""
    session.add(trial)
    session.flush()
    start_evaluation(session, trial.submission, CaseSet.PRACTICE, trial=trial)


def start_evaluation(
    session: Session,
    submission: Submission,
    case_set: CaseSet,
    rejudge: Rejudge | None = None,
    trial: Trial | None = None,
) -> Evaluation:
    entrant = submission.entrant
    spans = _spans((trial or rejudge or entrant.contest).sizes, case_set)
    if rejudge:
        priority = Priority.REJUDGE
    elif case_set is CaseSet.FINAL:
        priority = Priority.FINAL
    else:
        priority = Priority.ENTRANT if entrant.baseline is None else Priority.BASELINE
    first_turn = _next_turn(session, entrant.id, priority)
    evaluation = Evaluation(
        submission=submission, case_set=case_set, cases=sum(map(len, spans)), rejudge=rejudge, live=rejudge is None
    )
    session.add_all(
        Batch(
            evaluation=evaluation,
            first_case=span.start,
            cases=len(span),
            language=submission.language,
            priority=int(priority),
            turn=turn,
        )
        for turn, span in enumerate(spans, first_turn)
    )
    session.flush()
    return evaluation


def _spans(sizes: Sizes, case_set: CaseSet) -> list[range]:
    cases, batch_size = set_and_batch_size(sizes, case_set)
    if cases < 1 or batch_size < 1:
        raise ValueError(f"the {case_set} set has no batch, so its evaluation would never end")
    return batches(cases, batch_size)


def _next_turn(session: Session, entrant_id: int, priority: Priority) -> int:
    last_turn = select(func.coalesce(func.max(Batch.turn), 0)).where(Batch.priority == int(priority))
    # No condition on `state` here: it would tempt the planner to walk the whole queue's index.
    own = (
        select(Batch.priority, Batch.state, Batch.turn)
        .join(Evaluation)
        .join(Submission)
        .where(Submission.entrant_id == entrant_id)
    )
    taken = [row.turn for row in session.execute(own) if row.priority == priority and row.state != BatchState.DROPPED]
    served = [last_turn.where(Batch.state == state).scalar_subquery() for state in (BatchState.LEASED, BatchState.DONE)]
    return max(*session.execute(select(*served)).one(), max(taken, default=0) + 1)
