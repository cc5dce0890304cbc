"""The front page."""

from fastapi import APIRouter, Request, Response

from judge.contests import access
from judge.contests.descriptions import describe_contest
from judge.games import all_games
from judge.web.backend import TheBackend
from judge.web.rendering import page
from judge.web.visitors import TheVisitor

router = APIRouter()


@router.get("/")
def home(request: Request, visitor: TheVisitor, backend: TheBackend) -> Response:
    with backend.database.read() as session:
        listed = [describe_contest(contest, visitor.user) for contest in access.visible_contests(session, visitor.user)]
    return page(request, visitor, "home.html", contests=listed, games={game.name: game for game in all_games()})
