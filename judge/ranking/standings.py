"""Ranks, and the range of ranks that each entrant could truly hold. docs/entrants/ranking.md has the method."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from judge.ranking.paired import Costs, critical_value, is_significant

_BLOCK_CELLS = 2**22  # Costs, or pairs, that are held as floats at one time: 32 MiB.

_Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Competitor:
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


def rank(entries: Sequence[Competitor], penalty: int) -> list[Place]:
    """The place of each entry, best first. Give them in order of submission: of equals, the earlier is listed first."""
    scored = {index: np.asarray(entry.costs) for index, entry in enumerate(entries) if entry.costs is not None}
    scores = {index: (int(costs.sum(dtype=np.int64)), entries[index].tie_break) for index, costs in scored.items()}
    order = sorted(scored, key=scores.__getitem__)
    entrants = [row for row, index in enumerate(order) if not entries[index].baseline]
    baselines = [row for row, index in enumerate(order) if entries[index].baseline]

    totals = np.array([scores[index][0] for index in order], np.float64)
    is_entrant = np.array([not entries[index].baseline for index in order], np.bool_)
    ahead_of, behind = np.zeros((2, len(order)), np.int64)  # How many entrants each is clearly ahead of, and behind.
    beaten: list[list[int]] = []
    for rows, squares in _squared_differences([scored[index] for index in order]):
        leads = totals[None, :] - totals[rows, None]  # Positive where the row's bot is ahead of the column's.
        ahead = _clear_leads(leads, squares, penalty, max(1, len(entrants) - 1)) & is_entrant & is_entrant[rows, None]
        ahead_of[rows] = ahead.sum(axis=1)
        behind += ahead.sum(axis=0)
        # Not corrected, so that whether a bot beats a baseline does not depend on who else entered.
        beats = _clear_leads(leads[:, baselines], squares[:, baselines], penalty, 1)
        beaten += [sorted(order[baselines[column]] for column in np.flatnonzero(row)) for row in beats]

    ranges = zip((1 + behind[entrants]).tolist(), (len(entrants) - ahead_of[entrants]).tolist(), strict=True)
    range_of = dict(zip(entrants, ranges, strict=True))
    ascending = [scores[order[row]] for row in entrants]
    rank_of = {row: 1 + bisect_left(ascending, scores[order[row]]) for row in entrants}  # Ties rank 1, 1, 3.

    last = len(entrants) + 1
    return [
        Place(index, rank_of.get(row), range_of.get(row), tuple(beaten[row])) for row, index in enumerate(order)
    ] + [
        Place(index, None, None, ()) if entry.baseline else Place(index, last, (last, last), ())
        for index, entry in enumerate(entries)
        if index not in scored
    ]


def _clear_leads(leads: _Floats, squares: _Floats, penalty: int, comparisons: int) -> NDArray[np.bool_]:
    significant: NDArray[np.bool_] = is_significant(leads, squares, penalty, critical_value(comparisons))
    return significant & (leads > 0)


def _squared_differences(costs: Sequence[NDArray[np.generic]]) -> Iterator[tuple[slice, _Floats]]:
    """The sum of squared differences of every pair, from a Gram matrix, some rows at a time.

    Every product and partial sum is a whole number below 2**53, so floats give it exactly, in any order of adding.
    Single precision is twice as fast, and is used where the sums of one block stay below 2**24.
    """
    if not costs:
        return
    lengths = {len(row) for row in costs}
    if len(lengths) > 1 or 0 in lengths:
        raise ValueError(f"all entries must have played the same cases, not from {min(lengths)} to {max(lengths)}")
    table, step = np.array(costs), max(1, _BLOCK_CELLS // len(costs))
    own = np.einsum("ij,ij->i", table, table, dtype=np.float64)
    largest_sum = min(step, table.shape[1]) * int(np.abs(table).max()) ** 2
    precision = "float32" if largest_sum < 2**24 else "float64"
    for first in range(0, len(table), step):
        rows = slice(first, first + step)
        gram = np.zeros((len(own[rows]), len(table)))
        for start in range(0, table.shape[1], step):
            block: _Floats = table[:, start : start + step].astype(precision)
            gram += block[rows] @ block.T
        yield rows, own[rows, None] + own[None, :] - 2 * gram
