"""Creating a contest and changing it. Both go from the form to a preview of the whole, and only then save."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response
from fastapi.responses import HTMLResponse
from sqlalchemy import select

from judge.contests import access, dashboard
from judge.contests.config import creation, edits
from judge.contests.config.baselines import BOT_FIELDS
from judge.contests.config.descriptions import describe_contest
from judge.contests.config.spec import suggest_slug
from judge.contests.extensions import running_extensions
from judge.contests.games import installed_game, require_game
from judge.contests.judging import rejudges
from judge.errors import BadInput
from judge.games import Game, Rules, all_games, get_game
from judge.games.settings import options_of
from judge.games.wordlists import LARGEST_FILE
from judge.schemas.fields import Slug
from judge.schemas.management import Reason
from judge.schemas.refusals import Conflict
from judge.store.models import Contest, User, utc_now
from judge.web.backend import ManagedContest
from judge.web.forms import LongText, checked
from judge.web.pages.organise.context import (
    PREFIX,
    OrganiserRequest,
    TheForm,
    TheOrganiserRequest,
    form_values,
    texts_of,
)
from judge.web.pages.organise.merge import base_of, merge, require_merged
from judge.web.pages.organise.spec_form import defaults_of, draft_of, fields_of
from judge.web.pages.organise.word_lists import KINDS, list_of, take_uploads
from judge.web.ratelimit.decorators import costly
from judge.web.ratelimit.large_bodies import large_contest
from judge.web.rendering import SignedInRequest, UserPage, see_other
from judge.web.views.formats import markdown
from submissions.languages import all_languages

FIRST_GAME = "guess-the-word"

router = APIRouter()


async def _organiser(page: UserPage) -> SignedInRequest:
    access.require_organiser(page.user)
    return page


OrganiserPage = Annotated[SignedInRequest, Depends(_organiser)]


@router.get("/organise")
def my_contests(page: OrganiserPage, archived: bool = False) -> Response:
    with page.backend.database.read() as session:
        found = dashboard.contests_run_by(session, page.user, archived=archived)
        counts = dashboard.counts_of(session, found)
        running = running_extensions(session, found, None)
    extended = {contest.slug for contest in found if contest.id in running}
    contests = [(describe_contest(contest, page.user), installed_game(contest)) for contest in found]
    return page.render("organise/contests.html", contests=contests, counts=counts, extended=extended, archived=archived)


@router.post("/organise/statement")
@costly
def preview_markdown(
    page: UserPage, statement: LongText = "", text: LongText = "", contest: Slug | None = None
) -> Response:
    """Of a statement, whose attachments are those of `contest`, or of the `text` of an answer or an announcement."""
    if contest:
        ManagedContest(page.backend, page.user, contest, for_staff=True).checked()
    else:
        access.require_organiser(page.user)
    return HTMLResponse(markdown((statement or text).replace("\r\n", "\n"), slug=contest if statement else None))


@router.get("/organise/new")
def new_contest(page: OrganiserPage) -> Response:
    typed = {"game": FIRST_GAME}
    return page.render("organise/new.html", **form_values(typed, None), **_form(typed, all_games(), None))


@router.post("/organise/new")
@large_contest
def create_from_form(page: OrganiserPage, form: TheForm) -> Response:
    typed, refusal, preview = texts_of(form), None, None
    step = typed.get("step")
    try:
        if step != "back":
            game = get_game(typed.get("game", ""))
            take_uploads(form, typed, game, None)
            with page.backend.database.read() as session:
                slug = typed.get("slug", "").strip() or suggest_slug(session, typed.get("title", ""), game.name)
            draft = draft_of(typed | {"slug": slug}, game, None)
            if draft.ends_at and draft.ends_at <= utc_now():
                raise BadInput("bad_field", "ends_at: it must be in the future.", "ends_at")
            if step == "save":
                with page.backend.write_and_wake() as session:
                    creation.create_contest(session, draft, page.user)
                return see_other(PREFIX.format(slug=slug), "Your contest is ready. This is where you run it.")
            with page.backend.database.read() as session:
                if session.scalar(select(Contest.id).where(Contest.slug == slug)):
                    raise Conflict("slug_taken", f"slug: another contest already has {slug!r}.", "slug")
            typed["slug"], preview = slug, _preview(draft, page.user, None)
    except BadInput as error:
        refusal = error
    values = form_values(typed, refusal) | _form(typed, all_games(), None, preview)
    return page.render("organise/new.html", **values)


@router.get(f"{PREFIX}/edit")
def edit_contest(managed: TheOrganiserRequest) -> Response:
    with managed.read() as (_, contest):
        game = installed_game(contest)
    managed.typed.update(fields_of(contest, game) | {"base": base_of(contest, game)} if game else {})
    return _edit_page(managed)


@router.post(f"{PREFIX}/edit")
@large_contest
def save_from_form(managed: TheOrganiserRequest, form: TheForm) -> Response:
    step = managed.text("step")
    if step == "back":
        return _edit_page(managed)
    with managed.read() as (_, stored):
        game = require_game(stored)
    preview = None
    try:
        take_uploads(form, managed.typed, game, stored.rules)
        merge(managed.typed, stored, game)
        draft = draft_of(managed.typed | {"slug": stored.slug}, game, stored.rules)
        with managed.write() as (session, contest):
            require_merged(managed.typed, contest, game)
            for field in BOT_FIELDS:  # They have a page of their own.
                setattr(draft, field, getattr(contest, field))
            plan = edits.plan_changes(session, managed.user, contest, draft)
            preview = _preview(draft, managed.user, plan)
            if plan.by_rejudge and step == "rejudge":
                reason = checked(Reason, reason=managed.text("reason")).reason
                edits.save_contest(session, managed.user, contest, draft, keep_rules=True)
                rejudges.start_rejudge(session, managed.user, contest, reason, draft, None)
                return managed.redirect("/rejudge", "The rejudge has begun. The new rules count once you apply it.")
            # If the first entry came after the preview, the preview is shown again, and now asks for a rejudge.
            if not plan.by_rejudge and step == "save":
                changed = edits.save_contest(session, managed.user, contest, draft)
                return managed.redirect("", "Your changes are saved." if changed else "Nothing had changed.")
    except BadInput as refusal:
        return _edit_page(managed.refused(refusal), preview)
    return _edit_page(managed, preview)


def _edit_page(managed: OrganiserRequest, preview: dict[str, Any] | None = None) -> Response:
    with managed.read() as (session, contest):
        game = installed_game(contest)
        values = _form(managed.typed, [game] if game else [], contest.rules, preview)
        return managed.render(session, contest, "edit", entered=edits.has_entries(session, contest), **values)


def _form(
    typed: dict[str, str], games: Sequence[Game], stored: Rules | None, preview: dict[str, Any] | None = None
) -> dict[str, Any]:
    games = sorted(games, key=lambda game: game.name != FIRST_GAME)
    return {
        "games": games,
        "chosen": next((game for game in games if game.name == typed.get("game")), games[0] if games else None),
        "options": {game.name: options_of(game) for game in games},
        "defaults": {game.name: defaults_of(game) for game in games},
        "languages": all_languages(),
        "lists": {kind: list_of(typed, kind, stored) for kind in KINDS},
        "max_list_bytes": LARGEST_FILE,
        "editing": stored is not None,
        "preview": preview,
    }


def _preview(draft: Contest, user: User, plan: edits.Plan | None) -> dict[str, Any]:
    draft.organiser_id = user.id  # Before its start, a statement is told to the organiser alone.
    return {"contest": describe_contest(draft, user), "plan": plan}
