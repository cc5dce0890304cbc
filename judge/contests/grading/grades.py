"""Standings by person, for an organiser who has marks to give."""

from base64 import b64encode

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from judge.accounts.audit import record
from judge.contests.access import require_not_own
from judge.contests.extensions import extension_in
from judge.contests.grading.gradebook.fill import fill_gradebook
from judge.contests.grading.gradebook.matching import Student
from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import leaderboard
from judge.contests.marks.scale import marks_of
from judge.contests.marks.warnings import reference_warnings
from judge.contests.participants.entrants import all_entrants, find_member
from judge.contests.participants.identities import describe_member
from judge.contests.sections import members_in
from judge.contests.spreadsheets import as_csv
from judge.schemas.management import FilledGradebook, Grade, Grades, NewMark
from judge.schemas.refusals import Conflict
from judge.store.models import Contest, Entrant, Member, Status, Submission, User

MOST_NAMED = 10

_PERSON = ("roster_id", "roster_name", "username", "display_name", "entrant", "status", "submissions")
_SCORE = ("rank", "cost", "games", "solved", "worst", "cpu_seconds", "language", "bytes", "submission")
_RANGES = ("best_rank", "worst_rank", "cost_low", "cost_high")
_MARK = ("section", "email", "marked_submission", "marked_score", "late_seconds", "mark_is_final", "mark")


def grades(session: Session, view: View, section: str = "") -> Grades:
    """In the order of the board, and then everyone who is not on it."""
    board = leaderboard(session, view)
    rows = {row.entrant: row for row in board.rows}
    order = {entrant: place for place, entrant in enumerate(rows)}
    sent = select(Entrant.id, func.count()).join(Submission).where(view.uploads)
    counts = dict(session.execute(sent.where(Submission.status != Status.CANCELLED).group_by(Entrant.id)).all())
    entrants = sorted(all_entrants(session, view.contest), key=lambda entrant: order.get(entrant.id, len(order)))
    members = [member for entrant in entrants for member in entrant.members]
    wanted = set(members_in(session, view.contest, section) if section else members)
    marks, people = marks_of(session, view, list(wanted)), []
    for member in filter(wanted.__contains__, members):
        entrant, marking = member.entrant, marks[member]
        row, submissions = rows.get(entrant.id), counts.get(entrant.id, 0)
        if entrant.disqualified:
            status = "disqualified"
        elif row is None and marking.submission:
            status = "late"
        else:
            status = "ranked" if row and row.games else "no_score" if submissions else "no_submission"
        # An upload makes its sender an entrant, so a newcomer's line would give away a submission behind the freeze.
        newcomer = view.frozen_at is not None and entrant.created_at >= view.frozen_at
        about = {"entrant": entrant.name, "status": status, "submissions": submissions, "row": row}
        about |= {
            "entrant_id": entrant.id,
            "deleted": member.user.deleted_at is not None,
            "mark": marking.mark,
            "late_seconds": marking.late_seconds,
            "marking": marking,
        }
        if member.roster_name or not newcomer:
            people.append(Grade.model_validate(dict(describe_member(member), mark_reason=member.mark_reason) | about))
    return Grades(
        contest=board.contest,
        state=board.state,
        set=board.set,
        frozen=board.frozen,
        baselines=[row.name for row in board.rows if row.baseline],
        people=people,
        takes_late_work=extension_in(session, view.contest, None) is not None,
        warnings=reference_warnings(session, view.contest),
    )


def filled_gradebook(class_grades: Grades, data: bytes, filename: str, column: str) -> FilledGradebook:
    people = [each for each in class_grades.people if not each.deleted]
    if all(each.mark is None for each in people):
        raise Conflict("no_marks", "Nobody has a mark yet. Give a reference a mark, or set marks by hand.")
    students = [Student(each.roster_id, each.username, each.email, each.roster_name, each.mark) for each in people]
    filled = fill_gradebook(data, filename, column, students)
    notes = ["Some entrants can still submit, so marks can change."] * class_grades.takes_late_work
    notes += [*class_grades.warnings, *filled.notes]
    if provisional := [each.identity for each in people if each.mark is not None and not each.marking.final]:
        more = f"; and {len(provisional) - MOST_NAMED:,} more" * (len(provisional) > MOST_NAMED)
        notes.insert(0, f"Provisional, since no final has decided them: {'; '.join(provisional[:MOST_NAMED])}{more}.")
    return FilledGradebook(
        base64=b64encode(filled.content).decode(),
        filled=filled.filled,
        not_in_contest=filled.not_in_contest,
        not_in_file=filled.not_in_file,
        notes=notes,
    )


def set_mark(session: Session, actor: User, contest: Contest, username: str, wanted: NewMark) -> Member:
    """It needs the contest's exclusive lock."""
    member = find_member(session, contest, username)
    require_not_own(actor, member.entrant)
    if (member.mark, member.mark_reason) != (wanted.mark, None if wanted.mark is None else wanted.reason):
        was = marks_of(session, View(contest), [member])[member].mark
        change = "Back to what their bot earns" if wanted.mark is None else f"To {wanted.mark:g}"
        detail = f"{change}, from {'no mark' if was is None else f'{was:g}'}. {wanted.reason}"
        member.mark, member.mark_reason = wanted.mark, None if wanted.mark is None else wanted.reason
        record(session, actor, contest, "mark_set", detail, member.user)
    return member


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
        lines[-1] += [person.section, person.email, person.marking.submission, person.marking.score]
        lines[-1] += [person.late_seconds, person.marking.final, person.mark]
    return as_csv([*header, "set", "frozen", "score", "score_low", "score_high", "exact", *_MARK], lines)
