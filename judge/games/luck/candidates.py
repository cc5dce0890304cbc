"""Possible secrets, side by side, each of which can be asked about a guess of its own."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from judge.games.base import Answer, Case, Game, InvalidMove
from judge.games.luck.replies import VECTORISED, Array, Replies
from judge.games.rules import MOST_GUESSES
from judge.outcomes import Move

REFUSED = MOST_GUESSES + 1
"""The cost that stands for an invalid move. No other is as high."""


@dataclass(frozen=True)
class Candidates(ABC):
    words: Array
    """A column for each. Guesses are given in the same form, so a candidate can serve as one."""

    @abstractmethod
    def encode(self, guesses: Sequence[str]) -> Array: ...

    @abstractmethod
    def ask(self, guesses: Array) -> Replies: ...

    def after(self, guesses: Array) -> Self:
        """With these guesses added to the moves so far."""
        return self

    def take(self, indexes: Array) -> Self:
        return replace(self, words=self.words.take(indexes, axis=1))


def is_vectorised(game: Game) -> bool:
    return type(game).answer in VECTORISED


def candidates_of(game: Game, cases: Sequence[Case]) -> Candidates:
    """Every word of each case's list, one case after another."""
    if reply := VECTORISED.get(type(game).answer):
        return _Vectorised(_columns([case.lists.words for case in cases]), reply)
    supposed = [Case(case.lists, word, game.clue(word), case.seed) for case in cases for word in case.lists.words]
    return _Answered(_objects([case.secret for case in supposed])[None], game, _objects([(c, ()) for c in supposed]))


@dataclass(frozen=True)
class _Vectorised(Candidates):
    reply: Callable[[Array, Array], Replies]

    def encode(self, guesses: Sequence[str]) -> Array:
        """A letter that is too high for the secrets' type is in none of them, and so is the highest that fits."""
        points = np.array(guesses, f"<U{len(self.words)}").view(np.uint32).reshape(-1, len(self.words))
        return np.minimum(points.T, np.iinfo(self.words.dtype).max).astype(self.words.dtype, order="C")

    def ask(self, guesses: Array) -> Replies:
        return self.reply(guesses, self.words)


@dataclass(frozen=True)
class _Answered(Candidates):
    """Asks the game's `answer` about each. It is given the case's own seed, on which a reply may depend."""

    game: Game
    histories: Array
    """For each, the case that it would be the secret of, and the moves that would have been made."""

    def encode(self, guesses: Sequence[str]) -> Array:
        return _objects(guesses)[None]

    def ask(self, guesses: Array) -> Replies:
        answers = self._answers(guesses)
        known: dict[object, int] = {}
        codes = [known.setdefault(answer[:3], len(known)) for answer in answers]
        costs, hits = [answer.cost for answer in answers], [answer.hit for answer in answers]
        return Replies(np.array(codes, np.int64), np.array(costs, np.int64), np.array(hits, np.bool_))

    def after(self, guesses: Array) -> Self:
        made = map(Move, guesses[0], [answer.reply for answer in self._answers(guesses)])
        histories = [(case, (*moves, move)) for (case, moves), move in zip(self.histories, made, strict=True)]
        return replace(self, histories=_objects(histories))

    def take(self, indexes: Array) -> Self:
        return replace(super().take(indexes), histories=self.histories[indexes])

    def _answers(self, guesses: Array) -> list[Answer]:
        asked = zip(self.histories, guesses[0], strict=True)
        return [self._answer(case, moves, guess) for (case, moves), guess in asked]

    def _answer(self, case: Case, moves: Sequence[Move], guess: str) -> Answer:
        try:
            answer = self.game.answer(case, moves, guess)
        except InvalidMove:
            return Answer("", hit=False, cost=REFUSED)
        return answer if answer.cost < REFUSED else answer._replace(cost=MOST_GUESSES)


def _objects(items: Sequence[object]) -> Array:
    return np.fromiter(items, object, len(items))


def _columns(lists: Sequence[Sequence[str]]) -> Array:
    """Code points, in single bytes where all are ASCII. Only a shared list has words of several lengths."""
    length = max(map(len, lists[0]))
    text = "".join(map("".join, lists))
    if len(text) != length * sum(map(len, lists)):
        text = "".join([word.ljust(length, "\0") for words in lists for word in words])
    points = (
        np.frombuffer(text.encode(), np.uint8) if text.isascii() else np.frombuffer(text.encode("utf-32-le"), "<u4")
    )
    return np.ascontiguousarray(points.reshape(-1, length).T)
