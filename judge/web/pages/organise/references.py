"""A contest's references, baselines and starters."""

from dataclasses import asdict
from typing import Any, NamedTuple

from fastapi import APIRouter, Response
from sqlalchemy.orm import Session
from starlette.datastructures import FormData, UploadFile

from judge.contests import access
from judge.contests.config import edits
from judge.contests.games import baseline_names
from judge.contests.marks.warnings import last_uploads, reference_warnings
from judge.contests.submissions.scorecards import baseline_summaries
from judge.errors import BadInput
from judge.games import CaseSet
from judge.schemas.refusals import TooLarge
from judge.store.models import Contest, User, name_key
from judge.web.live import stamp_of
from judge.web.pages.contest import contest_events
from judge.web.pages.organise.context import PREFIX, TheForm, TheOrganiserRequest
from judge.web.pages.organise.spec_form import read_number
from submissions.errors import IntakeError
from submissions.intake.decoding import decode
from submissions.intake.entry import SOURCE_BYTES
from submissions.intake.recognition import choose_language
from submissions.languages import all_languages

POLL_SECONDS = 1

router = APIRouter(prefix=f"{PREFIX}/references")


class _SourceFile(NamedTuple):
    name: str
    text: str
    notes: list[str]
    """How it was read."""


@router.get("")
def references(managed: TheOrganiserRequest) -> Response:
    with managed.read() as (session, contest):
        return managed.render(
            session,
            contest,
            "references",
            stamp=stamp_of(_state(session, managed.slug, managed.user)),
            references=contest.references,
            seen=_seen(contest),
            uploads=last_uploads(session, contest),
            summaries=baseline_summaries(session, contest, CaseSet.PROVISIONAL),
            reference_warnings=reference_warnings(session, contest),
            starters=[(each, contest.starters[each.id]) for each in all_languages() if each.id in contest.starters],
        )


@router.get("/events")
def events(managed: TheOrganiserRequest) -> Response:
    return contest_events(managed.page, managed.slug, _state, POLL_SECONDS)


@router.post("")
def save_reference(managed: TheOrganiserRequest, form: TheForm) -> Response:
    """One with a name that is there already changes it, and what is left empty stays."""
    with managed.change(references) as (session, contest):
        name = managed.text("name").strip()
        bots = {name_key(each.name): asdict(each) for each in contest.references}
        bot = bots.setdefault(name_key(name), {"name": name})
        if file := _source_file(form):
            bot["filename"], bot["source"] = file.name, file.text
        elif "source" not in bot:
            raise BadInput("bad_field", "Choose the reference's source file.", "file")
        if text := managed.text("mark").strip():
            bot["mark"] = None if text.lower() == "none" else read_number(managed.typed, "mark")
        edits.change_bots(session, managed.user, contest, references=list(bots.values()))
        return managed.redirect("/references", _with_notes(f"{bot['name']} is saved.", file))


@router.post("/remove")
def remove_reference(managed: TheOrganiserRequest) -> Response:
    with managed.change(references) as (session, contest):
        managed.require_unchanged(_seen(contest), "The references were changed")
        kept = [asdict(each) for each in contest.references if each.name != managed.text("reference")]
        edits.change_bots(session, managed.user, contest, references=kept)
        return managed.redirect("/references", "The reference is removed.")


@router.post("/baselines")
def choose_baselines(managed: TheOrganiserRequest, form: TheForm) -> Response:
    with managed.change(references) as (session, contest):
        managed.require_unchanged(baseline_names(contest), "The baselines were changed")
        edits.change_bots(session, managed.user, contest, baselines=form.getlist("baseline"))
        return managed.redirect("/references", "The baselines are saved.")


@router.post("/starters")
def save_starter(managed: TheOrganiserRequest, form: TheForm) -> Response:
    with managed.change(references) as (session, contest):
        starters = {name: source for name, source in contest.starters.items() if name != managed.text("remove")}
        file = None
        if not managed.text("remove"):
            if (file := _source_file(form)) is None:
                raise BadInput("bad_field", "Choose the starter's source file.", "starter")
            try:
                starters[choose_language(file.text, file.name, None).id] = file.text
            except IntakeError as error:
                raise BadInput(error.code, error.message, "starter") from None
        edits.change_bots(session, managed.user, contest, starters=starters)
        return managed.redirect("/references", _with_notes("The starters are saved.", file))


def _source_file(form: FormData) -> _SourceFile | None:
    file = form.get("file")
    if not isinstance(file, UploadFile) or not file.filename:
        return None
    if len(data := file.file.read(SOURCE_BYTES + 1)) > SOURCE_BYTES:
        raise TooLarge("too_large", f"The file is larger than the limit of {SOURCE_BYTES:,} bytes.", "file")
    try:
        return _SourceFile(file.filename[-100:], *decode(data, "one file of source code"))
    except IntakeError as error:
        raise BadInput(error.code, error.message, "file") from None


def _with_notes(notice: str, file: _SourceFile | None) -> str:
    return " ".join([notice, *file.notes]) if file else notice


def _seen(contest: Contest) -> str:
    return stamp_of(contest.references)


def _state(session: Session, slug: str, user: User) -> Any:
    uploads = last_uploads(session, access.managed_contest(session, user, slug))
    return [(each.id, each.status) for each in uploads.values()]
