"""A class list is uploaded, previewed and then imported. The file and the organiser's answers travel on in the form."""

from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from fastapi import APIRouter, Response
from sqlalchemy.orm import Session
from starlette.datastructures import FormData, UploadFile

from judge.contests.participants import entrants
from judge.contests.participants.roster import importer
from judge.contests.participants.roster.choices import ALL, Choices, choice_for, read_choices, write_choices
from judge.contests.participants.roster.columns import LABELS, read_layout
from judge.contests.participants.roster.parser import Roster, read_roster
from judge.contests.participants.roster.table import HEADER_ROWS, read_table
from judge.contests.spreadsheets import as_csv
from judge.errors import BadInput
from judge.schemas.rosters import MAX_BYTES, MAX_ROWS, Enrolled, RosterPlan
from judge.store.models import Contest
from judge.web.auth.invitations import invite_class
from judge.web.auth.sessions import SignedIn, sign_in_options
from judge.web.pages.organise.context import PREFIX, OrganiserRequest, TheForm, TheOrganiserRequest
from judge.web.ratelimit.decorators import limit_mail

MAX_QUESTIONS = 300
"""On one page, which keeps its form within the site's limit on fields."""

router = APIRouter(prefix=f"{PREFIX}/roster")


@router.get("")
def roster_form(managed: TheOrganiserRequest) -> Response:
    with managed.read() as (session, contest):
        members = [member for entrant in entrants.all_entrants(session, contest) for member in entrant.members]
        addressed = [member for member in members if member.email]
        return managed.render(
            session,
            contest,
            "roster",
            pupils=len(importer.with_slips(session, managed.user, contest, members)),
            addressed=len(addressed),
            waiting=sum(not member.user.first_signed_in_at for member in addressed),
            invited=None,
            max_bytes=MAX_BYTES,
            max_rows=MAX_ROWS,
            **sign_in_options(managed.backend.settings),
        )


@router.post("/invitations")
@limit_mail
def send_invitations(managed: TheOrganiserRequest, user: SignedIn) -> Response:
    try:
        result = invite_class(managed, everyone=bool(managed.text("everyone")))
    except BadInput as refusal:
        return roster_form(managed.refused(refusal))
    return roster_form(replace(managed, page=managed.page.showing(invited=result)))


@router.post("")
def upload_roster(managed: TheOrganiserRequest, form: TheForm) -> Response:
    """It imports only with the `plan` of a preview, and with the answers that this preview was made from."""
    with managed.read() as (_, contest):
        teams = contest.team_size > 1
    data = b""
    try:
        data = _file_of(managed, form)
        roster, bad_columns = _read(managed, data, teams)
        if bad_columns:
            return _preview(managed.refused(bad_columns), data, roster, {})
        if managed.text("columns") not in ("", roster.layout.written):  # The answers were about other people.
            return _preview(managed, data, roster, {})
        lines = {row.line for row in roster.rows}
        earlier = read_choices(lines, managed.text("same"), managed.text("different"), managed.text("skip"))
        choices = _with_answers(managed, lines, earlier)
    except BadInput as refusal:
        with suppress(BadInput):
            return _choose_columns(managed.refused(refusal), data, teams)
        return roster_form(managed.refused(refusal))
    try:
        if not managed.text("plan") or choices != earlier:
            return _preview(managed, data, roster, choices)
        with managed.write() as (session, contest):
            people = importer.import_roster(session, managed.user, contest, roster, choices, managed.text("plan"))
            return _password_slips(managed, session, contest, people, reset=False)
    except BadInput as refusal:
        try:
            return _preview(managed.refused(refusal), data, roster, earlier)
        except BadInput as error:
            return _choose_columns(managed.refused(error), data, teams)


@router.post("/reset-passwords")
def reset_passwords(managed: TheOrganiserRequest) -> Response:
    with managed.write() as (session, contest):
        return _password_slips(
            managed, session, contest, importer.reset_passwords(session, managed.user, contest), reset=True
        )


