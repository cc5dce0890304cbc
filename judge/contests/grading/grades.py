"""Standings by person, for an organiser who has marks to give."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import leaderboard
from judge.contests.participants.entrants import all_entrants
from judge.contests.participants.identities import describe_member
from judge.contests.spreadsheets import as_csv
from judge.schemas.management import Grade, Grades
from judge.store.models import Entrant, Status, Submission

_PERSON = ("roster_id", "roster_name", "username", "display_name", "entrant", "status", "submissions")
_SCORE = ("rank", "cost", "games", "solved", "worst", "cpu_seconds", "language", "bytes", "submission")
_RANGES = ("best_rank", "worst_rank", "cost_low", "cost_high")


def grades(session: Session, view: View) -> Grades:
    """In the order of the board, and then everyone who is not on it."""
    board = leaderboard(session, view)
    rows = {row.entrant: row for row in board.rows}
    order = {entrant: place for place, entrant in enumerate(rows)}
    sent = select(Entrant.id, func.count()).join(Submission).where(view.submissions)
    counts = dict(session.execute(sent.where(Submission.status != Status.CANCELLED).group_by(Entrant.id)).all())
    people = []
    for entrant in sorted(all_entrants(session, view.contest), key=lambda entrant: order.get(entrant.id, len(order))):
        row, submissions = rows.get(entrant.id), counts.get(entrant.id, 0)
        if entrant.disqualified:
            status = "disqualified"
        else:
            status = "ranked" if row and row.games else "no_score" if submissions else "no_submission"
        # An upload makes its sender an entrant, so a newcomer's line would give away a submission behind the freeze.
        newcomer = view.frozen_at is not None and entrant.created_at >= view.frozen_at
        about = {"entrant": entrant.name, "status": status, "submissions": submissions, "row": row}
        people += [
            Grade.model_validate(dict(describe_member(member)) | about)
            for member in entrant.members
            if member.roster_name or not newcomer
        ]
    return Grades(
        contest=board.contest,
        state=board.state,
        set=board.set,
        frozen=board.frozen,
        baselines=[row.name for row in board.rows if row.baseline],
        people=people,
    )


def grades_csv(grades: Grades) -> bytes:
    header = [*_PERSON, *_SCORE, *_RANGES, "submitted_at", *(f"beats {name}" for name in grades.baselines)]
    lines = []
    for person in grades.people:
        line = [getattr(person, name) for name in _PERSON]
        if row := person.row:
            line += [getattr(row, name) for name in _SCORE]
            line += [*(row.rank_range or (None, None)), *(row.interval or (None, None))]
            line += [f"{row.submitted_at:%Y-%m-%dT%H:%M:%SZ}", *(name in row.beats for name in grades.baselines)]
        score = (row.score, *(row.score_interval or (None, None)), row.exact) if row else (None,) * 4
        lines.append([*line, *[None] * (len(header) - len(line)), str(grades.set), grades.frozen, *score])
    return as_csv([*header, "set", "frozen", "score", "score_low", "score_high", "exact"], lines)
