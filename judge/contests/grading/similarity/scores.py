"""How alike entries are: the part of the smaller one's fragments that the other has too, with rare ones weighing more.

A fragment's rarity is counted in votes, and entries that are near copies of each other share one vote. So a ring of
any size leaves its fragments rare.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from submissions.intake.fragments import Fragments

THRESHOLD = 0.5
"""The similarity from which a pair is flagged."""
NEAR = 0.4
"""Entries that share this part of their fragments, whatever the weights, share a vote."""
LEAST_WEIGHT = 40.0
"""An entry counts as weighing at least this, so that a few shared idioms are not most of a tiny bot."""
COMMON = 0.1
"""A fragment has half its weight once about this part of the votes have it."""
MOST_FRAGMENTS = 3_000_000
"""Of all entries together. It bounds a comparison's memory."""

Numbers = NDArray[np.float64]


class _Index:
    """For each distinct fragment, the entries that have it."""

    def __init__(self, entries: Sequence[Fragments]) -> None:
        self.size, sizes = len(entries), [len(each) for each in entries]
        _, self._fragments, self._counts = np.unique(np.concatenate(entries), return_inverse=True, return_counts=True)
        self._owners = np.repeat(np.arange(self.size), sizes)
        self._own = np.split(self._fragments, np.cumsum(sizes)[:-1])
        self._holders = self._owners[np.argsort(self._fragments, kind="stable")]
        self._starts = np.cumsum(self._counts) - self._counts

    def by_fragment(self, values: Numbers) -> Numbers:
        """The sum of the values of the entries that have it."""
        return np.bincount(self._fragments, values[self._owners], len(self._counts)).astype(float)

    def overlaps(self, weights: Numbers, first: int) -> Iterator[Numbers]:
        """Of each of the first entries with every entry."""
        totals = np.maximum(np.bincount(self._owners, weights[self._fragments], self.size), LEAST_WEIGHT)
        for own, total in zip(self._own[:first], totals, strict=False):
            counts = self._counts[own]
            places = np.arange(counts.sum()) + np.repeat(self._starts[own] - (np.cumsum(counts) - counts), counts)
            shared = np.bincount(self._holders[places], np.repeat(weights[own], counts), self.size)
            yield np.minimum(shared / np.minimum(totals, total), 1)


def most_per_entry(sizes: Sequence[int]) -> int:
    """The limit that keeps the total within MOST_FRAGMENTS and cuts only the largest entries.

    Those should keep their lowest hashes, so that two copies keep the same ones.
    """
    room = MOST_FRAGMENTS
    for done, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - done)):
            return share
        room -= size
    return MOST_FRAGMENTS


def similarities(entries: Sequence[Fragments], suspects: int, voters: int) -> Iterator[Numbers]:
    """For each of the first `suspects` entries, its similarity from 0 to 1 with every entry.

    An entry has no fragment twice. Only the first `voters` entries decide what is rare.
    """
    index = _Index(entries)
    votes = np.zeros(index.size)
    even = np.ones_like(index.by_fragment(votes))
    votes[:voters] = [1 / max(1, (row[:voters] >= NEAR).sum()) for row in index.overlaps(even, voters)]
    others = np.maximum(index.by_fragment(votes) - 1, 0)
    return index.overlaps(1 / (1 + others / (1 + COMMON * votes.sum())), suspects)
