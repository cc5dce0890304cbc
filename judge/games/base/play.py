"""The part of a game's interface that decides its cases and replies."""

import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from judge.games.draws import Draws
from judge.games.rules import Option, Rules
from judge.outcomes import Move, Reply

LONGEST_QUOTE = 80


@dataclass(frozen=True)
class Lists:
    """The public part of a case: the possible secrets and the legal guesses. No entry holds white space.

    `words` is empty in a game that draws its secret, and `allowed` too if its guesses are too many to list.
    """

    words: tuple[str, ...]
    allowed: tuple[str, ...]
    restricted: bool = False
    """Whether replies narrow the guesses that can be played, as in Wordle's hard mode. See `Game.playable`."""

    @cached_property
    def legal(self) -> frozenset[str]:
        return frozenset(self.allowed)


@dataclass(frozen=True, slots=True)
class Case:
    """One secret with its public setting. The bot is sent the lists, the clue and the seed."""

    lists: Lists
    secret: str
    clue: str
    seed: int
    """For the bot's random generator. No reply may depend on it, since the bot knows it."""
    private: bytes = field(default=b"", repr=False)
    """Seeds what no bot can derive. It is empty unless the game has chance, or the Master is the adversary."""

    def chance(self) -> Draws:
        """The case's private randomness. Each call starts the same stream again, so `answer` stays pure."""
        if not self.private:
            raise RuntimeError("a game that calls `case.chance()` must set `has_chance = True`")
        return Draws(self.private + b"game")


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


class Play(ABC):
    """The rules: all that judging needs. A game keeps no state, and all its methods are pure."""

    name: str
    version: int = 1
    """Part of every case's derivation. Raise it when lists, dealing or answers change."""
    reply_type: type[int] | type[str]
    rules: Rules = Rules()
    options: tuple[Option, ...] = ()
    own_lists: tuple[str, ...] = ()
    """Which lists an organiser may give: "words", "guesses", both or neither."""
    has_chance: bool = False
    """Whether `answer` calls `Case.chance`."""
    has_args_style: bool = False
    """Whether a bot can be a program that is started for each move. It needs `arguments` and shared lists."""

    @property
    def lists_secrets(self) -> bool:
        """Whether a secret is one of its case's `Lists.words`. Otherwise `draw_secret` makes it."""
        return type(self).draw_secret is Play.draw_secret

    def check(self, rules: Rules) -> None:  # noqa: B027
        """Raises BadInput for settings that are each in range, but cannot go together."""

    def shared_lists(self, rules: Rules) -> Lists | None:
        """The lists that all cases share, or None when `deal` makes fresh ones for each."""
        return Lists((), ())

    def draw_secret(self, rules: Rules, draws: Draws) -> str:
        """For a game whose secrets are in no list: one line of text, which only `answer` has to understand."""
        raise NotImplementedError(f"{self.name} neither lists its secrets nor draws one")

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

    def arguments(self, case: Case, moves: Sequence[Move]) -> list[str]:
        """What a bot in the args style is started with. None of them holds white space."""
        raise NotImplementedError(f"{self.name} has no args style")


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
