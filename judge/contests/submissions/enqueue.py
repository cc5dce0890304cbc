"""Turning a file into a queued submission, for users and baselines alike."""

import re
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session

from judge.contests.games import require_game
from judge.errors import BadInput
from judge.games import Game
from judge.scheduling.enqueue import start_judging
from judge.schemas.refusals import TooLarge
from judge.store.models import Contest, Entrant, Submission, utc_now
from submissions.errors import IntakeError
from submissions.intake import read_source

MAX_FILENAME = 200

# Control characters, and those that would reverse the text around a file's name.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Upload:
    data: bytes
    filename: str
    language: str | None = None
    style: str | None = None
    idempotency_key: str | None = None


def read_upload(contest: Contest, upload: Upload, received: datetime, max_bytes: int) -> Submission:
    """A submission with no owner yet, for a worker to prepare. It reads the source: call it outside a transaction."""
    filename = _UNPRINTABLE.sub("\ufffd", upload.filename[-MAX_FILENAME:]) or "unnamed"
    try:
        source = read_source(
            upload.data,
            filename,
            language=upload.language or None,
            style=upload.style or None,
            args_style=require_game(contest).has_args_style,
            max_bytes=max_bytes,
            repair=False,
        )
    except IntakeError as error:
        raise (TooLarge if error.code == "too_large" else BadInput)(error.code, error.message, "file") from error
    return Submission(
        source=upload.data,
        filename=filename,
        language=source.language,
        style=source.style,
        notes=list(source.notes),
        created_at=received,
    )


def enter_baselines(session: Session, contest: Contest, game: Game) -> None:
    for baseline in game.baselines:
        # A contest's cap on size is for its entrants.
        submission = read_upload(
            contest, Upload(baseline.read(), baseline.filename), utc_now(), game.limits.source_bytes
        )
        submission.entrant = Entrant(contest=contest, baseline=baseline.name)
        start_judging(session, submission)
