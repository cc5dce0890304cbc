"""The requests that manage a contest, and the responses that only its organiser gets."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from judge.schemas.entries import MarkInfo, MemberInfo
from judge.schemas.fields import MAX_SECTION, Flag, Id, Line, Mark, Message, RequestBody, Time
from judge.schemas.specs import NewContest
from judge.schemas.standings import Leaderboard, Row
from judge.schemas.submissions import SubmissionBrief


class NewDeadline(RequestBody):
    ends_at: Time
    shorten: Flag = Field(default=False, description="Needed to bring the deadline forward.")


class Extension(RequestBody):
    ends_at: Time | None = Field(description="Null takes an extension back.")


class SectionExtension(Extension):
    section: Annotated[str, Field(min_length=1, max_length=MAX_SECTION)]


class NewMark(RequestBody):
    mark: Mark | None = Field(description="Null gives them the mark that their bot earns again.")
    reason: Message = Field(description="It goes into the log. The person is not shown it.")


class ReferenceUploads(BaseModel):
    submissions: dict[str, int] = Field(description="By each reference's name, the id of its newest version.")


class StaffList(BaseModel):
    staff: list[str] = Field(description="Usernames, without the organiser's.")


class Reason(RequestBody):
    reason: Message


class NewEntrant(RequestBody):
    username: Line


class Placement(RequestBody):
    team: Line | None = Field(description="A team's name, new or not. Null puts the member on their own.")


class Invitation(BaseModel):
    code: str | None = Field(description="Null for a public contest.")


class EntrantInfo(BaseModel):
    id: int
    name: str
    team: bool
    members: list[MemberInfo]
    ends_at: datetime | None = Field(description="Their own extension.")
    disqualified: str | None = Field(description="The reason, if they are.")


class EntrantList(BaseModel):
    entrants: list[EntrantInfo]


class SentSubmission(SubmissionBrief):
    people: list[MemberInfo] = Field(description="Who sent it or, if they have left, the entry's members.")


class SentSubmissionList(BaseModel):
    submissions: list[SentSubmission] = Field(description="Newest first.")


class NewRejudge(RequestBody):
    reason: Message = Field(description="Announced when a rejudge of everyone is applied.")
    contest: NewContest | None = Field(default=None, description="Its rules that affect scores replace the contest's.")
    submission: Id | None = Field(default=None, description="Only this one, under the same rules.")


class Change(BaseModel):
    entrant: int
    name: str
    before: Row | None
    after: Row | None


class RuleChange(BaseModel):
    name: str = Field(description="As in a contest file.", examples=["settings.limit"])
    label: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.label}: was {self.old}, now {self.new}"


class RejudgeInfo(BaseModel):
    id: int
    state: Literal["running", "ready", "applied", "dropped"]
    reason: str
    submission: int | None
    changed_rules: list[str]
    rule_changes: list[RuleChange] = Field(description="Until it is applied or dropped: their values, in words.")
    submissions: int
    finished: int
    failed: int = Field(description="How many the judge failed on.")
    created_at: datetime
    changes: list[Change] = Field(description="When `ready`: the rows whose rank, score or submission would change.")
    preview_id: str | None = Field(default=None, description="When `ready`: it changes whenever the preview does.")
    preview: Leaderboard | None = Field(description="When `ready`: the board as it would be.")


class AuditEventInfo(BaseModel):
    id: int
    at: datetime
    actor: str
    contest: str | None
    act: str
    subject: str | None = Field(description="The username of the one it was done to.")
    detail: str


class AuditEventList(BaseModel):
    acts: list[AuditEventInfo] = Field(description="Newest first.")


class Grade(MemberInfo):
    """One person's line in the export."""

    entrant: str
    entrant_id: int
    deleted: bool = Field(description="Whether they have deleted their account.")
    status: Literal["ranked", "late", "no_score", "no_submission", "disqualified"]
    submissions: int
    row: Row | None
    mark: float | None
    late_seconds: int = Field(description="Of the submission that is marked, after their own deadline.")
    marking: MarkInfo
    mark_reason: str | None = Field(description="Why staff have set the mark, if they have.")


class FilledGradebook(BaseModel):
    base64: str = Field(description="The file, with the column filled and every other byte as it was.")
    filled: int = Field(description="How many cells now hold a mark.")
    not_in_contest: list[str] = Field(description="The people in the file who match no entrant.")
    not_in_file: list[str] = Field(description="The entrants who match no row.")
    notes: list[str]


class Grades(BaseModel):
    contest: str
    state: str
    set: str
    frozen: bool
    baselines: list[str]
    people: list[Grade]
    takes_late_work: bool = Field(description="Whether someone can still submit after the deadline.")
    warnings: list[str] = Field(default=[], description="About the references, if the marks may be unfair.")
