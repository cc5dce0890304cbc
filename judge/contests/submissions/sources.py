"""A submission's files, to read or to download."""

from contextlib import suppress
from dataclasses import dataclass
from typing import IO
from zipfile import ZipFile

from sqlalchemy.orm import Session

from judge.contests.access.submissions import SubmissionAccess
from judge.schemas.refusals import NotFound
from judge.store.files import entry_files
from judge.store.models import Submission
from submissions.errors import IntakeError
from submissions.intake.decoding import decode
from submissions.intake.entry import SOURCE_BYTES
from submissions.intake.main_file import language_of_path
from submissions.intake.pasted import plain_characters, unfence
from submissions.intake.zips import Member, write_zip
from submissions.languages import extension_of, find_language

CODE_BYTES = 2 * SOURCE_BYTES


@dataclass(frozen=True)
class Code:
    language: str
    files: dict[str, str]
    """The texts, by path."""


@dataclass(frozen=True)
class ShownFile:
    path: str
    text: str | None
    """None if it is not text, or too large to show."""
    language: str


def source_text(allowed: SubmissionAccess) -> str:
    """The main file as it was written, before any repair."""
    allowed.require_source()
    text, _ = decode(allowed.submission.source, "source code")
    return text


def file_sizes(session: Session, allowed: SubmissionAccess) -> dict[str, int]:
    """By path, the main file first. Empty for a single file, and for a viewer who may not read the source."""
    files = entry_files(session, allowed.submission) if allowed.source and allowed.submission.entry else {}
    return {path: file.size for path, file in files.items()}


def shown_file(session: Session, allowed: SubmissionAccess, path: str) -> ShownFile:
    """Without `path`, the main file."""
    allowed.require_source()
    submission = allowed.submission
    if path in ("", submission.entry):
        return ShownFile(submission.entry or "", source_text(allowed), submission.language)
    if path not in (files := entry_files(session, submission)):
        raise NotFound("unknown_file", f"Submission {submission.id} has no such file.")
    return ShownFile(path, _text_of(files[path]), _language_of(path))


def read_code(session: Session, submission: Submission) -> Code:
    """The main file, then the other sources from the smallest up, as far as CODE_BYTES go. No data file is read."""
    main, *others = entry_files(session, submission).items()
    sources = [(path, file) for path, file in others if language_of_path(path) and not path.endswith(".ipynb")]
    language, files, room = find_language(submission.language), {}, CODE_BYTES
    for path, file in [main, *sorted(sources, key=lambda each: each[1].size)]:
        if (room := room - file.size) >= 0 and (text := _text_of(file, CODE_BYTES)):
            files[path] = plain_characters(unfence(text, language).text, language).text if language else text
    return Code(submission.language, files)


def _language_of(path: str) -> str:
    language = language_of_path(path)
    return language.id if language else "text"


def _text_of(file: Member, most: int = SOURCE_BYTES) -> str | None:
    with suppress(IntakeError):
        if file.size <= most:
            return decode(file.read(), "text")[0] if file.size else ""
    return None


def write_entry(session: Session, submission: Submission, file: IO[bytes]) -> None:
    """A zip that can be sent again as it is."""
    with ZipFile(file, "w") as archive:
        add_source(session, archive, "bot", submission)


def add_source(session: Session, archive: ZipFile, stem: str, submission: Submission, main: bytes | None = None) -> str:
    """Adds one file as STEM.EXT, or several in the folder STEM. Returns the main file's path."""
    files = entry_files(session, submission, main)
    names = {path: f"{stem}/{path}" if path else stem + extension_of(submission.language) for path in files}
    write_zip(archive, {names[path]: member for path, member in files.items()})
    return names[submission.entry or ""]
