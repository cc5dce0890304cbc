"""Users, their tokens, and the site's own settings."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship, validates

from judge.store.columns import Choice, Id
from judge.store.models.base import Base, name_key, table, utc_now


class Role(StrEnum):
    ADMIN = "admin"
    ORGANISER = "organiser"
    ENTRANT = "entrant"


class TokenKind(StrEnum):
    API = "api"
    SESSION = "session"
    SETUP = "setup"


class User(Base):
    __tablename__ = "users"
    __table_args__ = table()

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)
    """Set whenever `name` is. Find a user with `User.name_key == name_key(text)`."""
    display_name: Mapped[str]
    display_key: Mapped[str] = mapped_column(index=True)
    """Set whenever `display_name` is."""
    password_hash: Mapped[str | None]
    role: Mapped[Role] = mapped_column(Choice(Role), default=Role.ENTRANT)
    made_by_id: Mapped[int | None] = mapped_column(Id, ForeignKey("users.id"))
    """The organiser whose roster made the account."""
    deleted_at: Mapped[datetime | None]
    """The row stays, without a name, for the results that it has in contests."""
    created_at: Mapped[datetime] = mapped_column(default=utc_now)

    @validates("name")
    def _keep_key(self, _: str, name: str) -> str:
        self.name_key = name_key(name)
        return name

    @validates("display_name")
    def _keep_display_key(self, _: str, name: str) -> str:
        self.display_key = name_key(name)
        return name


class Token(Base):
    """An API token, a browser's session or the first admin's link. Only a hash of it is stored."""

    __tablename__ = "tokens"
    __table_args__ = table()

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    kind: Mapped[TokenKind] = mapped_column(Choice(TokenKind))
    digest: Mapped[bytes] = mapped_column(unique=True)
    user_id: Mapped[int | None] = mapped_column(Id, ForeignKey("users.id", ondelete="CASCADE"), index=True)
    label: Mapped[str] = mapped_column(default="")
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    expires_at: Mapped[datetime | None] = mapped_column(index=True)

    user: Mapped[User | None] = relationship()


class Site(Base):
    """One row, made when an admin first changes something."""

    __tablename__ = "site"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    signup_open: Mapped[bool]
