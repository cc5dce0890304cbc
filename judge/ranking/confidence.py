"""How far a mean over some cases can be from the true one. docs/entrants/ranking.md has the method."""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import Any, NamedTuple

RISK = 0.05


class Guard(NamedTuple):
    """A test's allowance for rare lost cases."""

    squares: Callable[[Any, float], Any]
    """As `variance_guard`."""
    correction: float
    """As `continuity`."""


def critical_value(comparisons: float = 1) -> float:
    """How many standard errors make a difference significant, Bonferroni-corrected for this many comparisons."""
    # Rounded, because the last bits depend on the host's logarithm, and `verify` must reach the same verdicts.
    return round(NormalDist().inv_cdf(1 - RISK / (2 * comparisons)), 6)


def reach_of(mean: float, penalty: int) -> float:
    """The distance from a mean to the far end of the scale, which runs from 0 to the penalty."""
    return max(mean, penalty - mean)


def variance_guard(reach: Any, z: float) -> Any:
    """A sample that happens to hold few lost cases looks more certain than it is, so some more are imagined.

    They lie at the far end of the scale. The skew of a count grows with the square of z, so their number grows with
    its fourth power. The divisor is the largest whole one with which tests/unit/ranking finds the risk kept.
    """
    return z * z * z * z / 7 * reach * reach


def continuity(penalty: int) -> float:
    """The continuity correction: lost cases come whole, and each moves a total by up to the penalty."""
    return penalty / 2


def is_significant(total: Any, squares: Any, correction: float, z: float) -> Any:
    """Whether differences with this sum, and this sum of squares with its guard, are more than luck.

    Takes floats, or arrays of them.
    """
    excess = abs(total) - correction
    return (excess > 0) & (excess * excess > z * z * squares)


def margin(games: int, total: float, squares: float, reach: float, penalty: int, z: float) -> float:
    """How far from the mean a true mean can be before `is_significant` rejects it."""
    if games <= z * z:
        return math.inf
    spread, correction = squares - total * total / games + variance_guard(reach, z), continuity(penalty)
    root = math.sqrt((correction * correction + (games - z * z) * spread) / games)
    return (correction + z * root) / (games - z * z)
