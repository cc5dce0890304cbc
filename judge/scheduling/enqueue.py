"""Putting work in the queue."""

from sqlalchemy.orm import Session

from judge.games import CaseSet, Sizes, batches
from judge.games.cases import set_and_batch_size
from judge.scheduling.shares import Priority, open_share
from judge.store.models import Batch, Evaluation, Rejudge, Status, Submission, Trial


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
    share = open_share(session, submission, priority)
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
