"""The statistics of archives in format 1, which have raw costs alone. `verify` holds such an archive to them."""

import math

from judge.ranking import Tally
from judge.ranking.confidence import Guard, critical_value, reach_of


def interval(tally: Tally, penalty: int) -> tuple[float, float]:
    mean = tally.cost
    squares = sum((cost - mean) ** 2 * count for (_, cost), count in tally.counts.items())
    margin = critical_value() * math.sqrt(squares + reach_of(mean, penalty) ** 2) / tally.games
    worst = max(penalty, *(cost for _, cost in tally.counts))
    return max(0.0, mean - margin), min(float(worst), mean + margin)


def guard(penalty: int) -> Guard:
    return Guard(lambda _reach, _z: 2 * penalty**2, correction=0)
