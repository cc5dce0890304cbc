"""Moves as their game draws them. templates/replay/parts.html turns these into HTML, and shows how to call it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from judge.errors import BadInput
from judge.games import Cell, Game, Grid, Scene, Square
from judge.games.analysis.review import MOST_MOVES
from judge.games.base import spread
from judge.games.by_hand import ManualCase, deal
from judge.games.grids import grid_of
from judge.outcomes import Move, Reply

LONGEST_GUESS = 48
MOST_ROWS = 40
"""In a compact picture."""
SAMPLE_MOVES = 29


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
    grid: Grid | None = None
    """If there is one, it stands in place of the rows."""


class Board(NamedTuple):
    """A grid through a whole case."""

    grid: Grid
    """At the end."""
    changes: list[list[dict[int, Square]]]
    """Row by row, for each square: what it shows from which move on."""
    numbers: dict[str, int]
    """For each guess, the first move that made it."""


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
    if grid := grid_of(game, secret, moves):
        return Picture(Scene.GRID, [], 0, grid)
    shown = rows(game, secret, moves[:MOST_ROWS])
    return Picture(game.scene if game else Scene.ROWS, shown, len(moves) - len(shown))


def board(game: Game | None, secret: str, moves: Sequence[tuple[str, Reply]]) -> Board | None:
    """After MOST_MOVES it goes straight to the end."""
    if not (final := grid_of(game, secret, moves)):
        return None
    changes: list[list[dict[int, Square]]] = [[{} for _ in row] for row in final.squares]
    for made in (*range(min(len(moves), MOST_MOVES)), len(moves)):
        grid = grid_of(game, secret, moves[:made]) or final
        for row, histories in zip(grid.squares, changes, strict=False):
            for square, history in zip(row, histories, strict=False):
                if square != next(reversed(history.values()), None):
                    history[made] = square
    return Board(final, changes, {guess: number for number, (guess, _) in reversed(list(enumerate(moves, 1)))})


@cache
def sample(game: Game) -> ManualCase:
    """A case that shows what the game looks like: played by its own advice, or else with some of its guesses."""
    hand = deal(game, seed=1)
    if game.counts_secrets:
        return hand.by_advice()
    for guess in spread(hand.lists.allowed, SAMPLE_MOVES):
        with suppress(BadInput):  # The case is over, or the earlier moves forbid this one.
            hand = hand.guess(guess)
    return hand
