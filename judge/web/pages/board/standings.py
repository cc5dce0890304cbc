"""The leaderboard's page, its projector view, its events and its archive."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.access.submissions import public_moves
from judge.contests.boards import shown_snapshot
from judge.contests.config.descriptions import describe_round
from judge.contests.extensions import extension_in, schedule_of
from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import Snapshot, leaderboard_of, snapshot_of
from judge.contests.sections import sections_of
from judge.games import CaseSet
from judge.schemas.standings import Leaderboard, Row
from judge.store.models import Board, Contest
from judge.web import downloads
from judge.web.api.common import InRound, Section
from judge.web.auth.sessions import visitor_in
from judge.web.backend import TheBackend
from judge.web.live import AccessChanged, stamp_of
from judge.web.pages.board.cache import CachedBoard, cached_board
from judge.web.pages.board.pagination import MAX_SEARCH, paginate
from judge.web.pages.board.rows import Reader, render_rows
from judge.web.pages.board.timeline import timeline
from judge.web.ratelimit.decorators import costly, limit_readers
from judge.web.rendering import Page, PageRequest
from judge.web.views.layout import layout_values

POLL_SECONDS = 1
PROJECTED_ROWS = 12

router = APIRouter(prefix="/contests/{slug}")

Earlier = Annotated[Literal["provisional"] | None, Query(alias="set")]


@router.get("/leaderboard")
@limit_readers
def standings(
    slug: str,
    request: Request,
    backend: TheBackend,
    search: str = "",
    number: Annotated[int, Query(alias="page")] = 1,
    live: bool = False,
    earlier: Earlier = None,
    in_round: InRound = None,
    section: Section = "",
) -> Response:
    with backend.database.read() as session:
        page = PageRequest.of(request, visitor_in(session, request))
        contest = access.board_contest(session, page.user, slug)
        past = access.past_round(session, contest, in_round)
        view = access.visible_view(page.user, contest, live, past)
        choices = {"live": "true" if live else None, "set": earlier, "round": str(past.number) if past else None}
        board, cached, shared = _read(session, page.user, view, _set(earlier), choices, section)
        sections = list(sections_of(session, contest)) if access.runs(page.user, contest) else []
        layout = layout_values(session, contest, page.user)
    if past:
        terms = {"scoring": past.score_kind, "tie_break": past.tie_break, "provisional_games": past.sizes.provisional}
        layout["contest"] = layout["contest"].model_copy(update=terms)
    choices["section"] = section
    own, search = layout["entry"] and layout["entry"].entrant, search[:MAX_SEARCH]
    board_page = paginate(cached.snapshot.rows, search, number, cached.overview.indexes.get(own))
    link = _links(page.user, view, own, board.set, playable=layout["game"] is not None)
    reader = Reader(own, link, _url(contest, "", choices | {"page": board_page.own_page}), bool(search))
    # The chart is of provisional scores, which a baseline's final one is no mark for.
    marks = cached.overview.baselines if board.set is CaseSet.PROVISIONAL else []
    return page.render(
        "board/leaderboard.html",
        **layout,
        **shared,
        board_page=board_page,
        render_rows=partial(render_rows, cached, board_page, view.scoring.tie_break, reader),
        past=past and describe_round(past),
        search=search,
        sections=sections,
        behind=live and not past and layout["contest"].frozen,
        choices=choices,
        url=lambda **more: _url(contest, "", choices | more),
        make_timeline=partial(timeline, cached.snapshot.history, marks),
        cached_chart=partial(cached.html, ("chart", board.set)),
    )


@router.get("/leaderboard/projector")
def projector(slug: str, page: Page) -> Response:
    """Always the public board, and nobody's own row: whoever is signed in, the whole room reads it."""
    with page.backend.database.read() as session:
        contest = access.board_contest(session, page.user, slug)
        board, cached, shared = _read(session, None, View.public(contest), None, {})
        layout = layout_values(session, contest, None)
    board_page = paginate(board.rows, "", 1, None, PROJECTED_ROWS)
    rows = partial(render_rows, cached, board_page, contest.tie_break, None)
    return page.render("board/projector.html", **layout, **shared, board_page=board_page, render_rows=rows)


