"""The leaderboard's page, its projector view, its events and its archive."""

from functools import cache, partial
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.counting import View
from judge.contests.history import history
from judge.games import CaseSet
from judge.schemas import Leaderboard, Row
from judge.store.models import Contest
from judge.web import downloads
from judge.web.backend import TheBackend
from judge.web.boards import Edition
from judge.web.frames import contest_frame
from judge.web.live import stamp
from judge.web.pages.board.sheets import MAX_SEARCH, movers, places_gained, sheet_of
from judge.web.pages.board.timeline import timeline
from judge.web.rendering import page
from judge.web.sharing import share_among_guests
from judge.web.throttling import costly
from judge.web.visitors import TheVisitor
from submissions.languages import find_language

LOOK_SECONDS = 1
PROJECTED_ROWS = 12

router = APIRouter(prefix="/contests/{slug}")

Earlier = Annotated[Literal["provisional"] | None, Query(alias="set")]


@router.get("/leaderboard")
def standings(
    slug: str,
    request: Request,
    visitor: TheVisitor,
    backend: TheBackend,
    search: str = "",
    number: Annotated[int, Query(alias="page")] = 1,
    live: bool = False,
    earlier: Earlier = None,
) -> Response:
    with backend.database.read() as session:
        contest = access.visible_contest(session, visitor.user, slug)
        view = access.visible_view(visitor.user, contest, live)
        board, edition = backend.boards.serve(session, view, _set(earlier))
        trails = history(session, view, board.rows)
        frame = contest_frame(session, contest, visitor.user)
    if edition.is_large:
        share_among_guests(request)
    own, search = frame["entry"] and frame["entry"].entrant, search[:MAX_SEARCH]
    choices = {"live": "true" if live else None, "set": earlier}
    # The chart is of provisional scores, which a baseline's final one is no mark for.
    marks = [row for row in board.rows if row.baseline and board.set is CaseSet.PROVISIONAL]
    return page(
        request,
        visitor,
        "board/leaderboard.html",
        **frame,
        **_shared(contest, board, edition, choices),
        sheet=sheet_of(board.rows, search, number, own),
        search=search,
        own=own,
        behind=live and frame["contest"].frozen,
        choices=choices,
        address=lambda **more: _address(contest, "", choices | more),
        link=partial(_link, visitor.user, contest, own, board.set, playable=frame["game"] is not None),
        language=_language,
        timeline=timeline(trails, marks),
        movers=movers(board.rows),
    )


@router.get("/leaderboard/projector")
def projector(slug: str, request: Request, visitor: TheVisitor, backend: TheBackend) -> Response:
    """Always the public board, and nobody's own row: whoever is signed in, the whole room reads it."""
    with backend.database.read() as session:
        contest = access.visible_contest(session, visitor.user, slug)
        board, edition = backend.boards.serve(session, View.public(contest))
        frame = contest_frame(session, contest, None)
    sheet = sheet_of(board.rows, "", 1, None, PROJECTED_ROWS)
    return page(request, visitor, "board/projector.html", **frame, **_shared(contest, board, edition, {}), sheet=sheet)


@router.get("/leaderboard/events")
def events(
    slug: str, visitor: TheVisitor, backend: TheBackend, live: bool = False, earlier: Earlier = None
) -> Response:
    with backend.database.read() as session:
        access.visible_view(visitor.user, access.visible_contest(session, visitor.user, slug), live)

    def look(session: Session) -> object:
        contest = access.find_contest(session, slug)
        view = View(contest) if live else View.public(contest)
        return _seen(contest, *backend.boards.serve(session, view, _set(earlier)))

    return backend.hub.stream(("board", slug, live, earlier), look, LOOK_SECONDS)


@router.get("/archive.zip")
@costly
def archive(slug: str, visitor: TheVisitor, backend: TheBackend) -> Response:
    return downloads.archive(backend, visitor.user, slug)


def _set(earlier: str | None) -> CaseSet | None:
    return CaseSet(earlier) if earlier else None


def _seen(contest: Contest, board: Leaderboard, edition: Edition) -> object:
    return contest.ends_at, contest.freeze_at, board.state, board.set, board.frozen, edition.stamp


def _shared(contest: Contest, board: Leaderboard, edition: Edition, choices: dict[str, str | None]) -> dict[str, Any]:
    entrants = [row for row in board.rows if not row.baseline]
    return {
        "board": board,
        "entrants": len(entrants),
        "leader": next((row for row in entrants if row.interval), None),
        "gained": places_gained,
        "penalty": contest.rules.penalty,
        "events": _address(contest, "/events", choices),
        "stamp": stamp(_seen(contest, board, edition)),
        "piece": edition.piece,
    }


def _address(contest: Contest, below: str, query: dict[str, Any]) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"/contests/{contest.slug}/leaderboard{below}{'?' * bool(given)}{given}"


def _link(
    viewer: access.Viewer, contest: Contest, own: int | None, case_set: CaseSet, row: Row, *, playable: bool
) -> str | None:
    """To the most that the viewer may see of this row's submission, if that is anything."""
    if row.entrant == own or access.runs(viewer, contest) or access.sources_are_open(contest):
        return f"/submissions/{row.submission}"
    wanted = case_set if row.games else CaseSet.PROVISIONAL, CaseSet.PRACTICE
    shown = next((each for each in wanted if each in access.public_moves(viewer, contest, row.baseline)), None)
    return f"/submissions/{row.submission}/cases?set={shown}" if shown and playable else None


@cache
def _language(name: str) -> str:
    language = find_language(name)
    return language.name if language else name
