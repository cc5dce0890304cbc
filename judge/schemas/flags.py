"""Flags on entries that look like copies. Only a contest's staff get them."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from judge.schemas.entries import MemberInfo


class Flagged(BaseModel):
    """Of an earlier contest that the reader does not run, only `origin` is given."""

    origin: Literal["contest", "earlier_contest", "built_in"] = Field(
        default="contest", description="`built_in` is a baseline of the game that is not entered in this contest."
    )
    contest: str | None = Field(default=None, description="The slug of the earlier contest.")
    submission: int | None = None
    entrant: int | None = None
    name: str | None = None
    members: list[MemberInfo] = []
    baseline: bool = False
    counted: bool = Field(default=False, description="Whether it counts in this contest.")


class Match(BaseModel):
    kind: Literal["source", "moves", "similar"] = Field(description="A pair is flagged once, for the first of these.")
    starter: bool = Field(description="Whether the source is a starter's, or the moves are those of one that is.")
    similarity: float | None = Field(default=None, ge=0, le=1, description="For the kind `similar`.")
    submissions: list[Flagged] = Field(description="Oldest first, one for each entrant. A `similar` flag has two.")


class ComparisonInfo(BaseModel):
    """Flags of the kind `similar` are worked out in the background."""

    state: Literal["pending", "outdated", "current"] = Field(
        description="`pending` until the first comparison ends. `outdated` while it lacks an upload or another change."
    )
    compared_at: datetime | None


class MatchList(BaseModel):
    flags: list[Match]
    comparison: ComparisonInfo
