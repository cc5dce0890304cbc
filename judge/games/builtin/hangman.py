"""Hangman, as code golfers play it."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

from judge.games.base import Answer, Baseline, Case, Cell, Entry, Game, InvalidMove, Lists, Mark, Scene, quote
from judge.games.english import english
from judge.games.rules import Limits, Rules, Sizes
from judge.outcomes import Move
from submissions import EXAMPLES

BLANK = "_"

_FOLDER = EXAMPLES / "hangman"

RULES_PAGE = """\
The secret is a word from a list that your bot is given. The bot knows its length, and names one letter a move, in
either case. It is shown every position of that letter.

A letter that is not in the secret is a miss, and so is a letter that was named before. The case is solved when no blank
is left, and lost at the 10th miss. Anything but one letter is an invalid move.

`master.clue()` gives the blanks, and `master.guess(letter)` the word so far. With the secret `people`:

| Guess | Reply | Misses |
|---|---|---|
| `e` | `_e___e` | 0 |
| `x` | `_e___e` | 1 |
| `p` | `pe_p_e` | 1 |
| `e` | `pe_p_e` | 2 |

A bot may instead be a program that is started for each move, prints one letter, and finds the list in `wordlist.txt`.
Its arguments are the length, the missed letters (or `0`), and each revealed position with its letter. For `people`,
after missing X, B and Z, they are `6 XBZ 1P 2E 4P 6E`.

A solved case costs its number of misses, and any other case costs 20. The bot that costs least on average wins.
"""


class Hangman(Game):
    name = "hangman"
    title = "Hangman"
    version = 1
    summary = "Spell out a word from a list, one letter at a time, with as few misses as you can."
    rules_page = RULES_PAGE
    reply_type = str
    starters = _FOLDER / "starters"
    baselines = (
        Baseline(
            "most words",
            _FOLDER / "baselines/most_words.py",
            "Names the letter that is in the most words that still fit.",
        ),
        Baseline(
            "lookahead",
            _FOLDER / "baselines/lookahead.py",
            "Also weighs what a letter's positions would tell about the moves after it.",
        ),
    )
    # A program that is started for each move is slow, so the sets and batches are small and the limits roomy.
    limits = Limits(case_seconds=3.0, average_seconds=1.0)
    sizes = Sizes(practice=10, provisional=200, final=1_000, batch=25, final_batch=50)
    own_lists = ("words",)
    cost_unit = "misses"
    scene = Scene.GALLOWS
    entry = Entry.SIGNS
    how_to_play = "Name a letter, and the Master shows where it stands in the secret word. Only a miss costs you."
    has_args_style = True

    def shared_lists(self, rules: Rules) -> Lists:
        words = tuple(dict.fromkeys(map(_one_sigma, rules.words))) if rules.words else english("hangman")
        letters = set("".join(words))
        if not letters.isdisjoint(ascii_lowercase):
            letters.update(ascii_lowercase)
        return Lists(words, tuple(sorted(letters)))

    def clue(self, secret: str) -> str:
        return BLANK * len(secret)

    def spelling(self, guess: str) -> str:
        letter = _one_sigma(unicodedata.normalize("NFC", guess).lower())
        return letter if len(letter) == 1 else guess

    def answer(self, case: Case, moves: Sequence[Move], guess: str) -> Answer:
        if len(guess) != 1 or not (guess.isalpha() or guess in case.lists.legal):
            raise InvalidMove(f"A move is one letter, not {quote(guess)}.")
        mask = _mask(case, moves)
        if guess in mask:
            return Answer(mask, False, remark=f"The bot named {_capital(guess)} again, which was already revealed.")
        if guess not in case.secret:
            if any(move.guess == guess for move in moves):
                return Answer(mask, False, remark=f"The bot named {_capital(guess)} again, which had already missed.")
            return Answer(mask, False)
        mask = "".join([guess if letter == guess else shown for letter, shown in zip(case.secret, mask, strict=True)])
        return Answer(mask, hit=BLANK not in mask, cost=0)

    def arguments(self, case: Case, moves: Sequence[Move]) -> list[str]:
        mask = _mask(case, moves)
        missed = dict.fromkeys(move.guess for move in moves if move.guess not in mask)
        revealed = (f"{position}{_capital(letter)}" for position, letter in enumerate(mask, 1) if letter != BLANK)
        return [str(len(mask)), "".join(map(_capital, missed)) or "0", *revealed]

    def told_cells(self, move: Move) -> tuple[Cell, ...]:
        return (Cell(move.guess, Mark.HIT if move.guess in str(move.reply) else Mark.MISS),)

    def reading(self, move: Move) -> str:
        times = str(move.reply).count(move.guess)
        return {0: "Not in the word", 1: "In the word once", 2: "In the word twice"}.get(
            times, f"In the word {times} times"
        )

    def depict(self, secret: str | None, before: Sequence[Move], move: Move) -> tuple[tuple[Cell, ...], str]:
        if any(earlier.guess == move.guess for earlier in before):
            return (Cell(move.guess, Mark.MISS),), "Named before, which is a miss"
        return super().depict(secret, before, move)

    def advise(self, lists: Lists, fitting: Sequence[str], moves: Sequence[Move]) -> str:
        named = {move.guess for move in moves}
        counts = Counter(letter for word in fitting for letter in set(word) - named)
        return min(counts, key=lambda letter: (-counts[letter], letter))


def _mask(case: Case, moves: Sequence[Move]) -> str:
    return str(moves[-1].reply) if moves else case.clue


def _one_sigma(text: str) -> str:
    """Greek writes sigma otherwise at the end of a word. It is one letter, with one capital."""
    return text.replace("\N{GREEK SMALL LETTER FINAL SIGMA}", "\N{GREEK SMALL LETTER SIGMA}")


def _capital(letter: str) -> str:
    """The letter as it is, where its capital would not lead back to it: that of ß is SS."""
    return letter.upper() if letter.upper().lower() == letter else letter
