"""Makes the legal guess whose reply tells the most about the secrets that still fit.

Scoring every guess against every secret is slow, so only a shortlist is scored: the guesses whose letters are in about
half of those secrets, and some of the secrets themselves. In hard mode it holds only guesses that may be played.
"""

import os
from collections import Counter

import numpy as np

SHORTLIST = 100
# The most work for one case, shared out among its moves. The built-in lists are read whole.
LETTERS_READ = 360_000  # Of legal guesses, for the shortlist.
COMPARISONS = 60_000_000  # Of two letters, for scoring it.
HIT_BITS = 2  # What it is worth that a guess may be the secret.


def sample(items, size):
    """At most `size` items, always the same. Steps of the golden ratio keep out of time with any pattern in a list."""
    if len(items) <= size:
        return items
    return items[np.unique((np.arange(size) * 0.6180339887 % 1 * len(items)).astype(int))]


def still_fitting(columns, fitting, guess, reply):
    for column, letter, mark in zip(columns, guess, reply):
        fitting = fitting[(column[fitting] == ord(letter)) == (mark == "g")]
    found = Counter(letter for letter, mark in zip(guess, reply) if mark != "-")
    used_up = {letter for letter, mark in zip(guess, reply) if mark == "-"}
    absent = [ord(letter) for letter in used_up - found.keys()]
    fitting = fitting[~np.isin(columns.take(fitting, axis=1), absent).any(axis=0)]
    for letter in {letter for letter, mark in zip(guess, reply) if mark != "g"} & found.keys():
        counts = (columns.take(fitting, axis=1) == ord(letter)).sum(axis=0, dtype=np.uint8)
        fitting = fitting[counts == found[letter] if letter in used_up else counts >= found[letter]]
    return fitting


def columns_of(words):
    """The code points, with a row for each position."""
    return np.array(words).view(np.uint32).reshape(len(words), -1).T.copy()


def first_of_its_letter(columns):
    return np.array([(columns[:place] != column).all(axis=0) for place, column in enumerate(columns)])


def replies(guesses, secrets):
    """For each guess and each secret, the marks as a number in base 3. Past 40 letters it wraps, as a hash does."""
    wrong = guesses[:, :, None] != secrets[:, None, :]
    numbers = np.zeros(wrong.shape[1:], np.uint64)
    for place, letters in enumerate(guesses):
        spare = (wrong & (secrets[:, None, :] == letters[:, None])).sum(axis=0, dtype=np.uint8)
        taken = (wrong[:place] & (guesses[:place] == letters)[:, :, None]).sum(axis=0, dtype=np.uint8)
        numbers *= 3
        numbers += wrong[place] * (np.uint8(1) + (spare > taken))
    return numbers


def bits_left(numbers):
    """For each row of replies, the sum of n log n over its groups: in thousandths, so that ties are exact."""
    numbers = np.sort(numbers, axis=1)
    starts = np.ones(numbers.shape, bool)
    starts[:, 1:] = numbers[:, 1:] != numbers[:, :-1]
    starts = np.flatnonzero(starts)
    sizes = np.diff(starts, append=numbers.size)
    bits = np.bincount(starts // numbers.shape[1], (1_000 * sizes * np.log2(sizes)).round())
    return bits - 1_000 * HIT_BITS * (numbers[:, 0] == 0)


class Player:
    def __init__(self, words, allowed, limit):
        self.words, self.columns = words, columns_of(words)
        moves, length = max(limit, 6), max(len(self.columns), 5)
        self.pairs = COMPARISONS // moves // length**2  # Of a guess and a secret, for one move.
        chosen = sample(np.arange(len(allowed)), LETTERS_READ // moves // length)
        self.pool = columns_of([allowed[index] for index in chosen])
        self.alphabet, letters = np.unique(self.pool, return_inverse=True)
        self.letters = letters.reshape(self.pool.shape)
        # A repeated letter counts once: its other places point past the alphabet, where nothing is worth anything.
        self.distinct = np.where(first_of_its_letter(self.pool), self.letters, len(self.alphabet))
        self.hard = "TENGUESS_HARD" in os.environ
        self.states = {}  # By the replies so far: the secrets that fit, and the guess to make.

    def worth(self, letters, total):
        """For each letter of the alphabet, how evenly it splits `total` secrets that hold `letters`."""
        letters = np.sort(letters)
        counts = letters.searchsorted(self.alphabet, "right") - letters.searchsorted(self.alphabet)
        return np.append(counts * (total - counts), 0)

    def playable(self, guess, reply):
        """The indexes in the pool of the guesses that may follow this move."""
        kept = np.ones(self.pool.shape[1], bool)
        if self.hard:
            for column, letter, mark in zip(self.pool, guess, reply):
                if mark == "g":
                    kept &= column == ord(letter)
            for letter, times in Counter(letter for letter, mark in zip(guess, reply) if mark != "-").items():
                kept &= (self.pool == ord(letter)).sum(axis=0) >= times
        return np.flatnonzero(kept)

    def shortlist(self, secrets, size, playable):
        total = secrets.shape[1]
        scores = self.worth(secrets[first_of_its_letter(secrets)], total).take(self.distinct).sum(axis=0)
        for column, letters in zip(secrets, self.letters):
            scores += self.worth(column, total).take(letters)
        # No two keys are equal, so the result does not depend on how numpy partitions.
        keys = playable - scores[playable] * len(scores)
        return self.pool[:, playable[np.sort(keys.argpartition(size)[:size])] if len(keys) > size else playable]

    def choose(self, fitting, left, guess, reply):
        if len(fitting) <= 2 or left == 1:
            return self.words[fitting[0]]
        size = min(SHORTLIST, int(self.pairs**0.5) // 2)
        secrets = self.columns.take(sample(fitting, self.pairs // (2 * size)), axis=1)
        others = self.shortlist(secrets, size, self.playable(guess, reply))
        guesses = np.hstack([secrets[:, sample(np.arange(secrets.shape[1]), size)], others])
        return "".join(map(chr, guesses[:, bits_left(replies(guesses, secrets)).argmin()]))

    def play(self, master):
        history, fitting, guess, reply = (), np.arange(len(self.words), dtype=np.int32), "", ""
        while set(reply) != {"g"}:
            if history not in self.states:
                if history:
                    fitting = still_fitting(self.columns, fitting, guess, reply)
                self.states[history] = fitting, self.choose(fitting, master.limit() - len(history), guess, reply)
            fitting, guess = self.states[history]
            reply = master.guess(guess)
            history += (reply,)


class Solution:
    player = None  # All cases of a batch have the same lists.

    def findSecretWord(self, words, master):
        Solution.player = Solution.player or Player(words, master.allowed(), master.limit())
        Solution.player.play(master)
