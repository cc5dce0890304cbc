"""Archives: of the sources for the organiser, and of a finished contest or round for everybody."""

import re
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager

from judge.archive.layout import sets_of
from judge.archive.writer import ArchiveEntry, write_archive
from judge.contests import access
from judge.contests.config.descriptions import terms_of
from judge.contests.leaderboard.selection import View, counted, final_results, marked
from judge.contests.leaderboard.snapshot import leaderboard
from judge.contests.sections import entrants_in
from judge.contests.spreadsheets import as_csv
from judge.contests.submissions.sources import add_source
from judge.host import exclusive_lock
from judge.scheduling.results import read_outcomes
from judge.store.files import entry_files
from judge.store.models import Contest, Entrant, Evaluation, Member, Round, Submission

_INDEX = (
    "path",
    "submission",
    "entrant",
    "usernames",
    "roster_ids",
    "counted",
    "status",
    "submitted_at",
    "filename",
    "roster_names",
)


def write_sources(session: Session, view: View, file: IO[bytes], section: str = "") -> None:
    """Every upload as it was sent, in a folder for each entrant, with an index."""
    counting = {evaluation.submission_id for evaluation in marked(session, view, Entrant.is_listed.expression)}
    entrant = contains_eager(Submission.entrant)
    query = select(Submission).join(Entrant).where(view.uploads, Entrant.baseline.is_(None), ~Entrant.is_orphaned)
    query = query.where(Entrant.removed_at.is_(None), entrants_in(session, view.contest, section))
    query = query.options(
        entrant.joinedload(Entrant.user), entrant.selectinload(Entrant.members).joinedload(Member.user)
    )
    submissions = {submission.id: submission for submission in session.scalars(query)}
    sources = query.with_only_columns(Submission.id, Submission.source).order_by(Submission.id)
    index = []
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for number, source in session.execute(sources.execution_options(yield_per=50)):
            submission = submissions[number]
            members = submission.entrant.members
            path = add_source(session, archive, _stem(submission, number in counting), submission, source)
            index.append(
                (
                    path,
                    number,
                    submission.entrant.name,
                    ", ".join(member.user.name for member in members),
                    ", ".join(member.roster_id for member in members if member.roster_id),
                    number in counting,
                    submission.status.value,
                    f"{submission.created_at:%Y-%m-%dT%H:%M:%SZ}",
                    submission.filename,
                    "; ".join(member.roster_name for member in members if member.roster_name),
                )
            )
        archive.writestr("index.csv", as_csv(_INDEX, index))


def _stem(submission: Submission, counts: bool) -> str:
    """Of a name only letters and digits go in, so that no path leads out of the folder on any system."""
    name = "-".join(re.findall(r"\w+", submission.entrant.name))[:40] or "entrant"
    return f"{name}-{submission.entrant_id}/{submission.id}{'-counted' * counts}"


def open_contest_archive(session: Session, contest: Contest, past: Round | None, folder: Path) -> IO[bytes]:
    """Anyone may ask for it and it takes long to write, so it is kept in `folder` for as long as it is current."""
    if past is None:
        access.require_open_cases(contest)
    view, terms = View(contest, past=past), terms_of(contest, past)
    boards = [leaderboard(session, view, case_set).without_references() for case_set in sets_of(terms)]
    provisional = [
        each for each in counted(session, view, ~Entrant.is_reference) if past or each.submission.entrant.is_listed
    ]
    final = final_results(session, view)
    pairs = [(each, final.get(each.submission_id)) for each in provisional]
    played = [each and each.finished_at for pair in pairs for each in pair]
    is_open = access.sources_are_open(contest) and past is None
    sources = is_open and [each.submission.filename for each in provisional]
    contents = [part.model_dump_json() for part in (terms, *boards)], played, sources
    path = folder / f"{contest.slug}.{sha256(repr(contents).encode()).hexdigest()}.zip"
    with exclusive_lock(folder / ".lock"):  # Or one process could delete the file that another is writing.
        if not path.exists():
            for stale in folder.glob(f"{contest.slug}.*"):
                stale.unlink(missing_ok=True)
            with NamedTemporaryFile(dir=folder, prefix=f"{contest.slug}.", delete=False) as file:
                write_archive(file, terms, boards, (_entry(session, *pair, is_open) for pair in pairs))
            Path(file.name).replace(path)
        return path.open("rb")


def _entry(session: Session, first: Evaluation, last: Evaluation | None, open_sources: bool) -> ArchiveEntry:
    submission, evaluations = first.submission, filter(None, (last, first))
    is_open = open_sources and not submission.entrant.is_orphaned
    return ArchiveEntry(
        submission=submission.id,
        outcomes={evaluation.case_set: read_outcomes(session, evaluation) for evaluation in evaluations},
        filename=submission.filename if is_open else "",
        style=submission.style,
        files=entry_files(session, submission) if is_open else {},
    )
