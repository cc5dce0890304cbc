"""What signed-in users have in the site's editor."""

from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from judge.store.columns import Id
from judge.store.models.base import Base, table


class SavedDraft(Base):
    """The newest in a language is the one that the editor opens. The others can be restored."""

    __tablename__ = "drafts"
    __table_args__ = table(UniqueConstraint("user_id", "contest_id", "key"))

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    user_id: Mapped[int] = mapped_column(Id, ForeignKey("users.id"))
    contest_id: Mapped[int] = mapped_column(Id, ForeignKey("contests.id"))
    key: Mapped[str]
    """Chosen by the browser tab that writes it, so that no tab overwrites another's."""
    language: Mapped[str]
    filename: Mapped[str]
    """Empty unless `source` is a file that has not been edited. Typed text is UTF-8."""
    source: Mapped[bytes] = mapped_column(deferred=True)
    edited_at: Mapped[datetime]
    """By the browser's clock, so a draft that is sent late does not displace a newer one."""
