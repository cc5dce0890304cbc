"""A game's grid, for the pages and the terminal."""

from collections.abc import Iterable
from contextlib import suppress

from judge.games.base import Game, Grid, Scene
from judge.outcomes import Move, Reply


def grid_of(game: Game | None, secret: str | None, moves: Iterable[tuple[str, Reply]]) -> Grid | None:
    """None if the case is to be drawn as rows."""
    if game and game.scene is Scene.GRID:
        with suppress(Exception):  # Moves that were made under another version of the rules are still shown, plainly.
            return game.grid(secret, [Move(*move) for move in moves])
    return None
