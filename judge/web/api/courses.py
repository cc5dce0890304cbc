"""A graded course: its references, staff, extensions and marks."""

from typing import Annotated

from fastapi import APIRouter, Form, UploadFile

from judge.contests.grading import extensions, grades
from judge.contests.grading.gradebook.file import MAX_BYTES
from judge.contests.leaderboard.selection import View
from judge.contests.marks.scale import marks_of
from judge.contests.marks.warnings import last_uploads
from judge.contests.participants import entrants, staff
from judge.schemas.entries import MarkInfo
from judge.schemas.fields import MAX_TEXT
from judge.schemas.management import (
    EntrantInfo,
    EntrantList,
    Extension,
    FilledGradebook,
    NewMark,
    ReferenceUploads,
    SectionExtension,
    StaffList,
)
from judge.web.api.common import refusals
from judge.web.api.organiser import TheManagedContest, TheStaffedContest
from judge.web.deadline_retries import retried_near_deadline
from judge.web.ratelimit.decorators import costly
from judge.web.ratelimit.large_bodies import large_upload

router = APIRouter(prefix="/contests/{slug}", tags=["Grading"], responses=refusals(401, 403, 404, 409, 413))


@router.get("/references")
def list_references(managed: TheStaffedContest) -> ReferenceUploads:
    """Their submissions, which say whether they play. The contest's `warnings` say whether they differ enough."""
    with managed.read() as (session, contest):
        uploads = last_uploads(session, contest)
        return ReferenceUploads(submissions={each.name: uploads[each.name].id for each in contest.references})


@router.get("/staff")
def list_staff(managed: TheStaffedContest) -> StaffList:
    """Those who help to run it."""
    with managed.read() as (session, contest):
        return staff.describe_staff(session, contest)


@router.put("/staff/{name}")
def add_staff(name: str, managed: TheManagedContest) -> StaffList:
    """They see all of this contest, and answer, extend and grade in it. They gain nothing outside it."""
    with managed.write() as (session, contest):
        staff.add_staff(session, managed.user, contest, name)
        return staff.describe_staff(session, contest)


@router.delete("/staff/{name}")
def remove_staff(name: str, managed: TheManagedContest) -> StaffList:
    """What they have done stays."""
    with managed.write() as (session, contest):
        staff.remove_staff(session, managed.user, contest, name)
        return staff.describe_staff(session, contest)


@router.put("/entrants/{id}/deadline")
@retried_near_deadline
def extend_deadline(id: int, wanted: Extension, managed: TheStaffedContest) -> EntrantInfo:
    """For one entrant, also after the deadline. The key stays hidden meanwhile, and the results do not wait."""
    with managed.write() as (session, contest):
        entrant = entrants.find_entrant(session, contest, id)
        extensions.extend(session, managed.user, contest, entrant, wanted.ends_at)
        return entrants.describe_entrant(entrant)


@router.put("/sections/deadline")
@retried_near_deadline
def extend_section(wanted: SectionExtension, managed: TheStaffedContest) -> EntrantList:
    """For everyone who is in the section now. Of this and their own extension, the later holds."""
    with managed.write() as (session, contest):
        extensions.extend_section(session, managed.user, contest, wanted.section, wanted.ends_at)
        found = entrants.all_entrants(session, contest, wanted.section)
        return EntrantList(entrants=list(map(entrants.describe_entrant, found)))


@router.put("/members/{name}/mark")
def set_mark(name: str, wanted: NewMark, managed: TheStaffedContest) -> MarkInfo:
    """In place of what their bot earns. No penalty is taken from it."""
    with managed.write() as (session, contest):
        member = grades.set_mark(session, managed.user, contest, name, wanted)
        return marks_of(session, View(contest), [member])[member]


@router.post("/gradebook", responses=refusals(429))
@large_upload
@costly
def fill_gradebook(
    file: UploadFile,
    column: Annotated[str, Form(max_length=MAX_TEXT, description="The heading of the assignment's column.")],
    managed: TheStaffedContest,
) -> FilledGradebook:
    """Put the newest marks into the CSV that Canvas or Moodle exported. Nothing is stored."""
    with managed.read() as (session, contest):
        found = grades.grades(session, View(contest))
    return grades.filled_gradebook(found, file.file.read(MAX_BYTES + 1), file.filename or "", column)
