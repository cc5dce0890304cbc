"""Playing a case by hand. Its whole state is in the URL."""

from typing import Literal

from fastapi import APIRouter, Request, Response

from judge.contests import access
from judge.contests.state import state_at
from judge.errors import BadInput
from judge.games import Game, all_games, by_hand, get_game
from judge.schemas.contests import ContestState
from judge.schemas.refusals import NotFound
from judge.store.models import Contest, utc_now
from judge.web.auth.sessions import TheVisitor, Visitor
from judge.web.backend import Backend, TheBackend
from judge.web.forms import Text
from judge.web.ratelimit.decorators import costly
from judge.web.rendering import page, see_other
from judge.web.views import keypads, pictures

Help = Literal["", "fit", "hint"]

router = APIRouter()


@router.get("/play")
def games(request: Request, visitor: TheVisitor) -> Response:
    return page(request, visitor, "replay/games.html", games=[(game, pictures.sample(game)) for game in all_games()])


@router.get("/play/{name}")
@costly
def play(
    name: str, request: Request, visitor: TheVisitor, backend: TheBackend, hand: str = "", help: Help = ""
) -> Response:
    game = _game(name)
    try:
        held = by_hand.resume(game, hand) if hand else by_hand.deal(game)
    except BadInput as refusal:
        return _table(request, visitor, backend, by_hand.deal(game), refusal=refusal)
    return _table(request, visitor, backend, held, help)


@router.post("/play/{name}")
@costly
def make_move(
    name: str,
    request: Request,
    visitor: TheVisitor,
    backend: TheBackend,
    hand: str = "",
    help: Help = "",
    guess: Text = "",
) -> Response:
    game = _game(name)
    held = by_hand.deal(game)
    try:
        held = by_hand.resume(game, hand) if hand else held
        state = held.guess(guess).state
    except BadInput as refusal:
        return _table(request, visitor, backend, held, help, refusal, guess)
    return see_other(f"/play/{game.name}?hand={state}" + "&help=fit" * (help == "fit"))


def _game(name: str) -> Game:
    try:
        return get_game(name)
    except BadInput:
        raise NotFound("unknown_game", f"There is no game called {name[:64]!r}.") from None


def _table(
    request: Request,
    visitor: Visitor,
    backend: Backend,
    hand: by_hand.Hand,
    help: Help = "",
    refusal: BadInput | None = None,
    typed: str = "",
) -> Response:
    game = hand.game
    secret = hand.ending().secret if hand.over else None
    rival = hand.by_advice() if hand.over else None
    return page(
        request,
        visitor,
        "replay/play.html",
        refusal=refusal,
        typed=typed[: pictures.LONGEST_GUESS],
        game=game,
        hand=hand,
        help=help,
        secret=secret,
        rows=pictures.rows(game, secret, hand.moves),
        keypad=keypads.keypad(hand),
        hint=hand.hint() if help == "hint" and not hand.over else None,
        rival=rival,
        contest=_open_contest(backend, visitor, game) if hand.over else None,
    )


def _open_contest(backend: Backend, visitor: Visitor, game: Game) -> Contest | None:
    """The oldest, which is the one that the site opened for the game if that is still open."""
    with backend.database.read() as session:
        own = (each for each in access.visible_contests(session, visitor.user) if each.game == game.name)
        return next((each for each in own if state_at(each, utc_now()) is ContestState.OPEN), None)
