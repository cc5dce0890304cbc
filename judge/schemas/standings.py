"""Standings, and two submissions side by side."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from judge.games import CaseSet
from judge.schemas.contests import ContestState
from judge.schemas.submissions import CaseResult


class Row(BaseModel):
    rank: int | None = Field(description="Ties rank 1, 1, 3. Null for a baseline.")
    name: str
    baseline: bool
    reference: bool = Field(default=False, description="Whether the baseline is the organiser's own.")
    organiser: bool = Field(default=False, description="Whether one of its members can see the hidden cases.")
    games: int = Field(description="0 for an entry with no score, whose final could not be played.")
    solved: int = Field(description="A count of cases.")
    solved_share: float | None
    score: float | None = Field(default=None, description="The mean that ranks. Null for an entry with no score.")
    score_interval: tuple[float, float] | None = Field(default=None, description="A 95% interval for the score.")
    exact: bool = Field(default=False, description="Whether one decision tree played every secret.")
    confirmed: bool = Field(
        default=True, description="False in a contest with rounds if it was sent or chosen after its cases were drawn."
    )
    cost: float | None = Field(description="The mean cost. Lower is better. Null for an entry with no score.")
    interval: tuple[float, float] | None = Field(description="A 95% interval for the mean cost.")
    rank_range: tuple[int, int] | None = Field(description="The best and worst rank at 95%. Null for a baseline.")
    beats: list[str] = Field(description="The baselines that it beats with confidence.")
    worst: int | None = Field(description="The cost of its worst case.")
    cpu_seconds: float = Field(description="Over all its cases.")
    language: str
    bytes: int = Field(description="The size of the upload.")
    entrant: int = Field(description="Below 0 in an anonymous row, whose `submission` and `bytes` are 0.")
    submission: int = Field(description="The id of the submission that counts.")
    submitted_at: datetime
    provisional_rank: int | None = Field(default=None, description="Only on the board of the final set.")


class Leaderboard(BaseModel):
    contest: str
    title: str
    state: ContestState
    set: CaseSet = Field(description="The cases that these scores are from.")
    round: int = Field(default=1, description="The state of a past round's board is `final`.")
    frozen: bool = Field(description="Whether submissions made after the freeze are left out.")
    rows: list[Row]

    def without_references(self) -> "Leaderboard":
        """As an archive has it, since their moves stay closed. No rank depends on them."""
        names = {row.name for row in self.rows if row.reference}
        kept = (row for row in self.rows if not row.reference)
        rows = [row.model_copy(update={"beats": [name for name in row.beats if name not in names]}) for row in kept]
        return self.model_copy(update={"rows": rows})


class Score(BaseModel):
    submitted_at: datetime
    score: float = Field(description="On the provisional set: its first, or the board's if it counts.")
    cost: float = Field(description="The mean cost there.")


class Trail(BaseModel):
    entrant: int
    name: str
    rank: int | None
    scores: list[Score] = Field(description="Oldest first, up to the one that counts. Of more than 40, an even sample.")


class History(BaseModel):
    leaders: list[Trail] = Field(description="The first five entrants of the board.")


class Side(BaseModel):
    submission: int
    name: str
    score: float
    cost: float


class Difference(BaseModel):
    first: CaseResult
    second: CaseResult


class ComparisonInfo(BaseModel):
    contest: str
    set: CaseSet
    round: int = 1
    first: Side
    second: Side
    games: int
    difference: float = Field(description="The first's score minus the second's. Below 0 the first is better.")
    interval: tuple[float, float]
    exact: bool = Field(description="Whether both scores are. Only then can the verdict be `equal`.")
    wins: int = Field(description="Cases that cost the first less.")
    ties: int
    losses: int
    verdict: Literal["better", "worse", "equal", "too_close"]
    cases_needed: int | None = Field(description="When too close, about how many cases would tell.")
    sentence: str
    differences: list[Difference] = Field(description="The cases where they differ most, if any may be shown.")
    differences_set: CaseSet | None = Field(description="Where those are from: `practice` while `set` is hidden.")
