"""Leaderboard revisions, and the snapshots that are made from them."""

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from judge.games import CaseSet
from judge.store.columns import Choice, Id
from judge.store.models.base import Base


class ContestRevision(Base):
    """Each contest has one. See `judge.store.revisions`.

    It is not a column of `contests`, because raising it would then wait for every upload that shares that row's lock.
    """

    __tablename__ = "contest_revisions"

    contest_id: Mapped[int] = mapped_column(
        Id, ForeignKey("contests.id", ondelete="CASCADE"), primary_key=True, autoincrement=False
    )
    revision: Mapped[int] = mapped_column(BigInteger)


class StoredSnapshot(Base):
    """One leaderboard of a contest at one revision. It is derived, so deleting it loses nothing."""

    __tablename__ = "snapshots"

    contest_id: Mapped[int] = mapped_column(Id, ForeignKey("contests.id", ondelete="CASCADE"), primary_key=True)
    frozen: Mapped[bool] = mapped_column(primary_key=True)
    case_set: Mapped[CaseSet] = mapped_column(Choice(CaseSet), primary_key=True)
    revision: Mapped[int] = mapped_column(BigInteger)
    format: Mapped[int]
    schedule: Mapped[str]
    """The contest's round and times that decided what it shows. It is never served under others."""
    row_count: Mapped[int]
    podium: Mapped[bytes]
    """JSON."""
    content: Mapped[bytes]
    """JSON, compressed with zlib."""
