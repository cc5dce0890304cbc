"""Submissions and their results."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from judge.games import CaseSet
from judge.outcomes import Reply, Verdict

Status = Literal["queued", "running", "judged", "rejected", "cancelled", "failed"]


class Summary(BaseModel):
    """Totals over a case set. They name no case."""

    games: int
    solved: int = Field(description="A count of cases.")
    score: float = Field(description="The mean that ranks: the cost, less any luck that is taken out. Lower is better.")
    score_interval: tuple[float, float] = Field(description="A 95% interval for the score.")
    exact: bool = Field(description="Whether one decision tree played every secret. Then no interval has any width.")
    cost: float = Field(description="The mean cost. Lower is better.")
    interval: tuple[float, float] = Field(description="A 95% interval for the mean cost.")
    verdicts: dict[Verdict, int] = Field(description="The count of each verdict that occurred.")
    histogram: dict[int, int] = Field(description="The count of solved cases at each cost.")
    round: int = Field(default=1, description="The round in which they were played.")


class CaseResult(BaseModel):
    """The outcome of one case. Of a hidden case, `detail` and `log` are kept for a few of the worst only."""

    index: int = Field(description="Its place in the set, from 0.")
    secret: str
    verdict: Verdict
    cost: int
    score: float = Field(description="The cost, less any luck that is taken out.")
    moves: list[tuple[str, Reply]]
    detail: str
    log: str
    log_marks: list[int] = Field(
        default=[], description="For each move, how many characters of `log` came before it. Empty without a log."
    )


class CaseList(BaseModel):
    set: CaseSet
    round: int = Field(default=1, description="The round that provisional cases are from.")
    game: str = Field(default="", description="The name of the contest's game.")
    total: int
    cases: list[CaseResult]


class Progress(BaseModel):
    played: int = Field(description="Cases played so far, the practice set included.")
    total: int
    no_worker: bool = Field(description="Whether it waits because no running worker offers its language.")
    place: int | None = Field(description="Its place in the queue, from 1. Null unless it is waiting.")


class SubmissionBrief(BaseModel):
    id: int
    contest: str
    name: str = Field(description="The entrant's name.")
    sender: str | None = Field(default=None, description="The member who sent it. Null for a baseline.")
    filename: str
    language: str
    style: str
    bytes: int = Field(description="The size of the source, or of all its files with their paths.")
    submitted_at: datetime
    late: bool = Field(default=False, description="Whether it came too late for the board. It can still earn a mark.")
    status: Status
    message: str = Field(description="Why the submission was rejected or failed; otherwise empty.")
    summary: Summary | None = Field(
        description="Of the last provisional set that it played. Null until the status is `judged`."
    )
    final: Summary | None = Field(default=None, description="Of the final set. Null until the contest is `final`.")

    @property
    def done(self) -> bool:
        return self.status not in ("queued", "running")


class SubmissionInfo(SubmissionBrief):
    notes: list[str]
    entry: str | None = Field(default=None, description="The main file's path, if there are several files.")
    progress: Progress
    counted: bool = Field(description="Whether this is the entrant's submission that counts.")
    pinned: bool
    catching_up: bool = Field(default=False, description="Whether it has yet to play this round's cases, to count.")
    rank: int | None = Field(description="Null unless it is on the public board.")
    rank_range: tuple[int, int] | None
    entrants: int | None = Field(description="How many entrants are ranked. Null when `rank` is.")
    practice: list[CaseResult] = Field(description="In the order played.")


class SubmissionList(BaseModel):
    submissions: list[SubmissionBrief]
