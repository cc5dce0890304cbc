"""Ranks, and the range of ranks that each entrant could truly hold. docs/ranking.md has the method."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from judge.ranking.paired import Costs, threshold, told_apart
from judge.ranking.places import places

_BLOCK_CELLS = 2**22  # Costs that are held as floats at one time: 32 MiB.


@dataclass(frozen=True)
class Entry:
    costs: Costs | None
    """None for an entry with no score."""
    baseline: bool
    tie_break: int = 0
    """Of equal costs the lower ranks first: the source's bytes, or 0."""


@dataclass(frozen=True)
class Place:
    index: int
    """Into the entries."""
    rank: int | None
    rank_range: tuple[int, int] | None
    beats: tuple[int, ...]
    """The indexes of the baselines that it beats with confidence."""


def rank(entries: Sequence[Entry], penalty: int) -> list[Place]:
    """The place of each entry, best first. Give them in order of submission: of equals, the earlier is listed first."""
    scored = {index: np.asarray(entry.costs) for index, entry in enumerate(entries) if entry.costs is not None}
    scores = {index: (int(costs.sum(dtype=np.int64)), entries[index].tie_break) for index, costs in scored.items()}
    order = sorted(scored, key=scores.__getitem__)
    entrants = [row for row, index in enumerate(order) if not entries[index].baseline]
    baselines = [row for row, index in enumerate(order) if entries[index].baseline]

    totals = np.array([scores[index][0] for index in order], np.float64)
    leads = totals[None, :] - totals[:, None]  # Positive where the row's bot is ahead of the column's.
    squares = _squared_differences([scored[index] for index in order])

    def surely_ahead(columns: list[int], comparisons: int) -> NDArray[np.bool_]:
        lead = leads[:, columns]
        sure: NDArray[np.bool_] = told_apart(lead, squares[:, columns], penalty, threshold(comparisons))
        return sure & (lead > 0)

    ahead = surely_ahead(entrants, max(1, len(entrants) - 1))[entrants]
    ranges = zip((1 + ahead.sum(axis=0)).tolist(), (len(entrants) - ahead.sum(axis=1)).tolist(), strict=True)
    range_of = dict(zip(entrants, ranges, strict=True))
    rank_of = dict(zip(entrants, places([scores[order[row]] for row in entrants]), strict=True))
    # Not corrected, so that whether a bot beats a baseline does not depend on who else entered.
    beaten = [sorted(order[baselines[column]] for column in np.flatnonzero(row)) for row in surely_ahead(baselines, 1)]

    last = len(entrants) + 1
    return [
        Place(index, rank_of.get(row), range_of.get(row), tuple(beaten[row])) for row, index in enumerate(order)
    ] + [
        Place(index, None, None, ()) if entry.baseline else Place(index, last, (last, last), ())
        for index, entry in enumerate(entries)
        if index not in scored
    ]


def _squared_differences(rows: Sequence[NDArray[np.generic]]) -> NDArray[np.float64]:
    """The sum of squared differences of every pair, from one Gram matrix.

    Every product and partial sum is a whole number below 2**53, so floats give it exactly, in any order of adding.
    """
    gram = np.zeros((len(rows), len(rows)))
    if not rows:
        return gram
    lengths = {len(row) for row in rows}
    if len(lengths) > 1 or 0 in lengths:
        raise ValueError(f"all entries must have played the same cases, not from {min(lengths)} to {max(lengths)}")
    width = max(1, _BLOCK_CELLS // len(rows))
    for start in range(0, len(rows[0]), width):
        block = np.array([row[start : start + width] for row in rows], np.float64)
        gram += block @ block.T
    own = gram.diagonal()
    return own[:, None] + own[None, :] - 2 * gram
