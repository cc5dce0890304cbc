"""Guess the Word (LeetCode 843)."""

from collections.abc import Iterator, Sequence
from operator import eq
from string import ascii_lowercase

from judge.errors import BadInput
from judge.games.base import Answer, Baseline, Case, Cell, Game, Lists, Mark, unequal_lengths
from judge.games.draws import Draws
from judge.games.rules import Option, Rules
from judge.outcomes import Move
from submissions import EXAMPLES

LIST_SIZE = Option("list_size", 100, 1, 1_000, "The number of words dealt for each case")
WORD_LENGTH = Option("word_length", 6, 1, 48, "The number of letters in a word")
ALPHABET = Option("alphabet", ascii_lowercase, 2, 256, "The letters that words are made of")
NOT_IN_LIST = -1

_FOLDER = EXAMPLES / "guess-the-word"

RULES_PAGE = """\
Your bot is given a list of 100 different words, each of six random lower-case letters. One of them is the secret.

`master.guess(word)` returns the number of positions at which `word` and the secret have the same letter, or -1 if
`word` is not in the list. The bot has 10 guesses. A repeated guess and a -1 each use one up. The case is solved as
soon as the secret is guessed, and nothing that the bot does after that changes it.

With the secret `acckzz` and the list `acckzz ccbazz eiowzz abcczz`:

| Guess | Reply |
|---|---|
| `aaaaaa` | -1 |
| `ccbazz` | 3 |
| `eiowzz` | 2 |
| `abcczz` | 4 |
| `acckzz` | 6 |

A solved case costs its number of guesses, and any other case costs 20. The bot that costs least on average wins.
"""


def _cut(letters: str, length: int) -> list[str]:
    if not letters.isascii():
        return [letters[start : start + length] for start in range(0, len(letters), length)]
    # Several times as fast, and dealing is much of what a case costs.
    plain, spaced = letters.encode(), bytearray(b" ") * (len(letters) // length * (length + 1))
    for position in range(length):
        spaced[position :: length + 1] = plain[position::length]
    return spaced.decode().split()


class GuessTheWord(Game):
    name = "guess-the-word"
    title = "Guess the Word"
    version = 1
    summary = "Find the secret among 100 words in 10 guesses, told only how many letters are in the right place."
    rules_page = RULES_PAGE
    reply_type = int
    starters = _FOLDER / "starters"
    baselines = (
        Baseline("random", _FOLDER / "baselines/random_fit.py", "Guesses any word that fits all replies so far."),
        Baseline(
            "fewest zeros",
            _FOLDER / "baselines/fewest_zeros.py",
            "Of the words that fit, guesses the one that shares no position with the fewest others.",
        ),
        Baseline(
            "worst case",
            _FOLDER / "baselines/worst_case.py",
            "Works out the adversary's replies, and searches for the shortest line of guesses that corners it.",
            for_adversary=True,
        ),
        Baseline(
            "minimax",
            _FOLDER / "baselines/minimax.py",
            "Of the words that fit, guesses the one whose largest reply group is smallest.",
        ),
        Baseline(
            "information",
            _FOLDER / "baselines/information.py",
            "Chooses among all the words, also those that cannot be the secret, for what the reply would tell.",
        ),
    )
    options = (LIST_SIZE, WORD_LENGTH, ALPHABET)
    own_lists = ("words",)
    how_to_play = (
        "One of these words is the secret. Pick one, and the Master says how many of its letters are in the right "
        "place, but not which."
    )

    def check(self, rules: Rules) -> None:
        size, alphabet = LIST_SIZE.number(rules), ALPHABET.text(rules)
        if len(set(alphabet)) != len(alphabet) or not (alphabet.isalpha() and alphabet == alphabet.lower()):
            raise BadInput("bad_setting", "alphabet must hold only lower-case letters, each of them once.")
        possible = len(rules.words) if rules.words else len(alphabet) ** WORD_LENGTH.number(rules)
        if size > possible and self.shared_lists(rules) is None:
            raise BadInput("bad_setting", f"list_size is {size:,}, but there are only {possible:,} different words.")

    def shared_lists(self, rules: Rules) -> Lists | None:
        return Lists(rules.words, rules.words) if rules.words and LIST_SIZE.name not in rules.options else None

    def deal(self, rules: Rules, draws: Draws) -> Lists:
        size, length = LIST_SIZE.number(rules), WORD_LENGTH.number(rules)
        words: dict[str, None] = {}
        while missing := size - len(words):
            if rules.words:
                words[rules.words[draws.below(len(rules.words))]] = None
            else:
                letters = draws.letters(ALPHABET.text(rules), missing * length)
                words.update(dict.fromkeys(_cut(letters, length)))
        dealt = tuple(words)
        return Lists(dealt, dealt)

    def misfits(self, rules: Rules, words: Sequence[str]) -> Iterator[tuple[int, str]]:
        yield from super().misfits(rules, words)
        length, alphabet = WORD_LENGTH.number(rules), set(ALPHABET.text(rules))
        for index, word in enumerate(words):
            if WORD_LENGTH.name in rules.options and len(word) != length:
                yield index, f"has the wrong length: {len(word)} letters, where word_length is {length}"
            if ALPHABET.name in rules.options and not alphabet.issuperset(word):
                yield index, "holds a letter that is not in the alphabet"
        if WORD_LENGTH.name not in rules.options:
            yield from unequal_lengths(words, length)

    def answer(self, case: Case, moves: Sequence[Move], guess: str) -> Answer:
        if guess not in case.lists.legal:
            return Answer(NOT_IN_LIST, hit=False)
        return Answer(sum(map(eq, guess, case.secret)), hit=guess == case.secret)

    def cells(self, secret: str, move: Move) -> tuple[Cell, ...]:
        if move.reply == NOT_IN_LIST:
            return super().cells(secret, move)
        pairs = zip(move.guess, secret, strict=True)
        return tuple(Cell(letter, Mark.HIT if letter == wanted else Mark.MISS) for letter, wanted in pairs)

    def reading(self, move: Move) -> str:
        if move.reply == NOT_IN_LIST:
            return "Not in the list"
        return f"{move.reply or 'No'} {'letter' if move.reply in (0, 1) else 'letters'} in the right place"
