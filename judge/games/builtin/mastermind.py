"""Mastermind."""

from collections.abc import Sequence
from itertools import product
from operator import eq

from judge.errors import BadInput
from judge.games.base import Answer, Baseline, Case, Cell, Entry, Game, InvalidMove, Lists, Mark, Shape, quote
from judge.games.rules import MOST_WORDS, Option, Rules
from judge.outcomes import Move
from submissions import EXAMPLES

PEGS = Option("pegs", 4, 2, 6, "The number of pegs in a code")
COLOURS = Option("colours", 6, 2, 9, "The number of colours, written as the digits from 1")

_FOLDER = EXAMPLES / "mastermind"

RULES_PAGE = """\
The secret is one of the 1,296 codes from `1111` to `6666`: four pegs, each in one of six colours. Your bot has 10
guesses. A guess that is not a code is an invalid move.

`master.guess(code)` returns two numbers in one string: how many pegs are exact, and how many of the others have the
colour of another peg of the secret. No peg is counted twice.

With the secret `1123`:

| Guess | Reply |
|---|---|
| `1111` | `2 0` |
| `1134` | `2 1` |
| `3211` | `0 4` |
| `1123` | `4 0` |

A solved case costs its number of guesses, and any other case costs 20. The bot that costs least on average wins.
"""


class Mastermind(Game):
    name = "mastermind"
    title = "Mastermind"
    version = 1
    summary = "Break a code of four pegs in 10 guesses, told how many are exact and how many are misplaced."
    rules_page = RULES_PAGE
    reply_type = str
    starters = _FOLDER / "starters"
    baselines = (
        Baseline(
            "lowest", _FOLDER / "baselines/lowest_fit.py", "Guesses the lowest code that fits all replies so far."
        ),
        Baseline("Knuth", _FOLDER / "baselines/knuth.py", "Guesses the code whose largest reply group is smallest."),
    )
    options = (PEGS, COLOURS)
    entry = Entry.SIGNS
    how_to_play = (
        "Set four pegs. A black key peg means that one of them is exactly right, and a white one that a colour is "
        "right but in the wrong place."
    )

    def check(self, rules: Rules) -> None:
        codes = COLOURS.number(rules) ** PEGS.number(rules)
        if codes > MOST_WORDS:
            raise BadInput("bad_setting", f"These pegs and colours make {codes:,} codes; the limit is {MOST_WORDS:,}.")

    def shared_lists(self, rules: Rules) -> Lists:
        codes = tuple(map("".join, product("123456789"[: COLOURS.number(rules)], repeat=PEGS.number(rules))))
        return Lists(codes, codes)

    def answer(self, case: Case, moves: Sequence[Move], guess: str) -> Answer:
        if guess not in case.lists.legal:
            codes = case.lists.words
            raise InvalidMove(f"{quote(guess)} is not one of the codes from {codes[0]} to {codes[-1]}.")
        exact = sum(map(eq, guess, case.secret))
        shared = sum([min(guess.count(colour), case.secret.count(colour)) for colour in set(guess)])
        return Answer(f"{exact} {shared - exact}", hit=guess == case.secret)

    def cells(self, secret: str, move: Move) -> tuple[Cell, ...]:
        pairs = zip(move.guess, secret, strict=True)
        return tuple(self.sign_cell(peg)._replace(mark=Mark.HIT if peg == own else Mark.PLAIN) for peg, own in pairs)

    def sign_cell(self, sign: str) -> Cell:
        return Cell(sign, shape=Shape.PEG, colour=int(sign))

    def reply_cells(self, move: Move) -> tuple[Cell, ...]:
        exact, misplaced = map(int, str(move.reply).split())
        marks = [Mark.HIT] * exact + [Mark.NEAR] * misplaced + [Mark.MISS] * (len(move.guess) - exact - misplaced)
        return tuple(Cell("", mark, Shape.KEY) for mark in marks)

    def reading(self, move: Move) -> str:
        return "{} exact, {} misplaced".format(*str(move.reply).split())
