"""Announcements, questions and audit events."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from judge.store.columns import Id
from judge.store.models.accounts import User
from judge.store.models.base import Base, table, utc_now
from judge.store.models.contests import Contest


class Announcement(Base):
    __tablename__ = "announcements"
    __table_args__ = table()

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    contest_id: Mapped[int] = mapped_column(Id, ForeignKey("contests.id"), index=True)
    text: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=utc_now)


class Question(Base):
    __tablename__ = "questions"
    __table_args__ = table()

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    contest_id: Mapped[int] = mapped_column(Id, ForeignKey("contests.id"), index=True)
    user_id: Mapped[int] = mapped_column(Id, ForeignKey("users.id"), index=True)
    text: Mapped[str]
    answer: Mapped[str | None]
    public: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    answered_at: Mapped[datetime | None]

    user: Mapped[User] = relationship()


class AuditEvent(Base):
    """An entry in the audit log: something that an organiser or an admin did."""

    __tablename__ = "acts"
    __table_args__ = table()

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    contest_id: Mapped[int | None] = mapped_column(Id, ForeignKey("contests.id"), index=True)
    actor_id: Mapped[int] = mapped_column(Id, ForeignKey("users.id"))
    kind: Mapped[str]
    detail: Mapped[str]
    subject_id: Mapped[int | None] = mapped_column(Id, ForeignKey("users.id"))
    """The user that it was done to. Their name is looked up when the log is read, so `detail` need not hold it."""
    created_at: Mapped[datetime] = mapped_column(default=utc_now)

    contest: Mapped[Contest | None] = relationship()
    actor: Mapped[User] = relationship(foreign_keys=actor_id)
    subject: Mapped[User | None] = relationship(foreign_keys=subject_id)
