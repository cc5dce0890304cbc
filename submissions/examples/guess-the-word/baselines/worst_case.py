"""Plans against the adversary, whose reply to any guess is known but for ties: the one that keeps the most words.

A beam search follows the most promising lines of guesses to their ends, and averages over the adversary's ties.
"""

import numpy as np

SAMPLE = 120  # Of a longer list, only this many words are compared.
WIDTH = 12  # The lines that branch off at each level of the search.
DEPTH = 10  # The moves of a case that are planned. Later ones just leave the fewest words.
GUESS = 1_000  # The cost of a guess. Whole numbers break ties alike on every machine.
LOSS = 9 * GUESS  # What a lost case costs on top of its guesses, with the default penalty.


def sample(items):
    """At most SAMPLE items, always the same. Steps of the golden ratio keep out of time with any pattern in a list."""
    if len(items) <= SAMPLE:
        return items
    return items[np.unique((np.arange(SAMPLE) * 0.6180339887 % 1 * len(items)).astype(int))]


class Search:
    """A state is a row of booleans: which of the secrets still fit."""

    def __init__(self, matches, length):
        """`matches` is guess by secret. A hit is in no group, since the adversary avoids it."""
        replies = np.flatnonzero(np.bincount(matches.ravel())[:length])
        self.groups = matches == replies[:, None, None]  # Reply by guess by secret.
        self.members = self.groups.reshape(-1, matches.shape[1]).T.astype(np.float32)

    def best_guess(self, left, depth):
        _, guesses, costs = self.lines(np.ones((1, len(self.members)), bool), left, depth)
        return guesses[costs.argmin()]

    def lines(self, states, left, depth):
        """For each line that is followed from these states: its state, its first guess and its cost."""
        sizes = (states.astype(np.float32) @ self.members).reshape(len(states), *self.groups.shape[:2])
        largest = sizes.max(axis=1).astype(np.uint8)
        followed = np.zeros(largest.shape, bool)
        followed[np.arange(len(states)), largest.argmin(axis=1)] = True  # Any state may be the one that a tie gives.
        followed.flat[largest.ravel().argsort(kind="stable")[:WIDTH]] = True
        owners, guesses = np.nonzero(followed & (largest < states.sum(axis=1)[:, None]))
        lines, replies = np.nonzero(sizes[owners, :, guesses] == largest[owners, guesses, None])
        after = states[owners[lines]] & self.groups[replies, guesses[lines]]
        packed = np.packbits(after, axis=1)
        _, first, copies = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
        costs = self.costs(after[first], left - 1, depth - 1)[copies]
        return owners, guesses, GUESS + np.bincount(lines, costs).astype(int) // np.bincount(lines)

    def costs(self, states, left, depth):
        """Guessing the words one by one always works, and with two words nothing is better."""
        sizes = states.sum(axis=1)
        costs = GUESS * sizes + LOSS * (sizes > left)
        going = np.flatnonzero(sizes > 2)
        if depth > 0 and len(going):
            owners, _, planned = self.lines(states[going], left, depth)
            np.minimum.at(costs, going[owners], planned)
        return costs


def choose(columns, fitting, left, depth):
    if len(fitting) <= 2 or left == 1:
        return fitting[0]
    secrets = sample(fitting)
    guesses = np.union1d(secrets, sample(np.arange(columns.shape[1])))
    same = columns.take(guesses, axis=1)[:, :, None] == columns.take(secrets, axis=1)[:, None, :]
    search = Search(same.sum(axis=0, dtype=np.uint8), len(columns))
    return guesses[search.best_guess(left, depth if len(fitting) <= SAMPLE else 1)]


class Solution:
    def findSecretWord(self, words, master):
        columns = np.array(words).view(np.uint32).reshape(len(words), -1).T.copy()
        fitting = np.arange(len(words))
        for move in range(master.limit()):
            pick = choose(columns, fitting, master.limit() - move, DEPTH - move)
            reply = master.guess(words[pick])
            if reply == len(columns):
                return
            fitting = fitting[(columns[:, fitting] == columns[:, pick, None]).sum(axis=0, dtype=np.uint8) == reply]
