"""The stored responses to forms, so that a form that is sent twice takes effect once."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from judge.store.models.base import Base, utc_now


class SentForm(Base):
    __tablename__ = "sent_forms"

    digest: Mapped[bytes] = mapped_column(primary_key=True)
    response: Mapped[bytes | None]
    """Encrypted. None while the first request is under way."""
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    expires_at: Mapped[datetime] = mapped_column(index=True)
