"""The paired test of two bots that played the same cases. docs/entrants/ranking.md has the method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge.outcomes import SCORE_UNIT
from judge.ranking.confidence import continuity, critical_value, is_significant, margin, reach_of, variance_guard

Numbers = Sequence[int] | NDArray[np.integer[Any]]
"""One for each case."""

PairVerdict = Literal["better", "worse", "equal", "too_close"]

_POWER = 0.8
_ITERATIONS = 30
"""Each at least halves the logarithm of the error in the number of cases needed."""


class Sample(NamedTuple):
    """One bot's results."""

    costs: Numbers
    scores: Numbers
    """In hundredths."""
    exact: bool = False


@dataclass(frozen=True)
class Comparison:
    """The first bot against the second. Lower scores win."""

    games: int
    difference: float
    """The first's mean score minus the second's."""
    interval: tuple[float, float]
    exact: bool
    """Whether both scores are. Then both ends of the interval are the difference."""
    wins: int
    """The cases that cost the first less."""
    ties: int
    losses: int
    verdict: PairVerdict
    cases_needed: int | None
    """About how many cases would tell, if the verdict is `too_close`, the means differ and there are more."""

    def sentence(self, first: str, second: str) -> str:
        gap = f"{abs(self.difference):.3f}" if abs(self.difference) >= 0.001 else "less than 0.001"
        if self.verdict == "equal":
            return f"{first} and {second} are exactly equal: their totals over all secrets are the same."
        if self.exact:
            total = round(abs(self.difference) * self.games)
            return f"{first} is {self.verdict} than {second}, by exactly {total:,} over all secrets, or {gap} a case."
        if self.verdict != "too_close":
            return f"{first} is {self.verdict} than {second}, by {gap} a case."
        if not self.difference:
            why = "they cost the same in every case" if self.ties == self.games else "their scores are equal"
            return f"{first} and {second} are too close to tell: {why}."
        more = f"; if that is real, about {self.cases_needed:,} cases would tell" if self.cases_needed else ""
        leader = first if self.difference < 0 else second
        return f"{first} and {second} are too close to tell. {leader} leads by {gap} a case{more}."


def compare(
    first: Sample, second: Sample, penalty: int, comparisons: float = 1, *, every_secret: bool = False
) -> Comparison:
    """The risk of a wrong verdict is 5%, divided by `comparisons`. After `every_secret` no more cases are asked for."""
    differences, costs = _differences(first.scores, second.scores), _differences(first.costs, second.costs)
    games, exact, z = len(differences), first.exact and second.exact, critical_value(comparisons)
    total, squares = int(differences.sum()) / SCORE_UNIT, int(differences @ differences) / SCORE_UNIT**2
    reach = _reach(first, second, penalty)
    mean, half_width = total / games, 0 if exact else margin(games, total, squares, reach, penalty, z)
    guard, widest = variance_guard(reach, z), max(float(penalty), abs(mean))
    verdict: PairVerdict = "equal" if exact else "too_close"
    if total and (exact or is_significant(total, squares + guard, continuity(penalty), z)):
        verdict = "better" if total < 0 else "worse"
    more_would_tell = verdict == "too_close" and total and not every_secret
    return Comparison(
        games=games,
        difference=mean,
        interval=(max(-widest, mean - half_width), min(widest, mean + half_width)),
        exact=exact,
        wins=int((costs < 0).sum()),
        ties=int((costs == 0).sum()),
        losses=int((costs > 0).sum()),
        verdict=verdict,
        cases_needed=cases_to_tell(first, second, penalty, comparisons) if more_would_tell else None,
    )


def _reach(first: Sample, second: Sample, penalty: int) -> float:
    return max(reach_of(mean_score(each.scores), penalty) for each in (first, second))


def mean_score(scores: Numbers) -> float:
    return int(np.sum(scores, dtype=np.int64)) / (SCORE_UNIT * len(scores))


def most_different(first: Numbers, second: Numbers, count: int) -> list[int]:
    """The indexes of up to `count` cases whose numbers differ: the widest first, and of equals the earliest."""
    gaps = np.abs(_differences(first, second))
    return [int(index) for index in np.argsort(-gaps, kind="stable")[:count] if gaps[index]]


def _differences(first: Numbers, second: Numbers) -> NDArray[np.int64]:
    if len(first) != len(second) or not len(first):
        raise ValueError(f"both bots must have played the same cases, not {len(first)} and {len(second)}")
    return np.asarray(first, np.int64) - np.asarray(second, np.int64)


def cases_to_tell(first: Sample, second: Sample, penalty: int, comparisons: float = 1) -> int:
    """Solves `is_significant` for the number of cases, with room for bad luck, and rounds up to two digits.

    The two means must differ.
    """
    differences, z = _differences(first.scores, second.scores), critical_value(comparisons)
    mean = int(differences.sum()) / SCORE_UNIT / len(differences)
    mean_square = int(differences @ differences) / SCORE_UNIT**2 / len(differences)
    guard, correction = variance_guard(_reach(first, second, penalty), z), continuity(penalty)
    room, cases = NormalDist().inv_cdf(_POWER), 1.0
    for _ in range(_ITERATIONS):
        squares = cases * mean_square
        cases = (correction + z * math.sqrt(squares + guard) + room * math.sqrt(squares)) / abs(mean)
    step: int = 10 ** max(0, len(str(int(cases))) - 2)
    return math.ceil(cases / step) * step
