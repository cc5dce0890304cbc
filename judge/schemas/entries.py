"""An entrant's side of the API: their own entry, teams, announcements and questions."""

from datetime import datetime

from pydantic import BaseModel, Field

from judge.schemas.fields import Flag, Id, Line, Message, RequestBody


class Code(RequestBody):
    code: Line


class NewTeam(RequestBody):
    name: Line


class Pin(RequestBody):
    submission: Id | None = Field(description="Null lets the latest judged submission count again.")


class MemberInfo(BaseModel):
    username: str
    display_name: str
    roster_name: str
    roster_id: str
    section: str = Field(default="", description="As the roster gave it.")
    email: str = Field(default="", description="As the roster gave it. It is not verified.")

    @property
    def identity(self) -> str:
        """Who it really is, for staff. It has nothing that the person can change."""
        known_as = self.username + (f", id {self.roster_id}" if self.roster_id else "")
        return f"{self.roster_name} ({known_as})" if self.roster_name else known_as


class Allowance(BaseModel):
    left_today: int = Field(description="Of the quota for 24 hours.")
    next_at: datetime | None = Field(description="When the next upload is allowed. Null if no time stands in its way.")
    pending: int


class MarkInfo(BaseModel):
    """A person's mark, and how it came about."""

    mark: float | None = Field(description="Null while there is nothing to mark.")
    final: bool = Field(description="Whether it is from the final set, or from staff. Otherwise it is provisional.")
    overridden: bool = Field(description="Whether staff have set it.")
    earned: float | None = Field(description="What the bot earns, before any penalty.")
    reference: str | None = Field(description="The reference that it matches.")
    submission: int | None = Field(description="The one that is marked. It may be late work, which no board shows.")
    score: float | None
    new_cases: bool = Field(description="Whether its final was on new cases, since the key had been public.")
    late_seconds: int = Field(description="After their own deadline.")
    penalty: float = Field(description="The share of the mark that this costs.")


class EntryInfo(BaseModel):
    """The caller's own part in a contest."""

    entrant: int | None = Field(description="Null until they have joined or submitted.")
    name: str = Field(description="As the board shows it.")
    team: str | None
    team_code: str | None = Field(description="What a teammate needs to join.")
    members: list[str]
    ends_at: datetime | None = Field(description="Their deadline, with any extension.")
    closes_at: datetime | None = Field(default=None, description="The later of that and the end of the late window.")
    late: bool = Field(default=False, description="Whether an upload now would be too late for the board.")
    mark: MarkInfo | None = Field(default=None, description="Null if they have not entered, or there are no marks.")
    can_submit: bool = Field(description="Whether the contest is open to them. Quotas are in `allowance`.")
    disqualified: str | None = Field(description="The reason, if they are.")
    pinned: int | None
    counted: int | None = Field(description="The submission that counts.")
    ranked: int | None = Field(default=None, description="The one on the board. Only late work makes the two differ.")
    allowance: Allowance


class NewText(RequestBody):
    text: Message


class AnnouncementInfo(BaseModel):
    id: int
    text: str = Field(description="Markdown.")
    created_at: datetime


class AnnouncementList(BaseModel):
    announcements: list[AnnouncementInfo] = Field(description="Newest first.")


class NewAnswer(RequestBody):
    text: Message
    public: Flag = Field(default=False, description="Whether everyone sees the question and the answer.")


class QuestionInfo(BaseModel):
    id: int
    text: str
    asker: str | None = Field(description="Null except for the asker and the organiser.")
    asked_by: MemberInfo | None = Field(default=None, description="Who the asker really is. For the organiser only.")
    created_at: datetime
    answer: str | None = Field(description="Markdown.")
    answered_at: datetime | None
    public: bool


class QuestionList(BaseModel):
    questions: list[QuestionInfo] = Field(description="Newest first.")
