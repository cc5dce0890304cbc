"""A contest's leaderboard."""

from fastapi import APIRouter, Request, Response

from judge.contests import access, standings
from judge.contests.descriptions import describe_contest
from judge.contests.games import installed_game
from judge.contests.membership import entrant_of
from judge.web.backend import TheBackend
from judge.web.rendering import page
from judge.web.visitors import TheVisitor

router = APIRouter()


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
