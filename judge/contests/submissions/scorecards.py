"""A submission's totals, with its place on the board and the baselines' totals for comparison."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session, contains_eager

from judge.contests.access import is_final, sees_names
from judge.contests.access.submissions import SubmissionAccess
from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import ready_rows
from judge.contests.submissions.cases import judged_evaluation
from judge.contests.submissions.details import summarise
from judge.contests.submissions.quotas import PENDING
from judge.games import CaseSet
from judge.schemas.standings import Row
from judge.schemas.submissions import Summary
from judge.store.models import Contest, Entrant, Evaluation, Submission


@dataclass(frozen=True)
class Scorecard:
    case_set: CaseSet
    summary: Summary
    row: Row | None
    """None unless the submission is on the public board."""
    entrants: int
    rivals: list[Row]
    """Those worth comparing it with: the leader, the entrant just ahead, and the baselines."""
    baselines: dict[str, Summary]


def scorecards(session: Session, allowed: SubmissionAccess) -> list[Scorecard]:
    """The final comes first. Even the organiser gets it only once it is public: theirs may be a shared screen."""
    submission, contest = allowed.submission, allowed.submission.entrant.contest
    cards, named = [], sees_names(session, allowed.viewer, contest)
    for case_set in [CaseSet.FINAL] * is_final(contest) + [CaseSet.PROVISIONAL]:
        evaluation = judged_evaluation(session, allowed, case_set) if case_set in allowed.totals else None
        if (summary := summarise(evaluation, contest)) is None:
            continue
        # The board's rows played other cases than a result of a past round.
        rows = ready_rows(session, View.public(contest), case_set) if summary.round == contest.round else []
        row = next((each for each in rows if each.submission == submission.id), None)
        scored = [each for each in rows if each.score is not None and each is not row]
        ahead = [each for each in scored if named and not each.baseline and (each.score or 0) <= summary.score]
        rivals = [*ahead[:1], *ahead[1:][-1:], *(each for each in scored if each.baseline)]
        baselines = baseline_summaries(session, contest, case_set)
        baselines.pop(submission.entrant.baseline or "", None)
        cards.append(Scorecard(case_set, summary, row, sum(not each.baseline for each in rows), rivals, baselines))
    return cards


def baseline_summaries(session: Session, contest: Contest, case_set: CaseSet) -> dict[str, Summary]:
    """By name, of those that have played the set. The best comes first."""
    played = View(contest).select(case_set).where(Entrant.baseline.is_not(None), Entrant.is_listed)
    played = played.order_by(Submission.id, Evaluation.id)
    played = played.options(contains_eager(Evaluation.submission).contains_eager(Submission.entrant))
    found = {
        evaluation.submission.entrant.name: summary
        for evaluation in session.scalars(played)
        if (summary := summarise(evaluation, contest))
    }
    return dict(sorted(found.items(), key=lambda pair: pair[1].score))


def baselines_waiting(session: Session, contest: Contest) -> int:
    baselines = Entrant.contest_id == contest.id, Entrant.baseline.is_not(None)
    waiting = select(func.count(Submission.id)).join(Entrant).where(*baselines, Submission.status.in_(PENDING))
    return session.execute(waiting).scalar_one()
