"""The counters behind `/metrics`."""

from datetime import datetime

from sqlalchemy import BigInteger
from sqlalchemy.orm import Mapped, mapped_column

from judge.store.columns import Id
from judge.store.models.base import Base, table


class WorkCount(Base):
    """An addition to a counter, whose value is the sum of its rows. Workers only insert, so none waits for another."""

    __tablename__ = "work_counts"
    __table_args__ = table()

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    name: Mapped[str]
    amount: Mapped[int] = mapped_column(BigInteger)
    counted_at: Mapped[datetime]
