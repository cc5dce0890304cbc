"""Contests, and who takes part in them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, Literal

from sqlalchemy import JSON, ColumnElement, ForeignKey, Text, UniqueConstraint, cast, false, func, select, text
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, column_property, mapped_column, relationship, validates

from judge.games import Limits, Rules, Sizes
from judge.store.columns import Choice, Id, Record
from judge.store.models.accounts import Role, User
from judge.store.models.base import Base, name_key, table, utc_now
from submissions.intake.entry import EntryLimits

ROUND_HOURS = 24.0


class TieBreak(StrEnum):
    NONE = "none"
    BYTES = "bytes"


class Board(StrEnum):
    """Who sees a contest's leaderboard, from the widest to the narrowest. Its staff always do."""

    PUBLIC = "public"
    MEMBERS = "members"
    OWN_ROW = "own_row"


@dataclass(frozen=True)
class Reference:
    """An organiser's own bot. It is entered like a baseline."""

    name: str
    filename: str
    source: str
    mark: float | None


@dataclass(frozen=True)
class Quotas:
    per_day: int = 100
    gap_seconds: int = 10
    gap_after: int = 10
    """The gap holds once there are this many submissions in 24 hours, so a newcomer's first tries never meet it."""
    pending: int = 10
    upload_mib: int = EntryLimits.upload_mib
    unpacked_mib: int = EntryLimits.unpacked_mib
    files: int = EntryLimits.files


class Scoring:
    """The columns that affect scores. A rejudge has its own, which it proposes for the contest."""

    rules: Mapped[Rules] = mapped_column(Record(Rules))
    limits: Mapped[Limits] = mapped_column(Record(Limits))
    sizes: Mapped[Sizes] = mapped_column(Record(Sizes))
    isolated: Mapped[bool] = mapped_column(default=False)
    every_secret: Mapped[bool] = mapped_column(default=False)
    luck_adjusted: Mapped[bool] = mapped_column(default=False, server_default=false())
    tie_break: Mapped[TieBreak] = mapped_column(Choice(TieBreak), default=TieBreak.NONE)
    warnings: Mapped[list[str]] = mapped_column(JSON, default=list)

    @property
    def score_kind(self) -> Literal["luck_adjusted", "raw"]:
        return "luck_adjusted" if self.luck_adjusted else "raw"


