"""Totals over many outcomes."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from judge.outcomes import SCORE_UNIT, Outcome, Verdict
from judge.ranking.confidence import critical_value, margin, reach_of


@dataclass(frozen=True)
class Tally:
    """How many cases ended with each (verdict, cost). Tallies add up, and name no case, so they can be public."""

    counts: Counter[tuple[Verdict, int]] = field(default_factory=Counter)
    luck: int = 0
    """The sum of the cases' luck."""
    luck_squares: int = 0
    """What taking the luck out adds to the sum of squares: see `score_squares`."""
    exact: bool = False
    """Whether every secret was played once, by one decision tree. Adding loses it."""

    @classmethod
    def of(cls, outcomes: Collection[Outcome]) -> "Tally":
        return cls(
            Counter((outcome.verdict, outcome.cost) for outcome in outcomes),
            sum(outcome.luck for outcome in outcomes),
            sum(outcome.luck * (outcome.luck - 2 * SCORE_UNIT * outcome.cost) for outcome in outcomes),
        )

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.counts + other.counts, self.luck + other.luck, self.luck_squares + other.luck_squares)

    @property
    def games(self) -> int:
        return self.counts.total()

    @property
    def solved(self) -> int:
        return self.verdicts.get(Verdict.SOLVED, 0)

    @property
    def total(self) -> int:
        return sum(cost * count for (_, cost), count in self.counts.items())

    @property
    def cost(self) -> float:
        """The mean cost. An empty tally has none, and raises ZeroDivisionError."""
        return self.total / self.games

    @property
    def score_total(self) -> int:
        """In hundredths."""
        return SCORE_UNIT * self.total - self.luck

    @property
    def score_squares(self) -> int:
        """The sum of the squares of the cases' scores in hundredths."""
        return sum((SCORE_UNIT * cost) ** 2 * count for (_, cost), count in self.counts.items()) + self.luck_squares

    @property
    def score(self) -> float:
        """The mean score."""
        return self.score_total / (SCORE_UNIT * self.games)

    @property
    def verdicts(self) -> dict[Verdict, int]:
        """The count of each verdict that occurred, in the order of `Verdict`."""
        totals: Counter[Verdict] = Counter()
        for (verdict, _), count in self.counts.items():
            totals[verdict] += count
        return {verdict: totals[verdict] for verdict in Verdict if totals[verdict]}

    @property
    def histogram(self) -> dict[int, int]:
        """The count of solved cases at each cost, from the lowest to the highest that occurred."""
        costs = [cost for verdict, cost in self.counts if verdict is Verdict.SOLVED]
        span = range(min(costs), max(costs) + 1) if costs else ()
        return {cost: self.counts[Verdict.SOLVED, cost] for cost in span}

    def interval(self, penalty: int, looks: int = 1) -> tuple[float, float]:
        """A 95% interval for the bot's true mean cost, from its costs alone."""
        return Tally(self.counts, exact=self.exact).score_interval(penalty, looks)

    def score_interval(self, penalty: int, looks: int = 1) -> tuple[float, float]:
        """A 95% interval for the same true mean, from the scores. An exact score is both of its ends.

        `looks` is the number of sizes at which the playing could have stopped.
        """
        mean, total, squares = self.score, self.score_total / SCORE_UNIT, self.score_squares / SCORE_UNIT**2
        reach, z = reach_of(mean, penalty), critical_value(looks)
        half_width = 0 if self.exact else margin(self.games, total, squares, reach, penalty, z)
        worst = max(float(penalty), mean, *(cost for _, cost in self.counts))
        return max(min(0.0, mean), mean - half_width), min(float(worst), mean + half_width)
