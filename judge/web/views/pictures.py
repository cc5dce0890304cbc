"""Moves as their game draws them. templates/replay/parts.html turns these into HTML, and shows how to call it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from judge.games import Cell, Game, Scene
from judge.games.by_hand import ManualCase, deal
from judge.outcomes import Move, Reply

LONGEST_GUESS = 48
MOST_ROWS = 40
"""In a compact picture."""


class Row(NamedTuple):
    guess: str
    cells: tuple[Cell, ...]
    reply: tuple[Cell, ...]
    """Empty where the guess's own cells say it all."""
    reading: str
    """The reply in words."""


class Picture(NamedTuple):
    scene: Scene
    rows: list[Row]
    left_out: int


def row(game: Game | None, secret: str | None, move: Move, before: Sequence[Move] = ()) -> Row:
    """Without the secret, it shows only what the player was told."""
    if game and 0 < len(move.guess) <= LONGEST_GUESS:
        with suppress(Exception):  # Moves that were made under another version of the rules are still shown, plainly.
            cells, reading = game.depict(secret, before, move)
            return Row(move.guess, cells, game.reply_cells(move), reading)
    guess = move.guess[:LONGEST_GUESS] + "\N{HORIZONTAL ELLIPSIS}" * (len(move.guess) > LONGEST_GUESS)
    return Row(guess, (Cell(guess),), (Cell(str(move.reply)),), f"Reply: {move.reply}")


def rows(game: Game | None, secret: str | None, moves: Iterable[tuple[str, Reply]]) -> list[Row]:
    made = [Move(*move) for move in moves]
    return [row(game, secret, move, made[:number]) for number, move in enumerate(made)]


def picture(game: Game | None, secret: str | None, moves: Sequence[tuple[str, Reply]]) -> Picture:
    shown = rows(game, secret, moves[:MOST_ROWS])
    return Picture(game.scene if game else Scene.ROWS, shown, len(moves) - len(shown))


@cache
def sample(game: Game) -> ManualCase:
    """A case that was played by the game's own advice, to show what the game looks like."""
    return deal(game, seed=1).by_advice()
