"""Games as the API describes them, and a contest's word lists."""

from dataclasses import asdict

from judge.errors import BadInput
from judge.games import Game, all_games, get_game
from judge.games.settings import as_file, options_of, public_lists
from judge.games.starters import starter
from judge.schemas.games import GameInfo, SettingInfo
from judge.schemas.refusals import Conflict, NotFound
from judge.store.models import Contest
from submissions.languages import Language


def describe_games() -> list[GameInfo]:
    return [
        GameInfo(
            name=game.name,
            title=game.title,
            version=game.version,
            summary=game.summary,
            rules=game.rules_page,
            settings=[SettingInfo(**asdict(option)) for option in options_of(game)],
            own_lists=list(game.own_lists),
            baselines=[baseline.name for baseline in game.baselines],
        )
        for game in all_games()
    ]


def installed_game(contest: Contest) -> Game | None:
    """None once its plug-in is gone. What the contest has stored can still be read then."""
    try:
        return get_game(contest.game)
    except BadInput:
        return None


def require_game(contest: Contest) -> Game:
    if game := installed_game(contest):
        return game
    message = f"The game of {contest.title} is no longer installed. Its leaderboard and submissions can still be read."
    raise Conflict("game_missing", message)


def baseline_names(contest: Contest) -> list[str]:
    """Of the game's own baselines that are entered."""
    if contest.baselines is not None:
        return contest.baselines
    game = installed_game(contest)
    return [baseline.name for baseline in game.baselines if not baseline.for_adversary] if game else []


def starter_text(contest: Contest, game: Game, language: Language, *, sees_task: bool) -> str:
    """The organiser's own starter is a part of the task, and so hidden until the start."""
    own = contest.starters.get(language.id) if sees_task else None
    return own or starter(game, language).read_text(encoding="utf-8")


def list_file(contest: Contest, name: str) -> bytes:
    """Every bot is sent these lists, so they are public."""
    game = require_game(contest)
    lists = public_lists(game, contest.rules)
    if name not in lists:
        none = "Each of its cases has a list of its own." if game.lists_secrets else "Its secrets are in no list."
        has = f"It has: {', '.join(lists)}." if lists else none
        raise NotFound("unknown_list", f"{contest.title} has no list called {name[:40]!r}. {has}")
    return as_file(lists[name])
