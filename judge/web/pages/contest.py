"""A contest's rules, and submitting to it."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response, UploadFile

from judge.contests import access, reports, submitting
from judge.contests.descriptions import describe_contest
from judge.contests.entries import Upload
from judge.contests.games import require_game
from judge.contests.languages import accepted_languages
from judge.errors import BadInput
from judge.games.starters import starter
from judge.web.backend import TheBackend, backend_of
from judge.web.forms import Text
from judge.web.guards import Received
from judge.web.rendering import page, see_other
from judge.web.visitors import SignedIn, TheVisitor, Visitor

router = APIRouter()


@dataclass(frozen=True)
class Draft:
    """What was typed into the upload form. A refusal hands it back."""

    source: str = ""
    language: str = ""
    style: str = ""


@router.get("/contests/{slug}")
def contest(slug: str, request: Request, visitor: TheVisitor) -> Response:
    return _contest_page(request, visitor, slug, Draft())


@router.post("/contests/{slug}")
def upload(
    slug: str,
    request: Request,
    visitor: TheVisitor,
    user: SignedIn,
    backend: TheBackend,
    received: Received,
    file: UploadFile | None = None,
    source: Text = "",
    language: Text = "",
    style: Text = "",
) -> Response:
    draft = Draft(source.replace("\r\n", "\n"), language, style)  # A browser sends every line break as CRLF.
    try:
        submission_id = submitting.submit(backend.database, backend.queue, user, slug, _chosen(file, draft), received)
    except BadInput as error:
        return _contest_page(request, visitor, slug, draft, refusal=error)
    return see_other(f"/submissions/{submission_id}")


def _contest_page(request: Request, visitor: Visitor, slug: str, draft: Draft, **values: Any) -> Response:
    with backend_of(request).database.read() as session:
        found = access.visible_contest(session, visitor.user, slug)
        own = reports.own_submissions(session, visitor.user, found) if visitor.user else []
        languages = accepted_languages(session, found)
    game = require_game(found)
    return page(
        request,
        visitor,
        "contest.html",
        contest=describe_contest(found, visitor.user),
        game=game,
        limits=found.limits,
        changed=found.rules != game.rules,
        languages=languages,
        styles=list(
            dict.fromkeys(
                style for language in languages for style in language.styles if style != "args" or game.has_args_style
            )
        ),
        starters=[(language, starter(game, language).read_text(encoding="utf-8")) for language in languages],
        submissions=own,
        draft=draft,
        **values,
    )


def _chosen(file: UploadFile | None, draft: Draft) -> Upload:
    if file is not None and file.filename:
        return Upload(file.file.read(), file.filename, draft.language, draft.style)
    if not draft.source.strip():
        raise BadInput("empty_file", "Choose a file, or paste the bot's source.")
    return Upload(draft.source.encode(), "pasted", draft.language, draft.style)
