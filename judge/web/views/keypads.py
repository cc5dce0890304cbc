"""What a person taps to make a move by hand."""

from string import ascii_lowercase
from typing import NamedTuple

from judge.games import Cell, Entry, Grid, Mark
from judge.games.base import spread
from judge.games.by_hand import ManualCase

MOST_WORDS = 120
SOME_WORDS = 24
_QWERTY = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_BEST_LAST = (Mark.PLAIN, Mark.MISS, Mark.NEAR, Mark.HIT)


class Keypad(NamedTuple):
    width: int
    """The number of characters in the longest guess, or 0 if the guesses are in no list."""
    keys: list[list[Cell]]
    """Rows of characters, each with the best mark that it has had. Empty where whole guesses are tapped."""
    words: list[str]
    whole: bool = True
    """Whether `words` are all the legal guesses. If not, they are some of them, and if possible some that still fit."""


def keypad(hand: ManualCase, grid: Grid | None) -> Keypad:
    """A grid that can be tapped needs no keys beside it."""
    game, allowed = hand.game, hand.lists.allowed
    width = max(map(len, allowed), default=0)
    if not allowed or (grid and any(square.guess for row in grid.squares for square in row)):
        return Keypad(width, [], [])
    if game.entry is Entry.LIST:
        if len(allowed) <= MOST_WORDS:
            return Keypad(width, [], sorted(allowed))
        fitting = [case.secret for case in hand.fitting if game.counts_secrets and case.secret in hand.lists.legal]
        return Keypad(width, [], list(spread(fitting or allowed, SOME_WORDS)), whole=False)
    revealed = [cell for move in hand.moves for cell in game.told_cells(move)]
    marks = {cell.text: cell.mark for cell in sorted(revealed, key=lambda cell: _BEST_LAST.index(cell.mark))}
    characters = "".join(sorted(set("".join(allowed))))
    rows = _QWERTY if characters == ascii_lowercase else (characters,)
    keys = [[game.sign_cell(char)._replace(mark=marks.get(char, Mark.PLAIN)) for char in row] for row in rows]
    return Keypad(width, keys, [])
