"""What is remembered of a deleted contest."""

from sqlalchemy.orm import Mapped, mapped_column

from judge.store.models.base import Base


class DeletedContest(Base):
    """Keeps the site from opening a default contest with this slug again. An organiser can still use the slug."""

    __tablename__ = "deleted_contests"

    slug: Mapped[str] = mapped_column(primary_key=True)
