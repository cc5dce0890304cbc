"""Writes the archive of a finished contest or round."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import IO
from zipfile import ZipFile

from pydantic import BaseModel

from judge.archive import layout
from judge.games import CaseSet
from judge.outcomes import SCORE_UNIT, Outcome
from judge.schemas.standings import Leaderboard
from judge.schemas.terms import ContestTerms
from submissions.intake.zips import Member, write_zip

_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(frozen=True)
class ArchiveEntry:
    submission: int
    outcomes: Mapping[CaseSet, Sequence[Outcome]]
    """A row with no score has no final outcomes."""
    filename: str
    style: str
    files: Mapping[str, Member]
    """As they were received, the main one first. A single file has the path "". Empty where sources stay closed."""


def write_archive(
    file: IO[bytes], terms: ContestTerms, boards: Sequence[Leaderboard], entries: Iterable[ArchiveEntry]
) -> None:
    """`boards` are those of `layout.sets_of`, and `entries` has one for each row. One is held at a time."""
    by_set = {board.set: board for board in boards}
    with ZipFile(file, "w") as archive:
        _add(archive, layout.MANIFEST, _document(layout.Manifest(format=layout.FORMAT)))
        _add(archive, layout.TERMS, _document(terms))
        for case_set in layout.sets_of(terms):
            _add(archive, layout.board_name(case_set), _document(by_set[case_set]))
        for entry in entries:
            _add_entry(archive, entry)


def _add_entry(archive: ZipFile, entry: ArchiveEntry) -> None:
    # A single file's name was never checked as a path, so only a plain extension of it goes into one.
    extension = re.search(r"\.(?!ipynb)[A-Za-z0-9+]{1,10}\Z", entry.filename)
    names = {
        path: layout.FILES + path if path else f"source{extension[0] if extension else ''}" for path in entry.files
    }
    folder, source = layout.folder_name(entry.submission), next(iter(names.values()), None)
    write_zip(archive, {folder + names[path]: member for path, member in entry.files.items()})
    record = layout.EntryRecord(submission=entry.submission, filename=entry.filename, style=entry.style, source=source)
    _add(archive, layout.entry_name(entry.submission), _document(record))
    for case_set in layout.SETS:
        if outcomes := entry.outcomes.get(case_set):
            lines = b"".join(_line(index, outcome) for index, outcome in enumerate(outcomes))
            _add(archive, layout.outcomes_name(entry.submission, case_set), lines)


def _line(index: int, outcome: Outcome) -> bytes:
    """Never `detail` or `log`: they can quote a source that stays closed."""
    numbers = {"cost": outcome.cost, "score": outcome.score / SCORE_UNIT}
    record = {"case": index, "verdict": outcome.verdict, **numbers, "moves": outcome.moves}
    return f"{_compact(record)}\n".encode()


def _document(model: BaseModel) -> bytes:
    return f"{model.model_dump_json(indent=2)}\n".encode()


def _add(archive: ZipFile, name: str, data: bytes) -> None:
    write_zip(archive, {name: Member.of(data)})
