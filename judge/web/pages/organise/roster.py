"""A class list is uploaded, previewed and then imported. The file and the organiser's answers travel on in the form."""

from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress

from fastapi import APIRouter, Response
from sqlalchemy.orm import Session
from starlette.datastructures import FormData, UploadFile

from judge.contests import access
from judge.contests.participants import entrants
from judge.contests.participants.roster import importer, parser
from judge.contests.participants.roster.choices import ALL, Choices, choice_for, read_choices, write_choices
from judge.contests.participants.roster.parser import RosterRow
from judge.contests.spreadsheets import as_csv
from judge.errors import BadInput
from judge.schemas.rosters import Enrolled, RosterPlan
from judge.store.models import Contest
from judge.web.pages.organise.context import PREFIX, OrganiserRequest, TheForm, TheOrganiserRequest

MAX_QUESTIONS = 300
"""On one page, which keeps its form within the site's limit on fields."""

router = APIRouter(prefix=f"{PREFIX}/roster")


@router.get("")
def roster_form(visit: TheOrganiserRequest) -> Response:
    return _form_page(visit, None)


def _form_page(visit: OrganiserRequest, refusal: BadInput | None) -> Response:
    with visit.desk.reading() as (session, contest):
        members = (member for entrant in entrants.all_entrants(session, contest) for member in entrant.members)
        pupils = sum(access.is_pupil(member.user, contest, visit.desk.user) for member in members)
        limits = {"max_bytes": parser.MAX_BYTES, "max_rows": parser.MAX_ROWS}
        return visit.show(session, contest, "roster", refusal, None, pupils=pupils, **limits)


@router.post("")
def upload_roster(visit: TheOrganiserRequest, form: TheForm) -> Response:
    """It imports only with the `plan` of a preview, and with the answers that this preview was made from."""
    try:
        data = _file_of(visit, form)
        rows = parser.read_roster(data)
        lines = {row.line for row in rows}
        earlier = read_choices(lines, visit.text("same"), visit.text("different"), visit.text("skip"))
        choices = _with_answers(visit, lines, earlier)
    except BadInput as refusal:
        return _form_page(visit, refusal)
    try:
        if not visit.text("plan") or choices != earlier:
            return _preview(visit, data, rows, choices, None)
        with visit.desk.acting() as (session, contest):
            people = importer.import_roster(session, visit.desk.user, contest, rows, choices, visit.text("plan"))
            return _slips(visit, session, contest, people, reset=False)
    except BadInput as refusal:
        try:
            return _preview(visit, data, rows, earlier, refusal)
        except BadInput as lasting:
            return _form_page(visit, lasting)


@router.post("/reset-passwords")
def reset_passwords(visit: TheOrganiserRequest) -> Response:
    with visit.desk.acting() as (session, contest):
        return _slips(visit, session, contest, importer.reset_passwords(session, visit.desk.user, contest), reset=True)


def _file_of(visit: OrganiserRequest, form: FormData) -> bytes:
    if isinstance(file := form.get("file"), UploadFile) and file.filename:
        return file.file.read()
    with suppress(ValueError):
        if kept := b64decode(visit.text("kept"), validate=True):
            return kept
    raise BadInput("bad_roster", "Choose the file with your class list.", "file")


def _with_answers(visit: OrganiserRequest, lines: Collection[int], earlier: Choices) -> Choices:
    """A row's field holds `different`, `skip`, `same=USERNAME`, or nothing. The button `all` answers the rest."""
    choices = dict(earlier)
    for line, field in (*((line, f"row-{line}") for line in lines), (ALL, "all")):
        if field in visit.typed:
            choices.pop(line, None)
            kind, equals, username = visit.text(field).partition("=")
            if kind in ("same", "different", "skip"):
                choices |= read_choices(lines, **{kind: f"{line or 'all'}{equals}{username}"})
    return choices


def _preview(
    visit: OrganiserRequest, data: bytes, rows: Sequence[RosterRow], choices: Choices, refusal: BadInput | None
) -> Response:
    with visit.desk.acting() as (session, contest):
        plan = importer.preview_roster(session, visit.desk.user, contest, rows, choices)
    choices = _spelt_out(plan, choices)
    questions = [row for row in plan.rows if row.conflict or row.candidates or row.row in choices]
    questions.sort(key=lambda row: (row.action != "conflict", not row.conflict))
    with visit.desk.reading() as (session, contest):
        return visit.show(
            session,
            contest,
            "roster_plan",
            refusal,
            plan=plan,
            counts=Counter(row.action for row in plan.rows),
            choices=choices,
            asked={row.row for row in questions[:MAX_QUESTIONS]},
            carried={kind: write_choices(choices, kind) for kind in ("same", "different", "skip")},
            kept=b64encode(data).decode(),
        )


def _spelt_out(plan: RosterPlan, choices: Choices) -> Choices:
    """An answer for each row in place of `all`, so that it never settles a conflict that arises later."""
    spelt: Choices = {}
    for row in plan.rows:
        choice = choice_for(choices, row.row, is_conflict=bool(row.conflict))
        if choice and row.action != "conflict":
            spelt[row.row] = choice._replace(username=row.username or "") if choice.kind == "same" else choice
    return spelt


def _slips(
    visit: OrganiserRequest, session: Session, contest: Contest, people: list[Enrolled], *, reset: bool
) -> Response:
    """Made before the commit: if this page failed after it, the passwords would be lost."""
    content = as_csv(Enrolled.COLUMNS, (person.cells for person in people))
    download = f"data:text/csv;base64,{b64encode(content).decode()}"
    return visit.show(session, contest, "slips", people=people, download=download, reset=reset)
