"""What a person taps to make a move by hand."""

from string import ascii_lowercase
from typing import NamedTuple

from judge.games import Cell, Entry, Mark
from judge.games.base import spread
from judge.games.by_hand import Hand

MOST_WORDS = 120
SOME_WORDS = 24
_TYPEWRITER = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_BEST_LAST = (Mark.PLAIN, Mark.MISS, Mark.NEAR, Mark.HIT)


class Keypad(NamedTuple):
    width: int
    """The number of signs in the longest guess."""
    keys: list[list[Cell]]
    """Rows of characters, each with the best mark that it has had. Empty where whole guesses are tapped."""
    words: list[str]
    whole: bool = True
    """Whether `words` are all the legal guesses. If not, they are some that still fit."""


def keypad(hand: Hand) -> Keypad:
    game, allowed = hand.game, hand.lists.allowed
    width = max(map(len, allowed))
    if game.entry is Entry.LIST:
        if len(allowed) <= MOST_WORDS:
            return Keypad(width, [], sorted(allowed))
        fitting = [case.secret for case in hand.fitting if case.secret in hand.lists.legal]
        return Keypad(width, [], list(spread(fitting or allowed, SOME_WORDS)), whole=False)
    told = [cell for move in hand.moves for cell in game.told_cells(move)]
    marks = {cell.text: cell.mark for cell in sorted(told, key=lambda cell: _BEST_LAST.index(cell.mark))}
    signs = "".join(sorted(set("".join(allowed))))
    rows = _TYPEWRITER if signs == ascii_lowercase else (signs,)
    keys = [[game.sign_cell(sign)._replace(mark=marks.get(sign, Mark.PLAIN)) for sign in row] for row in rows]
    return Keypad(width, keys, [])
