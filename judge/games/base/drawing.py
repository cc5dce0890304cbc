"""The part of a game's interface that says how it looks. All of it is optional."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from judge.outcomes import Move


class Mark(StrEnum):
    PLAIN = "plain"
    HIT = "hit"
    NEAR = "near"
    MISS = "miss"


class Shape(StrEnum):
    BOX = "box"
    PEG = "peg"
    KEY = "key"
    """A small peg without text: black for a hit, white for near, and an empty hole for a miss."""


class Cell(NamedTuple):
    """One piece in the picture of a move."""

    text: str
    mark: Mark = Mark.PLAIN
    shape: Shape = Shape.BOX
    colour: int = 0
    """A peg's: from 1 to 9, or 0 for none."""


class Square(NamedTuple):
    """One place on a grid."""

    text: str = ""
    """At most one character. It must tell the marks apart, for those who see no colour."""
    mark: Mark = Mark.PLAIN
    reading: str = ""
    """What it shows, in a few words."""
    guess: str = ""
    """The move that a tap on it makes, if any."""


@dataclass(frozen=True)
class Grid:
    """The board of a case. Its labels stay the same throughout the case."""

    row_labels: Sequence[str]
    column_labels: Sequence[str]
    squares: Sequence[Sequence[Square]]
    """A list of rows."""
    legend: str = ""
    """What the squares' characters mean."""

    def __post_init__(self) -> None:
        lengths = [sum(isinstance(each, Square) for each in row) for row in self.squares]
        if lengths != [len(self.column_labels)] * len(self.row_labels):
            raise ValueError("`squares` must be a list of rows: one for each row label, with a Square for each column")


class Scene(StrEnum):
    """How a whole case is drawn."""

    ROWS = "rows"
    GALLOWS = "gallows"
    """The clue and each reply are the word so far, with `_` for a blank, and the cost builds the gallows."""
    GRID = "grid"
    """One board, which `Game.grid` gives."""


class Entry(StrEnum):
    """What a person taps to make a move. Typing always works too."""

    LIST = "list"
    """One of the legal guesses."""
    SIGNS = "signs"
    """One character after another, on a keyboard of those that the legal guesses are made of."""


class Drawing:
    cost_unit: str = "guesses"
    scene: Scene = Scene.ROWS
    entry: Entry = Entry.LIST
    how_to_play: str = ""
    """For a person who plays by hand: what to do, and how to read a reply. The summary stands in for it."""

    def cells(self, secret: str, move: Move) -> tuple[Cell, ...]:
        """A picture of the guess, for someone who may know the secret. The reply is shown beside it."""
        return self.told_cells(move)

    def told_cells(self, move: Move) -> tuple[Cell, ...]:
        """A picture of the guess, for someone who knows only the reply."""
        return tuple(map(self.sign_cell, move.guess))

    def sign_cell(self, sign: str) -> Cell:
        """One character of a guess, before any reply."""
        return Cell(sign)

    def reply_cells(self, move: Move) -> tuple[Cell, ...]:
        """A picture of the reply, or nothing if `told_cells` shows all of it."""
        return (Cell(str(move.reply)),)

    def reading(self, move: Move) -> str:
        """The reply in a few words."""
        return f"Reply: {move.reply}"

    def depict(self, secret: str | None, before: Sequence[Move], move: Move) -> tuple[tuple[Cell, ...], str]:
        """A move's cells and reading, for a game in which they depend on the moves before it."""
        return self.told_cells(move) if secret is None else self.cells(secret, move), self.reading(move)

    def grid(self, secret: str | None, moves: Sequence[Move]) -> Grid:
        """For `Scene.GRID`: the board after `moves`. Without the secret, it shows only what the replies told."""
        raise NotImplementedError("a game whose scene is `Scene.GRID` must define `grid`")
