"""The marks of a class, and its gradebook."""

from pathlib import PurePath

from fastapi import APIRouter, Response
from starlette.datastructures import UploadFile

from judge.contests.grading.gradebook.file import MAX_BYTES
from judge.contests.grading.grades import filled_gradebook, grades
from judge.contests.leaderboard.selection import View
from judge.errors import BadInput
from judge.web.api.common import Section
from judge.web.pages.organise.context import PREFIX, TheForm, TheStaffRequest
from judge.web.ratelimit.decorators import costly
from judge.web.ratelimit.large_bodies import large_upload

router = APIRouter(prefix=PREFIX)


@router.get("/marks")
def list_marks(managed: TheStaffRequest, section: Section = "") -> Response:
    with managed.read() as (session, contest):
        found = grades(session, View(contest), section)
        return managed.render(session, contest, "marks", grades=found, section=section)


@router.post("/gradebook")
@large_upload
@costly
def fill_gradebook(managed: TheStaffRequest, form: TheForm) -> Response:
    file = form.get("file")
    try:
        if not isinstance(file, UploadFile) or not file.filename:
            raise BadInput("bad_field", "Choose the file that your gradebook exported.", "file")
        with managed.read() as (session, contest):
            data, found = file.file.read(MAX_BYTES + 1), grades(session, View(contest))
            filled = filled_gradebook(found, data, file.filename, managed.text("column"))
            name = f"{PurePath(file.filename).stem[:100]}-filled.csv"
            return managed.render(session, contest, "gradebook", result=filled, filename=name)
    except BadInput as refusal:
        return list_marks(managed.refused(refusal))
