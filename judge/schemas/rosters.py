"""A roster's preview, and the passwords of a class."""

from typing import ClassVar, Literal

from pydantic import BaseModel, Field

from judge.schemas.entries import MemberInfo
from judge.schemas.fields import Flag, RequestBody

MAX_BYTES = 512 * 1024
MAX_ROWS = 1_000


class Candidate(MemberInfo):
    contest: str = Field(description="The slug of the contest that they are known from.")


class PlannedRow(BaseModel):
    row: int = Field(description="As a spreadsheet numbers it.")
    action: Literal["new", "matched", "renamed", "skipped", "conflict"]
    roster_name: str
    roster_id: str
    section: str
    email: str
    username: str | None = Field(default=None, description="Null for a new account whose username is yet to be made.")
    display_name: str | None = Field(default=None, description="Null for a new account that gets an alias.")
    team: str | None
    changes: list[str] = Field(default=[], description="What changes for someone who is known.")
    conflict: str | None = Field(description="Why the organiser must say who it is. It stays once they have.")
    candidates: list[Candidate] = Field(description="Who the row may be: at most 10.")


class RosterColumn(BaseModel):
    number: int = Field(description="From 1.")
    heading: str
    example: str
    fields: list[str] = Field(description="What it is read as. Empty if it is ignored.")


class RosterPlan(BaseModel):
    plan: str = Field(description="Send it with the import, which is then refused unless it does just this.")
    conflicts: int = Field(description="Rows that are not resolved. While there is one, nothing can be imported.")
    rows: list[PlannedRow]
    absent: list[MemberInfo] = Field(description="Those on the contest's earlier rosters whom no row is. They stay.")
    columns: list[RosterColumn] = Field(
        default=[], description="The first 40 that are not empty, and all that are read."
    )
    header: int = Field(default=0, description="The row of the headings, or 0.")
    question: str | None = Field(default=None, description="Why `columns` must be sent. Until then there are no rows.")
    notes: list[str] = Field(default=[], description="How the file was read, and what was left out.")


class Enrolled(MemberInfo):
    COLUMNS: ClassVar = ("roster_name", "roster_id", "username", "display_name", "team", "password")
    """Of the file of passwords."""

    team: str | None
    password: str | None = Field(description="A new one, shown this once. Null if theirs stays.")

    @property
    def cells(self) -> list[str | None]:
        return [getattr(self, column) for column in self.COLUMNS]


class RosterResult(BaseModel):
    members: list[Enrolled]
    notes: list[str] = Field(default=[], description="How an imported file was read, and what was left out.")


class InvitationRequest(RequestBody):
    everyone: Flag = Field(default=False, description="Also those who have signed in before.")


class Undelivered(MemberInfo):
    reason: str


class InvitationResult(BaseModel):
    sent: int = Field(default=0, description="Messages that the mail server took.")
    signed_in: int = Field(default=0, description="People who were left out because they have signed in.")
    recent: int = Field(default=0, description="People who were left out because they were invited in the last hour.")
    left: int = Field(default=0, description="People for whom the time ran out. Send the request again.")
    undelivered: list[Undelivered] = Field(default=[], description="Those without a usable address.")

    @property
    def summary(self) -> str:
        others = (
            (self.signed_in, "Signed in already"),
            (self.recent, "Invited in the last hour"),
            (len(self.undelivered), "Without a usable address"),
            (self.left, "Still to send"),
        )
        return " ".join([f"Invitations sent: {self.sent:,}.", *(f"{label}: {n:,}." for n, label in others if n)])
