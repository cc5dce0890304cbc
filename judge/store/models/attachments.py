"""The pictures and files that go with a contest's statement."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from judge.store.columns import Id
from judge.store.models.base import Base


class Attachment(Base):
    __tablename__ = "attachments"

    contest_id: Mapped[int] = mapped_column(Id, ForeignKey("contests.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    size: Mapped[int]
    sha256: Mapped[str] = mapped_column(ForeignKey("files.sha256"), index=True)
