"""Uploading a class list. Its passwords are in the one page that answers, and are stored nowhere."""

from base64 import b64encode

from fastapi import APIRouter, Response
from starlette.datastructures import UploadFile

from judge.contests import roster_file
from judge.contests.roster import import_roster
from judge.contests.spreadsheets import as_csv
from judge.errors import BadInput
from judge.schemas import Enrolled
from judge.web.pages.organise.desk import PREFIX, TheForm, TheVisit, Visit

_COLUMNS = ("roster_name", "roster_id", "username", "display_name", "team", "password")

router = APIRouter(prefix=f"{PREFIX}/roster")


@router.get("")
def roster_form(visit: TheVisit) -> Response:
    return _form_page(visit, None)


def _form_page(visit: Visit, refusal: BadInput | None) -> Response:
    with visit.desk.reading() as (session, contest):
        limits = {"max_bytes": roster_file.MAX_BYTES, "max_rows": roster_file.MAX_ROWS}
        return visit.show(session, contest, "roster", refusal, None, **limits)


@router.post("")
def upload_roster(visit: TheVisit, form: TheForm) -> Response:
    file = form.get("file")
    try:
        if not (isinstance(file, UploadFile) and file.filename):
            raise BadInput("bad_roster", "Choose the file with your class list.", "file")
        rows = roster_file.read_roster(file.file.read())
        with visit.desk.acting() as (session, contest):
            people = import_roster(session, visit.desk.user, contest, rows)
            # Made before the commit: if this page failed after it, the passwords would be lost.
            return visit.show(session, contest, "slips", people=people, download=_as_address(people))
    except BadInput as refusal:
        return _form_page(visit, refusal)


def _as_address(people: list[Enrolled]) -> str:
    content = as_csv(_COLUMNS, ([getattr(person, column) for column in _COLUMNS] for person in people))
    return f"data:text/csv;base64,{b64encode(content).decode()}"
