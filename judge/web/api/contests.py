"""Contests and their standings."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import PlainTextResponse

from judge.contests import access, messages
from judge.contests.boards import shown_snapshot
from judge.contests.config import creation
from judge.contests.config.descriptions import describe_contest, past_rounds, terms_of
from judge.contests.config.spec import draft_contest
from judge.contests.games import list_file
from judge.contests.leaderboard.snapshot import leaderboard_of
from judge.contests.marks.warnings import reference_warnings
from judge.games import CaseSet
from judge.schemas.contests import ContestInfo, ContestList, RoundList, Starters
from judge.schemas.entries import AnnouncementList
from judge.schemas.specs import NewContest
from judge.schemas.standings import History, Leaderboard
from judge.schemas.terms import ContestTerms
from judge.web.api.common import PREFIX, Bearer, Before, InRound, Live, Organiser, Section, Viewer, refusals, viewer_in
from judge.web.backend import TheBackend
from judge.web.ratelimit.decorators import limit_readers
from judge.web.ratelimit.large_bodies import large_contest

router = APIRouter(prefix="/contests", tags=["Contests"], responses=refusals(401, 403, 404))


@router.get("")
def list_contests(viewer: Viewer, backend: TheBackend, archived: bool = False) -> ContestList:
    """Those that the caller may see, oldest first. With `archived`, the archived ones instead."""
    with backend.database.read() as session:
        found = access.visible_contests(session, viewer, archived=archived)
    return ContestList(contests=[describe_contest(contest, viewer) for contest in found])


@router.post("", status_code=201, responses=refusals(409, 413))
@large_contest
def create_contest(wanted: NewContest, caller: Organiser, backend: TheBackend, response: Response) -> ContestInfo:
    """For admins and organisers. The game's baselines are entered at once."""
    contest = draft_contest(wanted)
    with backend.write_and_wake() as session:
        creation.create_contest(session, contest, caller)
    response.headers["Location"] = f"{PREFIX}/contests/{contest.slug}"
    return describe_contest(contest, caller)


@router.get("/{slug}")
def get_contest(slug: str, viewer: Viewer, backend: TheBackend) -> ContestInfo:
    """Its state, its rules, and the hash of its key."""
    with backend.database.read() as session:
        contest = access.visible_contest(session, viewer, slug)
        info = describe_contest(contest, viewer)
        info.warnings += reference_warnings(session, contest) if info.staff else []
        return info


@router.get("/{slug}/starters", responses=refusals(409))
def get_starters(slug: str, viewer: Viewer, backend: TheBackend) -> Starters:
    """The organiser's own. Every other language has the game's."""
    with backend.database.read() as session:
        contest = access.visible_contest(session, viewer, slug)
    access.require_task(viewer, contest)
    return Starters(starters=contest.starters)


@router.get("/{slug}/terms", responses=refusals(409))
def get_terms(slug: str, viewer: Viewer, backend: TheBackend, number: InRound = None) -> ContestTerms:
    """What `tenguess run --contest` plays under."""
    with backend.database.read() as session:
        contest = access.visible_contest(session, viewer, slug)
        access.require_task(viewer, contest)
        return terms_of(contest, access.past_round(session, contest, number))


@router.get("/{slug}/rounds")
def list_rounds(slug: str, viewer: Viewer, backend: TheBackend, before: Before = None) -> RoundList:
    """A page of the past rounds, with their keys."""
    with backend.database.read() as session:
        return RoundList(rounds=past_rounds(session, access.visible_contest(session, viewer, slug), before))


@router.get("/{slug}/lists/{name}.txt", response_class=PlainTextResponse, responses=refusals(409))
def get_list(slug: str, name: str, viewer: Viewer, backend: TheBackend) -> Response:
    """`words` are the possible secrets, and `allowed` the legal guesses where they differ. UTF-8, one a line."""
    with backend.database.read() as session:
        contest = access.visible_contest(session, viewer, slug)
    access.require_task(viewer, contest)
    return PlainTextResponse(list_file(contest, name))


@router.get("/{slug}/leaderboard", response_model=Leaderboard)
@limit_readers
def get_leaderboard(
    slug: str,
    given: Bearer,
    backend: TheBackend,
    live: Live = False,
    case_set: Annotated[
        Literal["provisional"] | None, Query(alias="set", description="The provisional board, also after the final.")
    ] = None,
    number: InRound = None,
    section: Section = "",
) -> Response:
    """Each entrant's counted submission, and the baselines, best first."""
    with backend.database.read() as session:
        viewer, wanted = viewer_in(session, given), CaseSet(case_set) if case_set else None
        contest = access.board_contest(session, viewer, slug)
        view = access.visible_view(viewer, contest, live, access.past_round(session, contest, number))
        snapshot = shown_snapshot(session, viewer, view, wanted, section)
    head = leaderboard_of(view, wanted, snapshot).model_dump_json(exclude={"rows"}).encode()
    return Response(b'%b,"rows":%b}' % (head[:-1], snapshot.rows_json), media_type="application/json")


@router.get("/{slug}/history")
def get_history(slug: str, viewer: Viewer, backend: TheBackend, live: Live = False) -> History:
    """The provisional scores of the board's leaders over time."""
    with backend.database.read() as session:
        view = access.visible_view(viewer, access.board_contest(session, viewer, slug), live)
        return shown_snapshot(session, viewer, view).history


@router.get("/{slug}/announcements")
def list_announcements(slug: str, viewer: Viewer, backend: TheBackend, before: Before = None) -> AnnouncementList:
    """A page of them, newest first."""
    with backend.database.read() as session:
        contest = access.visible_contest(session, viewer, slug)
        return AnnouncementList(announcements=messages.announcements(session, contest, before))
