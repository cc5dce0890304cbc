"""A contest's rules beside the editor: submitting a bot, and trying it out."""

import secrets
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response, UploadFile
from fastapi.responses import JSONResponse
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.access.submissions import submission_access
from judge.contests.games import installed_game, starter_text
from judge.contests.languages import accepted_languages, language_names
from judge.contests.submissions import editor, sources, trials
from judge.contests.submissions.drafts import describe_draft, drafts_of
from judge.contests.submissions.editor import Draft
from judge.contests.submissions.enqueue import Upload
from judge.contests.submissions.trials import OwnCase
from judge.errors import BadInput
from judge.games import Game
from judge.games.chosen_secret import why_no_choice
from judge.games.settings import options_of
from judge.schemas.refusals import NotSignedIn
from judge.store.models import User
from judge.web import live, upload_limits
from judge.web.api.contests import get_list
from judge.web.forms import LongText, Text
from judge.web.middleware.http import Received
from judge.web.ratelimit.decorators import costly, limit_uploads, work
from judge.web.ratelimit.large_bodies import large_upload
from judge.web.rendering import Page, PageRequest, UserPage, see_other
from judge.web.views.layout import entry_values, layout_state, layout_values
from submissions.languages import STYLES, Language

POLL_SECONDS = 5

router = APIRouter()


def _draft(
    file: UploadFile | None = None,
    source: LongText = "",
    language: Text = "",
    style: Text = "",
    entry: Text = "",
    form_key: Text = "",
) -> Draft:
    chosen = Upload(file.file, file.filename, entry=entry or None) if file and file.filename else None
    return Draft(source.replace("\r\n", "\n"), language, style, chosen, form_key)  # A browser sends breaks as CRLF.


async def _own_case(words: LongText = "", secret: Text = "") -> OwnCase:
    return OwnCase(words.replace("\r\n", "\n"), secret)


TheDraft = Annotated[Draft, Depends(_draft)]
TheCase = Annotated[OwnCase, Depends(_own_case)]


@router.get("/contests/{slug}")
def contest(slug: str, page: Page, language: str = "") -> Response:
    return _contest_page(page, slug, Draft(language=language), OwnCase())


@router.get("/contests/{slug}/events")
def events(slug: str, page: Page) -> Response:
    return contest_events(page, slug, layout_state, POLL_SECONDS)


def contest_events(
    page: PageRequest, slug: str, state: Callable[[Session, str, Any], object], every_seconds: float
) -> Response:
    """The stream of a live page of a contest. `state` is given the slug and the page's user."""
    with page.backend.database.read() as session:
        access.visible_contest(session, page.user, slug)
    viewer = page.user
    topic = state, slug, viewer and viewer.id
    return page.backend.hub.stream(topic, lambda session: state(session, slug, viewer), every_seconds)


@router.post("/contests/{slug}")
@large_upload
@limit_uploads
def upload(slug: str, page: Page, received: Received, draft: TheDraft, own: TheCase) -> Response:
    try:
        user, sent = _sender(page), editor.upload_of(draft)
        submission_id = upload_limits.submit(page.backend, user, slug, sent, received)
    except BadInput as error:
        return _contest_page(page.showing(refusal=error), slug, draft, own)
    return see_other(f"/submissions/{submission_id}", "" if draft.file else _language_notice(draft, sent))


@router.post("/contests/{slug}/try")
@large_upload
@limit_uploads
def try_out(slug: str, page: Page, received: Received, draft: TheDraft, own: TheCase) -> Response:
    backend = page.backend
    try:
        with work(page.request, user := _sender(page)):
            sent = editor.upload_of(draft)
            trial_id = trials.try_out(backend.database, backend.queue, user, slug, sent, own, received)
    except BadInput as error:
        return _contest_page(page.showing(refusal=error), slug, draft, own)
    return see_other(f"/contests/{slug}/try/{trial_id}")


