"""Stores each content once, and reads an entry's files back piece by piece."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import partial
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from judge.store.database import insert_if_missing
from judge.store.models import Base, File, FilePiece, Submission
from submissions.intake.zips import Member


class Piece(NamedTuple):
    sha256: str
    size: int


Manifest = Mapping[str, tuple[Piece, ...]]
"""The pieces of each file, by its path."""


def manifest_of(members: Mapping[str, Member]) -> Manifest:
    """Reads them all, so call it outside a transaction. Raises IntakeError."""
    return {
        path: tuple(Piece(sha256(piece).hexdigest(), len(piece)) for piece in _pieces(member))
        for path, member in members.items()
    }


def _pieces(member: Member) -> Iterator[bytes]:
    yield from member.pieces()
    if not member.size:
        yield b""


def _is_kept(session: Session, digest: str) -> bool:
    """The lock keeps out only `delete_unused_files`."""
    stored = select(File.sha256).where(File.sha256 == digest).with_for_update(read=True, key_share=True)
    return session.scalar(stored) is not None


def store_content(session: Session, digest: str, content: bytes) -> None:
    while not _is_kept(session, digest):
        insert_if_missing(session, File, sha256=digest, content=content)


def read_content(session: Session, digest: str) -> bytes:
    return session.execute(select(File.content).filter_by(sha256=digest)).scalar_one()


def add_files(session: Session, submission_id: int, members: Mapping[str, Member], manifest: Manifest) -> None:
    missing = [path for path, pieces in manifest.items() if not all(_is_kept(session, each.sha256) for each in pieces)]
    for path in missing:
        for piece, content in zip(manifest[path], _pieces(members[path]), strict=True):
            store_content(session, piece.sha256, content)
    rows = [
        {"submission_id": submission_id, "path": path, "number": number, **piece._asdict()}
        for path, pieces in manifest.items()
        for number, piece in enumerate(pieces)
    ]
    if rows:
        session.execute(insert(FilePiece), rows)


def read_manifest(session: Session, submission: Submission) -> Manifest:
    """Of the files beside the main one."""
    if submission.entry is None:
        return {}
    own = select(FilePiece.path, FilePiece.sha256, FilePiece.size).filter_by(submission_id=submission.id)
    rows = session.execute(own.order_by(FilePiece.path, FilePiece.number))
    files = {path: tuple(Piece(*row[1:]) for row in pieces) for path, pieces in groupby(rows, lambda row: row[0])}
    return dict(sorted(files.items()))


def open_files(session: Session, manifest: Manifest) -> dict[str, Member]:
    """They can be read while the session lasts."""

    def contents(pieces: tuple[Piece, ...]) -> Iterator[bytes]:
        for piece in pieces:
            yield read_content(session, piece.sha256)

    return {path: Member(sum(each.size for each in own), partial(contents, own)) for path, own in manifest.items()}


def entry_files(session: Session, submission: Submission, main: bytes | None = None) -> dict[str, Member]:
    """The main file first, under "" if it is alone. Unless given, it is read apart, so the session does not keep it."""
    if main is None:
        main = session.execute(select(Submission.source).filter_by(id=submission.id)).scalar_one()
    return {submission.entry or "": Member.of(main), **open_files(session, read_manifest(session, submission))}


def pieces_sent(session: Session, user_id: int, since: datetime) -> set[Piece]:
    theirs = select(FilePiece.sha256, FilePiece.size).join(Submission).where(Submission.user_id == user_id)
    return {Piece(*row) for row in session.execute(theirs.where(Submission.created_at > since).distinct())}


def delete_unused_files(session: Session) -> None:
    keys = (key for table in Base.metadata.tables.values() for key in table.foreign_keys)
    uses = [key.parent for key in keys if key.column.table is File.__table__]
    unused = [~select(column).where(column == File.sha256).exists() for column in uses]
    for digest in session.scalars(select(File.sha256).where(*unused).with_for_update(skip_locked=True)).all():
        # A use that was committed while the row was being locked is seen only by a new statement.
        session.execute(delete(File).where(File.sha256 == digest, *unused))
