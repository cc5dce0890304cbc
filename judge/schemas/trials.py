"""A trial: a run of a bot that is not ranked."""

from datetime import datetime

from pydantic import BaseModel, Field

from judge.schemas.submissions import CaseResult, Progress, Status, Summary


class TrialInfo(BaseModel):
    id: int
    contest: str
    language: str
    style: str
    own_case: bool = Field(description="Whether it plays its author's list or secret, and not the practice set.")
    submitted_at: datetime
    status: Status = Field(description="`rejected` if a submission that played like this would be.")
    message: str = Field(description="Why it was rejected or failed; otherwise empty.")
    notes: list[str]
    progress: Progress
    summary: Summary | None = Field(description="Null until its cases have been played.")
    cases: list[CaseResult] = Field(description="In the order played.")

    @property
    def done(self) -> bool:
        return self.status not in ("queued", "running")
