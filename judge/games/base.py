"""The interface of a game."""

import math
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from judge.games.draws import Draws
from judge.games.rules import Limits, Option, Rules, Sizes
from judge.outcomes import Move, Reply

SAMPLE = 100
MOST_SIFTED = 12_000
"""The most legal guesses among which advice looks for those that can be played."""
LONGEST_QUOTE = 80

Item = TypeVar("Item")


@dataclass(frozen=True)
class Lists:
    """The public part of a case: the possible secrets and the legal guesses. No entry holds white space."""

    words: tuple[str, ...]
    allowed: tuple[str, ...]
    restricted: bool = False
    """Whether replies narrow the guesses that can be played, as in Wordle's hard mode. See `Game.playable`."""

    @cached_property
    def legal(self) -> frozenset[str]:
        return frozenset(self.allowed)


@dataclass(frozen=True, slots=True)
class Case:
    """One secret with its public setting. The bot is sent everything but `secret`."""

    lists: Lists
    secret: str
    clue: str
    seed: int


class Answer(NamedTuple):
    reply: Reply
    hit: bool
    """Whether this move solves the case."""
    cost: int = 1
    """What the move adds to the cost. The case is lost when the cost reaches the limit without a hit."""
    remark: str = ""
    """Tells the entrant of a move that was legal but surely a mistake."""


class InvalidMove(Exception):
    """Raised by a game for a guess that is no move at all. Its text is shown to the entrant."""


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


class Scene(StrEnum):
    """How a whole case is drawn."""

    ROWS = "rows"
    GALLOWS = "gallows"
    """The clue and each reply are the word so far, with `_` for a blank, and the cost builds the gallows."""


class Entry(StrEnum):
    """What a person taps to make a move. Typing always works too."""

    LIST = "list"
    """One of the legal guesses."""
    SIGNS = "signs"
    """One character after another, on a keyboard of those that the legal guesses are made of."""


@dataclass(frozen=True)
class Baseline:
    """A bot that is entered in every contest of its game, to give the entrants' scores a scale."""

    name: str
    bot: Path | str
    """Its file, or its source in Python."""
    description: str

    @property
    def filename(self) -> str:
        return self.bot.name if isinstance(self.bot, Path) else "baseline.py"

    def read(self) -> bytes:
        return self.bot.read_bytes() if isinstance(self.bot, Path) else self.bot.encode()


