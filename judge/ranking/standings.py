"""Ranks, and the range of ranks that each entrant could truly hold. docs/entrants/ranking.md has the method."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge.outcomes import SCORE_UNIT
from judge.ranking.confidence import Guard, continuity, critical_value, is_significant, reach_of, variance_guard
from judge.ranking.paired import Numbers, mean_score
from judge.ranking.tally import Tally

_BLOCK_CELLS = 2**21  # Scores, or pairs, that are held as floats at one time: 16 MiB.

_Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Competitor:
    scores: Numbers | None
    """In hundredths. None for an entry with no score."""
    baseline: bool
    tie_break: int = 0
    """Of equal scores the lower ranks first: the source's bytes, or 0."""
    exact: bool = False


@dataclass(frozen=True)
class Place:
    index: int
    """Into the entries."""
    rank: int | None
    rank_range: tuple[int, int] | None
    beats: tuple[int, ...]
    """The indexes of the baselines that it beats with confidence."""


class _Pairs(NamedTuple):
    """The bot of each row against that of each column."""

    leads: _Floats
    """Positive where the row's is ahead."""
    squares: _Floats
    reach: _Floats
    exact: NDArray[np.bool_]


def row_totals(tally: Tally | None, penalty: int) -> dict[str, Any]:
    """The fields of a leaderboard's row that follow from its outcomes. An entry with no score has no tally."""
    return {
        "games": tally.games if tally else 0,
        "solved": tally.solved if tally else 0,
        "solved_share": tally and tally.solved / tally.games,
        "score": tally and tally.score,
        "score_interval": tally and tally.score_interval(penalty),
        "exact": bool(tally and tally.exact),
        "cost": tally and tally.cost,
        "interval": tally and tally.interval(penalty),
        "worst": tally and max(cost for _, cost in tally.counts),
    }


def rank(entries: Sequence[Competitor], penalty: int, guard: Guard | None = None, looks: int = 1) -> list[Place]:
    """The place of each entry, best first. Give them in order of submission: of equals, the earlier is listed first.

    `looks` is the number of sizes at which the playing could have stopped. `guard` is for an older archive.
    """
    guard = guard or Guard(variance_guard, continuity(penalty))
    scored = {index: np.asarray(entry.scores) for index, entry in enumerate(entries) if entry.scores is not None}
    if len(lengths := {len(row) for row in scored.values()}) > 1 or 0 in lengths:
        raise ValueError(f"all entries must have played the same cases, not from {min(lengths)} to {max(lengths)}")
    keys = {index: (int(scores.sum(dtype=np.int64)), entries[index].tie_break) for index, scores in scored.items()}
    order = sorted(scored, key=keys.__getitem__)
    entrants = [row for row, index in enumerate(order) if not entries[index].baseline]
    baselines = [row for row, index in enumerate(order) if entries[index].baseline]

    totals = np.array([keys[index][0] for index in order], np.float64)
    reaches = np.array([reach_of(mean_score(scored[index]), penalty) for index in order])
    is_exact = np.array([entries[index].exact for index in order], np.bool_)
    is_entrant = np.array([not entries[index].baseline for index in order], np.bool_)
    ahead_of, behind = np.zeros((2, len(order)), np.int64)  # How many entrants each is clearly ahead of, and behind.
    beaten: list[list[int]] = []
    for rows, squares in _squared_differences([scored[index] for index in order]):
        leads = (totals - totals[rows, None]) / SCORE_UNIT
        reach, exact = np.maximum(reaches, reaches[rows, None]), is_exact & is_exact[rows, None]
        pairs = _Pairs(leads, squares / SCORE_UNIT**2, reach, exact)
        ahead = _clear_leads(pairs, guard, looks * max(1, len(entrants) - 1)) & is_entrant & is_entrant[rows, None]
        ahead_of[rows] = ahead.sum(axis=1)
        behind += ahead.sum(axis=0)
        # Not corrected, so that whether a bot beats a baseline does not depend on who else entered.
        beats = _clear_leads(_Pairs._make(each[:, baselines] for each in pairs), guard, looks)
        beaten += [sorted(order[baselines[column]] for column in np.flatnonzero(row)) for row in beats]

    ranges = zip((1 + behind[entrants]).tolist(), (len(entrants) - ahead_of[entrants]).tolist(), strict=True)
    range_of = dict(zip(entrants, ranges, strict=True))
    ascending = [keys[order[row]] for row in entrants]
    rank_of = {row: 1 + bisect_left(ascending, keys[order[row]]) for row in entrants}  # Ties rank 1, 1, 3.

    last = len(entrants) + 1
    return [
        Place(index, rank_of.get(row), range_of.get(row), tuple(beaten[row])) for row, index in enumerate(order)
    ] + [
        Place(index, None, None, ()) if entry.baseline else Place(index, last, (last, last), ())
        for index, entry in enumerate(entries)
        if index not in scored
    ]


def _clear_leads(pairs: _Pairs, guard: Guard, comparisons: int) -> NDArray[np.bool_]:
    z = critical_value(comparisons)
    squares = pairs.squares + guard.squares(pairs.reach, z)
    significant: NDArray[np.bool_] = is_significant(pairs.leads, squares, guard.correction, z)
    return (significant | pairs.exact) & (pairs.leads > 0)


def _squared_differences(scores: Sequence[NDArray[np.generic]]) -> Iterator[tuple[slice, _Floats]]:
    """The sum of squared differences of every pair, from a Gram matrix, some rows at a time.

    Every product and partial sum is a whole number, so below 2**53 floats give it exactly, in any order of adding.
    """
    if not scores:
        return
    table, step = np.array(scores), max(1, _BLOCK_CELLS // len(scores))
    own = np.einsum("ij,ij->i", table, table, dtype=np.float64)
    for first in range(0, len(table), step):
        rows = slice(first, first + step)
        gram = np.zeros((len(own[rows]), len(table)))
        for start in range(0, table.shape[1], step):
            block = table[:, start : start + step].astype(np.float64)
            gram += block[rows] @ block.T
        yield rows, own[rows, None] + own[None, :] - 2 * gram
