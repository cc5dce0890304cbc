"""Users, their tokens and identities, and the site's own settings."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint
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
    INVITATION = "invitation"
    RESET = "reset"
    CONFIRMATION = "confirmation"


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
    email: Mapped[str | None] = mapped_column(index=True)
    """Where a reset link goes. Its owner has opened a link that was sent there. In lower case."""
    first_signed_in_at: Mapped[datetime | None]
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
    """An API token, a browser's session, the first admin's link or a mailed one. Only a hash of it is stored."""

    __tablename__ = "tokens"
    __table_args__ = table()

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    kind: Mapped[TokenKind] = mapped_column(Choice(TokenKind))
    digest: Mapped[bytes] = mapped_column(unique=True)
    user_id: Mapped[int | None] = mapped_column(Id, ForeignKey("users.id", ondelete="CASCADE"), index=True)
    label: Mapped[str] = mapped_column(default="")
    """Of a mailed link: the address that it went to."""
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    expires_at: Mapped[datetime | None] = mapped_column(index=True)

    user: Mapped[User | None] = relationship()


class Identity(Base):
    """A user's account at an OpenID provider, with what that vouched for at their last sign-in."""

    __tablename__ = "identities"
    __table_args__ = table(UniqueConstraint("issuer", "subject"))

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    user_id: Mapped[int] = mapped_column(Id, ForeignKey("users.id", ondelete="CASCADE"), index=True)
    issuer: Mapped[str]
    subject: Mapped[str]
    email: Mapped[str] = mapped_column(index=True)
    """In lower case. Empty unless it is verified."""
    roster_id: Mapped[str] = mapped_column(index=True)
    """The configured claim in lower case, or empty."""
    created_at: Mapped[datetime] = mapped_column(default=utc_now)

    user: Mapped[User] = relationship()


class SentInvitation(Base):
    """The last invitation that was mailed to a member."""

    __tablename__ = "sent_invitations"

    member_id: Mapped[int] = mapped_column(
        Id, ForeignKey("members.id", ondelete="CASCADE"), primary_key=True, autoincrement=False
    )
    address: Mapped[str]
    sent_at: Mapped[datetime]


class Site(Base):
    """One row, made when an admin first changes something."""

    __tablename__ = "site"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    signup_open: Mapped[bool]
