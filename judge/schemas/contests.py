"""A contest as the API and the pages describe it."""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, Field

from judge.schemas.fields import Line, RequestBody, Slug, Text, Time
from judge.schemas.terms import ScoreKind
from submissions.intake.entry import EntryLimits

BoardKind = Literal["public", "members", "own_row"]


class ContestState(StrEnum):
    UPCOMING = "upcoming"
    OPEN = "open"
    JUDGING = "judging"
    FINAL = "final"


class QuotasInfo(BaseModel):
    per_day: int
    gap_seconds: int
    gap_after: int
    pending: int
    upload_mib: int = EntryLimits.upload_mib
    unpacked_mib: int = EntryLimits.unpacked_mib
    files: int = EntryLimits.files


class LimitsInfo(BaseModel):
    average_seconds: float
    case_seconds: float
    load_seconds: float
    compile_seconds: float
    memory_mib: int


class ReferenceInfo(BaseModel):
    name: str
    mark: float | None


class Starters(BaseModel):
    starters: dict[str, str] = Field(description="By language, those that the organiser has replaced.")


class ContestInfo(BaseModel):
    slug: str
    title: str
    game: str
    statement: str = Field(description="Markdown. Empty before the start, except for the organiser.")
    state: ContestState
    starts_at: datetime | None
    ends_at: datetime | None
    freeze_at: datetime | None
    frozen: bool
    late_until: datetime | None = None
    late_penalty_per_day: float = 0
    board: BoardKind = "public"
    baselines: list[str] = Field(default=[], description="Those of the game's that are entered.")
    references: list[ReferenceInfo] = []
    archived: bool = Field(default=False, description="It is off the lists, and read-only for entrants.")
    round: int = Field(default=1, description="From 1. A contest with a deadline stays in its round.")
    round_hours: float = 24
    round_ends_at: datetime | None = Field(
        default=None, description="If anything is uploaded or pinned by then. Null with a deadline or a freeze."
    )
    next_key_sha256: str | None = Field(default=None, description="Set while the next round's cases are being played.")
    access: str
    team_size: int
    open_sources: bool
    languages: list[str] | None = Field(description="Null means all that the workers have.")
    practice_games: int
    provisional_games: int
    final_games: int
    every_secret: bool
    isolated: bool
    scoring: ScoreKind = Field(description="With `raw`, a score is the plain mean cost.")
    settings: dict[str, bool | int | str]
    lists: dict[str, str] = Field(description="The path of each list that all cases share: `words`, `allowed`.")
    limits: LimitsInfo
    quotas: QuotasInfo
    max_bytes: int
    tie_break: str
    final_worst_seconds: int = Field(description="The longest that one entry's final can occupy one worker slot.")
    warnings: list[str] = Field(description="What was noticed about its settings and lists.")
    key_sha256: str = Field(description="The hash of the raw bytes of the key that this round's cases come from.")
    terms_sha256: str | None = Field(
        default=None, description="The hash of the terms that this round began with, if any."
    )
    key: str | None = Field(description="In hex. Null until the state is `final` and nobody can submit.")
    manager: bool = Field(description="Whether the caller runs this contest.")
    staff: bool = Field(default=False, description="Whether the caller runs it, or is on its staff.")

    @property
    def is_marked(self) -> bool:
        return any(each.mark is not None for each in self.references)


class ContestList(BaseModel):
    contests: list[ContestInfo]


class NewClone(RequestBody):
    slug: Slug
    title: Line | None = Field(default=None, description="The default is the old one.")
    starts_at: Time = Field(
        description="In the future. Every other time keeps its distance from the start.",
        examples=["2040-09-01T08:00:00Z"],
    )


class Confirmation(RequestBody):
    confirm: Text = Field(description="The slug or the name of what is deleted, once more.")


class Deleted(BaseModel):
    deleted: str = Field(description="Its slug or name.")


class RoundInfo(BaseModel):
    round: int
    ended_at: datetime
    key: str = Field(description="In hex.")
    key_sha256: str
    terms_sha256: str | None


class RoundList(BaseModel):
    rounds: list[RoundInfo] = Field(description="Those that have ended, newest first.")
