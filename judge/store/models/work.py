"""Submissions, their evaluations, and the workers that play them."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint, false, text
from sqlalchemy.orm import Mapped, mapped_column, object_session, relationship, validates

from judge.games import PRACTICE_KEY, CaseSet
from judge.ranking import Tally
from judge.store.columns import Choice, Counts, Id
from judge.store.models.accounts import User
from judge.store.models.base import Base, table, utc_now
from judge.store.models.contests import Contest, Entrant, Rejudge, Round, Scoring


class Status(StrEnum):
    """Of a submission, and of an evaluation."""

    QUEUED = "queued"
    RUNNING = "running"
    JUDGED = "judged"
    REJECTED = "rejected"
    CANCELLED = "cancelled"
    FAILED = "failed"

    @property
    def is_settled(self) -> bool:
        return self not in (Status.QUEUED, Status.RUNNING)


class BatchState(StrEnum):
    WAITING = "waiting"
    LEASED = "leased"
    DONE = "done"
    DROPPED = "dropped"
    """Its evaluation ended without it."""


class Submission(Base):
    __tablename__ = "submissions"
    __table_args__ = table(UniqueConstraint("entrant_id", "idempotency_key"))

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    entrant_id: Mapped[int] = mapped_column(Id, ForeignKey("entrants.id"), index=True, nullable=True)
    """NULL for a trial's, which therefore no query about a contest finds. Code that handles both uses `owner`."""
    user_id: Mapped[int | None] = mapped_column(Id, ForeignKey("users.id"), index=True)
    """The member who sent it."""
    idempotency_key: Mapped[str | None]
    source: Mapped[bytes] = mapped_column(deferred=True)
    """The main file, untouched, or a notebook's code."""
    source_bytes: Mapped[int]
    """The size of the whole entry. Setting `source` sets it."""
    entry: Mapped[str | None]
    """The main file's path, if there are other files."""
    upload_digest: Mapped[bytes | None]
    """The upload's SHA-256. NULL where it is that of `source`."""
    fingerprint: Mapped[bytes | None]
    """Shared by sources that differ only in names, comments and layout. A worker sets it with the practice set."""
    filename: Mapped[str]
    language: Mapped[str]
    style: Mapped[str]
    notes: Mapped[list[str]] = mapped_column(JSON, default=list)
    status: Mapped[Status] = mapped_column(Choice(Status), default=Status.QUEUED)
    message: Mapped[str | None]
    """Why it was rejected or failed. It can quote the source, and never a hidden case."""
    pinned: Mapped[bool] = mapped_column(default=False)
    pinned_in_public: Mapped[bool] = mapped_column(default=False)
    """Follows `pinned`, except while the board is frozen."""
    behind_pin: Mapped[bool] = mapped_column(default=False)
    """It was judged while another was pinned, so its score may never have been public."""
    late: Mapped[bool] = mapped_column(default=False, server_default=false())
    """It came too late for the board, and counts for a mark alone."""
    pinned_late: Mapped[bool] = mapped_column(default=False, server_default=false())
    """A pin that came too late for the board."""
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    finished_at: Mapped[datetime | None]

    entrant: Mapped[Entrant] = relationship()
    trial: Mapped["Trial"] = relationship(back_populates="submission")
    user: Mapped[User | None] = relationship()

    @property
    def owner(self) -> "Entrant | Trial":
        return self.entrant or self.trial

    @validates("source")
    def _keep_size(self, _: str, source: bytes) -> bytes:
        self.source_bytes = len(source)
        return source


