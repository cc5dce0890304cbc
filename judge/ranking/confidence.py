"""How far a mean over some cases can be from the true one. docs/entrants/ranking.md has the method."""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import Any

RISK = 0.05

Guard = Callable[[Any, float], Any]
"""From a reach and a critical value to what is added to a sum of squares. It takes a float, or an array of them."""


def critical_value(comparisons: float = 1) -> float:
    """How many standard errors make a difference significant, Bonferroni-corrected for this many comparisons."""
    # Rounded, because the last bits depend on the host's logarithm, and `verify` must reach the same verdicts.
    return round(NormalDist().inv_cdf(1 - RISK / (2 * comparisons)), 6)


def reach_of(mean: float, penalty: int) -> float:
    """The distance from a mean to the far end of the scale, which runs from 0 to the penalty."""
    return max(mean, penalty - mean)


def variance_guard(reach: Any, z: float) -> Any:
    """A sample that happens to hold no lost case looks more certain than it is.

    A bot whose true rate gives z * z lost cases shows none about as often as the test may be wrong. So that many are
    imagined, at the far end of the scale.
    """
    return z * z * reach * reach


def is_significant(total: Any, squares: Any, guard: Any, z: float) -> Any:
    """Whether differences with this sum and this sum of squares are more than luck. Takes floats, or arrays of them."""
    return total * total > z * z * (squares + guard)


def margin(games: int, total: float, squares: float, reach: float, z: float) -> float:
    """How far from the mean a true mean can be before `is_significant` rejects it."""
    spread = squares - total * total / games + variance_guard(reach, z)
    return z * math.sqrt(spread / (games * (games - z * z))) if games > z * z else math.inf
