"""The health check, and the state of the workers and the queue."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from judge.games import CaseSet

WorkerState = Literal["busy", "idle", "draining", "dead", "stopped"]


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class WorkerInfo(BaseModel):
    name: str = Field(description="It names the host, so all but admins get a number in its place.")
    state: WorkerState = Field(
        description="A `draining` one finishes its batches and takes no others. A `stopped` one ended on purpose, and "
        "a `dead` one has missed its heartbeats."
    )
    slots: int
    playing: int = Field(description="The batches that it holds.")
    languages: dict[str, str] = Field(description="The runtime version of each.")
    started_at: datetime
    heartbeat_at: datetime

    @property
    def takes_work(self) -> bool:
        return self.state in ("busy", "idle")


class QueueInfo(BaseModel):
    """One kind of work. A batch is the cases that are played in one sandbox."""

    kind: str = Field(description="Such as `entrant`, `baseline`, `final` or `rejudge`.")
    waiting: int = Field(description="In batches.")
    playing: int = Field(description="In batches.")
    waiting_cases: int
    oldest_at: datetime | None = Field(description="When the oldest waiting batch was queued.")


class FailureInfo(BaseModel):
    """Something of the judge's own broke while it played a submission."""

    submission: int
    contest: str | None = Field(description="Null for a trial.")
    name: str = Field(description="The entrant's name.")
    set: CaseSet
    given_up: bool = Field(description="Otherwise it is being tried again.")
    at: datetime = Field(description="When it was given up, or else queued.")
    message: str = Field(description="What the entrant is told.")
    error: str | None = Field(description="The cause. It can quote a hidden case or the host, so it is for admins.")


class SiteStatus(BaseModel):
    workers: list[WorkerInfo] = Field(description="Those heard from in the last day, the running ones first.")
    queue: list[QueueInfo] = Field(description="In the order that it is served.")
    unserved: list[str] = Field(description="The languages that have work waiting and no worker that takes it.")
    failures: list[FailureInfo] = Field(description="The newest 50. An organiser gets those of their own contests.")
