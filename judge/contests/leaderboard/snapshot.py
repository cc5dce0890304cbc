"""The leaderboard, derived from the stored outcomes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, func
from sqlalchemy.orm import Session

from judge.contests.leaderboard.memo import Memo
from judge.contests.leaderboard.rows import BoardRows, Seat
from judge.contests.leaderboard.selection import View, counted, finals, has_organiser, select_counted
from judge.contests.state import state_at
from judge.games import CaseSet
from judge.schemas import Leaderboard, Row
from judge.store.models import Entrant, Evaluation, Status, Submission, User, utc_now

_boards: Memo[Hashable, BoardRows] = Memo(64)
_queries: Memo[Hashable, Select[*tuple[Any, ...]]] = Memo(64)
"""To build one takes longer than to run it."""


@dataclass(frozen=True)
class Standing:
    """A counted submission, with the evaluation that gives it its score."""

    submission: Submission
    evaluation: Evaluation | None


def leaderboard(session: Session, view: View, case_set: CaseSet | None = None) -> Leaderboard:
    case_set = case_set or view.case_set
    return headed(view, case_set, rows_of(session, view, case_set))


def headed(view: View, case_set: CaseSet, rows: list[Row]) -> Leaderboard:
    contest = view.contest
    return Leaderboard.model_construct(
        contest=contest.slug,
        title=contest.title,
        state=state_at(contest, utc_now()),
        set=case_set,
        frozen=view.frozen_at is not None,
        rows=rows,
    )


def rows_of(session: Session, view: View, case_set: CaseSet) -> list[Row]:
    """Always current. While nothing changes it is the same list, which must not be altered."""
    seats = _provisional_seats(session, view)
    rows = _rows(session, view, CaseSet.PROVISIONAL, seats)
    return (
        _rows(session, view, case_set, _final_seats(session, view, seats, rows)) if case_set is CaseSet.FINAL else rows
    )


def _rows(session: Session, view: View, case_set: CaseSet, seats: Sequence[Seat]) -> list[Row]:
    return _boards.one((view.key, case_set), BoardRows).of(session, view.rejudge or view.contest, seats)


def _provisional_seats(session: Session, view: View) -> list[Seat]:
    return [Seat(*row) for row in session.execute(_queries.one(view.key, lambda: _select_seats(view))).all()]


def _select_seats(view: View) -> Select[*tuple[Any, ...]]:
    query = select_counted(view).join(Submission.entrant).outerjoin(Entrant.user).where(Entrant.is_listed)
    columns: tuple[Any, ...] = (
        Submission.id,
        Entrant.id,
        func.coalesce(Entrant.baseline, Entrant.team, Entrant.numbered_name, User.display_name, ""),
        Entrant.baseline.is_not(None),
        has_organiser([view.contest.id]),
        Submission.language,
        Submission.source_bytes,
        Submission.created_at,
        Evaluation.id,
        Evaluation.finished_at,
    )
    return query.with_only_columns(*columns)


def _final_seats(session: Session, view: View, seats: Sequence[Seat], provisional: Sequence[Row]) -> list[Seat]:
    columns = Evaluation.submission_id, Evaluation.status, Evaluation.id, Evaluation.finished_at
    tries = session.execute(view.select(CaseSet.FINAL).with_only_columns(*columns).order_by(Evaluation.id))
    last = {submission: (number, at) if status is Status.JUDGED else None for submission, status, number, at in tries}
    before = {row.submission: row.rank for row in provisional}
    return [
        seat._replace(evaluation=evaluation, finished_at=finished_at, provisional_rank=before[seat.submission])
        for seat in seats
        for evaluation, finished_at in [last.get(seat.submission) or (None, None)]
    ]


def provisional_standings(session: Session, view: View) -> list[Standing]:
    """In the order they were submitted."""
    found = counted(session, view)
    return [Standing(each.submission, each) for each in found if each.submission.entrant.is_listed]


def final_standings(session: Session, view: View, provisional: Sequence[Standing]) -> list[Standing]:
    last = {number: tries[-1] for number, tries in finals(session, view).items() if tries[-1].status is Status.JUDGED}
    return [Standing(entry.submission, last.get(entry.submission.id)) for entry in provisional]
