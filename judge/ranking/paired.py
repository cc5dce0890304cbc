"""The paired test of two bots that played the same cases. docs/entrants/ranking.md has the method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Costs = Sequence[int] | NDArray[np.integer[Any]]
"""A bot's cost in each case."""

_ALPHA = 0.05
_POWER = 0.8


@dataclass(frozen=True)
class Comparison:
    """The first bot against the second. Lower costs win."""

    games: int
    difference: float
    """The first's mean cost minus the second's."""
    interval: tuple[float, float]
    wins: int
    ties: int
    losses: int
    verdict: Literal["better", "worse", "too_close"]
    cases_needed: int | None
    """About how many cases would tell, if the verdict is `too_close` and the means differ."""

    def sentence(self, first: str, second: str) -> str:
        gap = f"{abs(self.difference):.3f}" if abs(self.difference) >= 0.001 else "less than 0.001"
        if self.verdict != "too_close":
            return f"{first} is {self.verdict} than {second}, by {gap} a case."
        if self.ties == self.games:
            return f"{first} and {second} are too close to tell: they cost the same in every case."
        if self.cases_needed is None:
            return f"{first} and {second} are too close to tell: their mean costs are equal."
        return (
            f"{first} and {second} are too close to tell. {first if self.difference < 0 else second} leads by {gap} "
            f"a case; if that is real, about {self.cases_needed:,} cases would tell."
        )


def critical_value(comparisons: int = 1) -> float:
    """How many standard errors make a difference significant, Bonferroni-corrected for this many comparisons."""
    # Rounded, because the last bits depend on the host's logarithm, and `verify` must reach the same verdicts.
    return round(NormalDist().inv_cdf(1 - _ALPHA / (2 * comparisons)), 6)


def variance_guard(penalty: int) -> int:
    """What is added to a sum of squared differences: the widest difference, once in each bot's favour.

    A sample that happens to hold no lost case looks more certain than it is. The widest difference is the whole
    penalty, since a case of Hangman can cost 0.
    """
    return 2 * penalty**2


def is_significant(total: Any, squares: Any, penalty: int, z: float) -> Any:
    """Whether differences with this sum and this sum of squares are more than luck. Takes floats, or arrays of them."""
    return total * total > z * z * (squares + variance_guard(penalty))


def compare(first: Costs, second: Costs, penalty: int) -> Comparison:
    differences = _differences(first, second)
    games, total, squares = len(differences), int(differences.sum()), int(differences @ differences)
    significant = is_significant(float(total), float(squares), penalty, critical_value())
    wins, losses = int((differences < 0).sum()), int((differences > 0).sum())
    return Comparison(
        games=games,
        difference=total / games,
        interval=_interval(games, total, squares, penalty),
        wins=wins,
        ties=games - wins - losses,
        losses=losses,
        verdict=("better" if total < 0 else "worse") if significant else "too_close",
        cases_needed=None if significant or not total else _cases_needed(total / games, squares / games, penalty),
    )


def most_different(first: Costs, second: Costs, count: int) -> list[int]:
    """The indexes of up to `count` cases whose costs differ: the widest first, and of equals the earliest."""
    gaps = np.abs(_differences(first, second))
    return [int(index) for index in np.argsort(-gaps, kind="stable")[:count] if gaps[index]]


def _differences(first: Costs, second: Costs) -> NDArray[np.int64]:
    if len(first) != len(second) or not len(first):
        raise ValueError(f"both bots must have played the same cases, not {len(first)} and {len(second)}")
    return np.asarray(first, np.int64) - np.asarray(second, np.int64)


def _interval(games: int, total: int, squares: int, penalty: int) -> tuple[float, float]:
    """Every true difference that `is_significant` would not reject, so it holds 0 just when the test finds none."""
    mean, z = total / games, critical_value()
    spread = squares - total * mean + variance_guard(penalty)
    margin = z * math.sqrt(spread / (games * (games - z * z))) if games > z * z else math.inf
    widest = max(float(penalty), abs(mean))
    return max(-widest, mean - margin), min(widest, mean + margin)


def _cases_needed(mean: float, mean_square: float, penalty: int) -> int:
    """Solves `is_significant` for the number of cases, with room for bad luck, and rounds up to two digits."""
    z = critical_value() + NormalDist().inv_cdf(_POWER)
    half = z * z * mean_square / (2 * mean * mean)
    cases = half + math.sqrt(half * half + z * z * variance_guard(penalty) / (mean * mean))
    step: int = 10 ** max(0, len(str(int(cases))) - 2)
    return math.ceil(cases / step) * step
