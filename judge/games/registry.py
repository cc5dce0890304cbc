"""The games that this installation offers: the built-in ones, and those that other packages add by an entry point."""

import logging
import re
from functools import cache
from typing import NamedTuple

from judge.errors import BadInput
from judge.games.base import Game
from judge.games.builtin.battleship import Battleship
from judge.games.builtin.guess_the_word import GuessTheWord
from judge.games.builtin.hangman import Hangman
from judge.games.builtin.mastermind import Mastermind
from judge.games.builtin.wordle import Wordle
from submissions.intake import read_source

ENTRY_POINT_GROUP = "tenguess.games"
BUILT_IN: dict[str, Game] = {
    game.name: game for game in (GuessTheWord(), Hangman(), Wordle(), Mastermind(), Battleship())
}

_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_LONGEST_NAME = 64
_LONGEST_TITLE = 120
_REQUIRED = {"name": str, "title": str, "version": int, "summary": str, "rules_page": str, "baselines": tuple}


class _PlugIns(NamedTuple):
    games: dict[str, Game]
    broken: dict[str, str]


def all_games() -> list[Game]:
    return [*BUILT_IN.values(), *_plug_ins().games.values()]


def all_names() -> list[str]:
    """Also those of plug-ins that cannot be loaded."""
    return list(dict.fromkeys((*BUILT_IN, *_plug_ins().games, *_plug_ins().broken)))


def get_game(name: str) -> Game:
    # Looking for plug-ins is slow, so the built-in games do without.
    if game := BUILT_IN.get(name) or _plug_ins().games.get(name):
        return game
    if name in _plug_ins().broken:
        raise BadInput("broken_game", _plug_ins().broken[name])
    known = ", ".join(game.name for game in all_games())
    raise BadInput("unknown_game", f"There is no game called {name[:_LONGEST_NAME]!r}. The games are: {known}.")


@cache
def _plug_ins() -> _PlugIns:
    from importlib.metadata import entry_points

    found = _PlugIns({}, {})
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            if entry.name in BUILT_IN or entry.name in found.games:
                raise ValueError("another game has that name")
            found.games[entry.name] = _checked(entry.load()(), entry.name)
        except Exception as error:  # Somebody else's code must not take the other games down with it.
            found.broken[entry.name] = f"The game {entry.name} ({entry.value}) cannot be loaded: {error!r}"
            logging.getLogger(__name__).warning(found.broken[entry.name])
    return found


def _checked(game: object, name: str) -> Game:
    if not isinstance(game, Game):
        raise TypeError("the entry point must name a subclass of judge.games.Game")
    for attribute, kind in _REQUIRED.items():
        if not isinstance(getattr(game, attribute, None), kind):
            raise TypeError(f"it needs the attribute {attribute}, of type {kind.__name__}")
    if getattr(game, "reply_type", None) not in (int, str):
        raise TypeError("its reply_type must be int or str")
    if game.lists_secrets and type(game).shared_lists is Game.shared_lists:
        raise TypeError("it needs the method shared_lists or draw_secret")
    # These two become the slug and the title of its first contest.
    if game.name != name or not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise ValueError("its name must be that of its entry point, in lower-case letters, digits and hyphens")
    if not (game.title.strip() and game.title.isprintable() and len(game.title) <= _LONGEST_TITLE):
        raise ValueError(f"its title must be one line of 1 to {_LONGEST_TITLE} characters")
    for baseline in game.baselines:
        read_source(
            baseline.read(), baseline.filename, args_style=game.has_args_style, max_bytes=game.limits.source_bytes
        )
    return game
