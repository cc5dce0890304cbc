"""Wordle."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from judge.errors import BadInput
from judge.games.base import Answer, Baseline, Case, Cell, Entry, Game, InvalidMove, Lists, Mark, quote, unequal_lengths
from judge.games.english import english
from judge.games.rules import Option, Rules
from judge.outcomes import Move
from submissions import EXAMPLES

WORD_LENGTH = 5
EXACT, MISPLACED, ABSENT = "g", "y", "-"
HARD = Option("hard", False, 0, 1, "In hard mode, greens stay in place and revealed letters are reused")

_FOLDER = EXAMPLES / "wordle"
_MARKS = {EXACT: Mark.HIT, MISPLACED: Mark.NEAR, ABSENT: Mark.MISS}

RULES_PAGE = """\
The secret is a word of five letters, from a list that your bot is given. The bot has 6 guesses. A guess must be one of
`master.allowed()`: the possible secrets, and a longer list of further words. Anything else is an invalid move.

`master.guess(word)` returns a mark for each letter: `g` (green) if it is in the right place, `y` (yellow) if the secret
has it elsewhere, and `-` otherwise. Greens are marked first. Then yellows are marked from left to right, but a letter
is never marked more often than the secret has it.

With the secret `abide`:

| Guess | Reply |
|---|---|
| `speed` | `--y-y` |
| `erase` | `--y-g` |
| `abide` | `ggggg` |

In **hard mode**, where a contest has the setting `hard`, a guess must keep each green letter of the guess before it in
its place, and hold each green or yellow letter as many times as it was marked. Any other is an invalid move. A grey
letter may be used again, and a yellow one may stay where it was. Your bot then has the environment variable
`TENGUESS_HARD`, and `master.allowed()` is still the whole list.

A solved case costs its number of guesses, and any other case costs 20. The bot that costs least on average wins.
"""


class Wordle(Game):
    name = "wordle"
    title = "Wordle"
    version = 1
    summary = "Find a five-letter word in 6 guesses, told which letters are right and which are misplaced."
    rules_page = RULES_PAGE
    reply_type = str
    starters = _FOLDER / "starters"
    baselines = (
        Baseline("random", _FOLDER / "baselines/random_fit.py", "Guesses any secret that fits all replies so far."),
        Baseline("information", _FOLDER / "baselines/information.py", "Makes the guess whose reply tells the most."),
    )
    rules = Rules(limit=6)
    options = (HARD,)
    own_lists = ("words", "guesses")
    entry = Entry.SIGNS
    how_to_play = (
        "Guess a word of five letters. A green letter is in the right place, a yellow one with a dashed edge belongs "
        "elsewhere, and a grey one is not needed."
    )

    def check(self, rules: Rules) -> None:
        length = len(rules.words[0]) if rules.words else WORD_LENGTH
        if rules.guesses and len(rules.guesses[0]) != length:
            message = f"The further guesses have {len(rules.guesses[0])} letters, and the secrets have {length}."
            raise BadInput("bad_words", message)

    def shared_lists(self, rules: Rules) -> Lists:
        words = rules.words or english("wordle-secrets")
        further = rules.guesses or (() if rules.words else english("wordle-guesses"))
        return Lists(words, tuple(dict.fromkeys((*words, *further))), restricted=HARD.is_on(rules))

    def misfits(self, rules: Rules, words: Sequence[str]) -> Iterator[tuple[int, str]]:
        yield from super().misfits(rules, words)
        yield from unequal_lengths(words, WORD_LENGTH)

    def spelling(self, guess: str) -> str:
        return unicodedata.normalize("NFC", guess.lower())

    def answer(self, case: Case, moves: Sequence[Move], guess: str) -> Answer:
        if guess not in case.lists.legal:
            raise InvalidMove(f"{quote(guess)} is not one of the legal guesses.")
        if case.lists.restricted and moves and (rule := _broken_rule(moves[-1], guess)):
            raise InvalidMove(f"{quote(guess)} is not allowed in hard mode: {rule}.")
        pairs = list(zip(guess, case.secret, strict=True))
        unmatched = [wanted for letter, wanted in pairs if letter != wanted]
        marks = ""
        for letter, wanted in pairs:
            if letter == wanted:
                marks += EXACT
            elif letter in unmatched:
                unmatched.remove(letter)
                marks += MISPLACED
            else:
                marks += ABSENT
        return Answer(marks, hit=guess == case.secret)

    def playable(self, lists: Lists, moves: Sequence[Move], guesses: Sequence[str]) -> Sequence[str]:
        return [guess for guess in guesses if not _broken_rule(moves[-1], guess)] if moves else guesses

    def told_cells(self, move: Move) -> tuple[Cell, ...]:
        return tuple(Cell(letter, _MARKS[mark]) for letter, mark in zip(move.guess, str(move.reply), strict=True))

    def reply_cells(self, move: Move) -> tuple[Cell, ...]:
        return ()

    def reading(self, move: Move) -> str:
        pairs = list(zip(map(str.upper, move.guess), str(move.reply), strict=True))
        found = {
            words: ", ".join(letter for letter, mark in pairs if mark == wanted)
            for wanted, words in ((EXACT, "in place"), (MISPLACED, "elsewhere"))
        }
        return "; ".join(f"{letters} {words}" for words, letters in found.items() if letters) or "None of these letters"


def _broken_rule(last: Move, guess: str) -> str | None:
    """Hard mode looks only at the last move, which had to keep all that was revealed before it."""
    greens, revealed = _revealed(last)
    for place, letter in greens:
        if guess[place] != letter:
            return f"letter {place + 1} must stay {letter!r}, which was green"
    for letter, times in revealed:
        if guess.count(letter) < times:
            often = {1: "", 2: " twice"}.get(times, f" {times} times")
            return f"it must contain {letter!r}{often}, as {quote(last.guess)} revealed"
    return None


@lru_cache(maxsize=256)
def _revealed(move: Move) -> tuple[tuple[tuple[int, str], ...], tuple[tuple[str, int], ...]]:
    """The greens with their places, and how often each letter was marked."""
    pairs = list(zip(move.guess, str(move.reply), strict=True))
    greens = tuple((place, letter) for place, (letter, mark) in enumerate(pairs) if mark == EXACT)
    return greens, tuple(Counter(letter for letter, mark in pairs if mark != ABSENT).items())
