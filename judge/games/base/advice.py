"""The part of a game's interface that counts secrets and advises on moves. All of it is optional."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from judge.games.base.play import Case, InvalidMove, Lists, Play
from judge.games.draws import Draws
from judge.outcomes import Move

SAMPLE = 100
MOST_SIFTED = 12_000
"""The most legal guesses among which advice looks for those that can be played."""

Item = TypeVar("Item")


class Advice(Play):
    @property
    def counts_secrets(self) -> bool:
        """Whether the secrets that still fit are worked out, and with them advice and luck.

        With chance they are not: a player cannot tell which secrets a reply rules out. Nor are they where the default
        advice, which hunts the secret down and names it, would not win.
        """
        is_listed = self.lists_secrets and not self.has_chance
        return is_listed and (type(self).advise is not Advice.advise or self.is_won_by_naming)

    @cached_property
    def is_won_by_naming(self) -> bool:
        """Whether guessing the secret solves a case at once, as tried on one of the list."""
        lists = self.shared_lists(self.rules) or self.deal(self.rules, Draws(b""))
        with suppress(InvalidMove):
            cases = (Case(lists, word, self.clue(word), 0, b"any") for word in lists.words[:1])
            return any(self.answer(case, (), case.secret).hit for case in cases)
        return False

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


def some_playable(game: Play, lists: Lists, moves: Sequence[Move], most: int) -> Sequence[str]:
    """An even sample of the guesses that can be played after `moves`."""
    guesses = game.playable(lists, moves, spread(lists.allowed, MOST_SIFTED)) if lists.restricted else lists.allowed
    return spread(guesses, most)