class Staff(Base):
    """Someone who helps to run a contest, besides its organiser."""

    __tablename__ = "staff"

    contest_id: Mapped[int] = mapped_column(Id, ForeignKey("contests.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[int] = mapped_column(Id, ForeignKey("users.id"), primary_key=True, index=True)


class Contest(Scoring, Base):
    __tablename__ = "contests"
    __table_args__ = table()

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    slug: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    statement: Mapped[str] = mapped_column(default="")
    organiser_id: Mapped[int | None] = mapped_column(Id, ForeignKey("users.id"))
    game: Mapped[str]
    game_version: Mapped[int]
    key: Mapped[bytes]
    """Of the current round. A final is drawn from it too."""
    terms_history: Mapped[list[dict[str, Any]] | None] = mapped_column(JSON(none_as_null=True))
    """The terms at the start and after each change, as `TermsVersion`s. None for a contest that committed to none."""
    languages: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    quotas: Mapped[Quotas] = mapped_column(Record(Quotas), default=Quotas)
    invitation: Mapped[str | None]
    """The code that lets a user in. None for a public contest."""
    team_size: Mapped[int] = mapped_column(default=1)
    open_sources: Mapped[bool] = mapped_column(default=False)
    starts_at: Mapped[datetime | None]
    ends_at: Mapped[datetime | None]
    freeze_at: Mapped[datetime | None]
    unfrozen_at: Mapped[datetime | None]
    decided_at: Mapped[datetime | None]
    """When the final had been played. The state is `final` from then on, unless the board is frozen."""
    archived_at: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(default=utc_now)

    round: Mapped[int] = mapped_column(default=1, server_default=text("1"))
    round_hours: Mapped[float] = mapped_column(default=ROUND_HOURS, server_default=text("24"))
    round_ends_at: Mapped[datetime] = mapped_column(default=lambda: utc_now() + timedelta(hours=ROUND_HOURS))
    """It means nothing while there is a deadline."""
    key_made_at: Mapped[datetime | None]
    """None in the first round, whose key is older than every upload."""
    next_key: Mapped[bytes | None]
    """Set during a changeover: see `judge.contests.judging.rounds`."""
    next_key_made_at: Mapped[datetime | None]
    changeover_passes: Mapped[int] = mapped_column(default=0, server_default=text("0"))

    board: Mapped[Board] = mapped_column(Choice(Board), default=Board.PUBLIC, server_default=text("'public'"))
    baselines: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    """The names of the game's baselines that are entered. None for all."""
    references: Mapped[tuple[Reference, ...]] = mapped_column(
        "reference_bots", Record(tuple[Reference, ...]), default=(), server_default=text("'[]'")
    )
    starters: Mapped[dict[str, str]] = mapped_column(JSON, default=dict, server_default=text("'{}'"))
    """Sources that replace the game's, by language."""

    late_until: Mapped[datetime | None]
    late_penalty_per_day: Mapped[float] = mapped_column(default=0.0, server_default=text("0"))
    takes_late_work: Mapped[bool] = mapped_column(default=False, server_default=false())
    """It is decided, but someone can still submit. See `judge.contests.judging.late_work`."""
    reopened_at: Mapped[datetime | None]
    """When an extension first came after the key had been published."""
    late_key: Mapped[bytes | None]
    """For the final of what is sent from then on. It is never published."""

    # Read with the row, since most requests ask whether their user is among them.
    _staff: Mapped[str | None] = column_property(
        select(func.aggregate_strings(cast(Staff.user_id, Text), " ")).where(Staff.contest_id == id).scalar_subquery(),
        expire_on_flush=False,
    )

    @property
    def staff_ids(self) -> list[int]:
        return [int(number) for number in (self._staff or "").split()]

    @property
    def marks(self) -> dict[str, float]:
        """By the name of each reference that carries one."""
        return {each.name: each.mark for each in self.references if each.mark is not None}


class Round(Scoring, Base):
    """A round that has ended, with the terms that it ended under. Its key is public."""

    __tablename__ = "rounds"

    contest_id: Mapped[int] = mapped_column(Id, ForeignKey("contests.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[bytes]
    terms_history: Mapped[list[dict[str, Any]] | None] = mapped_column(JSON(none_as_null=True))
    ended_at: Mapped[datetime]


def manages(user: Any, contest: Any) -> Any:
    """Whether the user is its organiser or an admin. With a model in place of a row, it is a query's condition."""
    return (contest.organiser_id == user.id) & (user.role == Role.ORGANISER) | (user.role == Role.ADMIN)


def name_sources(entrant: Any, user: Any) -> tuple[Any, ...]:
    """The first that is set is an entrant's name. With models in place of rows, these are columns for a query."""
    return entrant.baseline, entrant.team, entrant.numbered_name, user and user.display_name


class Entrant(Base):
    """Who owns submissions in one contest: a user, a team, or the baseline of that name."""

    __tablename__ = "entrants"
    __table_args__ = table(
        UniqueConstraint("contest_id", "user_id"),
        UniqueConstraint("contest_id", "baseline"),
        UniqueConstraint("contest_id", "team_key"),
    )

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    contest_id: Mapped[int] = mapped_column(Id, ForeignKey("contests.id"))
    user_id: Mapped[int | None] = mapped_column(Id, ForeignKey("users.id"), index=True)
    """Gives a lone entrant their name. Who owns the entrant's submissions is said by `members`."""
    baseline: Mapped[str | None]
    is_reference: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Whether the baseline is the organiser's own."""
    team: Mapped[str | None]
    team_key: Mapped[str | None]
    team_code: Mapped[str | None] = mapped_column(unique=True)
    numbered_name: Mapped[str | None]
    """Shown in place of a lone entrant's display name, if another entrant had that first."""
    ends_at: Mapped[datetime | None]
    """An extension of the deadline: the latest of its members'."""
    removed_at: Mapped[datetime | None]
    """Its members and submissions stay, so that it can come back."""
    disqualified: Mapped[str | None]
    """The reason."""
    chose_at: Mapped[datetime | None]
    """When, in this round, they first changed which submission counts by other means than an upload."""
    created_at: Mapped[datetime] = mapped_column(default=utc_now)

    contest: Mapped[Contest] = relationship()
    user: Mapped[User | None] = relationship()
    members: Mapped[list["Member"]] = relationship(back_populates="entrant", order_by="Member.id")

    @validates("team")
    def _keep_key(self, _: str, team: str | None) -> str | None:
        self.team_key = team and name_key(team)
        return team

    @property
    def name(self) -> str:
        """The only name that is public."""
        return next(filter(None, name_sources(self, self.user)), "")

    @hybrid_property
    def is_listed(self) -> bool:
        """Whether boards show it."""
        return not self.disqualified and not self.removed_at

    @is_listed.inplace.expression
    @classmethod
    def _is_listed(cls) -> ColumnElement[bool]:
        return cls.disqualified.is_(None) & cls.removed_at.is_(None)

    @hybrid_property
    def is_orphaned(self) -> bool:
        """Whether its last member has deleted their account. It keeps its results, and has no source."""
        return self.user is not None and self.user.deleted_at is not None

    @is_orphaned.inplace.expression
    @classmethod
    def _is_orphaned(cls) -> ColumnElement[bool]:
        return cls.user.has(User.deleted_at.is_not(None))


class Member(Base):
    """A user's part in a contest."""

    __tablename__ = "members"
    __table_args__ = table(UniqueConstraint("contest_id", "user_id"))

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    contest_id: Mapped[int] = mapped_column(Id, ForeignKey("contests.id"))
    user_id: Mapped[int] = mapped_column(Id, ForeignKey("users.id"), index=True)
    entrant_id: Mapped[int] = mapped_column(Id, ForeignKey("entrants.id"), index=True)
    roster_name: Mapped[str] = mapped_column(default="")
    roster_id: Mapped[str] = mapped_column(default="")
    section: Mapped[str] = mapped_column(default="", server_default=text("''"))
    email: Mapped[str] = mapped_column(default="", server_default=text("''"))
    """From the roster, and not verified."""
    ends_at: Mapped[datetime | None]
    """The extension that they were given. It goes with them from team to team."""
    section_ends_at: Mapped[datetime | None]
    """The extension that their section was given."""
    mark: Mapped[float | None]
    """Set by staff, in place of the one that their bot earns."""
    mark_reason: Mapped[str | None]

    user: Mapped[User] = relationship()
    entrant: Mapped[Entrant] = relationship(back_populates="members")


class RejudgeState(StrEnum):
    OPEN = "open"
    APPLIED = "applied"
    DROPPED = "dropped"


class Rejudge(Scoring, Base):
    """A second play of submissions, kept beside the live results until it is applied."""

    __tablename__ = "rejudges"
    __table_args__ = table()

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    contest_id: Mapped[int] = mapped_column(Id, ForeignKey("contests.id"), index=True)
    state: Mapped[RejudgeState] = mapped_column(Choice(RejudgeState), default=RejudgeState.OPEN)
    reason: Mapped[str]
    changed_rules: Mapped[list[str]] = mapped_column(JSON)
    everyone: Mapped[bool]
    """Otherwise it is of the last submission alone."""
    last_submission: Mapped[int] = mapped_column(Id)
    created_at: Mapped[datetime] = mapped_column(default=utc_now)

    contest: Mapped[Contest] = relationship()
