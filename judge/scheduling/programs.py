"""Storing a prepared program once, so that every batch of a submission plays the same files.

A submission has at most two: the live one, and one that an open rejudge has prepared. Lock the submission to change
either.
"""

from hashlib import sha256

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from judge.games import CaseSet
from judge.store.files import store_content
from judge.store.models import Evaluation, File, Program, ProgramFile, Submission
from submissions.intake import Source


def _plays_live_program(session: Session, evaluation: Evaluation) -> bool:
    """A rejudge can also give a final to a submission that it does not replay, and so does not prepare again."""
    replayed = select(Evaluation.id).filter_by(submission_id=evaluation.submission_id, rejudge_id=evaluation.rejudge_id)
    return (
        evaluation.live
        or not evaluation.rejudge_id
        or not session.scalar(replayed.filter_by(case_set=CaseSet.PRACTICE))
    )


def program_of(session: Session, evaluation: Evaluation) -> Program | None:
    live = _plays_live_program(session, evaluation)
    return session.scalar(select(Program).filter_by(submission_id=evaluation.submission_id, live=live))


def read_program(session: Session, evaluation: Evaluation) -> Source | None:
    """Without the submission's files that needed no change. None until a worker has prepared it."""
    if (program := program_of(session, evaluation)) is None:
        return None
    files = select(ProgramFile.name, File.content).join(File).where(ProgramFile.program_id == program.id)
    contents = dict(session.execute(files.order_by(ProgramFile.name)).all())
    submission = evaluation.submission
    return Source(submission.language, submission.style, contents, tuple(program.notes), submission.entry)


def add_program(session: Session, evaluation: Evaluation, source: Source, fingerprint: bytes) -> None:
    submission, live = evaluation.submission, _plays_live_program(session, evaluation)
    # The submission can have notes on a trial's list, or on a practice set that it played before programs were stored.
    notes = list(dict.fromkeys([*source.notes, *(submission.notes if live else ())]))
    program = Program(submission_id=submission.id, live=live, notes=notes, fingerprint=fingerprint)
    session.add(program)
    session.flush()
    for digest, name in sorted((sha256(content).hexdigest(), name) for name, content in source.files.items()):
        store_content(session, digest, source.files[name])
        session.add(ProgramFile(program_id=program.id, name=name, sha256=digest))
    _copy_to_submission(program, submission)


def add_notes(session: Session, evaluation: Evaluation, notes: tuple[str, ...]) -> None:
    if notes and (program := program_of(session, evaluation)):
        program.notes = list(dict.fromkeys([*program.notes, *notes]))
        _copy_to_submission(program, evaluation.submission)


def make_live(session: Session, which: ColumnElement[bool]) -> None:
    """Replaces the live programs that meet the condition with those of the rejudge that is being applied."""
    session.execute(delete(Program).where(which, Program.live))
    for program, submission in session.execute(select(Program, Submission).join(Submission).where(which)).all():
        program.live = True
        _copy_to_submission(program, submission)


def _copy_to_submission(program: Program, submission: Submission) -> None:
    if program.live:
        submission.notes, submission.fingerprint = program.notes, program.fingerprint