class Game(ABC):
    """A set of rules. A game keeps no state, and all its methods are pure."""

    name: str
    title: str
    version: int
    """Part of every case's derivation. Raise it when `deal` or `answer` changes."""
    summary: str
    rules_page: str
    """Markdown."""
    reply_type: type[int] | type[str]
    starters: Path | None = None
    """A folder of bots that already play this game, named `STYLE.EXTENSION`. Each language has one for any game."""
    baselines: tuple[Baseline, ...]
    rules: Rules = Rules()
    limits: Limits = Limits()
    sizes: Sizes = Sizes()
    options: tuple[Option, ...] = ()
    own_lists: tuple[str, ...] = ()
    """Which lists an organiser may give: "words", "guesses", both or neither."""
    cost_unit: str = "guesses"
    scene: Scene = Scene.ROWS
    entry: Entry = Entry.LIST
    how_to_play: str = ""
    """For a person who plays by hand: what to do, and how to read a reply. The summary stands in for it."""
    has_args_style: bool = False
    """Whether a bot can be a program that is started for each move. It needs `arguments` and shared lists."""

    def check(self, rules: Rules) -> None:  # noqa: B027
        """Raises BadInput for settings that are each in range, but cannot go together."""

    @abstractmethod
    def shared_lists(self, rules: Rules) -> Lists | None:
        """The lists that all cases share, or None when `deal` makes fresh ones for each."""

    def deal(self, rules: Rules, draws: Draws) -> Lists:
        """Fresh lists for one case. Called only when `shared_lists` gives None."""
        raise NotImplementedError(f"{self.name} has neither shared lists nor a way to deal them")

    def misfits(self, rules: Rules, words: Sequence[str]) -> Iterator[tuple[int, str]]:
        """The index of each word that cannot be in this list, with the end of a sentence that says why."""
        for index, word in enumerate(words):
            if odd := next((character for character in word if unicodedata.category(character)[0] not in "LM"), None):
                yield index, f"holds {odd!r}, which is not a letter"

    def clue(self, secret: str) -> str:
        """What the bot knows of the secret before its first move."""
        return ""

    def spelling(self, guess: str) -> str:
        """The one way to write a guess that a bot may write in several, such as in either case."""
        return guess

    @abstractmethod
    def answer(self, case: Case, moves: Sequence[Move], guess: str) -> Answer:
        """The Master's answer to `guess`, after `moves`. Raises InvalidMove."""

    def playable(self, lists: Lists, moves: Sequence[Move], guesses: Sequence[str]) -> Sequence[str]:
        """Those of the legal `guesses` that `answer` takes after `moves`. Asked only if the lists are restricted.

        A secret that fits the moves must always be playable.
        """
        return guesses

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

    def arguments(self, case: Case, moves: Sequence[Move]) -> list[str]:
        """What a bot in the args style is started with. None of them holds white space."""
        raise NotImplementedError(f"{self.name} has no args style")

    def fitting(self, lists: Lists, clue: str, moves: Sequence[Move]) -> list[str]:
        """The secrets that would have given this clue and these replies."""
        cases = [Case(lists, word, clue, 0) for word in lists.words if self.clue(word) == clue]
        for played, move in enumerate(moves):
            before = moves[:played]
            cases = [case for case in cases if self.answer(case, before, move.guess).reply == move.reply]
        return [case.secret for case in cases]

    def advise(self, lists: Lists, fitting: Sequence[str], moves: Sequence[Move]) -> str:
        """A good next move, when `fitting` are the secrets that still fit.

        By default it is the guess whose reply tells the most, judged on a sample so that a long list takes no longer.
        """
        if len(fitting) <= 2:
            return fitting[0]
        cases = [Case(lists, word, self.clue(word), 0) for word in spread(fitting, SAMPLE)]

        def uncertainty(guess: str) -> float:
            answers = (self.answer(case, moves, guess) for case in cases)
            groups = Counter(answer.reply for answer in answers if not answer.hit)
            # The 1 is the guess that it takes to name a secret once it is known, which a hit saves.
            return sum(size * (1 + math.log2(size)) for size in groups.values())

        guesses = dict.fromkeys((*spread(fitting, SAMPLE // 2), *some_playable(self, lists, moves, SAMPLE)))
        return min((guess for guess in guesses if guess in lists.legal), key=uncertainty)


def spread(items: Sequence[Item], most: int) -> Sequence[Item]:
    """An even sample."""
    return items if len(items) <= most else [items[index * len(items) // most] for index in range(most)]


def some_playable(game: Game, lists: Lists, moves: Sequence[Move], most: int) -> Sequence[str]:
    """An even sample of the guesses that can be played after `moves`."""
    guesses = game.playable(lists, moves, spread(lists.allowed, MOST_SIFTED)) if lists.restricted else lists.allowed
    return spread(guesses, most)


def unequal_lengths(words: Sequence[str], preferred: int) -> Iterator[tuple[int, str]]:
    """For `Game.misfits`: the words whose length is not the commonest. `preferred` settles a tie."""
    counts = Counter(map(len, words))
    usual = max(counts, key=lambda length: (counts[length], length == preferred))
    for index, word in enumerate(words):
        if len(word) != usual:
            yield index, f"has the wrong length: {len(word)} letters, where the others have {usual}"


def quote(text: str) -> str:
    """A bot's own words, for a message."""
    return repr(text[:LONGEST_QUOTE]) + ("..." if len(text) > LONGEST_QUOTE else "")
