"""Two bots' costs, counted in the same bins."""

import math
from dataclasses import dataclass

from judge.ranking import Tally

MOST_BINS = 14


@dataclass(frozen=True)
class Bin:
    costs: tuple[int, int] | None
    """The lowest and the highest. None for the cases that were not solved."""
    counts: tuple[int, ...]


def bins(*tallies: Tally) -> list[Bin]:
    histograms = [tally.histogram for tally in tallies]
    costs = [cost for histogram in histograms for cost in histogram]
    span = range(min(costs), max(costs) + 1) if costs else range(0)
    width = max(1, math.ceil(len(span) / MOST_BINS))
    runs = (span[start : start + width] for start in range(0, len(span), width))
    solved = [
        Bin((run[0], run[-1]), tuple(sum(each.get(cost, 0) for cost in run) for each in histograms)) for run in runs
    ]
    return [*solved, Bin(None, tuple(tally.games - tally.solved for tally in tallies))]
