"""Playing a case by hand. Its whole state is in the URL, and so are its settings, as in `?hard=true`."""

from typing import Literal

from fastapi import APIRouter, Response

from judge.contests import access
from judge.contests.state import state_at
from judge.errors import BadInput
from judge.games import Game, all_games, by_hand, get_game
from judge.games.grids import grid_of
from judge.games.rules import MASTER
from judge.games.settings import options_of, switches
from judge.schemas.contests import ContestState
from judge.schemas.labels import label_of
from judge.schemas.refusals import NotFound
from judge.store.models import Contest, utc_now
from judge.web.forms import Text
from judge.web.ratelimit.decorators import costly
from judge.web.rendering import Page, PageRequest, see_other
from judge.web.views import keypads, pictures
from judge.web.views.formats import play_url

Help = Literal["", "fit", "hint"]

router = APIRouter()


@router.get("/play")
def games(page: Page) -> Response:
    return page.render("replay/games.html", games=[(game, pictures.sample(game)) for game in all_games()])


@router.get("/play/{name}")
@costly
def play(name: str, page: Page, hand: str = "", help: Help = "") -> Response:
    game = _game(name)
    rules = game.rules
    try:
        rules = by_hand.rules_from(game, page.request.query_params)
        held = by_hand.resume(game, hand, rules) if hand else by_hand.deal(game, rules=rules)
    except BadInput as refusal:
        return _play_page(page.showing(refusal=refusal), by_hand.deal(game, rules=rules))
    return _play_page(page, held, help)


@router.post("/play/{name}")
@costly
def make_move(name: str, page: Page, hand: str = "", help: Help = "", guess: Text = "") -> Response:
    game = _game(name)
    held = by_hand.deal(game)
    try:
        held = by_hand.deal(game, rules=by_hand.rules_from(game, page.request.query_params))
        held = by_hand.resume(game, hand, held.rules) if hand else held
        state = held.guess(guess).state
    except BadInput as refusal:
        return _play_page(page.showing(refusal=refusal, typed=guess[: pictures.LONGEST_GUESS]), held, help)
    return see_other(play_url(game, held.rules.options, state) + "&help=fit" * (help == "fit"))


def _game(name: str) -> Game:
    try:
        return get_game(name)
    except BadInput:
        raise NotFound("unknown_game", f"There is no game called {name[:64]!r}.") from None


def _play_page(page: PageRequest, hand: by_hand.ManualCase, help: Help = "") -> Response:
    game = hand.game
    secret = hand.ending().secret if hand.over else None
    rival = hand.by_advice() if hand.over and game.counts_secrets else None
    grid, help = grid_of(game, secret, hand.moves), help if game.counts_secrets else ""
    return page.render(
        "replay/play.html",
        typed="",
        game=game,
        hand=hand,
        switches=switches(game, hand.rules),
        offers_adversary=MASTER in options_of(game),
        label_of=label_of,
        help=help,
        secret=secret,
        rows=pictures.rows(game, secret, hand.moves),
        grid=grid,
        keypad=keypads.keypad(hand, grid),
        hint=hand.hint() if help == "hint" and not hand.over else None,
        rival=rival,
        contest=_open_contest(page, hand) if hand.over else None,
    )


def _open_contest(page: PageRequest, hand: by_hand.ManualCase) -> Contest | None:
    """The oldest, which is the one that the site opened if that is still open. One with the same Master comes first."""
    with page.backend.database.read() as session:
        own = [each for each in access.visible_contests(session, page.user) if each.game == hand.game.name]
        own.sort(key=lambda each: each.rules.has_adversary != hand.rules.has_adversary)
        return next((each for each in own if state_at(each, utc_now()) is ContestState.OPEN), None)
