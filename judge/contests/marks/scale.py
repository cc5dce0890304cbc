"""Works out marks. They are not stored, so an extension or a changed reference counts at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from judge.contests.leaderboard.selection import View, final_results, marked
from judge.contests.state import deadline_of
from judge.games import CaseSet
from judge.ranking.paired import Sample, compare
from judge.scheduling.results import read_samples
from judge.schemas.entries import MarkInfo
from judge.schemas.specs import DAY_SECONDS
from judge.store.models import Contest, Entrant, Evaluation, Member, Status, Submission, User


@dataclass(frozen=True)
class _Earned:
    evaluation: Evaluation
    mark: float | None = None
    reference: str | None = None


def marks_of(
    session: Session, view: View, members: Sequence[Member], case_set: CaseSet | None = None
) -> dict[Member, MarkInfo]:
    """On the view's set, unless another is given. A mark is final once the bot and every reference have played that."""
    wanted = Entrant.id.in_({member.entrant_id for member in members}) | Entrant.baseline.in_(view.contest.marks)
    provisional = marked(session, view, wanted & Entrant.is_listed)
    earned = _earned(session, view.contest, provisional)
    if (case_set or view.case_set) is CaseSet.FINAL:
        chosen = Submission.id.in_([each.submission_id for each in provisional])
        finals = final_results(session, view, chosen)
        for evaluations in (list(finals.values()), _late_key_finals(session, view.contest, chosen)):
            if view.contest.marks.keys() <= {each.submission.entrant.baseline for each in evaluations}:
                earned |= _earned(session, view.contest, evaluations)
    return {member: _describe(view.contest, member, earned.get(member.entrant_id)) for member in members}


def own_mark(session: Session, entrant: Entrant, user: User) -> MarkInfo | None:
    """Of their newest results, as they see those during a freeze too. The final counts once it is public."""
    contest, member = entrant.contest, session.scalar(select(Member).filter_by(entrant_id=entrant.id, user_id=user.id))
    if member is None or (not contest.marks and member.mark is None):
        return None
    return marks_of(session, View(contest), [member], View.public(contest).case_set)[member]


def _late_key_finals(session: Session, contest: Contest, which: ColumnElement[bool]) -> list[Evaluation]:
    """Those that were judged. Finding that there are none takes no query."""
    query = select(Evaluation).join(Submission).where(which, Evaluation.on_late_key, Evaluation.status == Status.JUDGED)
    return list(session.scalars(query)) if contest.late_key else []


def _earned(session: Session, contest: Contest, evaluations: Sequence[Evaluation]) -> dict[int, _Earned]:
    """By entrant, for evaluations of the same cases."""
    marks, played = contest.marks, list(zip(evaluations, read_samples(session, evaluations), strict=True))
    references = {name: sample for each, sample in played if (name := each.submission.entrant.baseline) in marks}

    def earn(evaluation: Evaluation, sample: Sample) -> _Earned:
        if not references:
            return _Earned(evaluation)
        for name in sorted(references, key=marks.__getitem__, reverse=True):
            if compare(sample, references[name], contest.rules.penalty).verdict != "worse":
                return _Earned(evaluation, marks[name], name)
        return _Earned(evaluation, 0.0)

    return {each.submission.entrant_id: earn(each, sample) for each, sample in played}


def _describe(contest: Contest, member: Member, earned: _Earned | None) -> MarkInfo:
    evaluation, deadline = earned.evaluation if earned else None, deadline_of(contest, member.entrant)
    seconds = 0
    if evaluation and deadline and evaluation.submission.late and evaluation.submission.created_at >= deadline:
        seconds = max(1, math.ceil((evaluation.submission.created_at - deadline).total_seconds()))
    penalty = min(1.0, round(math.ceil(seconds / DAY_SECONDS) * contest.late_penalty_per_day, 9))
    mark = None if earned is None or earned.mark is None else round(earned.mark * (1 - penalty), 2)
    return MarkInfo(
        mark=mark if member.mark is None else member.mark,
        final=member.mark is not None or (evaluation is not None and evaluation.case_set is CaseSet.FINAL),
        overridden=member.mark is not None,
        earned=earned.mark if earned else None,
        reference=earned.reference if earned else None,
        submission=evaluation.submission_id if evaluation else None,
        score=evaluation.tally.score if evaluation else None,
        new_cases=evaluation is not None and evaluation.on_late_key,
        late_seconds=seconds,
        penalty=penalty,
    )
