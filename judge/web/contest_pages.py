"""The front page, a contest with its leaderboard, and a submission."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response, UploadFile

from judge.contests import access, reports, standings, submitting
from judge.contests.descriptions import describe_contest
from judge.contests.entries import Upload
from judge.contests.games import installed_game, require_game
from judge.contests.languages import accepted_languages
from judge.contests.membership import entrant_of
from judge.errors import BadInput
from judge.games import Cell, Game, all_games
from judge.games.starters import starter
from judge.outcomes import Move, Reply
from judge.schemas import CaseResult
from judge.web.backend import TheBackend, backend_of
from judge.web.errors import status_of
from judge.web.guards import Received
from judge.web.rendering import page, see_other
from judge.web.visitors import SignedIn, TheVisitor, Visitor

Text = Annotated[str, Form()]

router = APIRouter()


@dataclass(frozen=True)
class Draft:
    """What was typed into the upload form. A refusal hands it back."""

    source: str = ""
    language: str = ""
    style: str = ""


@router.get("/")
def home(request: Request, visitor: TheVisitor, backend: TheBackend) -> Response:
    with backend.database.read() as session:
        listed = [describe_contest(contest, visitor.user) for contest in access.visible_contests(session, visitor.user)]
    return page(request, visitor, "home.html", contests=listed, games={game.name: game for game in all_games()})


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
        return _contest_page(request, visitor, slug, draft, status=status_of(error), error=error.message)
    return see_other(f"/submissions/{submission_id}")


@router.get("/contests/{slug}/leaderboard")
def leaderboard(slug: str, request: Request, visitor: TheVisitor, backend: TheBackend) -> Response:
    with backend.database.read() as session:
        found = access.visible_contest(session, visitor.user, slug)
        rows = standings.leaderboard(session, access.visible_view(visitor.user, found)).rows
        own = visitor.user and entrant_of(session, found, visitor.user)
    info = describe_contest(found, visitor.user)
    return page(
        request,
        visitor,
        "leaderboard.html",
        contest=info,
        game=installed_game(found),
        rows=rows,
        own_entrant=own and own.id,
    )


@router.get("/submissions/{submission_id}")
def submission(
    submission_id: int, request: Request, visitor: TheVisitor, user: SignedIn, backend: TheBackend
) -> Response:
    with backend.database.read() as session:
        sight = access.detailed_sight(session, user, submission_id)
        found = sight.submission
        info = reports.describe_submission(session, sight)
        entered = describe_contest(found.entrant.contest, user)
        source = reports.source_text(sight)
        game = installed_game(found.entrant.contest)
    worst_first = sorted(info.practice, key=lambda case: (case.verdict.is_fault, case.cost), reverse=True)
    practice = [(case, _drawn(game, case)) for case in worst_first] if game else []
    return page(request, visitor, "submission.html", submission=info, contest=entered, practice=practice, source=source)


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


def _drawn(game: Game, case: CaseResult) -> list[tuple[tuple[Cell, ...], Reply]]:
    return [(game.cells(case.secret, Move(guess, reply)), reply) for guess, reply in case.moves]
