"""What the last comparison of a contest's entries found. It is derived, and holds nothing of any source."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from judge.store.columns import Id
from judge.store.models.base import Base


class Comparison(Base):
    __tablename__ = "comparisons"

    contest_id: Mapped[int] = mapped_column(
        Id, ForeignKey("contests.id", ondelete="CASCADE"), primary_key=True, autoincrement=False
    )
    stamp: Mapped[str]
    """Of all that it was made from."""
    compared_at: Mapped[datetime]


class SimilarPair(Base):
    __tablename__ = "similar_pairs"

    contest_id: Mapped[int] = mapped_column(
        Id, ForeignKey("comparisons.contest_id", ondelete="CASCADE"), primary_key=True
    )
    number: Mapped[int] = mapped_column(primary_key=True)
    """The most similar pair is 0."""
    submission_id: Mapped[int] = mapped_column(Id, ForeignKey("submissions.id", ondelete="CASCADE"), index=True)
    other_id: Mapped[int | None] = mapped_column(Id, ForeignKey("submissions.id", ondelete="CASCADE"), index=True)
    built_in: Mapped[str | None]
    """Without `other_id`, the name of the game's baseline that is the other."""
    similarity: Mapped[float]