@router.get("/contests/{slug}/try/{trial_id}")
def trial(slug: str, trial_id: int, page: UserPage) -> Response:
    """The editor's script asks for the result alone. Without scripts it comes in the whole page, with its source."""
    with page.backend.database.read() as session:
        found = trials.trial_in(session, page.user, slug, trial_id)
        info = trials.describe_trial(session, found)
        main = found.submission.entry
        if "hx-request" in page.request.headers:
            links = {main: ""} if main else {}
            return page.render("submit/trial.html", trial=info, game=installed_game(found.contest), file_links=links)
        draft = Draft() if main else Draft(editor.text_of(found.submission.source), info.language)
    words = found.rules.words if found.rules.words != found.contest.rules.words else None
    return _contest_page(page.showing(trial=info), slug, draft, OwnCase(" ".join(words or ()), found.secret or ""))


@router.get("/submissions/{submission_id}/edit")
def edit_again(submission_id: int, page: Page) -> Response:
    with page.backend.database.read() as session:
        allowed = submission_access(session, page.user, submission_id)
        draft = Draft(sources.source_text(allowed), allowed.submission.language)
    if allowed.submission.entry:
        return see_other(
            f"/submissions/{submission_id}", "The editor holds one file. Download the zip to change these."
        )
    slug = allowed.submission.entrant.contest.slug
    return _contest_page(page.showing(origin=allowed.submission), slug, draft, OwnCase())


@router.post("/editor/read")
@large_upload
@costly
def read_draft(draft: TheDraft, _: Page) -> Response:
    """For the editor, so that it shows a file or a paste as the judge will read it. Nothing is stored."""
    return JSONResponse(asdict(editor.preview_of(draft)))


@router.get("/contests/{slug}/lists/{name}.txt")
def word_list(slug: str, name: str, page: Page) -> Response:
    return get_list(slug, name, page.user, page.backend)


def _sender(page: PageRequest) -> User:
    """Not a dependency, whose refusal would lead to the sign-in page and lose the draft."""
    if page.user is None:
        raise NotSignedIn("not_signed_in", "Sign up or sign in first.")
    return page.user


def _language_notice(draft: Draft, sent: Upload) -> str:
    names = language_names()
    if sent.language in (None, draft.language) or draft.language not in names:
        return ""
    return f"This is {names[sent.language or '']} and not {names[draft.language]}, so that is how it is judged."


def _contest_page(page: PageRequest, slug: str, draft: Draft, own: OwnCase) -> Response:
    with page.backend.database.read() as session:
        found = access.visible_contest(session, page.user, slug)
        stamp = live.stamp_of(layout_state(session, slug, page.user))
        layout = layout_values(session, found, page.user) | entry_values(session, found, page.user)
        languages = accepted_languages(session, found)
        saved = drafts_of(session, page.user, found, earlier=False) if page.user else []
    game: Game | None = layout["game"]
    if draft.file and (text := draft.text):
        # A browser cannot be handed a file back, so it gets the text.
        language = editor.language_of(text, draft.file.filename, draft.language)
        draft = replace(draft, source=text, language=language.id if language else draft.language)
    sees_task = access.sees_task(page.user, found)
    selected = next((each for each in languages if each.id == draft.language), next(iter(languages), None))
    return page.render(
        "submit/contest.html",
        **layout,
        trial=None,
        origin=None,
        changed=game is not None and found.rules.honest != game.rules,
        takes_secret=game is not None and not why_no_choice(game, found.rules),
        helps={option.name: option.help for option in options_of(game)} if game else {},
        starters={each.id: starter_text(found, game, each, sees_task=sees_task) for each in languages} if game else {},
        languages=languages,
        selected=selected,
        styles=_styles(game, languages),
        sees_task=sees_task,
        stamp=stamp,
        draft=draft,
        saved_drafts=list(map(describe_draft, saved)),
        own=own,
        form_key=secrets.token_hex(16),
    )


def _styles(game: Game | None, languages: list[Language]) -> list[str]:
    offered = {style for language in languages for style in language.styles}
    return [style for style in STYLES if style in offered and (style != "args" or (game and game.has_args_style))]
