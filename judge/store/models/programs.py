"""An entry's files, and prepared programs: what a worker made of them, as a map from paths to contents."""

from sqlalchemy import JSON, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from judge.store.columns import Id
from judge.store.models.base import Base, table


class Program(Base):
    __tablename__ = "programs"
    __table_args__ = table(UniqueConstraint("submission_id", "live"))

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    submission_id: Mapped[int] = mapped_column(Id, ForeignKey("submissions.id", ondelete="CASCADE"))
    live: Mapped[bool]
    """Live evaluations play the live program. The other one belongs to the contest's open rejudge."""
    notes: Mapped[list[str]] = mapped_column(JSON)
    """On its repairs and its practice set. The submission shows those of its live program."""
    fingerprint: Mapped[bytes]


class ProgramFile(Base):
    """One that was repaired or generated. The program also has all the other files of its submission."""

    __tablename__ = "program_files"

    program_id: Mapped[int] = mapped_column(Id, ForeignKey("programs.id", ondelete="CASCADE"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    sha256: Mapped[str] = mapped_column(ForeignKey("files.sha256"), index=True)


class FilePiece(Base):
    """Part of a file that was sent beside a main one. No row is large, so nothing has to hold a whole table."""

    __tablename__ = "file_pieces"

    submission_id: Mapped[int] = mapped_column(Id, ForeignKey("submissions.id", ondelete="CASCADE"), primary_key=True)
    path: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    size: Mapped[int]
    sha256: Mapped[str] = mapped_column(ForeignKey("files.sha256"), index=True)


class File(Base):
    """Equal contents are stored once, however many programs and submissions have them."""

    __tablename__ = "files"

    sha256: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes]