def _file_of(managed: OrganiserRequest, form: FormData) -> bytes:
    if isinstance(file := form.get("file"), UploadFile) and file.filename:
        return file.file.read()
    with suppress(ValueError):
        if kept := b64decode(managed.text("kept"), validate=True):
            return kept
    raise BadInput("bad_roster", "Choose the file with your class list.", "file")


def _read(managed: OrganiserRequest, data: bytes, teams: bool) -> tuple[Roster, BadInput | None]:
    """By the columns that the form chooses. If those are refused, by the earlier ones, so that it can ask again."""
    chosen = (f"{field}={number}" for field in (*LABELS, "header") if (number := managed.text(f"column-{field}")))
    try:
        return read_roster(data, ",".join(chosen) or managed.text("columns"), teams=teams), None
    except BadInput as refusal:
        with suppress(BadInput):
            return read_roster(data, managed.text("columns"), teams=teams), refusal
        raise


def _with_answers(managed: OrganiserRequest, lines: Collection[int], earlier: Choices) -> Choices:
    """A row's field holds `different`, `skip`, `same=USERNAME`, or nothing. The button `all` answers the rest."""
    choices = dict(earlier)
    for line, field in (*((line, f"row-{line}") for line in lines), (ALL, "all")):
        if field in managed.typed:
            choices.pop(line, None)
            kind, equals, username = managed.text(field).partition("=")
            if kind in ("same", "different", "skip"):
                choices |= read_choices(lines, **{kind: f"{line or 'all'}{equals}{username}"})
    return choices


def _choose_columns(managed: OrganiserRequest, data: bytes, teams: bool) -> Response:
    """For a refusal that leaves no preview, since its cause may be a column that was read as the wrong field."""
    table = read_table(data)
    question = "If a column was read as the wrong field, such as a class as the team, change it here."
    layout = replace(read_layout(table, "", teams=teams), question=question)
    return _preview(managed, data, Roster(table, layout, [], table.notes), {})


def _preview(managed: OrganiserRequest, data: bytes, roster: Roster, choices: Choices) -> Response:
    with managed.write() as (session, contest):
        plan = importer.preview_roster(session, managed.user, contest, roster, choices)
    choices = _explicit_choices(plan, choices)
    questions = [row for row in plan.rows if row.conflict or row.candidates or row.row in choices]
    questions.sort(key=lambda row: (row.action != "conflict", not row.conflict))
    with managed.read() as (session, contest):
        return managed.render(
            session,
            contest,
            "roster_plan",
            plan=plan,
            counts=Counter(row.action for row in plan.rows),
            choices=choices,
            asked={row.row for row in questions[:MAX_QUESTIONS]},
            carried={kind: write_choices(choices, kind) for kind in ("same", "different", "skip")},
            layout=roster.layout,
            labels=LABELS,
            top_rows=roster.table.rows[:HEADER_ROWS],
            kept=b64encode(data).decode(),
        )


def _explicit_choices(plan: RosterPlan, choices: Choices) -> Choices:
    """An answer for each row in place of `all`, so that it never settles a conflict that arises later."""
    explicit: Choices = {}
    for row in plan.rows:
        choice = choice_for(choices, row.row, is_conflict=bool(row.conflict))
        if choice and row.action != "conflict":
            explicit[row.row] = choice._replace(username=row.username or "") if choice.kind == "same" else choice
    return explicit


def _password_slips(
    managed: OrganiserRequest, session: Session, contest: Contest, people: list[Enrolled], *, reset: bool
) -> Response:
    """Made before the commit: if this page failed after it, the passwords would be lost."""
    content = as_csv(Enrolled.COLUMNS, (person.cells for person in people))
    download = f"data:text/csv;base64,{b64encode(content).decode()}"
    options = sign_in_options(managed.backend.settings)
    return managed.render(session, contest, "slips", people=people, download=download, reset=reset, **options)