class Evaluation(Base):
    """One submission's play of one case set."""

    __tablename__ = "evaluations"
    __table_args__ = table()

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    submission_id: Mapped[int] = mapped_column(Id, ForeignKey("submissions.id"), index=True)
    rejudge_id: Mapped[int | None] = mapped_column(Id, ForeignKey("rejudges.id"), index=True)
    live: Mapped[bool] = mapped_column(default=True)
    """False while its rejudge is not applied or its round has not begun, and once another has replaced it."""
    case_set: Mapped[CaseSet] = mapped_column(Choice(CaseSet))
    round: Mapped[int] = mapped_column(default=1, server_default=text("1"))
    """The round whose key its hidden cases come from."""
    stood_for: Mapped[int | None] = mapped_column(Id)
    """The entrant whose row it was when its round ended, if it was one. They may have joined a team since."""
    confirmed: Mapped[bool | None]
    """What that row said."""
    on_late_key: Mapped[bool] = mapped_column(default=False, server_default=false())
    """A final that is drawn from the contest's `late_key`. It is never live: only marks read it."""
    cases: Mapped[int]
    isolated: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Set when it has to be played again: see `judge.scheduling.exact`."""
    status: Mapped[Status] = mapped_column(Choice(Status), default=Status.RUNNING)
    """`running` from the start, until it is settled."""
    message: Mapped[str | None]
    """Why it failed, or why the bot was rejected. A practice set that rejects the bot is `judged`, with a message."""
    tally: Mapped[Tally] = mapped_column(Counts, default=Tally)
    """Of the batches stored so far: of all `cases` once it is `judged`."""
    cpu_seconds: Mapped[float] = mapped_column(default=0.0)
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    finished_at: Mapped[datetime | None]

    submission: Mapped[Submission] = relationship()
    rejudge: Mapped[Rejudge | None] = relationship()

    @property
    def scoring(self) -> Scoring:
        owner = self.submission.owner
        return owner if isinstance(owner, Trial) else self._past_round() or self.rejudge or owner.contest

    @property
    def key(self) -> bytes:
        if self.case_set is CaseSet.PRACTICE:
            return PRACTICE_KEY
        contest = self.submission.owner.contest
        key = contest.next_key if self.round > contest.round else (self._past_round() or contest).key
        key = contest.late_key if self.on_late_key else key
        assert key is not None
        return key

    def _past_round(self) -> Round | None:
        contest, session = self.submission.owner.contest, object_session(self)
        if self.case_set is CaseSet.PRACTICE or self.round >= contest.round or session is None:
            return None
        return session.get_one(Round, (contest.id, self.round))

    @property
    def is_isolated(self) -> bool:
        return self.isolated or self.scoring.isolated

    @property
    def plays_every_secret(self) -> bool:
        return self.scoring.every_secret and self.case_set is not CaseSet.PRACTICE


class Batch(Base):
    """The cases played in one sandbox: first a piece of work, then its result."""

    __tablename__ = "batches"
    __table_args__ = table(
        UniqueConstraint("evaluation_id", "first_case"),
        Index("ix_batches_queue", "state", "share", "turn", "id"),
    )

    id: Mapped[int] = mapped_column(Id, primary_key=True)
    evaluation_id: Mapped[int] = mapped_column(Id, ForeignKey("evaluations.id"))
    first_case: Mapped[int]
    cases: Mapped[int]

    language: Mapped[str]
    priority: Mapped[int]
    share: Mapped[str] = mapped_column(server_default="none")
    """The name of the `Share` that pays for it. That row lasts while the batch is waiting or leased."""
    turn: Mapped[int] = mapped_column(Id)
    """Its order within the share: 0 for a practice set, and 1 for a hidden one."""
    state: Mapped[BatchState] = mapped_column(Choice(BatchState), default=BatchState.WAITING)
    attempts: Mapped[int] = mapped_column(default=0)
    worker: Mapped[str | None]
    lease: Mapped[str | None]
    """A random name for the attempt that may write the result."""
    leased_at: Mapped[datetime | None]
    lease_expires_at: Mapped[datetime | None]
    preempted: Mapped[bool] = mapped_column(default=False, server_default=false())
    """It has given up a slot, and so gives way less readily: see `judge.scheduling.order`."""
    error: Mapped[str | None]
    """Why the last attempt failed. For the operator only: it may quote a hidden case."""

    format: Mapped[int | None]
    costs: Mapped[bytes | None] = mapped_column(deferred=True)
    outcomes: Mapped[bytes | None] = mapped_column(deferred=True)
    moves_digest: Mapped[bytes | None]
    """Shared by batches of the same cases that have the same moves."""
    game_version: Mapped[int | None]
    runtime: Mapped[str | None]
    finished_at: Mapped[datetime | None]

    evaluation: Mapped[Evaluation] = relationship()


class Share(Base):
    """How much of the workers a user, or a contest's own work, has had lately."""

    __tablename__ = "shares"
    __table_args__ = (Index("ix_shares_order", "clear_at", "name"),)

    name: Mapped[str] = mapped_column(primary_key=True)
    clear_at: Mapped[datetime]
    """When its seconds will have decayed to 1."""


class SiteProcess(Base):
    """A process that takes requests, and so may hold an upload that is not yet stored."""

    __tablename__ = "site_processes"

    name: Mapped[str] = mapped_column(primary_key=True)
    handled_until: Mapped[datetime | None]
    """It has handled every request that counts as received before this."""
    missing_since: Mapped[datetime | None]
    """When the sweeper first found its presence lock free."""


class Worker(Base):
    __tablename__ = "workers"

    name: Mapped[str] = mapped_column(primary_key=True)
    languages: Mapped[dict[str, str]] = mapped_column(JSON)
    """The runtime version of each language whose starter it has played."""
    slots: Mapped[int]
    started_at: Mapped[datetime]
    heartbeat_at: Mapped[datetime]
    alive_until: Mapped[datetime]
    """It counts as dead from then on, unless another heartbeat comes."""
    draining: Mapped[bool] = mapped_column(default=False)
    """It finishes its batches and takes no others."""
    retired_at: Mapped[datetime | None]
    """When it stopped on purpose."""


class Trial(Scoring, Base):
    """A bot that is tried out, on the practice set or on its author's own list and secret. It counts for nothing.

    It owns its submission, and so its evaluation, in place of an entrant.
    """

    __tablename__ = "trials"

    submission_id: Mapped[int] = mapped_column(Id, ForeignKey("submissions.id"), primary_key=True, autoincrement=False)
    contest_id: Mapped[int] = mapped_column(Id, ForeignKey("contests.id"))
    """The contest whose rules it began from."""
    secret: Mapped[str | None]

    submission: Mapped[Submission] = relationship(back_populates="trial")
    contest: Mapped[Contest] = relationship()
