"""A contest's class: importing its roster, inviting it, and resetting its passwords."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, UploadFile

from judge.contests.participants.roster import importer
from judge.contests.participants.roster.choices import read_choices
from judge.contests.participants.roster.parser import read_roster
from judge.schemas.fields import MAX_TEXT
from judge.schemas.rosters import InvitationRequest, InvitationResult, RosterPlan, RosterResult
from judge.web.api.common import Caller, refusals
from judge.web.api.organiser import TheManagedContest
from judge.web.auth.invitations import invite_class
from judge.web.ratelimit.decorators import limit_mail

MAX_CHOICES = 64_000
_ROWS = "as in `3,5`, or `all` for every conflict that has no other answer."

router = APIRouter(prefix="/contests/{slug}/roster", tags=["Organising"], responses=refusals(401, 403, 404, 409, 413))


@router.post("")
def upload_roster(
    file: UploadFile,
    managed: TheManagedContest,
    preview: Annotated[bool, Query(description="Say what the import would do, and change nothing.")] = False,
    same: Annotated[
        str,
        Form(max_length=MAX_CHOICES, description=f"Rows that are someone known, {_ROWS} `3=USERNAME` says who."),
    ] = "",
    different: Annotated[str, Form(max_length=MAX_CHOICES, description=f"Rows that are someone new, {_ROWS}")] = "",
    skip: Annotated[str, Form(max_length=MAX_CHOICES, description=f"Rows to leave out, {_ROWS}")] = "",
    columns: Annotated[
        str, Form(max_length=MAX_TEXT, description="Which column is which, as in `last=1,first=2,id=4,header=1`.")
    ] = "",
    plan: Annotated[str, Form(max_length=64, description="A preview's `plan`, which must still hold.")] = "",
) -> RosterResult | RosterPlan:
    """Make and enter a class's accounts from its file: all of them, or none. A conflict stops it until resolved."""
    with managed.read() as (_, contest):
        teams = contest.team_size > 1
    roster = read_roster(file.file.read(), columns, teams=teams)
    choices = read_choices({row.line for row in roster.rows}, same, different, skip)
    with managed.write() as (session, contest):
        if preview:
            return importer.preview_roster(session, managed.user, contest, roster, choices)
        members = importer.import_roster(session, managed.user, contest, roster, choices, plan)
        return RosterResult(members=members, notes=roster.notes)


@router.post("/reset-passwords")
def reset_class_passwords(managed: TheManagedContest) -> RosterResult:
    """A new password for each roster account that is not linked to a provider. Their sessions and API tokens end."""
    with managed.write() as (session, contest):
        return RosterResult(members=importer.reset_passwords(session, managed.user, contest))


@router.post("/invitations", responses=refusals(429))
@limit_mail
def send_invitations(wanted: InvitationRequest, managed: TheManagedContest, caller: Caller) -> InvitationResult:
    """Mails a link to each entrant who has not signed in. Nobody gets two in an hour, so it is safe to repeat."""
    return invite_class(managed, wanted.everyone)
