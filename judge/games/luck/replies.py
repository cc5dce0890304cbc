"""The built-in games' `answer`, for whole arrays of guesses and secrets.

A word is a column of code points, padded with zeros. Column i of the guesses is played against column i of the secrets.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge.games.builtin.guess_the_word import GuessTheWord
from judge.games.builtin.hangman import Hangman
from judge.games.builtin.mastermind import Mastermind
from judge.games.builtin.wordle import Wordle

Array = NDArray[Any]
_MOST_BITS = 16


class Replies(NamedTuple):
    codes: Array
    """Whole numbers from 0. Those for one guess are equal just where its replies are."""
    costs: Array
    hits: Array


def _guess_the_word(guesses: Array, secrets: Array) -> Replies:
    exact = _count(guesses == secrets)
    return Replies(exact, np.ones_like(exact), exact == len(secrets))


def _hangman(guesses: Array, secrets: Array) -> Replies:
    """It reports no hit, since the letters that are left cost nothing once one word fits."""
    places = secrets == guesses[0]
    missed = ~places.any(axis=0)
    return Replies(_code(places), missed.view(np.uint8), np.zeros_like(missed))


def _wordle(guesses: Array, secrets: Array) -> Replies:
    exact = guesses == secrets
    misplaced = _misplaced(guesses, secrets, exact)
    hits = exact.all(axis=0)
    return Replies(_code(np.concatenate((exact, misplaced))), np.ones(len(hits), np.uint8), hits)


def _mastermind(guesses: Array, secrets: Array) -> Replies:
    same = guesses == secrets
    exact, misplaced = _count(same), _count(_misplaced(guesses, secrets, same))
    return Replies(exact * (len(secrets) + 1) + misplaced, np.ones_like(exact), exact == len(secrets))


def _misplaced(guesses: Array, secrets: Array, exact: Array) -> Array:
    """Where the secret has more unmatched copies of a letter than the guess has to its left."""
    inexact = ~exact
    guesses, secrets = guesses * inexact, secrets * inexact
    spare = np.array([_count(secrets == own) > _count(guesses[:at] == own) for at, own in enumerate(guesses)])
    spare &= inexact
    return spare


def _count(flags: Array) -> Array:
    counts: Array = flags.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return counts


def _code(flags: Array) -> Array:
    """A number for each column, which only equal columns share."""
    if len(flags) > _MOST_BITS:
        both = _code(flags[:_MOST_BITS]) + (_code(flags[_MOST_BITS:]).astype(np.int64) << _MOST_BITS)
        return np.unique(both, return_inverse=True)[1]
    codes = np.zeros(flags.shape[1], np.uint16)
    for row in flags:
        codes += codes
        codes += row
    return codes


# By the method and not by the game, so that a plug-in which overrides `answer` is asked through its own.
VECTORISED: dict[object, Callable[[Array, Array], Replies]] = {
    GuessTheWord.answer: _guess_the_word,
    Hangman.answer: _hangman,
    Mastermind.answer: _mastermind,
    Wordle.answer: _wordle,
}
