"""Turning an upload into a queued submission, for users and baselines alike."""

import re
from dataclasses import dataclass
from datetime import datetime
from hashlib import file_digest, sha256
from io import BufferedIOBase
from typing import IO, cast

from sqlalchemy.orm import Session

from judge.contests.games import require_game
from judge.contests.submissions.quotas import require_storage
from judge.errors import BadInput
from judge.scheduling.enqueue import start_judging
from judge.schemas.refusals import TooLarge
from judge.store.files import Manifest, add_files, manifest_of
from judge.store.models import Contest, Submission
from submissions.errors import IntakeError
from submissions.intake import Source, read_entry
from submissions.intake.entry import Entry, EntryLimits, open_entry
from submissions.intake.main_file import UnclearEntry

MAX_FILENAME = 200

# Control characters, and those that would reverse the text around a file's name.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Upload:
    file: IO[bytes]
    """It can be large, so it is never read whole."""
    filename: str
    language: str | None = None
    style: str | None = None
    idempotency_key: str | None = None
    entry: str | None = None
    """The main file of a zip, where that is not plain."""

    def digest(self) -> bytes:
        self.file.seek(0)
        return file_digest(cast(BufferedIOBase, self.file), "sha256").digest()


@dataclass(frozen=True)
class CheckedUpload:
    filename: str
    entry: Entry
    source: Source
    manifest: Manifest
    digest: bytes

    def submission(self, received: datetime) -> Submission:
        """One with no owner yet, for a worker to prepare."""
        submission = Submission(
            source=self.entry.data,
            filename=self.filename,
            entry=self.source.entry,
            upload_digest=None if self.digest == sha256(self.entry.data).digest() else self.digest,
            language=self.source.language,
            style=self.source.style,
            notes=list(self.source.notes),
            created_at=received,
        )
        submission.source_bytes = self.entry.size
        return submission


def entry_limits(contest: Contest) -> EntryLimits:
    quotas = contest.quotas
    return EntryLimits(contest.limits.source_bytes, quotas.upload_mib, quotas.unpacked_mib, quotas.files)


def check_upload(contest: Contest, upload: Upload, limits: EntryLimits) -> CheckedUpload:
    """It reads every file: call it outside a transaction."""
    filename = _UNPRINTABLE.sub("\ufffd", upload.filename[-MAX_FILENAME:]) or "unnamed"
    language = upload.language or None
    args_style = require_game(contest).has_args_style
    try:
        entry = open_entry(upload.file, filename, limits, main=upload.entry, language=language)
        source = read_entry(entry, language=language, style=upload.style or None, args_style=args_style, repair=False)
        manifest = manifest_of(entry.others)
    except IntakeError as error:
        field = "entry" if isinstance(error, UnclearEntry) else "file"
        raise (TooLarge if error.code == "too_large" else BadInput)(error.code, error.message, field) from error
    return CheckedUpload(filename if manifest else entry.name, entry, source, manifest, upload.digest())


def enqueue(session: Session, submission: Submission, checked: CheckedUpload) -> None:
    """Stores a submission that has its owner, with its files, and queues it."""
    if checked.manifest and submission.user_id:
        require_storage(session, submission.user_id, checked.manifest, submission.created_at)
    start_judging(session, submission)
    add_files(session, submission.id, checked.entry.others, checked.manifest)