@router.get("/leaderboard/events")
def events(slug: str, page: Page, live: bool = False, earlier: Earlier = None) -> Response:
    with page.backend.database.read() as session:
        view = access.visible_view(page.user, access.board_contest(session, page.user, slug), live)
    audience = _audience(view.contest)

    def poll(session: Session) -> object:
        contest = access.find_contest(session, slug)
        if _audience(contest) != audience:
            raise AccessChanged
        view = View(contest) if live else View.public(contest)
        snapshot = snapshot_of(session, view, _set(earlier))
        return _state(session, contest, leaderboard_of(view, _set(earlier), snapshot), snapshot)

    return page.backend.hub.stream(("board", audience, live, earlier), poll, POLL_SECONDS)


@router.get("/archive.zip")
@costly
def archive(slug: str, page: Page, number: InRound = None) -> Response:
    return downloads.archive(page.backend, page.user, slug, number)


def _audience(contest: Contest) -> tuple[int, bool, Board]:
    """The id tells it from a deleted contest that had its slug."""
    return contest.id, access.is_public(contest), contest.board


def _set(earlier: str | None) -> CaseSet | None:
    return CaseSet(earlier) if earlier else None


def _state(session: Session, contest: Contest, board: Leaderboard, snapshot: Snapshot) -> object:
    terms = (
        schedule_of(contest),
        _audience(contest),
        extension_in(session, contest, None),
        access.cases_are_open(contest),
    )
    rounds = contest.round, contest.round_ends_at, contest.next_key is None
    return terms, rounds, board.state, board.set, board.frozen, snapshot.digest


def _read(
    session: Session,
    viewer: access.Viewer,
    view: View,
    case_set: CaseSet | None,
    choices: dict[str, str | None],
    section: str = "",
) -> tuple[Leaderboard, CachedBoard, dict[str, Any]]:
    """The board, and the template values that its page and the projector share."""
    contest, snapshot = view.contest, shown_snapshot(session, viewer, view, case_set, section)
    anonymous = access.is_anonymous(viewer, contest)
    whole = snapshot_of(session, view, case_set) if anonymous or section else snapshot
    board = leaderboard_of(view, case_set, snapshot)
    freeze, decided, lifted = contest.freeze_at, contest.decided_at, contest.unfrozen_at
    # A freeze that outlasted the final kept the last provisional standings from the public.
    outlasted = board.set is CaseSet.FINAL and freeze and decided and freeze <= decided <= (lifted or decided)
    cached = cached_board(
        snapshot, snapshot_of(session, View(contest, freeze)) if outlasted and not anonymous else None
    )
    values = {
        "board": board,
        "anonymous": anonymous,
        "entrants": cached.overview.entrants,
        "leader": cached.overview.leader,
        "rank_changes": cached.rank_changes,
        "penalty": view.scoring.rules.penalty,
        "events": _url(contest, "/events", choices),
        "stamp": stamp_of(_state(session, contest, board, whole)),
    }
    return board, cached, values


def _url(contest: Contest, below: str, query: dict[str, Any]) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"/contests/{contest.slug}/leaderboard{below}{'?' * bool(given)}{given}"


def _links(
    viewer: access.Viewer, view: View, own: int | None, case_set: CaseSet, *, playable: bool
) -> Callable[[Row], str | None]:
    """From a row to the most that the viewer may see of its submission, if that is anything."""
    contest, is_staff = view.contest, access.runs(viewer, view.contest)
    sees_all = is_staff or access.sources_are_open(contest)
    moves = {baseline: public_moves(viewer, contest, baseline) for baseline in (False, True)}

    def link(row: Row) -> str | None:
        if not row.submission or (row.reference and not is_staff):
            return None
        if view.past:
            return f"/submissions/{row.submission}/cases?set=provisional&round={view.round}" if playable else None
        if sees_all or row.entrant == own:
            return f"/submissions/{row.submission}"
        if not (playable and (open_sets := moves[row.baseline])):
            return None
        wanted = case_set if row.games else CaseSet.PROVISIONAL, CaseSet.PRACTICE
        return next((f"/submissions/{row.submission}/cases?set={each}" for each in wanted if each in open_sets), None)

    return link
