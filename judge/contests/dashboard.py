"""An organiser's dashboard: what needs their attention, and how large their contests are."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import InstrumentedAttribute, Session, contains_eager, joinedload

from judge.contests import access
from judge.contests.grading.similarity.flags import flags
from judge.contests.judging import rejudges
from judge.contests.judging.backlog import select_unplayed
from judge.contests.leaderboard.selection import View, finals
from judge.schemas.fields import MAX_ID
from judge.store.models import Contest, Entrant, Question, RejudgeState, Status, Submission, User

PAGE_SIZE = 50


@dataclass(frozen=True)
class Counts:
    entrants: int
    submissions: int
    unanswered: int


@dataclass(frozen=True)
class Alerts:
    flags: int
    """Without those that are only a starter sent twice."""
    failed: Sequence[Submission]
    """What the judge itself failed on, in the final, in this round or before. Newest first."""
    rejudge: str | None
    """`running` or `ready`, while one is open."""
    final_played: bool


def contests_run_by(session: Session, user: User, *, archived: bool) -> list[Contest]:
    """Newest first."""
    shown = reversed(access.visible_contests(session, user, archived=archived))
    return [contest for contest in shown if access.runs(user, contest)]


def counts_of(session: Session, contests: Sequence[Contest]) -> dict[str, Counts]:
    """By slug. Baselines are left out."""
    ids = [contest.id for contest in contests]

    def count(of: InstrumentedAttribute[int], *conditions: ColumnElement[bool]) -> dict[int, int]:
        return dict(session.execute(select(of, func.count()).where(of.in_(ids), *conditions).group_by(of)).all())

    entered = Entrant.baseline.is_(None), Entrant.removed_at.is_(None)
    entrants = count(Entrant.contest_id, *entered)
    sent = count(Entrant.contest_id, *entered, Submission.entrant_id == Entrant.id)
    unanswered = count(Question.contest_id, Question.answer.is_(None))
    return {each.slug: Counts(*(found.get(each.id, 0) for found in (entrants, sent, unanswered))) for each in contests}


def alerts_of(session: Session, contest: Contest) -> Alerts:
    lost = [number for number, tries in finals(session, View(contest)).items() if tries[-1].status is Status.FAILED]
    if contest.round > 1:
        unplayed, to_come = (select_unplayed(contest, contest.round, retry=retry) for retry in (True, False))
        lost += {each.id for each in session.scalars(unplayed)} - {each.id for each in session.scalars(to_come)}
    failed = select(Submission).join(Entrant).where(Entrant.contest_id == contest.id)
    failed = failed.where((Submission.status == Status.FAILED) | Submission.id.in_(lost))
    failed = failed.options(contains_eager(Submission.entrant).joinedload(Entrant.user))
    latest, rejudge = rejudges.latest_rejudge(session, contest), None
    if latest and latest.state is RejudgeState.OPEN:
        rejudge = "ready" if rejudges.is_ready(session, latest) else "running"
    return Alerts(
        flags=sum(not match.starter for match in flags(session, contest)),
        failed=session.scalars(failed.order_by(Submission.id.desc())).all(),
        rejudge=rejudge,
        final_played=contest.decided_at is not None,
    )


def unanswered_questions(session: Session, contest: Contest) -> Sequence[Question]:
    """A page of those that have waited longest."""
    query = select(Question).where(Question.contest_id == contest.id, Question.answer.is_(None))
    return session.scalars(query.options(joinedload(Question.user)).order_by(Question.id).limit(PAGE_SIZE)).all()


def answered_questions(session: Session, contest: Contest, before: int | None) -> Sequence[Question]:
    """A page of them, newest first."""
    query = select(Question).where(Question.contest_id == contest.id, Question.answer.is_not(None))
    query = query.where(Question.id < (before or MAX_ID)).options(joinedload(Question.user))
    return session.scalars(query.order_by(Question.id.desc()).limit(PAGE_SIZE)).all()
