"""Putting work in the queue."""

from sqlalchemy.orm import Session

from judge.games import CaseSet, Sizes, batches
from judge.games.cases import set_and_batch_size
from judge.scheduling.shares import Priority, open_share
from judge.store.models import Batch, Evaluation, Rejudge, Status, Submission

MAX_ENQUEUED = 100
"""Evaluations queued in one transaction, so that an upload to another contest does not wait long for the database."""


def start_judging(session: Session, submission: Submission) -> None:
    """Queue a submission's practice set, in the caller's transaction. An entrant's provisional set follows."""
    submission.status, submission.message, submission.finished_at = Status.QUEUED, None, None
    session.add(submission)
    session.flush()
    start_evaluation(session, submission, CaseSet.PRACTICE)


def start_evaluation(
    session: Session,
    submission: Submission,
    case_set: CaseSet,
    rejudge: Rejudge | None = None,
    *,
    next_round: bool = False,
    on_late_key: bool = False,
) -> Evaluation:
    if rejudge:
        priority = Priority.REJUDGE
    elif next_round:
        priority = Priority.ROUND
    elif case_set is CaseSet.FINAL:
        priority = Priority.FINAL
    else:
        priority = Priority.BASELINE if submission.entrant and submission.entrant.baseline else Priority.ENTRANT
    share = open_share(session, submission, priority)
    number, live = submission.owner.contest.round + next_round, not (rejudge or next_round or on_late_key)
    evaluation = Evaluation(submission=submission, case_set=case_set, rejudge=rejudge, round=number, live=live)
    evaluation.on_late_key = on_late_key
    spans = _spans(evaluation.scoring.sizes, case_set)
    evaluation.cases = sum(map(len, spans))
    session.add_all(
        Batch(
            evaluation=evaluation,
            first_case=span.start,
            cases=len(span),
            language=submission.language,
            priority=int(priority),
            share=share,
            turn=int(case_set is not CaseSet.PRACTICE),
        )
        for span in spans
    )
    session.flush()
    return evaluation


def _spans(sizes: Sizes, case_set: CaseSet) -> list[range]:
    cases, batch_size = set_and_batch_size(sizes, case_set)
    if cases < 1 or batch_size < 1:
        raise ValueError(f"the {case_set} set has no batch, so its evaluation would never end")
    return batches(cases, batch_size)
